"""The ways a request can be refused. Pages, routes and sockets each show them in their own way."""

from typing import ClassVar


class Refusal(Exception):  # noqa: N818 - it is an answer, not a fault
    """Nothing was changed. The message says why, in words fit for a user."""

    status: ClassVar[int]
    #: It needs a choice, and so a page of its own, not a note beside a field.
    is_question: ClassVar[bool] = False

    def __init__(self, message: str, field: str | None = None) -> None:
        super().__init__(message)
        self.message = message
        self.field = field
        #: More fields for the API's answer, or a socket's.
        self.extra: dict[str, object] = {}
        self.headers: dict[str, str] = {}

    @property
    def detail(self) -> str:
        return f"{self.field}: {self.message}" if self.field else self.message


class Invalid(Refusal):
    """What was sent makes no sense."""

    status = 422


class Conflict(Refusal):
    """It makes sense, but not as things stand."""

    status = 409


class Forbidden(Refusal):
    status = 403


class NotFound(Refusal):
    """There is no such thing, or none that this person may know of."""

    status = 404


class TooLarge(Refusal):
    status = 413


class RateLimited(Refusal):
    """It has been done too often of late."""

    status = 429

    def __init__(self, message: str, seconds: int) -> None:
        super().__init__(message)
        self.extra["retry_after"] = seconds
        self.headers["Retry-After"] = str(seconds)
