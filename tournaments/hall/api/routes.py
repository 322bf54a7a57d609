from typing import Any

from ninja import Router, Status

from core.api import responses
from tournaments.accounts.requests import ApiRequest
from tournaments.clubs.permissions import Power, find
from tournaments.competitions.api.routes import MAY_NEED_LATER
from tournaments.competitions.api.schemas import CompetitionOut
from tournaments.competitions.entries.registration import find_entry
from tournaments.competitions.matches.match_queries import open_match
from tournaments.competitions.setup import open_competition
from tournaments.hall import delays, desk, next_event, sharing, table_calls, table_changes
from tournaments.hall.api import schemas
from tournaments.hall.api.schemas import BoardOut, DeskEntryOut, DeskOut, HallOut
from tournaments.hall.floor import Floor
from tournaments.models import Competition, Entry, Hall, Single

router = Router(tags=["Hall"])


def _open(request: ApiRequest, competition_id: int, power: Power = Power.ORGANISE) -> Competition:
    return open_competition(request.auth, competition_id, power)[1]


def _board(competition: Competition) -> dict[str, Any]:
    floor = Floor(desk.get_hall(competition))
    return {
        "held": floor.hall.held,
        "calls": floor.seated,
        "other_calls": floor.neighbours,
        "free_tables": floor.free_tables,
        "queue": list(delays.queue_with_reasons(floor)),
        "delays": delays.find_delays(floor),
        "sitting_out": [entry.pk for entry in floor.sitting_out],
        "next_round": floor.next_round,
    }


def _desk(competition: Competition) -> dict[str, Any]:
    entries, singles = desk.list_arrivals(competition)
    return {"entries": entries, "singles": singles}


def _find_single(single_id: int) -> Single:
    return find(Single.objects.select_related("hall__competition__club", "player"), pk=single_id)


@router.put("/competitions/{int:id}/hall", response=responses(200, HallOut))
def set_up_hall(request: ApiRequest, id: int, body: schemas.HallSettings) -> Hall:
    """Runs a competition in a hall, or replaces its hall's settings. A worker then calls its matches to tables."""
    return desk.set_up_hall(request.auth, _open(request, id), body.tables, body.minutes, body.check_in_open)


@router.get("/competitions/{int:id}/hall", response=responses(200, HallOut))
def get_hall(request: ApiRequest, id: int) -> Hall:
    return desk.get_hall(_open(request, id, Power.SEE))


@router.put("/competitions/{int:id}/hall/sharing", response=responses(200, HallOut))
def share_tables(request: ApiRequest, id: int, body: schemas.SharedRoom) -> Hall:
    """Moves a competition into another's room. A match whose tables or players are in use there is called again."""
    competition = _open(request, id)
    sharing.share_tables(request.auth, competition, body.event)
    return desk.get_hall(competition)


@router.delete("/competitions/{int:id}/hall/sharing", response=responses(200, HallOut))
def stop_sharing_tables(request: ApiRequest, id: int) -> Hall:
    """Gives a competition a room of its own, with the same number of tables. Its matches keep their table numbers."""
    competition = _open(request, id)
    sharing.stop_sharing(request.auth, competition)
    return desk.get_hall(competition)


@router.post("/competitions/{int:id}/hall/repeat", response=responses(201, CompetitionOut))
def repeat_competition(request: ApiRequest, id: int) -> Status[Competition]:
    """Copies a competition with its settings, tables and entries. If such a copy is not yet drawn, returns that one."""
    return Status(201, next_event.repeat_event(request.auth, _open(request, id)))


@router.get("/competitions/{int:id}/hall/desk", response=responses(200, DeskOut))
def get_desk(request: ApiRequest, id: int) -> dict[str, Any]:
    return _desk(_open(request, id, Power.SCORE))


@router.post(
    "/competitions/{int:id}/hall/arrivals", response=responses(201, schemas.ArrivalOut) | {409: schemas.NeedsName}
)
def check_in_by_name(request: ApiRequest, id: int, body: schemas.Arrival) -> Status[dict[str, Any]]:
    """Checks in whoever is named, entering them and adding them to the club if need be.

    In an event for pairs, one name alone waits for a partner. An unclear name gets a 409 with `candidates`.
    """
    answers = {position: str(answer) for position, answer in enumerate(body.who) if answer}
    here = desk.check_in_by_name(
        request.auth, _open(request, id), body.names, answers=answers, interrupt=body.interrupt
    )
    return Status(201, {"id": here.pk, "entry" if isinstance(here, Entry) else "single": here})


@router.put("/entries/{int:id}/check-in", response=responses(200, DeskEntryOut) | MAY_NEED_LATER)
def check_in_entry(request: ApiRequest, id: int, body: schemas.CheckIn) -> Entry:
    """Marks an entry as here, or not. Checking in an absent entry brings it back, which only an organiser may do."""
    return desk.mark_entry(request.auth, find_entry(id), interrupt=body.interrupt, seen=None, **body.marks())


@router.put("/singles/{int:id}/check-in", response=responses(200, schemas.SingleOut))
def check_in_single(request: ApiRequest, id: int, body: schemas.SingleCheckIn) -> Single:
    desk.mark_single(request.auth, _find_single(id).hall.competition, id, seen=None, **body.marks())
    return _find_single(id)


@router.delete("/singles/{int:id}", response=responses(204, None))
def remove_single(request: ApiRequest, id: int) -> Status[None]:
    desk.remove_single(request.auth, _find_single(id).hall.competition, id)
    return Status(204, None)


@router.post("/competitions/{int:id}/hall/partners", response=responses(200, DeskOut) | MAY_NEED_LATER)
def draw_partners(request: ApiRequest, id: int, interrupt: bool = False) -> dict[str, Any]:
    """Pairs at random the singles who have checked in. If their number is odd, the last to come still waits."""
    competition = _open(request, id)
    desk.draw_partners(request.auth, competition, interrupt=interrupt)
    return _desk(competition)


@router.post("/competitions/{int:id}/hall/close-desk", response=responses(200, DeskOut))
def close_desk(request: ApiRequest, id: int) -> dict[str, Any]:
    """Marks as absent whoever has not checked in, and fills their places. `start` then publishes the draw."""
    competition = _open(request, id)
    desk.close_desk(request.auth, competition)
    return _desk(competition)


@router.put("/entries/{int:id}/pin", response=responses(200, DeskEntryOut))
def pin_entry(request: ApiRequest, id: int, body: schemas.TablePin) -> Entry:
    """Keeps an entry at one table from its next match on. A team's block of tables always includes that table."""
    table_calls.pin_entry(request.auth, find_entry(id), body.table)
    return find_entry(id)


@router.get("/competitions/{int:id}/hall/board", response=responses(200, BoardOut))
def get_board(request: ApiRequest, id: int) -> dict[str, Any]:
    return _board(_open(request, id, Power.SCORE))


@router.put("/matches/{int:id}/table", response=responses(200, BoardOut))
def place_match(request: ApiRequest, id: int, body: schemas.TableChoice) -> dict[str, Any]:
    """Calls a waiting match to a table at once, even while calls are held, or moves a match that is at a table."""
    match = open_match(request.auth, id, Power.ORGANISE)[1]
    table_changes.place_match(request.auth, match, body.table, swap=body.swap)
    return _board(match.stage.competition)


@router.put("/competitions/{int:id}/hall/hold", response=responses(200, HallOut))
def hold_calls(request: ApiRequest, id: int) -> Hall:
    """Stops new matches from being called, for a break."""
    competition = _open(request, id)
    table_calls.hold_calls(request.auth, competition, True)
    return desk.get_hall(competition)


@router.delete("/competitions/{int:id}/hall/hold", response=responses(200, HallOut))
def resume_calls(request: ApiRequest, id: int) -> Hall:
    competition = _open(request, id)
    table_calls.hold_calls(request.auth, competition, False)
    return desk.get_hall(competition)


@router.post("/competitions/{int:id}/hall/time", response=responses(200, BoardOut))
def call_time(request: ApiRequest, id: int, body: schemas.TimeCall | None = None) -> dict[str, Any]:
    """Tells timed matches that their time is up. Each keeps its table until its score is entered."""
    competition = _open(request, id)
    table_changes.call_time(request.auth, competition, body.matches if body else None)
    return _board(competition)


@router.delete("/competitions/{int:id}/hall/time", response=responses(200, BoardOut))
def play_on(request: ApiRequest, id: int) -> dict[str, Any]:
    """Takes back a call of time."""
    competition = _open(request, id)
    table_changes.play_on(request.auth, competition)
    return _board(competition)
