"""Places, computed from the matches each time."""

from math import inf
from typing import NamedTuple

from tournaments.models import Competition, Entry, Match, Side


class Placed(NamedTuple):
    place: int
    entry: Entry


def standings(competition: Competition) -> list[Placed]:
    """Entries put out in the same round share a place, and so do all who are still in."""
    lasted: dict[int | None, float] = {}
    sides = Side.objects.filter(match__stage__competition=competition).order_by("match__number")
    for entry_id, round_number, state in sides.values_list("entry", "match__round", "match__state"):
        lasted[entry_id] = round_number if state == Match.State.DONE else inf
    lasted[competition.champion_id] = inf

    entries = competition.entries.prefetch_related("players").order_by("seed", "pk")
    placed: list[Placed] = []
    for count, entry in enumerate(sorted(entries, key=lambda entry: -lasted.get(entry.pk, inf)), 1):
        level = placed and lasted.get(placed[-1].entry.pk) == lasted.get(entry.pk)
        placed.append(Placed(placed[-1].place if level else count, entry))
    return placed
