"""The HTTP API, which gathers every subject's router under one OpenAPI document."""

from functools import cached_property
from typing import Any

from ninja import NinjaAPI, Swagger
from ninja.openapi.schema import OpenAPISchema
from ninja.operation import Operation

from core.api import add_exception_handlers
from games import api as tables
from overview.players import api as people
from tournaments.accounts.api import TokenAuth
from tournaments.clubs import api as clubs
from tournaments.clubs import news_api as news
from tournaments.competitions.api import routes as competitions
from tournaments.joining import api as joining
from tournaments.leagues.api import routes as leagues
from tournaments.ratings import api as ratings
from tournaments.results import api as results
from tournaments.spreadsheets import api as spreadsheets


class Api(NinjaAPI):
    """A `NinjaAPI` that builds its schema only once, since that takes most of a second and anyone may request it."""

    @cached_property
    def _schema(self) -> OpenAPISchema:
        return super().get_openapi_schema()

    def get_openapi_schema(self, **options: Any) -> OpenAPISchema:
        return self._schema

    def get_openapi_operation_id(self, operation: Operation) -> str:
        """Name an operation by its function alone, so that moving a module does not rename it in generated clients."""
        return str(operation.view_func.__name__)


api = Api(
    title="All Fours",
    version="1",
    description=(
        "Send `Authorization: Bearer TOKEN`, with a token from `allfours token NAME`. "
        "A refusal is a 4xx whose `detail` names the cause. "
        "A worker processes results, so their effects show moments after the answer."
    ),
    auth=TokenAuth(),
    docs=Swagger(settings={"validatorUrl": None}),
)
add_exception_handlers(api)
for subject in (clubs, news, joining, people, competitions, leagues, results, ratings, spreadsheets, tables):
    api.add_router("", subject.router)
