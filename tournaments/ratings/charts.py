"""A rating's history as a drawing. Every position is a percentage, so that it fits any width with no script."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from math import ceil, floor
from typing import NamedTuple

_MOST_POINTS = 240
_STEPS = (10, 20, 25, 50, 100, 200, 250, 500, 1000, 2500, 10_000)


class RatingPoint(NamedTuple):
    at: datetime
    rating: float
    uncertainty: float


class Chart(NamedTuple):
    #: The `points` of an SVG polyline and polygon, in a box of 100 by 100.
    line: str
    band: str
    #: Each is a position and its label.
    levels: list[tuple[str, int]]
    dates: list[tuple[str, str]]
    end: str


def draw_chart(points: Sequence[RatingPoint]) -> Chart:
    """The first point is the starting rating. One evening is spread out by result, and anything longer by time."""
    first, span = points[0].at, points[-1].at - points[0].at
    by_time = span > timedelta(days=2)
    # The start has no time of its own, so it is given a little room before the first result.
    across = [
        2 + 98 * ((each.at - first) / span) if by_time else 100 * at / (len(points) - 1)
        for at, each in enumerate(points)
    ]
    kept = {round(x * _MOST_POINTS / 100): (x, each) for x, each in zip(across[1:], points[1:], strict=True)}
    drawn = [(0.0, points[0]), *kept.values()]

    low = min(each.rating - each.uncertainty for _, each in drawn)
    high = max(each.rating + each.uncertainty for _, each in drawn)
    step = next((step for step in _STEPS if (high - low) / step <= 5), ceil((high - low) / 5))
    bottom, top = floor(low / step) * step, ceil(high / step) * step

    def down(rating: float) -> str:
        return f"{100 * (top - rating) / (top - bottom):.2f}"

    def path(along: Sequence[tuple[float, RatingPoint]], errors: int) -> str:
        return " ".join(f"{x:.2f},{down(each.rating + errors * each.uncertainty)}" for x, each in along)

    marks = {"0": first, "50": first + span / 2, "100": points[-1].at} if by_time else {"100": points[-1].at}
    return Chart(
        path(drawn, 0),
        f"{path(drawn, 1)} {path(drawn[::-1], -1)}",
        [(down(level), level) for level in range(bottom, top + 1, step)],
        [(x, f"{at:%b %Y}" if span.days > 180 else f"{at.day} {at:%b}") for x, at in marks.items()],
        down(points[-1].rating),
    )
