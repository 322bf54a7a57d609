"""Plans for round robins, built from Berger's tables."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from itertools import combinations

from rustworkx import PyGraph

from core.errors import Conflict
from tournaments.pairing.plans import PlannedMatch, Seating, plan_round
from tournaments.pairing.seeding import best_pairs

MAX_ENTRIES = 64
_SPARE_FOR_MATCHING = 16
#: In an odd field, whoever is paired with this has the bye. No entry has this id.
_BYE = 0
_Pair = tuple[int, int]


def round_robin(entries: int, *, legs: int = 1, byes: bool = False) -> list[PlannedMatch]:
    """Return an all-play-all plan. In an odd field one entry rests each round, listed as a bye only with `byes`."""
    first_leg = _berger_rounds(entries)
    rounds = first_leg + [[table[::-1] for table in tables] for tables in first_leg] * (legs - 1)
    return [
        match
        for number, tables in enumerate(rounds, 1)
        for match in plan_round(number, [table for table in tables if byes or len(table) > 1])
    ]


def check_rounds(entries: int, rounds: int) -> None:
    """Refuse more rounds than a field can play with no rematch and no second bye."""
    if rounds > (most := entries - 1 + entries % 2):
        limit = "1 round" if most == 1 else f"{most} rounds"
        raise Conflict(f"{entries} entries can play at most {limit} without a rematch.", "rounds")


def plan_fixed_rounds(groups: Sequence[Sequence[int]], rounds: int) -> list[list[Seating]]:
    """Return a fixed number of rounds without rematches, for groups of entries that are each in seed order.

    Entries that have no opponent in their own group in a round play each other, so only an odd field has a bye, and
    nobody has two. If those entries have all met, matches in the largest groups are broken up to give them opponents.
    """
    everyone = [entry for group in groups for entry in group]
    check_rounds(len(everyone), rounds)
    # When nearly everyone must meet everyone, keeping to the groups can lead to a dead end. One group never does.
    return _plan_in_groups(groups, rounds) or _plan_in_groups([everyone], rounds)


def _plan_in_groups(groups: Sequence[Sequence[int]], rounds: int) -> list[list[Seating]]:
    """Return what `plan_fixed_rounds` does, or nothing if some round cannot be filled."""
    schedules = [(group, _berger_rounds(len(group))) for group in sorted(groups, key=len, reverse=True)]
    everyone = [entry for group in groups for entry in group]
    everyone += [_BYE] * (len(everyone) % 2)
    met: dict[int, set[int]] = defaultdict(set)
    homes: Counter[int] = Counter()
    planned: list[list[Seating]] = []
    for index in range(rounds):
        due = [
            (group[table[0][0] - 1], group[table[1][0] - 1])
            for group, schedule in schedules
            for table in (schedule[index] if index < len(schedule) else ())
            if len(table) > 1
        ]
        due = [(home, away) for home, away in due if away not in met[home]]
        playing = {entry for pair in due for entry in pair}
        resting = [entry for entry in everyone if entry not in playing]
        # Entries can always be paired if none of them has met half of the others, so a few more matches are enough.
        pairs = (_pair_resting(resting, [], met) or _pair_resting(resting, due[: index + 1], met)) if resting else []
        if resting and not pairs:
            return []
        repaired = {entry for pair in pairs for entry in pair}
        pairs = [pair if pair in due else min(pair, pair[::-1], key=lambda sides: homes[sides[0]]) for pair in pairs]
        pairs = [pair for pair in due if pair[0] not in repaired] + sorted(pairs, key=lambda pair: _BYE in pair)
        for home, away in pairs:
            met[home].add(away)
            met[away].add(home)
            homes[home] += away != _BYE
        planned.append([[[entry] for entry in pair if entry != _BYE] for pair in pairs])
    return planned


def _pair_resting(resting: Sequence[int], due: Sequence[_Pair], met: Mapping[int, set[int]]) -> list[_Pair]:
    """Pair the resting entries and those of the `due` matches, keeping all of those matches that can be kept.

    Return nothing if every pairing has a rematch.
    """
    pool, pairs = [*resting, *(entry for pair in due for entry in pair)], []
    # Optimal matching is slow for hundreds of entries, so most are paired greedily. Enough are left that none of them
    # has met as many as half of the others.
    while len(pool) > 2 * len(met[pool[0]]) + _SPARE_FOR_MATCHING + 2 * len(due):
        one = pool.pop(0)
        pool.remove(other := next(entry for entry in pool if entry not in met[one]))
        pairs.append((one, other))
    graph: PyGraph[None, int] = PyGraph()
    graph.add_nodes_from([None] * len(pool))
    kept = set(due)
    for (first, one), (second, other) in combinations(enumerate(pool), 2):
        if other not in met[one]:
            graph.add_edge(first, second, len(pool) ** 2 * ((one, other) in kept) - (second - first))
    matched = sorted(map(sorted, best_pairs(graph)))
    return pairs + [(pool[first], pool[second]) for first, second in matched] if 2 * len(matched) == len(pool) else []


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
