"""The HTTP API, which gathers every subject's router under one OpenAPI document."""

from functools import cached_property
from typing import Any

from ninja import NinjaAPI, Swagger
from ninja.openapi.schema import OpenAPISchema
from ninja.operation import Operation

from core.api import add_exception_handlers, add_other_refusals
from tournaments.accounts.api import TokenAuth


class Api(NinjaAPI):
    """A `NinjaAPI` that builds its schema only once, since that is slow and anyone may request it."""

    @cached_property
    def _schema(self) -> OpenAPISchema:
        schema = super().get_openapi_schema()
        add_other_refusals(schema)
        return schema

    def get_openapi_schema(self, **options: Any) -> OpenAPISchema:
        return self._schema

    def get_openapi_operation_id(self, operation: Operation) -> str:
        """Name an operation by its function alone, so that moving a module does not rename it in generated clients."""
        return str(operation.view_func.__name__)


api = Api(
    title="All Fours",
    version="1",
    description=(
        "Send `Authorization: Bearer TOKEN`, with a token from /account/tokens/ or `allfours token NAME`. "
        "A refusal is a 4xx whose `detail` names the cause. "
        "A worker processes results, so their effects show moments after the answer."
    ),
    auth=TokenAuth(),
    docs=Swagger(settings={"validatorUrl": None}),
)
add_exception_handlers(api)
for module in (
    "tournaments.clubs.api",
    "tournaments.clubs.news_api",
    "tournaments.joining.api",
    "overview.players.api",
    "overview.players.accuracy_api",
    "tournaments.competitions.api.routes",
    "tournaments.hall.api.routes",
    "tournaments.leagues.api.routes",
    "tournaments.money.api.routes",
    "tournaments.results.api",
    "tournaments.results.table_cards.api",
    "tournaments.ratings.api",
    "tournaments.spreadsheets.api",
    "games.api",
):
    api.add_router("", f"{module}.router")
