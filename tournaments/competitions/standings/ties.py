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


def qualifying_groups(sheet: Snapshot) -> Sequence[int]:
    """Return the groups whose tables decide who goes on."""
    return [0] if sheet.options.places else sheet.groups_of(sheet.stages[0])


def find_ties(sheet: Snapshot, group: int) -> list[Tie]:
    """Return a table's ties."""
    found, place = [], 1
    placed = placings.contenders(sheet, group)
    for _, sharing in groupby(placed, key=lambda each: each.place):
        entries = [each.entry for each in sharing]
        found += [Tie(group, place, entries)] if len(entries) > 1 else []
        place += len(entries)
    return found


def snapshot_before(sheet: Snapshot, stage: Stage) -> Snapshot:
    """Return the sheet without any organiser's choice, and with only the play-offs that were set before this stage."""
    earlier, first = copy(sheet), copy(sheet.stages[0])
    first.chosen_orders = []
    earlier.stages = [first, *sheet.stages[1:]]
    earlier.play_offs = [each for each in sheet.play_offs if each.number < stage.number]
    return earlier


def ties_across(sheet: Snapshot, cuts: Collection[int], group: int = 0) -> list[Tie]:
    return [tie for tie in find_ties(sheet, group) if tie.crosses(cuts)]


def blocking_ties(sheet: Snapshot, group: int) -> list[Tie]:
    """Return the ties whose places in a knockout must wait: those across a qualifying line, or in a play-off."""
    cuts = sheet.options.qualifying_cuts
    return [tie for tie in find_ties(sheet, group) if tie.crosses(cuts) or placings.open_play_off(sheet, tie.entries)]


def ties_awaiting_decision(sheet: Snapshot) -> list[Tie]:
    """Return the ties that a knockout is waiting for an organiser to settle."""
    later = [match for stage in sheet.stages[1:] for match in sheet.matches_in(stage)]
    if not any(match.state == "waiting" and side.awaits_place for match in later for side in match.sides):
        return []
    if not sheet.is_complete(sheet.stages[0]):
        return []
    waiting = (tie for group in qualifying_groups(sheet) for tie in blocking_ties(sheet, group))
    return [tie for tie in waiting if not placings.open_play_off(sheet, tie.entries)]
