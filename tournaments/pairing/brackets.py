"""Plans for single and double knockouts."""

from collections.abc import Callable, Iterable, Sequence

from tournaments.pairing.plans import NOBODY, PlannedMatch, Slot
from tournaments.pairing.seeding import bracket_order, bracket_size

_LAST_ROUNDS = {2: "Final", 4: "Semi-final", 8: "Quarter-final"}


def knockout(entries: int, *, third_place: bool = False, plate: bool = False) -> list[PlannedMatch]:
    """Return the plan of a single knockout. A plate is a second knockout for entries that lose their first match."""
    plan: list[PlannedMatch] = []
    rounds = _add_tree(plan, _seed_slots(entries), "main", _round_name)
    third_place = third_place and len(rounds) > 1
    if third_place:
        _add_round(plan, len(rounds), "Third place", "third", [tuple(_losers(rounds[-2]))])
    # Nobody is in both the plate and the final or the match for third.
    feeding = rounds[: -2 if third_place else -1]
    if plate and feeding:
        losers = _first_losers(plan, feeding, entries)
        _add_tree(plan, losers, "plate", lambda number, left: f"Plate {_round_name(number, left).lower()}")
    return plan


def double_knockout(entries: int) -> list[PlannedMatch]:
    """Return the plan of a double knockout, including a second final that may not be needed."""
    plan: list[PlannedMatch] = []
    upper = _add_tree(plan, _seed_slots(entries), "main", lambda number, left: _label("Winners’", number, left == 2))
    last = 2 * len(upper) - 2
    waiting = _losers(upper[0])
    for depth, dropping in enumerate(upper[1:]):
        number = 2 * depth + 1
        waiting = _winners(_add_round(plan, number, _label("Losers’", number, False), "losers", _pairs(waiting)))
        pairs = zip(_cross_drop_ins(_losers(dropping), depth), waiting, strict=True)
        waiting = _winners(
            _add_round(plan, number + 1, _label("Losers’", number + 1, number + 1 == last), "losers", pairs)
        )
    (final,) = _add_round(plan, len(upper) + 1, "Final", "final", [(*_winners(upper[-1]), *waiting)])
    _add_round(plan, len(upper) + 2, "Second final", "final", [(Slot("again", final, 0), Slot("again", final, 1))])
    return plan


def _seed_slots(entries: int) -> list[Slot]:
    return [Slot("seed", seed) for seed in bracket_order(bracket_size(entries))]


def _add_tree(
    plan: list[PlannedMatch], slots: list[Slot], bracket: str, name: Callable[[int, int], str]
) -> list[range]:
    """Add knockout rounds to the plan until one slot is left. Return the plan indexes of each round's matches."""
    rounds: list[range] = []
    while len(slots) > 1:
        number = len(rounds) + 1
        rounds.append(_add_round(plan, number, name(number, len(slots)), bracket, _pairs(slots)))
        slots = _winners(rounds[-1])
    return rounds


def _add_round(
    plan: list[PlannedMatch], number: int, label: str, bracket: str, matches: Iterable[tuple[Slot, ...]]
) -> range:
    first = len(plan)
    plan += [PlannedMatch(number, label, slots, bracket) for slots in matches]
    return range(first, len(plan))


def _first_losers(plan: Sequence[PlannedMatch], rounds: Sequence[range], entries: int) -> list[Slot]:
    """Return the plate's slots, one for each first-round match.

    The slot normally takes that match's loser. If the match is a bye, the slot takes the entry that had the bye, but
    only if that entry loses in the second round.
    """
    slots = []
    for place, index in enumerate(rounds[0]):
        if all(slot.number <= entries for slot in plan[index].slots):
            slots.append(Slot("loser", index))
        else:
            slots.append(Slot("first-loser", rounds[1][place // 2], place % 2) if len(rounds) > 1 else NOBODY)
    return slots


def _cross_drop_ins(slots: list[Slot], depth: int) -> list[Slot]:
    """Reorder the entries that drop into the losers' bracket, differently each round, to delay rematches."""
    half = len(slots) // 2
    swapped = slots[half:] + slots[:half]
    return (slots[::-1], swapped[::-1], swapped, slots)[depth % 4]


def _pairs(slots: Sequence[Slot]) -> Iterable[tuple[Slot, Slot]]:
    return zip(slots[::2], slots[1::2], strict=True)


def _winners(matches: Iterable[int]) -> list[Slot]:
    return [Slot("winner", index) for index in matches]


def _losers(matches: Iterable[int]) -> list[Slot]:
    return [Slot("loser", index) for index in matches]


def _round_name(number: int, entries_left: int) -> str:
    return _LAST_ROUNDS.get(entries_left, f"Round {number}")


def _label(bracket: str, number: int, is_last: bool) -> str:
    return f"{bracket} final" if is_last else f"{bracket} round {number}"
