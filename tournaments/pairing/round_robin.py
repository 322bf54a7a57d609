"""All play all, by Berger's tables."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

from rustworkx import PyGraph

from core.errors import Conflict
from tournaments.pairing import swiss
from tournaments.pairing.plans import PlannedMatch, Seating, plan_round
from tournaments.pairing.seeding import best_pairs

MAX_ENTRIES = 64
_MATCHED = 16


def round_robin(entries: int, *, legs: int = 1, byes: bool = False) -> list[PlannedMatch]:
    """With an odd number one entry rests each round, which is listed as a match only if `byes` is set."""
    first_leg = _berger(entries)
    rounds = first_leg + [[table[::-1] for table in tables] for tables in first_leg] * (legs - 1)
    return [
        match
        for number, tables in enumerate(rounds, 1)
        for match in plan_round(number, [table for table in tables if byes or len(table) > 1])
    ]


def plan_fixed_rounds(groups: Sequence[Sequence[int]], rounds: int) -> list[list[Seating]]:
    """Return rounds in which every entry of these groups, each in seed order, has a match and none is a rematch.

    Entries that their group leaves without a match meet each other, so only an odd field has a bye.
    """
    schedules = [(group, _berger(len(group))) for group in groups]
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
        # Matching is slow for hundreds, so most are paired as they come. Those left can always be paired, because
        # none has met as many as half of them.
        while len(resting) > 2 * rounds + _MATCHED:
            one = resting.pop(0)
            resting.remove(other := next(each for each in resting if each not in met[one]))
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
    """Return a round for each fixture, filling each round as far as it will go. `busy` has each entry's taken rounds.

    Entries with the most left to play go first, since they set how many rounds there are.
    """
    waiting, rounds, number = dict(enumerate(fixtures)), {}, 0
    while waiting:
        number += 1
        left = Counter(entry for pair in waiting.values() for entry in pair)
        graph: PyGraph[None, int] = PyGraph()
        nodes = {entry: graph.add_node(None) for entry in left if number not in busy.get(entry, ())}
        # Of two fixtures between the same entries, the earlier is offered.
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
