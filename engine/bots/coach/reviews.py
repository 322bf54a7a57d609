"""Reviews a game: how each side's chance of winning moved, which decisions were mistakes, and how much was luck."""

import random
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from statistics import fmean
from typing import NamedTuple

from engine.actions import Action
from engine.bots.chances import chances
from engine.bots.coach import reasons
from engine.bots.coach.comparison import SMALLEST_COST, Comparison
from engine.bots.coach.decisions import Decision, classify
from engine.bots.search.candidates import candidate_actions
from engine.bots.search.race import ChoiceRace, create_lookahead
from engine.game import Game, new_game
from engine.rules import Rules
from engine.seat_view import View

#: How many simulated cards are played for one decision: to find the best choice, to compare it with the choice that was
#: made, and to confirm a likely mistake.
_FINDING, _COMPARING, _CONFIRMING = 16_000, 8_000, 40_000
#: In a game with more decisions than this, each decision gets less search, down to half of the usual amount.
_USUAL_DECISIONS = 150
_DEALS_A_MOMENT = 200


class Moment(NamedTuple):
    """A moment is one point on the review's graph: each side's chance of winning, from what a spectator can see."""

    #: How far through the game the moment is, in hands. For example, 2.5 is half-way through the third hand.
    at: float
    chances: tuple[float, ...]


class Mistake(NamedTuple):
    #: `hand` counts from 1, and `step` is the number of actions before the mistake in that hand.
    hand: int
    step: int
    at: float
    seat: int
    played: str
    better: str
    #: `cost` is the chance of winning the game that the mistake gave up, and `error` is its standard error.
    cost: float
    error: float
    reason: str


class Review(NamedTuple):
    """A review splits the change in each side's chance into luck (`by_cards`) and decisions (`by_play`)."""

    moments: list[Moment]
    #: The costliest mistake comes first.
    mistakes: list[Mistake]
    by_cards: tuple[float, ...]
    by_play: tuple[float, ...]
    #: For each seat: how many decisions it made, and the chance of winning that they gave up, small slips included.
    decisions: tuple[int, ...]
    given_up: tuple[float, ...]
    #: Every decision with its cost, from which accuracy is worked out.
    costs: Sequence[Decision] = ()


class _Turn(NamedTuple):
    hand: int
    step: int
    before: Game
    played: Action
    #: All the seat's discards in the hand. A player picks discards together, so their order is never a mistake.
    discards: frozenset[str]


def review(game: Game, seed: int = 0, progress: Callable[[float], object] = lambda share: None) -> Review:
    """Review a game. `progress` is called between deals with the share done, and may block to let other work run."""
    rules, turns = game.rules, list(_replay_turns(game))
    effort = _effort_for(turns)
    moments = [Moment(0, _chances_between_hands(_undealt(game)))]
    mistakes, costs = [], []
    # `clear` holds each seat's proven mistakes, and `slips` its choices that may or may not have been worse than the
    # best. Each is stored as the change that it made to every side's chance of winning.
    clear: list[list[list[float]]] = [[] for _ in range(rules.players)]
    slips: list[list[list[float]]] = [[] for _ in range(rules.players)]

    for done, turn in enumerate(turns):
        pause = partial(progress, done / len(turns))
        rng, seat = _rng_for(turn, seed), turn.before.to_act
        assert seat is not None
        view = turn.before.view(seat)
        at = _graph_position(turn.hand, view)
        comparison = _compare_with_best(view, turn, effort, rng, pause)
        if len(view.legal) > 1:
            # The cost is read before any confirming. Only high costs are confirmed, which would bias their sum.
            costs.append(_cost_decision(view, turn, comparison))
        if comparison:
            mean, error = comparison.gap
            if mean + error >= SMALLEST_COST:
                comparison.run(effort * _CONFIRMING, pause)
            effect = [played - better for better, played in map(comparison.chances, range(rules.sides))]
            (clear if comparison.is_clear else slips)[seat].append(effect)
            if comparison.is_clear:
                reason = f"{reasons.explain_action(view, comparison.better)} {reasons.explain_gain(comparison)}"
                choice, cost = (str(turn.played), str(comparison.better)), -effect[comparison.side]
                mistakes.append(Mistake(turn.hand, turn.step, at, seat, *choice, cost, comparison.gap.error, reason))
        if moment := _moment_after(turn, rng, pause):
            moments.append(moment)
    if game.winner is not None and moments[-1].chances[game.winner] < 1:  # A kick won before anyone acted.
        moments.append(Moment(len(game.hands), _chances_between_hands(game)))

    effects = [_total_effect(clear[seat], slips[seat], rules, seat) for seat in range(rules.players)]
    by_play = [sum(by_seat) for by_seat in zip(*effects, strict=True)]
    swings = zip(moments[0].chances, moments[-1].chances, by_play, strict=True)
    return Review(
        moments,
        sorted(mistakes, key=lambda mistake: -mistake.cost),
        tuple(last - first - play for first, last, play in swings),
        tuple(by_play),
        tuple(sum(decision.seat == seat for decision in costs) for seat in range(rules.players)),
        tuple(-effect[rules.side_of(seat)] for seat, effect in enumerate(effects)),
        costs,
    )


def cost_decisions(game: Game, seed: int = 0, effort: float = 1) -> list[Decision]:
    """Return a review's `costs` without the rest of its work. `effort` multiplies the amount of search."""
    turns, costs = list(_replay_turns(game)), []
    effort *= _effort_for(turns)
    for turn in turns:
        view = turn.before.view(turn.before.to_act)
        if len(view.legal) > 1:
            comparison = _compare_with_best(view, turn, effort, _rng_for(turn, seed), lambda: None)
            costs.append(_cost_decision(view, turn, comparison))
    return costs


def _effort_for(turns: Sequence[_Turn]) -> float:
    choices = sum(len(turn.before.legal_actions()) > 1 for turn in turns)
    return min(1.0, max(0.5, _USUAL_DECISIONS / max(choices, 1)))


def _rng_for(turn: _Turn, seed: int) -> random.Random:
    """Give each turn its own seed, so that its verdict depends only on the seat's view."""
    return random.Random(f"{seed} {turn.hand} {turn.step}")


def _cost_decision(view: View, turn: _Turn, comparison: Comparison | None) -> Decision:
    assert view.seat is not None
    better, played = comparison.chances(comparison.side) if comparison else (0, 0)
    return Decision(turn.hand, turn.step, view.seat, classify(view), better - played)


def _total_effect(clear: list[list[float]], slips: list[list[float]], rules: Rules, seat: int) -> list[float]:
    """Return the total change that a seat's mistakes and slips made to each side's chance of winning.

    If the slips together seem to have helped the seat's own side, that must be sampling noise, so they are left out.
    """
    counted = clear + slips if sum(slip[rules.side_of(seat)] for slip in slips) < 0 else clear
    return [sum(effect[side] for effect in counted) for side in range(rules.sides)]


def _undealt(game: Game) -> Game:
    start = game.history
    return new_game(game.rules, start.dealer, start.scores, start.hands_played, start.carried)


def _chances_between_hands(game: Game) -> tuple[float, ...]:
    return chances(game.rules, game.scores, game.dealer, game.winner, game.hands_played)


def _replay_turns(game: Game) -> Iterator[_Turn]:
    replayed = _undealt(game)
    for number, hand in enumerate(game.hands, 1):
        replayed = replayed.deal(hand.deck)
        for step, action in enumerate(hand.actions):
            discards = frozenset(f"discard {card}" for seat, card in hand.discards if seat == replayed.to_act)
            yield _Turn(number, step, replayed, action, discards)
            replayed = replayed.apply(action)


def _compare_with_best(
    view: View, turn: _Turn, effort: float, rng: random.Random, pause: Callable[[], object]
) -> Comparison | None:
    """Compare the best choice with the choice that was made, or return None if the player made the best choice."""
    made = {turn.played, *turn.discards}
    if not (others := [action for action in candidate_actions(view) if action not in made]):
        return None
    race = ChoiceRace(view, [turn.played, *others], rng)
    race.run(effort * _FINDING, pause)
    if race.leader == turn.played:
        return None
    comparison = Comparison(view, race.leader, turn.played, rng)
    comparison.run(effort * _COMPARING, pause)
    return comparison


def _moment_after(turn: _Turn, rng: random.Random, pause: Callable[[], object]) -> Moment | None:
    """Return a point for the graph if the turn ends a hand, or if trumps are made and a trick is about to start."""
    game = turn.before.apply(turn.played)
    if game.to_act is None:
        return Moment(turn.hand, _chances_between_hands(game))
    view = game.view(None)
    if view.phase != "play" or view.trick or not view.trumps:
        return None
    lookahead, samples = create_lookahead(view, rng), []
    for _ in range(_DEALS_A_MOMENT):
        pause()
        samples.append(lookahead.play_on().chances)
    return Moment(_graph_position(turn.hand, view), tuple(map(fmean, zip(*samples, strict=True))))


def _graph_position(hand: int, view: View) -> float:
    """Return a turn's position along the graph, in hands. A hand's calls take as much room as one trick."""
    tricks = view.rules.cards_kept if view.rules.robber else len(view.tricks) + max(view.hand_sizes)
    if view.phase != "play":
        return hand - 1 + 0.5 / (1 + tricks)
    return hand - 1 + (1 + len(view.tricks) + len(view.trick) / view.rules.players) / (1 + tricks)
