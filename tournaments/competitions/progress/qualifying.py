"""Working out which entry should fill each side that depends on a place in the first stage, without queries."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from tournaments.competitions.snapshots import Snapshot
from tournaments.competitions.standings import placings, ties
from tournaments.models import Side, Stage


class Qualifier(NamedTuple):
    entry_id: int | None
    vacant: bool = False


UNDECIDED, NOBODY = Qualifier(None), Qualifier(None, vacant=True)


def play_off_qualifiers(snapshot: Snapshot, stage: Stage, sides: Sequence[Side]) -> dict[int, Qualifier]:
    """Return the entry for each side of a play-off, by side id.

    A play-off is for certain places in a table, such as 2nd and 3rd. Its sides are left vacant unless exactly those
    places are tied, once earlier play-offs are taken into account.
    """
    if not snapshot.is_complete(snapshot.stages[0]):
        return dict.fromkeys((side.pk for side in sides), UNDECIDED)
    earlier, by_place = ties.snapshot_before(snapshot, stage), {side.source_rank: side for side in sides}
    for tie in ties.find_ties(earlier, sides[0].source_group or 0):
        if set(tie.places) == by_place.keys() and not placings.open_play_off(earlier, tie.entries):
            return {by_place[place].pk: Qualifier(pk) for place, pk in zip(tie.places, tie.ids, strict=True)}
    return dict.fromkeys((side.pk for side in sides), NOBODY)


def knockout_qualifiers(snapshot: Snapshot, sides: Sequence[Side]) -> dict[int, Qualifier]:
    """Return the entry that the tables send to each of these sides, by side id, whether or not the side is pinned."""
    if not snapshot.is_complete(snapshot.stages[0]):
        return dict.fromkeys((side.pk for side in sides), UNDECIDED)
    by_place: dict[tuple[int | None, int | None], Qualifier] = {}
    for group in ties.qualifying_groups(snapshot):
        placed = placings.contenders(snapshot, group)
        by_place |= {(group, place): Qualifier(placing.entry.id) for place, placing in enumerate(placed, 1)}
        by_place |= {(group, place): UNDECIDED for tie in ties.blocking_ties(snapshot, group) for place in tie.places}
    return {side.pk: by_place.get((side.source_group, side.source_rank), NOBODY) for side in sides}


def adjust_for_kept_places(qualifiers: Mapping[int, Qualifier], sides: Sequence[Side]) -> dict[int, Qualifier]:
    """Return the qualifiers, changed so that an entry that is in a pinned side is not drawn a second time.

    For example, A is pinned as a group's winner, but a correction has put B first and A second. The runner-up's side
    then goes to B. It is left vacant if the group has no such displaced entry.
    """
    ordered = sorted(sides, key=lambda side: side.source_rank or 0)
    kept = {side.entry_id for side in sides if side.pinned and side.entry_id}
    passed_over = [side for side in ordered if side.pinned and qualifiers[side.pk].entry_id not in kept]
    adjusted = dict(qualifiers)
    for side in ordered:
        if not side.pinned and qualifiers[side.pk].entry_id in kept:
            spare = next((other for other in passed_over if other.source_group == side.source_group), None)
            adjusted[side.pk] = qualifiers[spare.pk] if spare else NOBODY
            passed_over = [other for other in passed_over if other is not spare]
    return adjusted
