"""Arranges a review's findings for its page. Positions on the graph are percentages, so that it fits any width."""

import math
from collections.abc import Mapping, Sequence
from itertools import groupby
from typing import NamedTuple

import engine
from engine.bots import coach
from engine.bots.coach.reasons import describe_action
from engine.cards import SUIT_NAMES
from engine.text.commentary import side_name
from games.history import replays
from games.models import Controller, Game

#: Only a seat's worst mistakes are shown, because a longer list would bury them.
_MAX_MISTAKES_SHOWN = 3
_MAX_HAND_LABELS = 10
#: The room that a mistake's marker needs, as percentages of the width and height of the graph at its smallest.
_MARKER_WIDTH, _MARKER_HEIGHT = 11, 13


class SideSummary(NamedTuple):
    number: int
    name: str
    #: The side's chance of winning, as the `points` of an SVG polyline in a box of 100 by 100.
    line: str
    #: `began` and `ended` are the side's chance of winning at the start and the end. `causes` splits the change into
    #: (luck of the cards, play). All are whole percentage points, and `began + sum(causes) == ended`.
    began: int
    causes: tuple[int, int]
    ended: int


class Lesson(NamedTuple):
    """A lesson is one mistake, with the position in which it was made."""

    mistake: coach.Mistake
    view: engine.View
    #: The player's cards, with any off card and Joker among the trumps.
    held: Sequence[engine.Card]
    played: str
    better: str
    #: The score in words, with the player's own side first.
    score: str
    trumps: str
    #: Whether a bot made the move because the player's time had run out.
    timed_out: bool
    #: `x` and `y` locate the mistake on the graph.
    x: float
    y: float


class SeatSummary(NamedTuple):
    name: str
    decisions: int
    #: The chance of winning that all of the seat's decisions gave up.
    given_up: float
    lessons: list[Lesson]
    mistake_count: int
    #: The address of the player's accuracy, or "" if this game does not count in it.
    accuracy_link: str


class ReviewReport(NamedTuple):
    sides: list[SideSummary]
    #: The viewer's own seat comes first.
    players: list[SeatSummary]
    #: The lessons of `players[0]`, which are the only ones marked on the graph, each with its marker's y position.
    markers: list[tuple[Lesson, float]]
    hand_starts: list[float]
    #: Each label is an x position and the number of a hand.
    hand_labels: list[tuple[float, int]]
    #: Each hand's number, with every side's chance after it. Screen readers get these as a table in place of the graph.
    after_hands: list[tuple[int, tuple[float, ...]]]


def build_report(
    game: Game, findings: coach.Review, names: Sequence[str], own_seat: int | None, accuracy_links: Mapping[int, str]
) -> ReviewReport:
    rules, steps = engine.replay(game.start).rules, replays.replay_moves(game, list(game.moves.all()))
    hands = {number: list(hand_steps) for number, hand_steps in groupby(steps, lambda step: step.hand)}
    hand_width = 100 / max(len(hands), 1)

    def build_lesson(mistake: coach.Mistake) -> Lesson:
        before, made = hands[mistake.hand][mistake.step : mistake.step + 2]
        view, side = before.after.view(mistake.seat), rules.side_of(mistake.seat)
        return Lesson(
            mistake,
            view,
            held=view.ranking.sort(view.cards),
            played=describe_action(view, engine.Action(mistake.played)),
            better=describe_action(view, engine.Action(mistake.better)),
            score=_describe_score(view, side),
            trumps=SUIT_NAMES.get(view.trumps or "", ""),
            timed_out=made.move.made_by == Controller.CLOCK,
            x=mistake.at * hand_width,
            y=100 * (1 - _interpolate_chance(findings.moments, mistake.at, side)),
        )

    seats = []
    for seat in sorted(range(rules.players), key=lambda seat: seat != own_seat):
        errors = [mistake for mistake in findings.mistakes if mistake.seat == seat]
        lessons = list(map(build_lesson, errors[:_MAX_MISTAKES_SHOWN]))
        totals = findings.decisions[seat], findings.given_up[seat]
        seats.append(SeatSummary(names[seat], *totals, lessons, len(errors), accuracy_links.get(seat, "")))

    marked, label_every = seats[0].lessons, math.ceil(len(hands) / _MAX_HAND_LABELS) or 1
    # Find the chances after each hand: the moment with `at == 2` is the end of hand 2, and so on. The list is reversed
    # so that, if two moments have the same `at`, the earlier one is kept.
    hand_ends = {int(at): chances for at, chances in reversed(findings.moments) if at and at == int(at)}
    return ReviewReport(
        [_summarize_side(side, side_name(rules, side, names), findings, hand_width) for side in range(rules.sides)],
        players=seats,
        markers=list(zip(marked, marker_heights([(lesson.x, lesson.y) for lesson in marked]), strict=True)),
        hand_starts=[number * hand_width for number in range(1, len(hands))],
        hand_labels=[((number - 0.5) * hand_width, number) for number in list(hands)[::label_every]],
        after_hands=sorted(hand_ends.items()),
    )


def marker_heights(points: Sequence[tuple[float, float]]) -> list[float]:
    """Return a y position for the marker of each (x, y) point on the graph.

    A marker sits on its point, unless it would overlap an earlier marker. It then moves up or down to the nearest gap.
    """
    placed: list[tuple[float, float]] = []
    for x, y in points:
        taken = [height for other, height in placed if abs(other - x) < _MARKER_WIDTH]
        free = [spot for spot in (y, *range(101)) if all(abs(spot - height) >= _MARKER_HEIGHT for height in taken)]
        placed.append((x, min((abs(spot - y), spot) for spot in free)[1]))
    return [height for _, height in placed]


def _describe_score(view: engine.View, side: int) -> str:
    return f"{view.scores[side]}, against {', '.join(map(str, view.scores[:side] + view.scores[side + 1 :]))}"


def _summarize_side(side: int, name: str, findings: coach.Review, hand_width: float) -> SideSummary:
    line = " ".join(f"{at * hand_width:.2f},{100 * (1 - chances[side]):.1f}" for at, chances in findings.moments)
    began, ended, by_play = (
        round(100 * share)
        for share in (findings.moments[0].chances[side], findings.moments[-1].chances[side], findings.by_play[side])
    )
    return SideSummary(side, name, line, began, (ended - began - by_play, by_play), ended)


def _interpolate_chance(moments: Sequence[coach.Moment], at: float, side: int) -> float:
    before = next(moment for moment in reversed(moments) if moment.at <= at)
    after = next((moment for moment in moments if moment.at > at), None)
    if after is None:
        return before.chances[side]
    fraction = (at - before.at) / (after.at - before.at)
    return before.chances[side] + fraction * (after.chances[side] - before.chances[side])
