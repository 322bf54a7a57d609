"""Finding the entries that finished the first stage level on everything, and where that matters."""

from collections.abc import Collection, Sequence
from copy import copy
from itertools import groupby
from typing import NamedTuple

from django.utils.text import get_text_list

from tournaments.competitions.snapshots import EntrySnapshot, Snapshot
from tournaments.competitions.standings import placings
from tournaments.models import Stage


class Tie(NamedTuple):
    #: 0 is the table of all the groups together.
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

    @property
    def names(self) -> str:
        return get_text_list([entry.name for entry in self.entries], "and")

    def crosses(self, cuts: Collection[int]) -> bool:
        """Return whether it lies across a line. A cut is the number of entries above its line."""
        return any(cut in self.places and cut + 1 in self.places for cut in cuts)


def qualifying_groups(snapshot: Snapshot) -> Sequence[int]:
    """Return the groups whose tables decide who goes on."""
    return [0] if snapshot.options.places else snapshot.groups_of(snapshot.stages[0])


def find_ties(snapshot: Snapshot, group: int) -> list[Tie]:
    """Return a table's ties."""
    found, place = [], 1
    placed = placings.contenders(snapshot, group)
    for _, sharing in groupby(placed, key=lambda each: each.place):
        entries = [each.entry for each in sharing]
        found += [Tie(group, place, entries)] if len(entries) > 1 else []
        place += len(entries)
    return found


def snapshot_before(snapshot: Snapshot, stage: Stage) -> Snapshot:
    """Return the snapshot without any organiser's choice, and with only the play-offs that were set before this stage."""
    earlier, first = copy(snapshot), copy(snapshot.stages[0])
    first.chosen_orders = []
    earlier.stages = [first, *snapshot.stages[1:]]
    earlier.play_offs = [each for each in snapshot.play_offs if each.number < stage.number]
    return earlier


def blocking_ties(snapshot: Snapshot, group: int) -> list[Tie]:
    """Return the ties whose places in a knockout must wait: those across a qualifying line, or in a play-off."""
    cuts = snapshot.options.qualifying_cuts
    return [
        tie for tie in find_ties(snapshot, group) if tie.crosses(cuts) or placings.open_play_off(snapshot, tie.entries)
    ]


def ties_awaiting_decision(snapshot: Snapshot) -> list[Tie]:
    """Return the ties that a knockout is waiting for an organiser to settle."""
    later = [match for stage in snapshot.stages[1:] for match in snapshot.matches_in(stage)]
    if not any(match.state == "waiting" and side.awaits_place for match in later for side in match.sides):
        return []
    if not snapshot.is_complete(snapshot.stages[0]):
        return []
    waiting = (tie for group in qualifying_groups(snapshot) for tie in blocking_ties(snapshot, group))
    return [tie for tie in waiting if not placings.open_play_off(snapshot, tie.entries)]
