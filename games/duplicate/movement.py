"""Plans who meets whom, in which direction, when contenders play each other. This module is pure.

Nobody meets the same opponent twice. The directions are then chosen for balance, as in a Howell movement in bridge.
Two contenders compete on a deal if they hold the same cards, help each other if they hold opposite cards at different
tables, and compete most of all if they meet. One ranking is fair when that adds up to the same for every two of them.
"""

import random
from itertools import combinations
from typing import NamedTuple

#: The search for directions starts afresh until it has looked at about this many tables, so large fields try once.
_EFFORT = 3000
_MOST_TRIES = 100


class Round(NamedTuple):
    deals: range
    #: Each table's contenders by side, numbered from 0. With an odd number, one side is None, and bots play it.
    tables: list[tuple[int | None, int | None]]


def count_rounds(contenders: int, deals: int) -> int:
    """Return how many opponents each contender meets. A round has at least two deals, unless there are very few."""
    return min(contenders - 1 + contenders % 2, max(deals // 2, min(deals, 3)))


def plan_movement(contenders: int, deals: int) -> list[Round]:
    seats, rounds = contenders + contenders % 2, count_rounds(contenders, deals)
    ends = [1 + deals * number // rounds for number in range(rounds + 1)]
    spans = [range(ends[number], ends[number + 1]) for number in range(rounds)]
    opponents, rng = [_pair_off(seats, number) for number in range(rounds)], random.Random(0)
    tries = max(1, min(_MOST_TRIES, _EFFORT // (rounds * seats // 2)))
    searches = (_Directions(opponents, list(map(len, spans)), rng) for _ in range(tries))

    def faults(search: _Directions) -> tuple[int, int]:
        # Of three contenders, one holds its cards alone in each round, and that must not always be the same one.
        imbalance, bots = search.improve(), seats - 1
        alone = [one for one in range(bots) if all(facing[one] == facing[bots] for facing in search.facing)]
        return len(alone) if contenders == 3 else 0, imbalance

    best = min(searches, key=faults)

    def seated(contender: int) -> int | None:
        return contender if contender < contenders else None

    return [
        Round(span, [(seated(one), seated(other)) for one, other in enumerate(met) if facing[one] > 0])
        for span, met, facing in zip(spans, opponents, best.facing, strict=True)
    ]


def _pair_off(seats: int, number: int) -> list[int]:
    """Return each contender's opponent in one round of a round robin, by the circle method."""
    circle = seats - 1
    return [*(circle if one == number else (2 * number - one) % circle for one in range(circle)), number]


class _Directions:
    """A local search that turns one table at a time, for as long as that makes the movement better balanced.

    The imbalance is the sum, over every two contenders, of the square of how much they compete. Multiplied out, it
    needs only how alike each two rounds' directions are, and how each two opponents face in their other rounds.
    """

    def __init__(self, opponents: list[list[int]], weights: list[int], rng: random.Random) -> None:
        self.opponents, self.weights, self.rounds = opponents, weights, range(len(opponents))
        self.tables = len(opponents[0]) // 2
        self.facing = []
        for met in opponents:
            coins = [rng.choice((1, -1)) for _ in met]
            self.facing.append([coins[one] if one < other else -coins[other] for one, other in enumerate(met)])
        self.alike = [[sum(map(int.__mul__, one, other)) for other in self.facing] for one in self.facing]

    def improve(self) -> int:
        """Turn tables until no turn helps, and return the imbalance, less a constant."""
        tables = [(at, pair) for at in self.rounds for pair in enumerate(self.opponents[at]) if pair[0] < pair[1]]
        while sum(self._turn_if_better(at, pair) for at, pair in tables):
            pass
        weights, facing = self.weights, self.facing
        return sum(
            weights[one] * weights[other] * self.alike[one][other] ** 2 for one, other in combinations(self.rounds, 2)
        ) + 2 * self.tables * sum(
            weights[at] * weights[then] * facing[then][a] * facing[then][b]
            for at, (a, b) in tables
            for then in self.rounds
        )

    def _turn_if_better(self, at: int, pair: tuple[int, int]) -> bool:
        now, change, shifts = self.facing[at], 0, {}
        for then in self.rounds:
            if then != at:
                shift = shifts[then] = -2 * sum(now[one] * self.facing[then][one] for one in pair)
                rivals = sum(now[one] * now[self.opponents[then][one]] for one in pair)
                change += self.weights[then] * (shift * (2 * self.alike[at][then] + shift) - 4 * self.tables * rivals)
        if change >= 0:
            return False
        for one in pair:
            now[one] = -now[one]
        for then, shift in shifts.items():
            self.alike[at][then] = self.alike[then][at] = self.alike[at][then] + shift
        return True
