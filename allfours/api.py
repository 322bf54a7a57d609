"""The HTTP API: each subject's routes under one set of docs."""

from ninja import NinjaAPI, Swagger

from tournaments.clubs import api as clubs
from tournaments.competitions import api as competitions
from tournaments.leagues import api as leagues
from tournaments.people import api as people
from tournaments.ratings import api as ratings
from tournaments.results import api as results
from tournaments.web.api import answer_refusals

api = NinjaAPI(
    title="All Fours",
    version="1",
    description=(
        "Send `Authorization: Bearer TOKEN`, with a token from `allfours token NAME`. "
        "A refusal is a 4xx whose `detail` names the cause. "
        "A worker processes results, so their effects show moments after the answer."
    ),
    auth=clubs.TokenAuth(),
    docs=Swagger(settings={"validatorUrl": None}),
)
answer_refusals(api)
for subject in (clubs, people, competitions, leagues, results, ratings):
    api.add_router("", subject.router)
