"""Plans for round robins, built from Berger's tables."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

from rustworkx import PyGraph

from core.errors import Conflict
from tournaments.pairing import swiss
from tournaments.pairing.plans import PlannedMatch, Seating, plan_round
from tournaments.pairing.seeding import best_pairs

MAX_ENTRIES = 64
_SPARE_FOR_MATCHING = 16


def round_robin(entries: int, *, legs: int = 1, byes: bool = False) -> list[PlannedMatch]:
    """Return an all-play-all plan. In an odd field one entry rests each round, listed as a bye only with `byes`."""
    first_leg = _berger_rounds(entries)
    rounds = first_leg + [[table[::-1] for table in tables] for tables in first_leg] * (legs - 1)
    return [
        match
        for number, tables in enumerate(rounds, 1)
        for match in plan_round(number, [table for table in tables if byes or len(table) > 1])
    ]


def plan_fixed_rounds(groups: Sequence[Sequence[int]], rounds: int) -> list[list[Seating]]:
    """Return a fixed number of rounds without rematches, for groups of entries that are each in seed order.

    Entries that have no opponent in their own group in a round play each other, so only an odd field has a bye.
    """
    schedules = [(group, _berger_rounds(len(group))) for group in groups]
    met: dict[int, list[int]] = defaultdict(list)
    byes: Counter[int] = Counter()
    homes: Counter[int] = Counter()
    planned: list[list[Seating]] = []
    for index in range(rounds):
        pairs = [
            (group[table[0][0] - 1], group[table[1][0] - 1])
            for group, schedule in schedules
            for table in (schedule[index] if index < len(schedule) else ())
            if len(table) > 1
        ]
        playing = {entry for pair in pairs for entry in pair}
        resting = [entry for group in groups for entry in group if entry not in playing]
        resting.sort(key=lambda entry: -byes[entry])
        # Optimal matching is slow for hundreds of entries, so most are paired greedily. The rest can always be paired,
        # because none of them has met as many as half of the others.
        while len(resting) > 2 * rounds + _SPARE_FOR_MATCHING:
            one = resting.pop(0)
            resting.remove(other := next(entry for entry in resting if entry not in met[one]))
            pairs.append((one, other) if homes[one] <= homes[other] else (other, one))
        spare = swiss.pair([swiss.Contender(entry, 0, met[entry], byes[entry], homes[entry]) for entry in resting])
        if spare.rematches:
            raise Conflict(f"These entries can play at most {index} rounds without a rematch.", "rounds")
        for home, away in (*pairs, *spare.pairs):
            met[home].append(away)
            met[away].append(home)
            homes[home] += 1
        tables: list[Seating] = [[[home], [away]] for home, away in (*pairs, *spare.pairs)]
        planned.append([*tables, [[spare.bye]]] if spare.bye else tables)
        byes[spare.bye or 0] += 1
    return planned


def pack_into_rounds(fixtures: Sequence[tuple[int, int]], busy: Mapping[int, set[int]]) -> list[int]:
    """Return a round number for each fixture, filling each round as far as possible.

    `busy` has the rounds in which each entry already plays. Entries with the most fixtures left are placed first,
    because they decide how many rounds are needed.
    """
    waiting, rounds, number = dict(enumerate(fixtures)), {}, 0
    while waiting:
        number += 1
        left = Counter(entry for pair in waiting.values() for entry in pair)
        graph: PyGraph[None, int] = PyGraph()
        nodes = {entry: graph.add_node(None) for entry in left if number not in busy.get(entry, ())}
        # If two fixtures are between the same entries, only the earlier is a candidate.
        offered = {
            frozenset((nodes[home], nodes[away])): index
            for index, (home, away) in reversed(waiting.items())
            if home in nodes and away in nodes
        }
        for pair, index in offered.items():
            graph.add_edge(min(pair), max(pair), sum(left[entry] ** 2 for entry in waiting[index]))
        for index in (offered[frozenset(pair)] for pair in best_pairs(graph)):
            rounds[index] = number
            del waiting[index]
    return [rounds[index] for index in range(len(fixtures))]


def _berger_rounds(entries: int) -> list[list[Seating]]:
    """Return Berger's rounds, in which the last seed stays fixed while the others rotate.

    With an odd number of entries they all rotate, and whoever would meet the fixed seed has a bye.
    """
    turning = entries - 1 + entries % 2
    rounds = []
    for index in range(turning):
        pivot = index * (turning + 1) // 2 % turning
        fixed = [[pivot + 1]] if entries % 2 else [[pivot + 1], [entries]][:: -1 if index % 2 else 1]
        steps = range(1, turning // 2 + 1)
        tables: list[Seating] = [[[(pivot + step) % turning + 1], [(pivot - step) % turning + 1]] for step in steps]
        rounds.append([fixed, *tables])
    return rounds
