from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from ninja import Router, Status
from ninja.pagination import paginate

from core.api import Pagination, responses
from core.errors import Invalid
from tournaments.accounts.requests import ApiRequest
from tournaments.clubs.permissions import Power, open_club
from tournaments.competitions.api.schemas import DeductionOut, EntryOut, MatchOut
from tournaments.competitions.entries.registration import find_entry
from tournaments.competitions.matches.match_queries import open_match, reload_match
from tournaments.competitions.standings.promotion import list_finishers
from tournaments.leagues import closing, fixtures, seasons, series
from tournaments.leagues.api import schemas
from tournaments.leagues.api.schemas import SeasonOut, SeriesOut
from tournaments.leagues.late_results import chasing, outstanding
from tournaments.leagues.scheduling import arranging, rescheduling
from tournaments.models import Competition, Deduction, Entry, Match, Proposal, Season, Series
from tournaments.pairing.ranking.points_race import PointsRace

router = Router(tags=["Leagues"])
_MAY_NOT_FIT = {409: schemas.TooFewWeeks}


def _open_season(request: ApiRequest, season_id: int, power: Power = Power.SEE) -> Season:
    return seasons.open_season(request.auth, season_id, power)[1]


@router.post("/clubs/{slug:slug}/seasons", response=responses(201, SeasonOut))
def create_season(request: ApiRequest, slug: str, body: schemas.NewSeason) -> Status[Season]:
    """Create a season with empty divisions. Add entries to each division as to any other competition."""
    club, (top, *others) = open_club(request.auth, slug, Power.ORGANISE).club, body.divisions
    if body.rounds is not None:
        raise Invalid("A season’s rounds follow from its entries and `legs`.", "rounds")
    with transaction.atomic():
        season = seasons.create_season(request.auth, club, body.league, body.plan(), body.settings("starts_on"))
        seasons.rename_division(request.auth, season.divisions[0], top)
        for name in others:
            seasons.add_division(request.auth, season, name)
    return Status(201, seasons.reload_season(season))


@router.get("/clubs/{slug:slug}/seasons", response=responses(200, list[SeasonOut]))
@paginate(Pagination)
def list_seasons(request: ApiRequest, slug: str) -> QuerySet[Season]:
    return seasons.with_competitions().filter(league__club=open_club(request.auth, slug).club)


@router.get("/seasons/{int:id}", response=responses(200, SeasonOut))
def get_season(request: ApiRequest, id: int) -> Season:
    return _open_season(request, id)


@router.patch("/seasons/{int:id}", response=responses(200, SeasonOut))
def change_season(request: ApiRequest, id: int, body: schemas.SeasonChange) -> Season:
    """Change a season's settings. Its dates can change only until it has fixtures."""
    seasons.change_season(request.auth, _open_season(request, id), body.settings("name", "starts_on"))
    return _open_season(request, id)


@router.post("/seasons/{int:id}/divisions", response=responses(201, schemas.DivisionOut))
def add_division(request: ApiRequest, id: int, body: schemas.NewDivision) -> Status[Competition]:
    return Status(201, seasons.add_division(request.auth, _open_season(request, id), body.name))


@router.put("/entries/{int:id}/venue", response=responses(200, EntryOut))
def set_venue(request: ApiRequest, id: int, body: schemas.EntryChange) -> Entry:
    seasons.set_venue(request.auth, find_entry(id), body.venue)
    return find_entry(id)


@router.get("/seasons/{int:id}/draft", response=responses(200, list[schemas.WeekOut]) | _MAY_NOT_FIT)
@paginate(Pagination)
def draft(request: ApiRequest, id: int) -> list[dict[str, Any]]:
    """Show the fixture list that `start` would publish. The answer is 409, with `weeks_needed`, if it is too long."""
    weeks = []
    for week in fixtures.draft_fixtures(_open_season(request, id, Power.ORGANISE)):
        meetings = [{"division": row.pk, "entries": [home.pk, away and away.pk]} for row, home, away in week.meetings]
        weeks.append(vars(week) | {"fixtures": meetings})
    return weeks


@router.post("/seasons/{int:id}/start", response=responses(200, SeasonOut) | _MAY_NOT_FIT)
def start_season(request: ApiRequest, id: int) -> Season:
    fixtures.publish_fixtures(request.auth, _open_season(request, id))
    return _open_season(request, id)


@router.get("/seasons/{int:id}/promotion", response=responses(200, list[schemas.NextDivisionOut]))
@paginate(Pagination)
def promotion(request: ApiRequest, id: int) -> list[dict[str, Any]]:
    """List the division in which each entry would play next season, by the current tables."""
    return [
        {"entry": row.entry.id, "level": row.level, "level_with": [other.id for other in row.level_with]}
        for row in list_finishers(_open_season(request, id))
    ]


@router.post("/seasons/{int:id}/close", response=responses(200, schemas.ClosedOut))
def close_season(request: ApiRequest, id: int, body: schemas.Closing) -> dict[str, int | None]:
    """Close a season. The answer is 409 if a tie leaves promotion undecided and `moves` does not settle it."""
    if not body.next_name and (body.moves or body.starts_on):
        raise Invalid("`moves` and `starts_on` apply to the next season, so give its name too.", "next_name")
    moves = {move.entry: move.level for move in body.moves}
    following = closing.close_season(request.auth, _open_season(request, id), body.next_name, body.starts_on, moves)
    return {"id": id, "next": following.pk if following else None}


@router.get("/seasons/{int:id}/outstanding", response=responses(200, list[schemas.OutstandingOut]))
@paginate(Pagination)
def list_outstanding(request: ApiRequest, id: int) -> list[outstanding.Line]:
    """List the results that are disputed, late, missing or unconfirmed, and the matches that need a date."""
    return outstanding.describe_lines(outstanding.outstanding_matches(_open_season(request, id, Power.SCORE)))


@router.post("/matches/{int:id}/remind", response=responses(200, schemas.RemindedOut))
def remind_captains(request: ApiRequest, id: int) -> dict[str, int]:
    """Remind the captains now of a missing result. A repeat within the hour sends nothing."""
    return {"reminded": chasing.remind_now(request.auth, open_match(request.auth, id)[1])}


@router.post("/matches/{int:id}/late-deduction", response=responses(200, list[DeductionOut]))
def deduct_for_lateness(request: ApiRequest, id: int) -> list[Deduction]:
    """Make the season's deduction for a late result, if the site has not. A repeat deducts nothing more."""
    return chasing.deduct_now(request.auth, open_match(request.auth, id)[1])


@router.put("/matches/{int:id}/date", response=responses(200, MatchOut))
def move_match(request: ApiRequest, id: int, body: schemas.Rescheduling) -> Match:
    match = open_match(request.auth, id)[1]
    rescheduling.move_match(request.auth, match, body.starts_at, body.venue, body.anyway)
    return reload_match(match)


@router.post("/matches/{int:id}/postpone", response=responses(200, MatchOut))
def postpone(request: ApiRequest, id: int) -> Match:
    match = open_match(request.auth, id)[1]
    rescheduling.postpone_match(request.auth, match)
    return reload_match(match)


@router.put("/matches/{int:id}/proposals", response=responses(200, list[schemas.ProposalOut]))
def propose(request: ApiRequest, id: int, body: schemas.Times) -> list[Proposal]:
    """Replace the times that your side has proposed for a match. The answer lists both sides' open proposals."""
    match = open_match(request.auth, id, Power.PLAY)[1]
    arranging.propose_times(request.auth, match, body.times)
    return arranging.open_proposals(reload_match(match))


@router.get("/matches/{int:id}/proposals", response=responses(200, list[schemas.ProposalOut]))
@paginate(Pagination)
def list_proposals(request: ApiRequest, id: int) -> list[Proposal]:
    return arranging.open_proposals(open_match(request.auth, id, Power.PLAY)[1])


@router.post("/matches/{int:id}/proposals/{int:proposal}/accept", response=responses(200, MatchOut))
def accept(request: ApiRequest, id: int, proposal: int) -> Match:
    match = open_match(request.auth, id, Power.PLAY)[1]
    arranging.accept_proposal(request.auth, match, proposal)
    return reload_match(match)


@router.post("/matches/{int:id}/no-show", response=responses(200, MatchOut))
def claim_no_show(request: ApiRequest, id: int) -> Match:
    match = open_match(request.auth, id, Power.PLAY)[1]
    arranging.claim_no_show(request.auth, match)
    return reload_match(match)


@router.post("/clubs/{slug:slug}/series", response=responses(201, SeriesOut))
def create_series(request: ApiRequest, slug: str, body: schemas.SeriesBody) -> Status[Series]:
    return Status(201, _save_series(request, Series(club=open_club(request.auth, slug).club), body))


@router.get("/clubs/{slug:slug}/series", response=responses(200, list[SeriesOut]))
@paginate(Pagination)
def list_series(request: ApiRequest, slug: str) -> QuerySet[Series]:
    return open_club(request.auth, slug).club.series.prefetch_related("competitions")


@router.put("/series/{int:id}", response=responses(200, SeriesOut))
def change_series(request: ApiRequest, id: int, body: schemas.SeriesBody) -> Series:
    return _save_series(request, series.open_series(request.auth, id)[1], body)


@router.get("/series/{int:id}/standings", response=responses(200, list[schemas.TotalOut]))
@paginate(Pagination)
def series_standings(request: ApiRequest, id: int) -> list[dict[str, Any]]:
    return [total._asdict() for total in series.series_standings(series.open_series(request.auth, id)[1])]


def _save_series(request: ApiRequest, row: Series, body: schemas.SeriesBody) -> Series:
    race = PointsRace(body.place_points, body.per_game, body.attendance, body.best, body.adds_up or "")
    return series.save_series(request.auth, row, body.name, race, body.competitions)
