import re
from collections import defaultdict
from datetime import date, datetime
from typing import Annotated, Any

from django.db.models import QuerySet
from ninja import Field, Router, Schema, Status
from ninja.pagination import paginate
from pydantic import BaseModel, BeforeValidator, ConfigDict

from core.api import Body, Count, Id, Pagination, RefusalOut, responses
from tournaments.accounts.requests import ApiRequest
from tournaments.clubs.permissions import Power, open_club
from tournaments.competitions.api.schemas import MatchOut, NeedsChoice
from tournaments.competitions.matches.match_queries import open_match
from tournaments.competitions.progress.later_matches import Later
from tournaments.models import Match, Player, Result
from tournaments.ratings.result_records import load_records
from tournaments.results import entry, friendlies, reports
from tournaments.results.match_score import MAX_SIDES, LineUp, Points, Score
from tournaments.results.previews import CorrectionPreview, preview_correction

router = Router(tags=["Results"])


class MatchResult(Score):
    later: Later | None = Field(None, description="What to do with later matches that have begun.")

    def score(self) -> Score:
        return Score(**self.model_dump(exclude={"later"}, exclude_unset=True))


class Confirmation(Body):
    entry: Id | None = Field(None, description="The entry whose report is right, if there are several.")


class ChangeOut(Schema):
    name: str
    before: int | str | None
    after: int | str | None


class PreviewOut(Schema):
    affected: list[int]
    matches: list[ChangeOut]
    games: list[ChangeOut]
    places: list[ChangeOut]
    ratings: list[ChangeOut]
    promotion: list[str] = Field(description="Changes to a closed season's promotion and relegation.")


def _parse_date_only(value: object) -> object:
    """Parse a date that has no time as a date, which Pydantic would otherwise read as midnight."""
    return date.fromisoformat(value) if isinstance(value, str) and re.fullmatch(r"\d{4}-\d\d-\d\d", value) else value


class FriendlyChanges(Body):
    sides: list[LineUp] | None = Field(None, max_length=MAX_SIDES)
    games: list[Count] | None = Field(None, max_length=MAX_SIDES, description="Games won, which may be level.")
    points: list[Points] | None = Field(
        None, max_length=MAX_SIDES, description="In place of `games`: the score of one game, which may be level."
    )
    played_at: Annotated[datetime | date, BeforeValidator(_parse_date_only)] | None = Field(
        None, description="A date, or a date and time. A time with no zone is in the club's time zone."
    )


class NewFriendly(FriendlyChanges):
    """Give `games` or `points`. `played_at` defaults to now."""

    sides: list[LineUp] = Field(max_length=MAX_SIDES)
    another: bool = Field(False, description="Record the friendly even if it looks like a duplicate.")


class RecordedAlready(RefusalOut):
    same_as: int | None = Field(None, description="A friendly that has the same players and score.")


class ResultOut(BaseModel):
    # This is not a ninja `Schema`, because its attribute resolver would take most of the time of a long list.
    model_config = ConfigDict(from_attributes=True)

    id: int
    match: int | None = Field(validation_alias="match_id")
    sides: list[list[int]] = Field(validation_alias="line_ups")
    games: list[int]
    points: list[int] | None
    played_at: datetime
    played_on: date | None = Field(description="The date of a result that has no time.")
    status: str = Field(description="`stands` once it counts. An unconfirmed friendly is `reported` or `disputed`.")


class ResultPagination(Pagination):
    """Pages through one club's results as plain values, which is several times faster than loading models."""

    def paginate_queryset(self, queryset: QuerySet[Result], pagination: Any, request: Any, **params: Any) -> Any:
        columns = queryset.prefetch_related(None).values("id", "match_id", "played_at", "played_on", "status")
        page = super().paginate_queryset(columns, pagination, request, **params)
        items = page["items"] = list(page["items"])
        records = load_records([(item["played_at"], item["id"]) for item in items])
        players = Player.including_staged.filter(club__slug=params["slug"]).values_list("pk", flat=True)
        name_order = defaultdict(int, {pk: index for index, pk in enumerate(players)})
        for item, record in zip(items, records, strict=True):
            points = [side.points for side in record.sides]
            item["line_ups"] = [sorted(side.players, key=name_order.__getitem__) for side in record.sides]
            item["games"] = [side.games for side in record.sides]
            item["points"] = None if None in points else points
        return page


@router.put("/matches/{int:id}/result", response=responses(200, MatchOut) | {409: NeedsChoice})
def enter_result(request: ApiRequest, id: int, body: MatchResult) -> Match:
    """Enter or correct a match's result. The answer is 409, with `affected`, if `later` is needed."""
    entry.enter_result(request.auth, open_match(request.auth, id)[1], body.score(), later=body.later)
    return open_match(request.auth, id)[1]


@router.post("/matches/{int:id}/result/preview", response=responses(200, PreviewOut))
def preview_result(request: ApiRequest, id: int, body: Score) -> CorrectionPreview:
    """Show what entering this result would change, without saving it."""
    user, match = request.auth, open_match(request.auth, id)[1]
    return preview_correction(user, match, lambda later: entry.enter_result(user, match, body, later=later))


@router.post("/matches/{int:id}/reports", response=responses(200, MatchOut))
def report(request: ApiRequest, id: int, body: Score) -> Match:
    """Report a score as a player or captain. Two reports that agree become the result; two that differ, a dispute."""
    reports.report_score(request.auth, open_match(request.auth, id)[1], body)
    return open_match(request.auth, id)[1]


@router.delete("/matches/{int:id}/reports", response=responses(200, MatchOut))
def withdraw_report(request: ApiRequest, id: int, entry: int | None = None) -> Match:
    """Withdraw your side's report, so the match resumes. A scorer withdraws one `entry`'s report, or all reports."""
    reports.withdraw_report(request.auth, open_match(request.auth, id)[1], entry)
    return open_match(request.auth, id)[1]


@router.post("/matches/{int:id}/confirm", response=responses(200, MatchOut))
def confirm_report(request: ApiRequest, id: int, body: Confirmation) -> Match:
    """Confirm the other side's report. A scorer can confirm either side's report, which settles a dispute."""
    reports.confirm_report(request.auth, open_match(request.auth, id)[1], body.entry)
    return open_match(request.auth, id)[1]


@router.delete("/matches/{int:id}/result", response=responses(200, MatchOut) | {409: NeedsChoice})
def clear_result(request: ApiRequest, id: int, later: Later | None = None) -> Match:
    """Clear a match's result. Its games are no longer rated, and the match opens again."""
    entry.clear_result(request.auth, open_match(request.auth, id)[1], later=later)
    return open_match(request.auth, id)[1]


@router.post("/clubs/{slug:slug}/results", response=responses(201, ResultOut) | {409: RecordedAlready})
def record_friendly(request: ApiRequest, slug: str, body: NewFriendly) -> Status[Result]:
    """Record a friendly. It counts at once if a scorer records it, and otherwise when the other side agrees.

    The answer is 409, with `same_as`, if the friendly seems to duplicate an unconfirmed friendly, or a friendly that
    someone else recorded for that day.
    """
    club = open_club(request.auth, slug).club
    return Status(201, friendlies.record_friendly(request.auth, club, **body.model_dump()))


@router.get("/clubs/{slug:slug}/results", response=responses(200, list[ResultOut]))
@paginate(ResultPagination)
def list_results(request: ApiRequest, slug: str, waiting: bool = False) -> QuerySet[Result]:
    """List the confirmed results in order of play or, with `waiting`, your unconfirmed friendlies."""
    access = open_club(request.auth, slug)
    if waiting:
        return friendlies.list_unconfirmed(request.auth, access.club, scoring=access.has(Power.SCORE))
    return access.club.results.filter(status=Result.Status.STANDS)


@router.patch("/results/{int:id}", response=responses(200, ResultOut))
def correct_friendly(request: ApiRequest, id: int, body: FriendlyChanges) -> Result:
    return friendlies.correct_friendly(request.auth, id, **body.model_dump())


@router.post("/results/{int:id}/confirm", response=responses(200, ResultOut))
def confirm_friendly(request: ApiRequest, id: int) -> Result:
    """Confirm a friendly, as a player on the other side or as a scorer."""
    return friendlies.answer_friendly(request.auth, id, agrees=True)


@router.post("/results/{int:id}/dispute", response=responses(200, ResultOut))
def dispute_friendly(request: ApiRequest, id: int) -> Result:
    """Dispute a friendly. It does not count until a scorer confirms, corrects or clears it."""
    return friendlies.answer_friendly(request.auth, id, agrees=False)


@router.delete("/results/{int:id}", response=responses(204, None))
def clear_friendly(request: ApiRequest, id: int) -> Status[None]:
    friendlies.clear_friendly(request.auth, id)
    return Status(204, None)
