"""All play all, by Berger's tables."""

from tournaments.pairing.plans import Planned, Seating, plan_round

MAX_ENTRIES = 64


def round_robin(entries: int, *, legs: int = 1, byes: bool = False) -> list[Planned]:
    """With an odd number one entry rests each round, which is listed as a match only if `byes` is set."""
    first_leg = _berger(entries)
    rounds = first_leg + [[table[::-1] for table in tables] for tables in first_leg] * (legs - 1)
    return [
        match
        for number, tables in enumerate(rounds, 1)
        for match in plan_round(number, [table for table in tables if byes or len(table) > 1])
    ]


def _berger(entries: int) -> list[list[Seating]]:
    """The last seed stays put and the rest turn round it. In an odd field that last seed is the rest."""
    turning = entries - 1 + entries % 2
    rounds = []
    for index in range(turning):
        pivot = index * (turning + 1) // 2 % turning
        fixed = [[pivot + 1]] if entries % 2 else [[pivot + 1], [entries]][:: -1 if index % 2 else 1]
        steps = range(1, turning // 2 + 1)
        tables: list[Seating] = [[[(pivot + step) % turning + 1], [(pivot - step) % turning + 1]] for step in steps]
        rounds.append([fixed, *tables])
    return rounds
