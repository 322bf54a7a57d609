"""Works out matchpoints and places. This module is pure."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from fractions import Fraction
from math import inf
from typing import NamedTuple


class Score(NamedTuple):
    contender: int
    deal: int
    side: int
    #: This is None if the deal was not played, which counts as beaten by everyone who played it.
    score: int | None


class Line(NamedTuple):
    """What one contender earned on one deal, and the most that they could have earned."""

    score: int | None
    side: int
    matchpoints: float
    possible: int


def score_of(points: Sequence[int], side: int) -> int:
    """Return a side's points less its opponents'."""
    return 2 * points[side] - sum(points)


def award(scores: Collection[Score], unranked: Collection[int] = ()) -> dict[int, dict[int, Line]]:
    """Return each contender's lines by deal.

    A score earns one matchpoint for each lower score with the same cards, and a half for each equal one. An unranked
    contender is compared with everyone who is ranked, but nobody is compared with them.
    """
    fields: defaultdict[tuple[int, int], list[float]] = defaultdict(list)
    for contender, deal, side, score in scores:
        if contender not in unranked:
            fields[deal, side].append(-inf if score is None else score)
    for field in fields.values():
        field.sort()
    lines: defaultdict[int, dict[int, Line]] = defaultdict(dict)
    for contender, deal, side, score in scores:
        field, own = fields[deal, side], int(contender not in unranked)
        earned = 0 if score is None else (bisect_left(field, score) + bisect_right(field, score) - own) / 2
        lines[contender][deal] = Line(score, side, earned, len(field) - own)
    return dict(lines)


def share_of(lines: Collection[Line]) -> Fraction | None:
    """Return the exact share of the possible matchpoints that was won, or None if there was nobody to compare with."""
    possible = sum(line.possible for line in lines)
    return Fraction(sum(line.matchpoints for line in lines)) / possible if possible else None


def rank(contenders: Iterable[int], lines: Mapping[int, Mapping[int, Line]]) -> dict[int, int]:
    """Return each contender's place, best first. Equal shares share a place.

    Someone who has played, but has nobody to be compared with, is placed as if they had won half.
    """

    def merit(contender: int) -> Fraction:
        own = lines.get(contender, {}).values()
        if (share := share_of(own)) is not None:
            return share
        return Fraction(1, 2) if any(line.score is not None for line in own) else Fraction(-1)

    merits, first_with = {contender: merit(contender) for contender in contenders}, dict[Fraction, int]()
    ordered = sorted(merits, key=merits.__getitem__, reverse=True)
    return {contender: first_with.setdefault(merits[contender], at) for at, contender in enumerate(ordered, 1)}
