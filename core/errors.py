"""The exceptions that refuse a request. Views, API routes and sockets each turn them into their own kind of answer."""

from typing import ClassVar


class Refusal(Exception):  # noqa: N818 - a refusal is an expected answer, not an error
    """A request was refused, and nothing was changed. The message says why, in words that a user can be shown."""

    status: ClassVar[int]
    #: True if the user must make a choice to go on, so that the refusal needs a page of its own and not a form error.
    is_question: ClassVar[bool] = False
    #: True if someone who is signed out should be offered a way to sign in, because that may end the refusal.
    offers_sign_in: ClassVar[bool] = False

    def __init__(self, message: str, field: str | None = None) -> None:
        super().__init__(message)
        self.message = message
        self.field = field
        #: Extra fields to add to the JSON that the API or a socket answers with.
        self.extra: dict[str, object] = {}
        self.headers: dict[str, str] = {}

    @property
    def detail(self) -> str:
        return f"{self.field}: {self.message}" if self.field else self.message


class Invalid(Refusal):
    """The input is malformed or impossible."""

    status = 422


class Conflict(Refusal):
    """The input is valid, but the present state does not allow the change."""

    status = 409


class Forbidden(Refusal):
    status = 403


class NotFound(Refusal):
    """The object does not exist, or this person may not know that it does."""

    status = 404


class TooLarge(Refusal):
    status = 413


class RateLimited(Refusal):
    """A rate limit was reached. The request may be sent again after `seconds`."""

    status = 429

    def __init__(self, message: str, seconds: int) -> None:
        super().__init__(message)
        self.extra["retry_after"] = seconds
        self.headers["Retry-After"] = str(seconds)
