"""What the board tells a volunteer to look into: reports, slow tables, clashing pins, and why a match is waiting."""

from collections.abc import Iterator
from datetime import datetime, timedelta
from typing import NamedTuple

from django.db.models import Max
from django.utils import timezone

from tournaments.hall import table_calls
from tournaments.hall.floor import Floor, OccupiedTable
from tournaments.models import Entry, Match, Result, Side
from tournaments.pairing.formats import PAIRED_BY_ROUND

#: With this few matches left in a round, they are what the rest of the room is waiting for.
_LAST_FEW = 3
#: Where there is no timer, a match is slow after this long, even if no later one has finished before it.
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
    """Return when a table next becomes slow by the clock alone, so that the board can look again then."""
    return min((moment for each in floor.seated if (moment := _slow_at(each)) > timezone.now()), default=None)


def find_pin_clashes(floor: Floor) -> list[MatchNote]:
    """Return the matches, at a table or next for one, whose entries are pinned to different tables."""
    found = []
    for match, called_to in floor.pairings:
        pinned = [entry for entry in table_calls.match_entries(match) if entry.pinned_table]
        if len({entry.pinned_table for entry in pinned}) > 1:
            table = called_to or table_calls.pinned_table(pinned)
            moved = "; ".join(f"{e} must leave table {e.pinned_table}" for e in pinned if e.pinned_table != table)
            found.append(MatchNote(match, f"Pinned entries meet at table {table}: {moved}"))
    return found


def queue_with_reasons(floor: Floor) -> Iterator[MatchNote]:
    """Yield each match in the queue, with whatever keeps it waiting besides the want of a free table."""
    busy: dict[Entry, str] = {}
    for match in floor.matches.values():
        if match.state in _UNSETTLED:
            busy |= dict.fromkeys(table_calls.match_entries(match), "the last score of {} to be confirmed")
    for each in floor.seated:
        busy |= dict.fromkeys(table_calls.match_entries(each.match), f"{{}} to finish at table {each.call.table}")
    for match in floor.queue:
        entries = table_calls.match_entries(match)
        reasons = [
            *(busy[entry].format(entry) for entry in entries if entry in busy),
            *(f"table {entry.pinned_table}, where {entry} is pinned" for entry in entries if entry.pinned_table),
        ]
        yield MatchNote(match, f"Waits for {reasons[0]}" if reasons else "")


def _slow_at(seated: OccupiedTable) -> datetime:
    return seated.call.ends_at or seated.call.started_at + _SLOW_AFTER


def _slow_tables(floor: Floor) -> Iterator[MatchNote]:
    """A table is slow once its time is up, or a match that was called no earlier has been played to its end."""
    played = floor.hall.calls.filter(match__outcome=Match.Outcome.PLAYED)
    last_start = played.aggregate(latest=Max("called_at"))["latest"]
    kept_waiting = {} if floor.queue else _kept_waiting(floor)
    for each in sorted(floor.seated, key=lambda each: each.call.started_at):
        is_up = _slow_at(each) <= timezone.now()
        if is_up and each.call.ends_at:
            yield MatchNote(each.match, f"{each.call} is over time")
        elif each.match.pk in kept_waiting and (is_up or (last_start and last_start >= each.call.called_at)):
            yield MatchNote(each.match, f"{kept_waiting[each.match.pk]} until table {each.call.table} ends")


def _kept_waiting(floor: Floor) -> dict[int, str]:
    """Return, by the id of a match at a table, what cannot happen without it."""
    matches = [each.match for each in floor.seated]
    if matches and matches[0].stage.format in PAIRED_BY_ROUND:
        text = "The next round cannot be paired" if floor.coming_round else "The standings are not final"
        return {match.pk: text for match in matches if len(matches) <= _LAST_FEW}
    later = Side.objects.filter(source_match__in=matches, entry=None)
    others = Side.objects.filter(match__in=later.values("match")).exclude(entry=None).prefetch_related("entry__players")
    opponent = {side.match_id: side for side in others}
    feeds = later.values_list("source_match", "match")
    return {source: f"{opponent[match]} cannot play" for source, match in feeds if match in opponent}
