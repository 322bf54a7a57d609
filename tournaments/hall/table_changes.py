"""What an organiser can do to the matches in a hall by hand: call one, move one, and call time."""

from collections.abc import Collection
from typing import NamedTuple

from django.utils import timezone

from core.errors import Conflict, Invalid
from core.stale_pages import fingerprint, require_unchanged
from tournaments.clubs.audit_log import audit, mention
from tournaments.competitions.matches.match_queries import reload_match
from tournaments.competitions.progress.advancement import call_to_tables
from tournaments.competitions.progress.processing import lock_as_organiser
from tournaments.hall import desk, rooms, table_calls
from tournaments.hall.floor import Floor
from tournaments.models import Call, Competition, Hall, Match, User
from tournaments.pairing.table_queue import Block


class Place(NamedTuple):
    """A block to which a match can be sent. If another match has it, the two change places."""

    block: Block
    held_by: Match | None = None

    def __str__(self) -> str:
        swap = f": swap with {' v '.join(map(str, self.held_by.sides.all()))}" if self.held_by else ""
        return str(self.block).capitalize() + swap


def current_call(match: Match) -> Call | None:
    return match.calls.filter(ended_at=None, attempt=match.attempt).first()


def call_fingerprint(match: Match) -> str:
    call = current_call(match)
    return fingerprint(match.attempt, call and call.table)


def list_places(floor: Floor, match: Match) -> list[Place]:
    """Return the free blocks to which a match can go and then, if it is at a table, those that it can swap for."""
    own = next((table.call.block for table in floor.seated if table.match == match), None)
    free = {*floor.free_tables, *(own.tables if own else ())}
    blocks = (Block(first, floor.block_size) for first in range(1, floor.hall.tables - floor.block_size + 2))
    places = [Place(block) for block in blocks if block != own and free.issuperset(block.tables)]
    others = [table for table in (*floor.seated, *floor.neighbours) if own and table.match != match]
    fitting = [table for table in others if own and table.call.size == own.size == floor.block_size]
    return places + [
        Place(row.call.block, row.match) for row in fitting if row.call.block.tables[-1] <= floor.hall.tables
    ]


def place_match(actor: User, match: Match, table: int, *, swap: bool = False, seen: str | None = None) -> None:
    """Send a match to the block that starts at `table`, even during a break or against a pin.

    A match in the queue is called there, and a match at a table moves with its timer running. With `swap`, a match that
    already has exactly that block takes this match's old one.
    """
    with lock_as_organiser(actor, match.stage.competition.club):
        match = reload_match(match)
        hall = desk.get_hall(match.stage.competition)
        halls, block = rooms.halls_in_room(hall), Block(table, rooms.block_size(hall))
        last = hall.tables - block.size + 1
        if not 1 <= table <= last:
            raise Invalid(f"Give {'a table' if block.size == 1 else 'a first table'} from 1 to {last}.", "table")
        if match.state != Match.State.READY or match.online:
            raise Conflict("Only a match that is ready to be played with real cards can have a table.")
        table_calls.free_tables(halls)
        call = current_call(match)
        if call and call.block == block:
            return
        require_unchanged(seen, call_fingerprint(match), "This match’s table")
        others = table_calls.calls_in_room(halls).exclude(match=match)
        in_the_way = [other for other in others if set(other.block.tables) & set(block.tables)]
        if in_the_way and not (swap and call and call.size == block.size and in_the_way[0].block == block):
            raise Conflict(f"Another match is at {in_the_way[0].block}.", "table")
        if call:
            _move(call, block, in_the_way[0] if in_the_way else None)
        else:
            _require_free_players(halls, match)
            table_calls.save_calls(halls, {match.pk: block})
        summary = f"{'Moved' if call else 'Called'} {mention(match)} to {block}"
        audit(hall.competition.club, actor, "match.called", match, summary)
        call_to_tables(hall.competition)


def has_time_limit(hall: Hall) -> bool:
    return bool(hall.minutes) or hall.competition.match_kind == "timed"


def call_time(actor: User, competition: Competition, match_ids: Collection[int] | None = None) -> None:
    """Tell the matches at tables, or only those in `match_ids`, that their time is up. Each still needs a score."""
    with lock_as_organiser(actor, competition.club):
        hall = desk.get_hall(competition)
        if not has_time_limit(hall):
            raise Conflict(f"The matches of {competition} are not timed, and its hall has no timer.")
        table_calls.free_tables(rooms.halls_in_room(hall))
        calls = table_calls.active_calls(hall)
        calls = calls if match_ids is None else calls.filter(match__in=match_ids)
        if not calls.exists() or (match_ids and calls.count() < len(set(match_ids))):
            raise Conflict("Time can be called only on matches that are at a table.")
        if calls.filter(time_called_at=None).update(time_called_at=timezone.now()):
            audit(competition.club, actor, "hall.time-called", competition, f"Called time in {competition}")
        call_to_tables(competition)


def play_on(actor: User, competition: Competition) -> None:
    """Take back a call of time, for the matches that are still at their tables."""
    with lock_as_organiser(actor, competition.club):
        if (
            table_calls.active_calls(desk.get_hall(competition))
            .exclude(time_called_at=None)
            .update(time_called_at=None)
        ):
            audit(
                competition.club, actor, "hall.played-on", competition, f"Took back the call of time in {competition}"
            )


def _move(call: Call, block: Block, displaced: Call | None) -> None:
    moving = Call.objects.filter(pk=call.pk)
    if displaced:
        # No table is numbered 0. The database checks that two calls never have one table after each statement.
        moving.update(table=0)
        Call.objects.filter(pk=displaced.pk).update(table=call.table)
    moving.update(table=block.first, size=block.size)


def _require_free_players(halls: list[Hall], match: Match) -> None:
    room = table_calls.load_room(halls)
    playing, unsettled = room.with_overlaps(room.playing), room.with_overlaps(room.unsettled)
    for entry in table_calls.match_entries(match):
        if entry.pk in playing:
            raise Conflict(f"{entry} cannot be called while playing at another table.")
        if entry.pk in unsettled:
            raise Conflict(f"The last score of {entry} must be confirmed first.")
