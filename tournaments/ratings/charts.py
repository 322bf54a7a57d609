"""Lays out a chart of a rating's history. Positions are percentages, so the chart fits any width with no script."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from math import ceil, floor
from typing import NamedTuple

_MAX_POINTS = 240
_GRID_STEPS = (10, 20, 25, 50, 100, 200, 250, 500, 1000, 2500, 10_000)


class RatingPoint(NamedTuple):
    at: datetime
    rating: float
    uncertainty: float


class Chart(NamedTuple):
    #: The SVG `points` of the rating's line and of its uncertainty band, in a box of 100 by 100.
    line: str
    band: str
    #: The ticks of the rating axis and of the date axis, each as a position and a label.
    levels: list[tuple[str, int]]
    dates: list[tuple[str, str]]
    #: The vertical position of the latest rating.
    end: str


def draw_chart(points: Sequence[RatingPoint]) -> Chart:
    """Lay out a chart of `points`, the first of which is the starting rating.

    The points are spaced evenly if they span two days or less, and otherwise by time.
    """
    first, span = points[0].at, points[-1].at - points[0].at
    by_time = span > timedelta(days=2)
    # The starting rating has no time of its own, so 2% of the width is left for it before the first result.
    xs = [
        2 + 98 * ((point.at - first) / span) if by_time else 100 * index / (len(points) - 1)
        for index, point in enumerate(points)
    ]
    kept = {round(x * _MAX_POINTS / 100): (x, point) for x, point in zip(xs[1:], points[1:], strict=True)}
    drawn = [(0.0, points[0]), *kept.values()]

    low = min(point.rating - point.uncertainty for _, point in drawn)
    high = max(point.rating + point.uncertainty for _, point in drawn)
    step = next((step for step in _GRID_STEPS if (high - low) / step <= 5), ceil((high - low) / 5))
    bottom, top = floor(low / step) * step, ceil(high / step) * step

    def y_position(rating: float) -> str:
        return f"{100 * (top - rating) / (top - bottom):.2f}"

    def path(along: Sequence[tuple[float, RatingPoint]], errors: int) -> str:
        return " ".join(f"{x:.2f},{y_position(point.rating + errors * point.uncertainty)}" for x, point in along)

    marks = {"0": first, "50": first + span / 2, "100": points[-1].at} if by_time else {"100": points[-1].at}
    return Chart(
        path(drawn, 0),
        f"{path(drawn, 1)} {path(drawn[::-1], -1)}",
        [(y_position(level), level) for level in range(bottom, top + 1, step)],
        [(x, f"{at:%b %Y}" if span.days > 180 else f"{at.day} {at:%b}") for x, at in marks.items()],
        y_position(points[-1].rating),
    )
