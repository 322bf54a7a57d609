"""Who is due to fill each side that waits for a place in the first stage. These functions make no query."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple, TypeAlias

from tournaments.competitions.snapshots import Snapshot
from tournaments.competitions.standings import placings, ties
from tournaments.models import Side, Stage


class Qualifier(NamedTuple):
    entry_id: int | None
    vacant: bool = False


UNDECIDED, NOBODY = Qualifier(None), Qualifier(None, vacant=True)
#: Holders by the id of the side that each is due to fill.
QualifiersBySide: TypeAlias = dict[int, Qualifier]


def play_off_qualifiers(snapshot: Snapshot, stage: Stage, sides: Sequence[Side]) -> QualifiersBySide:
    """A play-off is for certain places. Nobody plays in it unless earlier play-offs left exactly those places level."""
    if not snapshot.is_complete(snapshot.stages[0]):
        return dict.fromkeys((side.pk for side in sides), UNDECIDED)
    earlier, by_place = ties.snapshot_before(snapshot, stage), {side.source_rank: side for side in sides}
    for tie in ties.find_ties(earlier, sides[0].source_group or 0):
        if set(tie.places) == by_place.keys() and not placings.open_play_off(earlier, tie.entries):
            return {by_place[place].pk: Qualifier(each) for place, each in zip(tie.places, tie.ids, strict=True)}
    return dict.fromkeys((side.pk for side in sides), NOBODY)


def knockout_qualifiers(snapshot: Snapshot, sides: Sequence[Side]) -> QualifiersBySide:
    """Return what the tables say, whatever places an organiser has kept as they were."""
    if not snapshot.is_complete(snapshot.stages[0]):
        return dict.fromkeys((side.pk for side in sides), UNDECIDED)
    holders: dict[tuple[int | None, int | None], Qualifier] = {}
    for group in ties.qualifying_groups(snapshot):
        placed = placings.contenders(snapshot, group)
        holders |= {(group, place): Qualifier(each.entry.id) for place, each in enumerate(placed, 1)}
        holders |= {(group, place): UNDECIDED for tie in ties.blocking_ties(snapshot, group) for place in tie.places}
    return {side.pk: holders.get((side.source_group, side.source_rank), NOBODY) for side in sides}


def adjust_for_kept_places(due: Mapping[int, Qualifier], sides: Sequence[Side]) -> QualifiersBySide:
    """Keep an entry out of two places: one that is kept elsewhere gives its place to one that was passed over."""
    ordered = sorted(sides, key=lambda side: side.source_rank or 0)
    kept = {side.entry_id for side in sides if side.pinned and side.entry_id}
    passed_over = [side for side in ordered if side.pinned and due[side.pk].entry_id not in kept]
    settled = dict(due)
    for side in ordered:
        if not side.pinned and due[side.pk].entry_id in kept:
            spare = next((each for each in passed_over if each.source_group == side.source_group), None)
            settled[side.pk] = due[spare.pk] if spare else NOBODY
            passed_over = [each for each in passed_over if each is not spare]
    return settled
