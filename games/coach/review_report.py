"""A review's findings as its page shows them. Positions on the graph are percentages, so that it fits any width."""

from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

import engine
from engine.bots import coach
from engine.bots.coach.reasons import describe_action
from engine.cards import SUIT_NAMES
from engine.text.commentary import side_name
from games.history import replays
from games.models import Controller, Game

#: The mistakes shown for each seat. A longer list would bury the ones that mattered.
_MOST_SHOWN = 3
_MOST_HAND_LABELS = 10
#: The room that a marker needs on the smallest graph, as a percentage of its width and of its height.
_MARKER_WIDTH, _MARKER_HEIGHT = 11, 13


class SideSummary(NamedTuple):
    number: int
    name: str
    #: The `points` of an SVG polyline, in a box of 100 by 100.
    line: str
    #: In whole percentage points, which add up. The causes are the cards and the play.
    began: int
    causes: tuple[int, int]
    ended: int


class Lesson(NamedTuple):
    mistake: coach.Mistake
    number: int
    view: engine.View
    played: str
    better: str
    #: The player's own side first.
    score: str
    trumps: str
    #: The player's time had run out, so a bot chose.
    by_the_clock: bool
    #: Its place on the graph.
    x: float
    y: float


class SeatSummary(NamedTuple):
    seat: int
    name: str
    decisions: int
    given_up: float
    lessons: list[Lesson]
    #: Smaller mistakes that are not shown.
    more: int


class ReviewReport(NamedTuple):
    sides: list[SideSummary]
    #: The reader's own seat first.
    players: list[SeatSummary]
    #: The first player's lessons, each with the height at which its marker is drawn.
    markers: list[tuple[Lesson, float]]
    hand_starts: list[float]
    #: Each is a position and the number of a hand.
    hand_labels: list[tuple[float, int]]
    #: Each side's chance after each hand, for those who cannot see the graph.
    after_hands: list[tuple[int, tuple[float, ...]]]


def build_report(game: Game, found: coach.Review, names: Sequence[str], own_seat: int | None) -> ReviewReport:
    rules = engine.replay(game.start).rules
    hands = {
        number: list(steps)
        for number, steps in groupby(replays.replay_moves(game, list(game.moves.all())), lambda step: step.hand)
    }
    width = 100 / max(len(hands), 1)

    players, numbered = list[SeatSummary](), 0
    for seat in sorted(range(rules.players), key=lambda seat: seat != own_seat):
        mistakes, lessons = [each for each in found.mistakes if each.seat == seat], []
        for mistake in mistakes[:_MOST_SHOWN]:
            numbered += 1
            before, made = hands[mistake.hand][mistake.step : mistake.step + 2]
            view = before.after.view(seat)
            lessons.append(
                Lesson(
                    mistake,
                    numbered,
                    view,
                    describe_action(view, engine.Action(mistake.played)),
                    describe_action(view, engine.Action(mistake.better)),
                    _score(view, rules.side_of(seat)),
                    SUIT_NAMES.get(view.trumps or "", ""),
                    made.move.made_by == Controller.CLOCK,
                    mistake.at * width,
                    100 * (1 - _chance_at(found.moments, mistake.at, rules.side_of(seat))),
                )
            )
        more = len(mistakes) - len(lessons)
        players.append(SeatSummary(seat, names[seat], found.decisions[seat], found.given_up[seat], lessons, more))

    every = -(-len(hands) // _MOST_HAND_LABELS) or 1
    return ReviewReport(
        [_side(side, side_name(rules, side, names), found, width) for side in range(rules.sides)],
        players,
        list(zip(players[0].lessons, marker_heights([(each.x, each.y) for each in players[0].lessons]), strict=True)),
        [number * width for number in range(1, len(hands))],
        [((number - 0.5) * width, number) for number in list(hands)[::every]],
        list({int(at): chances for at, chances in reversed(found.moments) if at and at == int(at)}.items())[::-1],
    )


def marker_heights(points: Sequence[tuple[float, float]]) -> list[float]:
    """Return a height for each point's marker, as near to the point as it can be without touching an earlier one."""
    placed: list[tuple[float, float]] = []
    for x, y in points:
        taken = [height for other, height in placed if abs(other - x) < _MARKER_WIDTH]
        free = [each for each in (y, *range(101)) if all(abs(each - height) >= _MARKER_HEIGHT for height in taken)]
        placed.append((x, min((abs(each - y), each) for each in free)[1]))
    return [height for _, height in placed]


def _score(view: engine.View, side: int) -> str:
    return f"{view.scores[side]}, against {', '.join(map(str, view.scores[:side] + view.scores[side + 1 :]))}"


def _side(side: int, name: str, found: coach.Review, width: float) -> SideSummary:
    line = " ".join(f"{at * width:.2f},{100 * (1 - chances[side]):.1f}" for at, chances in found.moments)
    began, ended, by_play = (
        round(100 * share)
        for share in (found.moments[0].chances[side], found.moments[-1].chances[side], found.by_play[side])
    )
    return SideSummary(side, name, line, began, (ended - began - by_play, by_play), ended)


def _chance_at(moments: Sequence[coach.Moment], at: float, side: int) -> float:
    before = next(moment for moment in reversed(moments) if moment.at <= at)
    after = next((moment for moment in moments if moment.at > at), None)
    if after is None:
        return before.chances[side]
    along = (at - before.at) / (after.at - before.at)
    return before.chances[side] + along * (after.chances[side] - before.chances[side])
