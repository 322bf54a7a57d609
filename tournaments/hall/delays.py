"""Finds what is holding up a hall: unconfirmed reports, slow tables, and why a match is still in the queue.

It also finds matches between entries that are pinned (fixed by the organiser) to different tables.
"""

from collections.abc import Iterator
from datetime import datetime, timedelta
from typing import NamedTuple

from django.db.models import Max
from django.utils import timezone

from tournaments.hall import table_calls
from tournaments.hall.floor import Floor, OccupiedTable
from tournaments.models import Match, Result, Side
from tournaments.pairing.formats import PAIRED_BY_ROUND
from tournaments.pairing.table_queue import Block

#: Once a round has only this many matches left, the rest of the room is waiting for them.
_LAST_FEW_MATCHES = 3
#: In a hall with no timer, a match is slow after this long.
_SLOW_AFTER = timedelta(minutes=30)
_UNSETTLED = {
    Match.State.DISPUTED: "The sides disagree about the score",
    Match.State.REPORTED: "Reported, and not yet confirmed",
}


class MatchNote(NamedTuple):
    match: Match
    text: str


def find_delays(floor: Floor) -> list[MatchNote]:
    """Return the matches that others are waiting for, the most pressing first."""
    settled = set(Result.objects.filter(match__in=floor.matches, processed=False).values_list("match", flat=True))
    unsettled = [
        MatchNote(match, text)
        for state, text in _UNSETTLED.items()
        for match in floor.matches.values()
        if match.state == state and match.pk not in settled
    ]
    return [*unsettled, *_slow_tables(floor)]


def next_slow_time(floor: Floor) -> datetime | None:
    """Return when the next match at a table will have run long enough to be slow, so the board can refresh then."""
    return min((moment for table in floor.seated if (moment := _slow_at(table)) > timezone.now()), default=None)


def find_pin_clashes(floor: Floor) -> list[MatchNote]:
    """Return the matches, at a table or next for one, whose entries are pinned to different tables."""
    notes = []
    for match, called_to in floor.pairings:
        pinned = [entry for entry in table_calls.match_entries(match) if entry.pinned_table]
        # Two pins may both lie in a team match's block, which is not known until the match is called.
        if len({entry.pinned_table for entry in pinned}) > 1 and (called_to or floor.block_size == 1):
            block = called_to or Block(table_calls.pinned_table(pinned) or 0)
            moving = (entry for entry in pinned if entry.pinned_table not in block.tables)
            if moved := "; ".join(f"{entry} must leave table {entry.pinned_table}" for entry in moving):
                notes.append(MatchNote(match, f"Pinned entries meet at {block}: {moved}"))
    return notes


def queue_with_reasons(floor: Floor) -> Iterator[MatchNote]:
    """Yield each match in the queue, with any reason for its wait other than the lack of a free table."""
    room = table_calls.load_room(floor.halls)
    busy = dict.fromkeys(room.with_overlaps(room.unsettled), "the last score of {} to be confirmed")
    for table in (*floor.neighbours, *floor.seated):
        playing = room.with_overlaps(entry.pk for entry in table_calls.match_entries(table.match))
        busy |= dict.fromkeys(playing, f"{{}} to finish at {table.call.block}")
    is_short = 0 < max((block.size for block in floor.free_blocks), default=0) < floor.block_size
    for match in floor.queue:
        entries = table_calls.match_entries(match)
        reasons = [
            *(busy[entry.pk].format(entry) for entry in entries if entry.pk in busy),
            *(f"table {entry.pinned_table}, where {entry} is pinned" for entry in entries if entry.pinned_table),
            *([f"{floor.block_size} free tables in a row"] if is_short else []),
        ]
        yield MatchNote(match, f"Waits for {reasons[0]}" if reasons else "")


def _slow_at(table: OccupiedTable) -> datetime:
    return table.call.ends_at or table.call.started_at + _SLOW_AFTER


def _slow_tables(floor: Floor) -> Iterator[MatchNote]:
    """Yield a note for each match that is past its time limit, or that is late and holding up other players.

    A match is late if it is slow, or if a match that was called at the same time or later has already been played.
    """
    played = floor.hall.calls.filter(match__outcome=Match.Outcome.PLAYED)
    last_start = played.aggregate(latest=Max("called_at"))["latest"]
    waiting = {} if floor.queue else _describe_waiting(floor)
    for table in sorted(floor.seated, key=lambda table: table.call.started_at):
        is_slow = _slow_at(table) <= timezone.now()
        is_overtaken = last_start and last_start >= table.call.called_at
        if is_slow and table.call.ends_at:
            yield MatchNote(table.match, f"{table.call} {'is' if table.call.size == 1 else 'are'} over time")
        elif table.match.pk in waiting and (is_slow or is_overtaken):
            ends = "ends" if table.call.size == 1 else "end"
            yield MatchNote(table.match, f"{waiting[table.match.pk]} until {table.call.block} {ends}")


def _describe_waiting(floor: Floor) -> dict[int, str]:
    """Return, by the id of each match at a table, a phrase that says what cannot happen until the match ends."""
    matches = [table.match for table in floor.seated]
    if matches and matches[0].stage.format in PAIRED_BY_ROUND:
        text = "The next round cannot be paired" if floor.coming_round else "The standings are not final"
        return {match.pk: text for match in matches if len(matches) <= _LAST_FEW_MATCHES}
    later = Side.objects.filter(source_match__in=matches, entry=None)
    others = Side.objects.filter(match__in=later.values("match")).exclude(entry=None).prefetch_related("entry__players")
    opponent = {side.match_id: side for side in others}
    feeds = later.values_list("source_match", "match")
    waiting = {source: f"{opponent[match]} cannot play" for source, match in feeds if match in opponent}
    if floor.competition.options.has_finals and len(matches) <= _LAST_FEW_MATCHES:
        return {match.pk: "The knockout cannot start" for match in matches if match.stage.number == 1} | waiting
    return waiting
