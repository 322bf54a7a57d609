"""Swiss pairing, by maximum-weight matching."""

from collections import Counter
from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple, TypeAlias

from rustworkx import PyGraph

from tournaments.pairing.seeding import best_pairs


class Contender(NamedTuple):
    id: int
    score: int = 0
    #: The ids of its past opponents, once for each meeting.
    met: Sequence[int] = ()
    byes: int = 0
    homes: int = 0


class SwissRound(NamedTuple):
    #: (home, away) pairs, from the top of the table down.
    pairs: list[tuple[int, int]]
    bye: int | None
    #: The number of rematches. It is above 0 only if no pairing avoids them.
    rematches: int


_Pairs: TypeAlias = list[tuple[Contender, Contender]]
#: In a large group of entries on the same score, this many pairs are left for the matching algorithm to choose. The
#: rest are paired beforehand, by `_match_reduced`.
_KEPT_PAIRS = 8


def usual_rounds(entries: int) -> int:
    """Return the number of rounds that leaves only one entry unbeaten."""
    return max(1, (entries - 1).bit_length())


def pair(field: Sequence[Contender]) -> SwissRound:
    """Pair entries given in table order. The priorities are fewest rematches, fairest bye, then least score gap."""
    if len(field) % 2 == 0:
        return _pair_all(field, None)
    tried = []
    from_the_bottom = field[::-1]
    for resting in sorted(from_the_bottom, key=lambda contender: contender.byes):
        tried.append(_pair_all([contender for contender in field if contender is not resting], resting.id))
        if tried[-1].rematches == 0:
            break
    return min(tried, key=lambda pairing: pairing.rematches)


def _pair_all(field: Sequence[Contender], bye: int | None) -> SwissRound:
    place = {contender.id: index for index, contender in enumerate(field)}
    pairs = sorted(_match_reduced(field) or _match(field), key=lambda pair: place[pair[0].id])
    home_first = [(high.id, low.id) if high.homes <= low.homes else (low.id, high.id) for high, low in pairs]
    return SwissRound(home_first, bye, _cost(pairs)[0])


def _match_reduced(field: Sequence[Contender]) -> _Pairs | None:
    """Return an optimal pairing by a shortcut, or None if the shortcut does not apply or may not be optimal.

    Matching takes cubic time. So in each large group of entries on the same score, most are paired with each other
    first, and only the rest go through `_match`.

    To check the result, the rest are matched again as if the large groups' members had met nobody. Such members are
    interchangeable, so as long as two from each large group are still paired together, adding more could not help. A
    pairing that costs the same as that ideal one is therefore optimal.
    """
    score_groups = groupby(field, key=lambda contender: contender.score)
    aside = [pair for _, group in score_groups for pair in _spare_pairs(list(group))]
    if not aside:
        return None
    large, paired = {high.score for high, _ in aside}, {contender.id for pair in aside for contender in pair}
    rest = [contender for contender in field if contender.id not in paired]
    free = {contender.id for contender in rest if contender.score in large}
    ideal = [entry._replace(met=() if entry.id in free else list(set(entry.met) - free)) for entry in rest]
    pairs = _match(rest)
    has_spare = large <= {high.score for high, low in pairs if high.score == low.score and low.id not in high.met}
    return aside + pairs if has_spare and _cost(pairs) == _cost(_match(ideal)) else None


def _spare_pairs(group: Sequence[Contender]) -> _Pairs:
    half = len(group) // 2
    fresh = [(high, low) for high, low in zip(group[:half], group[half:], strict=False) if low.id not in high.met]
    return fresh[: max(0, half - _KEPT_PAIRS)]


def _match(field: Sequence[Contender]) -> _Pairs:
    graph: PyGraph[None, int] = PyGraph()
    graph.add_nodes_from([None] * len(field))
    graph.add_edges_from(_edges(field))
    return [(field[min(pair)], field[max(pair)]) for pair in best_pairs(graph)]


def _cost(pairs: _Pairs) -> tuple[int, int, int]:
    gaps = [abs(high.score - low.score) for high, low in pairs]
    return sum(high.met.count(low.id) for high, low in pairs), sum(gaps), sum(gap**2 for gap in gaps)


def _edges(field: Sequence[Contender]) -> list[tuple[int, int, int]]:
    """Return (index, index, weight) for every two entries. The weight is minus the cost of pairing them.

    There are four costs, and each outweighs all those after it: a rematch, the gap in score, the square of that gap,
    and table order. The square prefers two small gaps to one large gap. The order cost pairs the top half of a score
    group with its bottom half, which makes the result repeatable.
    """
    count, scores = len(field), [contender.score for contender in field]
    spread = max(scores, default=0) - min(scores, default=0)
    square_unit = count
    gap_unit = square_unit * (count * spread**2 + 1)
    rematch_unit = gap_unit * (count * (spread + 1) + 1)
    sizes, index_of = Counter(scores), {contender.id: index for index, contender in enumerate(field)}

    edges: list[tuple[int, int, int]] = []
    for high, contender in enumerate(field):
        cost = {score: (gap := abs(score - contender.score)) * gap_unit + gap**2 * square_unit for score in sizes}
        row = [-cost[score] - 1 for score in scores]
        if (preferred := high + sizes[contender.score] // 2) < count:
            row[preferred] += 1
        for opponent in contender.met:
            if opponent in index_of:
                row[index_of[opponent]] -= rematch_unit
        edges += zip([high] * (count - high - 1), range(high + 1, count), row[high + 1 :], strict=True)
    return edges
