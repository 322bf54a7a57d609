"""Finding entries that finished the first stage tied on every criterion, and the ties that hold up a knockout."""

from collections.abc import Collection, Sequence
from copy import copy
from itertools import groupby
from typing import NamedTuple

from tournaments.competitions.snapshots import EntrySnapshot, Snapshot
from tournaments.competitions.standings import placings
from tournaments.models import Stage


class Tie(NamedTuple):
    #: The group whose table has the tie, or 0 for the table of all groups together.
    group: int
    #: The highest place at stake. Entries that withdrew are not counted.
    place: int
    entries: list[EntrySnapshot]

    @property
    def places(self) -> range:
        return range(self.place, self.place + len(self.entries))

    @property
    def ids(self) -> list[int]:
        return [entry.id for entry in self.entries]

    def crosses(self, cuts: Collection[int]) -> bool:
        """Return whether any cut divides the tie. A cut of 2 lies between second and third place."""
        return any(cut in self.places and cut + 1 in self.places for cut in cuts)


def qualifying_groups(snapshot: Snapshot) -> Sequence[int]:
    """Return the groups whose tables decide who qualifies. Group 0 is the overall table."""
    return [0] if snapshot.options.places else snapshot.groups_of(snapshot.stages[0])


def find_ties(snapshot: Snapshot, group: int) -> list[Tie]:
    ties, place = [], 1
    placed = placings.contenders(snapshot, group)
    for _, sharing in groupby(placed, key=lambda placing: placing.place):
        entries = [placing.entry for placing in sharing]
        ties += [Tie(group, place, entries)] if len(entries) > 1 else []
        place += len(entries)
    return ties


def snapshot_before(snapshot: Snapshot, stage: Stage) -> Snapshot:
    """Return a copy of the snapshot with no chosen orders, and only the play-offs that were set before `stage`."""
    earlier, first = copy(snapshot), copy(snapshot.stages[0])
    first.chosen_orders = []
    earlier.stages = [first, *snapshot.stages[1:]]
    earlier.play_offs = [play_off for play_off in snapshot.play_offs if play_off.number < stage.number]
    return earlier


def blocking_ties(snapshot: Snapshot, group: int) -> list[Tie]:
    """Return the ties that delay a knockout: those that span a qualifying line, or whose play-off is unfinished."""
    cuts, ties = snapshot.options.qualifying_cuts, find_ties(snapshot, group)
    return [tie for tie in ties if tie.crosses(cuts) or placings.open_play_off(snapshot, tie.entries)]


def entries_going_on(snapshot: Snapshot, group: int) -> set[EntrySnapshot]:
    """Return the entries that a table would send to the knockout as it stands, without any that tie across the line."""
    options = snapshot.options
    if not options.has_finals or (options.groups > 1 and group not in qualifying_groups(snapshot)):
        return set()
    above, last = (0, *options.qualifying_cuts)[-2:]
    level = {entry for tie in find_ties(snapshot, group) if tie.crosses((above, last)) for entry in tie.entries}
    return {placing.entry for placing in placings.contenders(snapshot, group)[above:last]} - level


def ties_awaiting_decision(snapshot: Snapshot) -> list[Tie]:
    """Return the ties that an organiser must settle before the knockout can be filled."""
    later = [match for stage in snapshot.stages[1:] for match in snapshot.matches_in(stage)]
    if not any(match.state == "waiting" and side.awaits_place for match in later for side in match.sides):
        return []
    if not snapshot.is_complete(snapshot.stages[0]):
        return []
    waiting = (tie for group in qualifying_groups(snapshot) for tie in blocking_ties(snapshot, group))
    return [tie for tie in waiting if not placings.open_play_off(snapshot, tie.entries)]
