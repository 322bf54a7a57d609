"""What every API route shares: strict request bodies, pagination, and errors with one readable `detail`."""

from http import HTTPStatus
from typing import Annotated, Any

from django.core.exceptions import RequestDataTooBig
from django.http import HttpRequest, HttpResponse
from ninja import Field, NinjaAPI, Schema
from ninja.errors import AuthenticationError, ValidationError
from ninja.pagination import LimitOffsetPagination
from pydantic import BaseModel, ConfigDict, model_validator

from core import rate_limits
from core.errors import RateLimited, Refusal, TooLarge

#: The most items and fields that one body may hold, at all depths together.
MAX_BODY_VALUES = 10_000
_OTHER_REFUSALS = (401, 403, 404, 409, 413, 422, 429)

Id = Annotated[int, Field(strict=True, ge=1, le=2**63 - 1)]
Count = Annotated[int, Field(strict=True, ge=0, le=9999)]


class Body(BaseModel):
    """The base of a request's body. An unknown field is refused, since it is most likely a misspelling."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    @model_validator(mode="before")
    @classmethod
    def refuse_a_huge_body(cls, sent: Any) -> Any:
        """Refuse a body with too many values before validation, which would build an error for each wrong value."""
        unseen, count = [sent], 0
        while unseen:
            value = unseen.pop()
            if isinstance(value, list | dict):
                count += len(value)
                if count > MAX_BODY_VALUES:
                    raise TooLarge(f"The request's body is too large. It may hold up to {MAX_BODY_VALUES:,} values.")
                unseen += value.values() if isinstance(value, dict) else value
        return sent


class RefusalOut(Schema):
    detail: str


class Pagination(LimitOffsetPagination):
    class Input(Schema):
        limit: int = Field(2000, ge=1, le=2000)
        offset: int = Field(0, ge=0, le=2**31)


def responses(status: int, schema: Any) -> dict[Any, Any]:
    """Return a route's responses for the OpenAPI document: its own, and the refusals that any route may give.

    Ninja builds a class for each status of each route, which for all eight refusals would take a fifth of start-up.
    So a route declares only 400, and `add_other_refusals` copies that in the document.
    """
    return {status: schema, 400: RefusalOut}


def add_other_refusals(document: dict[str, Any]) -> None:
    """Give each route in an OpenAPI document every status of refusal that the route does not describe itself."""
    for path in document["paths"].values():
        for operation in path.values():
            declared = operation["responses"]
            others = {status: declared[400] | {"description": HTTPStatus(status).phrase} for status in _OTHER_REFUSALS}
            operation["responses"] = dict(sorted((others | declared).items()))


def add_exception_handlers(api: NinjaAPI) -> None:
    def answer(request: HttpRequest, status: int, detail: str, **extra: Any) -> HttpResponse:
        return api.create_response(request, {"detail": detail, **extra}, status=status)

    @api.exception_handler(Refusal)
    def refused(request: HttpRequest, refusal: Refusal) -> HttpResponse:
        response = answer(request, refusal.status, refusal.detail, **refusal.extra)
        for name, value in refusal.headers.items():
            response[name] = value
        return response

    @api.exception_handler(AuthenticationError)
    def unknown_token(request: HttpRequest, error: AuthenticationError) -> HttpResponse:
        try:
            rate_limits.BAD_TOKENS.spend(rate_limits.network_key(request.META.get("REMOTE_ADDR", "")))
        except RateLimited as refusal:
            return refused(request, refusal)
        response = answer(request, 401, "Send a valid token, as 'Authorization: Bearer TOKEN'.")
        response["WWW-Authenticate"] = "Bearer"
        return response

    @api.exception_handler(RequestDataTooBig)
    def too_large(request: HttpRequest, error: RequestDataTooBig) -> HttpResponse:
        return answer(request, 413, "The request's body is too large.")

    @api.exception_handler(ValidationError)
    def malformed(request: HttpRequest, error: ValidationError) -> HttpResponse:
        return answer(
            request, 422, "; ".join(f"{_field_path(fault['loc'])}: {fault['msg']}" for fault in error.errors[:10])
        )


def _field_path(location: tuple[str | int, ...]) -> str:
    """Turn ("body", "body", "games", 0) into "games.0", dropping the source and the name of the route's argument."""
    inside = location[2:] if location[0] == "body" else location[1:]
    return ".".join(map(str, inside)) or str(location[0])
