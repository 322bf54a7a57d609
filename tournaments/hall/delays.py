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
from tournaments.models import Entry, Match, Result, Side
from tournaments.pairing.formats import PAIRED_BY_ROUND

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
        if len({entry.pinned_table for entry in pinned}) > 1:
            table = called_to or table_calls.pinned_table(pinned)
            moving = (entry for entry in pinned if entry.pinned_table != table)
            moved = "; ".join(f"{entry} must leave table {entry.pinned_table}" for entry in moving)
            notes.append(MatchNote(match, f"Pinned entries meet at table {table}: {moved}"))
    return notes


def queue_with_reasons(floor: Floor) -> Iterator[MatchNote]:
    """Yield each match in the queue, with any reason for its wait other than the lack of a free table."""
    busy: dict[Entry, str] = {}
    for match in floor.matches.values():
        if match.state in _UNSETTLED:
            busy |= dict.fromkeys(table_calls.match_entries(match), "the last score of {} to be confirmed")
    for table in floor.seated:
        busy |= dict.fromkeys(table_calls.match_entries(table.match), f"{{}} to finish at table {table.call.table}")
    for match in floor.queue:
        entries = table_calls.match_entries(match)
        reasons = [
            *(busy[entry].format(entry) for entry in entries if entry in busy),
            *(f"table {entry.pinned_table}, where {entry} is pinned" for entry in entries if entry.pinned_table),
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
            yield MatchNote(table.match, f"{table.call} is over time")
        elif table.match.pk in waiting and (is_slow or is_overtaken):
            yield MatchNote(table.match, f"{waiting[table.match.pk]} until table {table.call.table} ends")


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
    return {source: f"{opponent[match]} cannot play" for source, match in feeds if match in opponent}
