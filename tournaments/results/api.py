from datetime import datetime

from django.db.models import QuerySet
from ninja import Field, Router, Schema, Status
from ninja.pagination import paginate

from tournaments.clubs.permissions import open_club
from tournaments.competitions.matches import open_match
from tournaments.competitions.schemas import MatchOut
from tournaments.models import Match, Result
from tournaments.results import friendlies, scores
from tournaments.web.api import ApiRequest, Body, Count, Id, Paging, Refused, answers

router = Router(tags=["Results"])


class MatchResult(Body):
    games: list[Count] = Field(description="In the order of the match's entries.")
    hang_jacks: list[Count] | None = None
    later: scores.Later | None = Field(None, description="What becomes of later matches that have begun.")


class NeedsChoice(Refused):
    affected: list[int] = Field([], description="The matches that `later` must decide about.")


class NewFriendly(Body):
    sides: list[list[Id]]
    games: list[Count]
    played_at: datetime | None = Field(None, description="Now, by default. With no zone, it is the club's time.")


class FriendlyChanges(Body):
    sides: list[list[Id]] | None = None
    games: list[Count] | None = None
    played_at: datetime | None = None


class ResultOut(Schema):
    id: int
    match: int | None = Field(validation_alias="match_id")
    sides: list[list[int]] = Field(validation_alias="line_ups")
    games: list[int]
    played_at: datetime


@router.put("/matches/{int:id}/result", response=answers(200, MatchOut) | {409: NeedsChoice})
def enter_result(request: ApiRequest, id: int, body: MatchResult) -> Match:
    """Enters or corrects. Answers 409, with `affected`, when it needs `later`."""
    scores.enter_result(request.auth, open_match(request.auth, id)[1], **body.model_dump())
    return open_match(request.auth, id)[1]


@router.delete("/matches/{int:id}/result", response=answers(200, MatchOut) | {409: NeedsChoice})
def clear_result(request: ApiRequest, id: int, later: scores.Later | None = None) -> Match:
    """Says that the result never happened: it is unrated, and the match opens again."""
    scores.clear_result(request.auth, open_match(request.auth, id)[1], later=later)
    return open_match(request.auth, id)[1]


@router.post("/clubs/{slug:slug}/results", response=answers(201, ResultOut))
def record_friendly(request: ApiRequest, slug: str, body: NewFriendly) -> Status[Result]:
    club = open_club(request.auth, slug).club
    return Status(201, friendlies.record_friendly(request.auth, club, **body.model_dump()))


@router.get("/clubs/{slug:slug}/results", response=answers(200, list[ResultOut]))
@paginate(Paging)
def list_results(request: ApiRequest, slug: str) -> QuerySet[Result]:
    """Every result that stands, in the order played."""
    club = open_club(request.auth, slug).club
    return club.results.filter(status=Result.Status.STANDS).prefetch_related("sides__line_up")


@router.patch("/results/{int:id}", response=answers(200, ResultOut))
def correct_friendly(request: ApiRequest, id: int, body: FriendlyChanges) -> Result:
    return friendlies.correct_friendly(request.auth, id, **body.model_dump())


@router.delete("/results/{int:id}", response=answers(204, None))
def clear_friendly(request: ApiRequest, id: int) -> Status[None]:
    friendlies.clear_friendly(request.auth, id)
    return Status(204, None)
