from typing import Any

from django.db.models import QuerySet
from ninja import Router, Status
from ninja.pagination import paginate

from core.api import Pagination, responses
from core.errors import Invalid
from tournaments.accounts.requests import ApiRequest
from tournaments.clubs.permissions import Power, find, open_club, require
from tournaments.clubs.players import players_by_id
from tournaments.competitions import setup
from tournaments.competitions.api import schemas
from tournaments.competitions.api.schemas import CompetitionOut, EntryOut, MatchOut, NeedsChoice, TeamOut
from tournaments.competitions.draw import drafts, groups, taking_back
from tournaments.competitions.draw.next_round import DeadEnd
from tournaments.competitions.entries import registration, replacement, team_line_ups, teams, withdrawals
from tournaments.competitions.matches.match_queries import open_match
from tournaments.competitions.progress import organiser_changes, tie_decisions
from tournaments.competitions.progress.later_matches import Later
from tournaments.competitions.snapshots import Snapshot
from tournaments.competitions.standings import ties
from tournaments.competitions.standings.placings import duplicate_placings, overall_placings, stage_placings
from tournaments.models import Competition, Deduction, Entry, Match, Team
from tournaments.pairing.ranking.schemes import Scheme

router = Router(tags=["Competitions"])
MAY_NEED_LATER = {409: NeedsChoice}


def _open(request: ApiRequest, competition_id: int, power: Power = Power.SEE) -> Competition:
    return setup.open_competition(request.auth, competition_id, power)[1]


def _list_matches(competition: Competition, **filters: int) -> QuerySet[Match]:
    matches = Match.objects.filter(stage__competition=competition, **filters)
    return matches.select_related("stage", "venue").prefetch_related("sides")


def _newcomer(competition: Competition, body: schemas.Newcomer) -> dict[str, Any]:
    """Return the keyword arguments that tell `enter` or `replace_entry` who is coming in."""
    players = players_by_id(competition.club, body.players, "players")
    team = find(competition.club.teams.all(), pk=body.team) if body.team else None
    return {"players": players, "title": body.name or "", "team": team, "interrupt": body.interrupt}


@router.post("/clubs/{slug:slug}/competitions", response=responses(201, CompetitionOut))
def create_competition(request: ApiRequest, slug: str, body: schemas.NewCompetition) -> Status[Competition]:
    club = open_club(request.auth, slug, Power.ORGANISE).club
    if body.format == Competition.Format.OWN_FIXTURES and (body.legs or 1) > 1:
        raise Invalid("Own fixtures are the ones that you add, so add each return match too.", "legs")
    return Status(201, setup.create_competition(request.auth, club, body.plan()))


@router.get("/clubs/{slug:slug}/competitions", response=responses(200, list[CompetitionOut]))
@paginate(Pagination)
def list_competitions(request: ApiRequest, slug: str) -> QuerySet[Competition]:
    return open_club(request.auth, slug).club.competitions.order_by("pk")


@router.get("/competitions/{int:id}", response=responses(200, CompetitionOut))
def get_competition(request: ApiRequest, id: int) -> Competition:
    return _open(request, id)


@router.patch("/competitions/{int:id}", response=responses(200, CompetitionOut))
def change_competition(request: ApiRequest, id: int, body: schemas.CompetitionChange) -> Competition:
    """Changes an event's name, date, venue, description or closing time, before or after the draw."""
    competition = _open(request, id, Power.ORGANISE)
    setup.amend_competition(request.auth, competition, body.name, {}, **body.details())
    return competition


@router.post("/competitions/{int:id}/entries", response=responses(201, EntryOut) | MAY_NEED_LATER)
def add_entry(request: ApiRequest, id: int, body: schemas.NewEntry) -> Status[Entry]:
    """Adds an entry. Past the cap it is `waiting`. After the draw it is a late entry, if the format has room."""
    competition = _open(request, id, Power.PLAY)
    return Status(201, registration.enter(request.auth, competition, **_newcomer(competition, body), seed=body.seed))


@router.get("/competitions/{int:id}/entries", response=responses(200, list[EntryOut]))
@paginate(Pagination)
def list_entries(request: ApiRequest, id: int) -> QuerySet[Entry]:
    return _open(request, id).entries.prefetch_related("players")


@router.post("/entries/{int:id}/withdraw", response=responses(200, dict[str, int]))
def withdraw(request: ApiRequest, id: int) -> dict[str, int]:
    """Withdraws an entry and forfeits its matches, including any in play. Before the draw, removes the entry."""
    withdrawals.withdraw(request.auth, registration.find_entry(id), interrupt=True)
    return {"id": id}


@router.patch("/entries/{int:id}", response=responses(200, EntryOut))
def rename_entry(request: ApiRequest, id: int, body: schemas.NewName) -> Entry:
    """Renames an entry. A team is renamed in every event."""
    replacement.rename_entry(request.auth, registration.find_entry(id), body.name)
    return registration.find_entry(id)


@router.post("/entries/{int:id}/replace", response=responses(200, EntryOut) | MAY_NEED_LATER)
def replace_entry(request: ApiRequest, id: int, body: schemas.Replacement) -> Entry:
    """Gives the seed and fixtures of an entry with no result to other players or another team. Its id is kept."""
    entry = registration.find_entry(id)
    require(request.auth, entry.competition.club, Power.ORGANISE)
    return replacement.replace_entry(request.auth, entry, **_newcomer(entry.competition, body), later=body.later)


@router.post("/entries/{int:id}/reinstate", response=responses(200, EntryOut) | MAY_NEED_LATER)
def reinstate(request: ApiRequest, id: int, later: Later | None = None) -> Entry:
    withdrawals.reinstate(request.auth, registration.find_entry(id), later)
    return registration.find_entry(id)


@router.post("/entries/{int:id}/admit", response=responses(200, EntryOut) | MAY_NEED_LATER)
def admit(request: ApiRequest, id: int, interrupt: bool = False) -> Entry:
    """Lets in an entry that is absent or on the waiting list."""
    registration.admit(request.auth, registration.find_entry(id), interrupt=interrupt)
    return registration.find_entry(id)


@router.post("/entries/{int:id}/deductions", response=responses(201, schemas.DeductionOut) | MAY_NEED_LATER)
def deduct(request: ApiRequest, id: int, body: schemas.NewDeduction) -> Status[Deduction]:
    return Status(201, organiser_changes.deduct_points(request.auth, registration.find_entry(id), **body.model_dump()))


@router.delete("/deductions/{int:id}", response=responses(204, None) | MAY_NEED_LATER)
def restore_points(request: ApiRequest, id: int, later: Later | None = None) -> Status[None]:
    organiser_changes.restore_points(request.auth, find(Deduction.objects.all(), pk=id), later)
    return Status(204, None)


@router.put("/competitions/{int:id}/groups", response=responses(200, CompetitionOut))
def set_groups(request: ApiRequest, id: int, body: schemas.Groups) -> Competition:
    """Puts entries in groups before the draw. The draw deals any others into the smallest groups."""
    competition = _open(request, id, Power.ORGANISE)
    chosen = {entry: number for number, entries in enumerate(body.groups, 1) for entry in entries}
    if len(chosen) < sum(map(len, body.groups)):
        raise Invalid("Name each entry only once.", "groups")
    groups.set_groups(request.auth, competition, chosen)
    return competition


@router.post("/competitions/{int:id}/start", response=responses(200, CompetitionOut))
def start(request: ApiRequest, id: int) -> Competition:
    """Makes and publishes the draw, or the first round, before it answers. Online matches then open by themselves."""
    drafts.publish_draw(request.auth, _open(request, id))
    return _open(request, id)


@router.delete("/competitions/{int:id}/draw", response=responses(200, CompetitionOut) | MAY_NEED_LATER)
def take_back_draw(request: ApiRequest, id: int, round: int | None = None, interrupt: bool = False) -> Competition:
    """Takes back the draw or, with `round`, the latest round that was paired, until one of its matches has a result."""
    if round is None:
        taking_back.take_back_draw(request.auth, _open(request, id), interrupt=interrupt)
    else:
        taking_back.take_back_round(request.auth, _open(request, id), round, interrupt=interrupt)
    return _open(request, id)


@router.get("/competitions/{int:id}/ties", response=responses(200, list[schemas.TieOut]))
@paginate(Pagination)
def list_ties(request: ApiRequest, id: int) -> list[dict[str, Any]]:
    """Lists entries that finished the first stage level on every criterion and have no play-off under way."""
    snapshot = Snapshot(_open(request, id))
    pending = ties.ties_awaiting_decision(snapshot)
    return [
        {"group": tie.group, "place": tie.place, "entries": tie.ids, "holds_up_knockout": tie in pending}
        for tie in tie_decisions.open_ties(snapshot)
    ]


@router.post("/competitions/{int:id}/ties", response=responses(200, CompetitionOut) | MAY_NEED_LATER)
def settle_tie(request: ApiRequest, id: int, body: schemas.TieDecision) -> Competition:
    decide = tie_decisions.set_play_off if body.play_off else tie_decisions.set_order
    decide(request.auth, _open(request, id), body.entries, body.later)
    return _open(request, id)


@router.delete("/entries/{int:id}/tie", response=responses(204, None) | MAY_NEED_LATER)
def reopen_tie(request: ApiRequest, id: int, later: Later | None = None, interrupt: bool = False) -> Status[None]:
    """Takes back the latest choice about this entry's tie or, if there is none, its unplayed play-off."""
    tie_decisions.reopen_tie(request.auth, registration.find_entry(id).competition, id, later, interrupt=interrupt)
    return Status(204, None)


@router.post("/competitions/{int:id}/rounds", response=responses(201, schemas.RoundOut))
def pair_round(request: ApiRequest, id: int, body: schemas.NewRound) -> Status[dict[str, Any]]:
    """Pairs a round. Answers 409 if it exists, if the last round is unfinished, or if it would need a rematch."""
    competition = _open(request, id)
    try:
        drafts.pair_round(request.auth, competition, body.number, rematches=body.at_dead_end == "rematch")
    except DeadEnd:
        if body.at_dead_end is None:
            raise
        organiser_changes.end_stage(request.auth, competition)
    matches = _list_matches(competition, stage__number=1, round=body.number)
    return Status(201, {"id": body.number, "number": body.number, "matches": matches})


@router.post("/competitions/{int:id}/finish", response=responses(200, CompetitionOut))
def finish(request: ApiRequest, id: int) -> Competition:
    """Ends the current stage and voids its unfinished matches. Own fixtures with no `rounds` need this to end."""
    organiser_changes.end_stage(request.auth, _open(request, id), interrupt=True)
    return _open(request, id)


@router.patch("/competitions/{int:id}/scheme", response=responses(200, CompetitionOut) | MAY_NEED_LATER)
def change_scheme(request: ApiRequest, id: int, body: schemas.SchemeChange) -> Competition:
    competition = _open(request, id, Power.ORGANISE)
    scheme = body.applied_to(Scheme.from_dict(competition.scheme_values))
    organiser_changes.set_scheme(request.auth, competition, scheme, body.rounds, body.later)
    return _open(request, id)


@router.post("/competitions/{int:id}/matches", response=responses(201, MatchOut))
def add_fixture(request: ApiRequest, id: int, body: schemas.NewFixture) -> Status[Match]:
    """Adds a match to an `own-fixtures` competition that has started."""
    competition, ids = _open(request, id), [entry for entry in body.entries if entry]
    new = organiser_changes.add_fixture(request.auth, competition, body.round, ids, body.starts_at, anyway=body.anyway)
    return Status(201, new)


@router.get("/competitions/{int:id}/matches", response=responses(200, list[MatchOut]))
@paginate(Pagination)
def list_matches(request: ApiRequest, id: int) -> QuerySet[Match]:
    return _list_matches(_open(request, id))


@router.get("/matches/{int:id}", response=responses(200, MatchOut))
def get_match(request: ApiRequest, id: int) -> Match:
    return open_match(request.auth, id)[1]


@router.delete("/matches/{int:id}", response=responses(204, None) | MAY_NEED_LATER)
def remove_fixture(request: ApiRequest, id: int, interrupt: bool = False) -> Status[None]:
    organiser_changes.remove_fixture(request.auth, open_match(request.auth, id)[1], interrupt=interrupt)
    return Status(204, None)


@router.put("/matches/{int:id}/line-ups", response=responses(200, MatchOut))
def name_line_ups(request: ApiRequest, id: int, body: schemas.LineUps) -> Match:
    access, match = open_match(request.auth, id, Power.PLAY)
    tables = {board: players_by_id(access.club, ids, "tables") for board, ids in enumerate(body.tables, 1)}
    team_line_ups.set_line_ups(request.auth, match, body.entry, tables)
    return match


@router.get("/competitions/{int:id}/standings", response=responses(200, list[schemas.PlaceOut]))
@paginate(Pagination)
def list_standings(request: ApiRequest, id: int, group: int | None = None) -> list[dict[str, Any]]:
    """Lists the places, provisional until the end. `group` picks one group of the first stage; 0 is all groups."""
    snapshot = Snapshot(_open(request, id))
    if snapshot.stages and snapshot.competition.is_duplicate:
        return [schemas.serialize_placing(placing) for placing in duplicate_placings(snapshot, request.auth)]
    if group is None or not snapshot.stages:
        return [schemas.serialize_placing(placing) for placing in overall_placings(snapshot)]
    if not 0 <= group <= snapshot.options.groups:
        raise Invalid("There is no such group.", "group")
    return [schemas.serialize_placing(placing) for placing in stage_placings(snapshot, snapshot.stages[0], group)]


@router.post("/clubs/{slug:slug}/teams", response=responses(201, TeamOut))
def add_team(request: ApiRequest, slug: str, body: schemas.TeamBody) -> Status[Team]:
    return Status(201, _save_team(request, Team(club=open_club(request.auth, slug).club), body))


@router.get("/clubs/{slug:slug}/teams", response=responses(200, list[TeamOut]))
@paginate(Pagination)
def list_teams(request: ApiRequest, slug: str) -> QuerySet[Team]:
    return open_club(request.auth, slug).club.teams.prefetch_related("squad")


@router.put("/teams/{int:id}", response=responses(200, TeamOut))
def change_team(request: ApiRequest, id: int, body: schemas.TeamBody) -> Team:
    return _save_team(request, teams.find_team(id), body)


def _save_team(request: ApiRequest, team: Team, body: schemas.TeamBody) -> Team:
    require(request.auth, team.club, Power.PLAY)
    captain = players_by_id(team.club, [body.captain], "captain")[0] if body.captain else None
    return teams.save_team(request.auth, team, body.name, players_by_id(team.club, body.squad, "squad"), captain)
