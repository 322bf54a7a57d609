"""A game gone over: how the chances swung, which decisions cost, and what was luck."""

import random
from collections.abc import Callable, Iterator
from statistics import fmean
from typing import NamedTuple

from engine.actions import Action
from engine.bots.chances import chances
from engine.bots.coach import reasons
from engine.bots.coach.comparison import SMALLEST_COST, Comparison
from engine.bots.search.candidates import candidates
from engine.bots.search.lookahead import Lookahead
from engine.bots.search.race import ChoiceRace
from engine.game import Game, new_game
from engine.seat_view import View

#: Cards played in finding the best choice, in a first comparison with it, and in a closer look at a likely mistake.
_FINDING, _COMPARING, _CONFIRMING = 16_000, 8_000, 40_000
#: A game with more decisions than this gives each a smaller share of the work, down to half.
_USUAL_DECISIONS = 150
_DEALS_A_MOMENT = 200


class Moment(NamedTuple):
    """Each side's chance of winning, as a spectator would put it."""

    #: Hands played so far: 2.5 is half-way through the third.
    at: float
    chances: tuple[float, ...]


class Mistake(NamedTuple):
    #: Counted from 1, and the number of actions before it in that hand.
    hand: int
    step: int
    at: float
    seat: int
    played: str
    better: str
    #: The chance of winning the game that it gave up, and the standard error of that.
    cost: float
    error: float
    reason: str


class Review(NamedTuple):
    """For each side, its chance at the last moment less that at the first is `by_cards` plus `by_play`."""

    moments: list[Moment]
    #: The costliest first.
    mistakes: list[Mistake]
    by_cards: tuple[float, ...]
    by_play: tuple[float, ...]
    #: By seat: the choices that it had, and what they gave up in all, small slips included.
    decisions: tuple[int, ...]
    given_up: tuple[float, ...]


class _Turn(NamedTuple):
    hand: int
    step: int
    before: Game
    played: Action
    #: The seat's other discards in that hand, which were made as one with this.
    together: frozenset[str]


def review(game: Game, seed: int = 0, progress: Callable[[float], object] = lambda share: None) -> Review:
    """`progress` is told the share done between deals, and may wait while other work goes on."""
    rules, turns = game.rules, list(_turns(game))
    choices = sum(len(turn.before.legal_actions()) > 1 for turn in turns)
    effort = min(1.0, max(0.5, _USUAL_DECISIONS / max(choices, 1)))
    moments = [Moment(0, chances(rules, game.history.scores, game.history.dealer))]
    mistakes, decisions = [], [0] * rules.players
    # By seat: what each of its mistakes, and each of its lesser slips, did to every side's chance.
    clear: list[list[list[float]]] = [[] for _ in decisions]
    slips: list[list[list[float]]] = [[] for _ in decisions]

    for done, turn in enumerate(turns):

        def pause(share: float = done / len(turns)) -> None:
            progress(share)

        # A seed of its own, so that a verdict depends on nothing but the seat's view.
        chance, seat = random.Random(f"{seed} {turn.hand} {turn.step}"), turn.before.to_act
        assert seat is not None
        view = turn.before.view(seat)
        at = _place(turn.hand, view)
        decisions[seat] += len(view.legal) > 1
        if comparison := _judge(view, turn, effort, chance, pause):
            effect = [played - better for better, played in map(comparison.chances, range(rules.sides))]
            (clear if comparison.is_clear else slips)[seat].append(effect)
            if comparison.is_clear:
                reason = f"{reasons.what_it_does(view, comparison.better)} {reasons.what_follows(comparison)}"
                choice, cost = (str(turn.played), str(comparison.better)), -effect[comparison.side]
                mistakes.append(Mistake(turn.hand, turn.step, at, seat, *choice, cost, comparison.gap.error, reason))
        if moment := _moment_after(turn, chance, pause):
            moments.append(moment)
    if game.winner is not None and moments[-1].chances[game.winner] < 1:  # won by a kick, before anyone acted
        moments.append(Moment(len(game.hands), chances(rules, game.scores, game.dealer, game.winner)))

    effects = [_in_all(clear[seat], slips[seat], rules.side_of(seat), rules.sides) for seat in range(rules.players)]
    by_play = [sum(by_seat) for by_seat in zip(*effects, strict=True)]
    swings = zip(moments[0].chances, moments[-1].chances, by_play, strict=True)
    return Review(
        moments,
        sorted(mistakes, key=lambda mistake: -mistake.cost),
        tuple(last - first - play for first, last, play in swings),
        tuple(by_play),
        tuple(decisions),
        tuple(-effect[rules.side_of(seat)] for seat, effect in enumerate(effects)),
    )


def _in_all(clear: list[list[float]], slips: list[list[float]], own: int, sides: int) -> list[float]:
    """Slips that add up to a gain are only noise, since no choice is better than the best."""
    counted = clear + slips if sum(slip[own] for slip in slips) < 0 else clear
    return [sum(effect[side] for effect in counted) for side in range(sides)]


def _turns(game: Game) -> Iterator[_Turn]:
    now = new_game(game.rules, game.history.dealer, game.history.scores)
    for number, hand in enumerate(game.hands, 1):
        now = now.deal(hand.deck)
        for step, action in enumerate(hand.actions):
            discards = frozenset(f"discard {card}" for seat, card in hand.discards if seat == now.to_act)
            yield _Turn(number, step, now, action, discards - {action})
            now = now.apply(action)


def _judge(
    view: View, turn: _Turn, effort: float, chance: random.Random, pause: Callable[[], object]
) -> Comparison | None:
    """The best choice against the one that was made, unless they are the same."""
    others = [action for action in candidates(view) if action != turn.played and action not in turn.together]
    if not others:
        return None
    race = ChoiceRace(view, [turn.played, *others], chance)
    race.run(effort * _FINDING, pause)
    if race.leader == turn.played:
        return None
    comparison = Comparison(view, race.leader, turn.played, chance)
    comparison.run(effort * _COMPARING, pause)
    mean, error = comparison.gap
    if mean + error >= SMALLEST_COST:
        comparison.run(effort * _CONFIRMING, pause)
    return comparison


def _moment_after(turn: _Turn, chance: random.Random, pause: Callable[[], object]) -> Moment | None:
    """There is one at the end of a hand, and one before each lead once trumps are made."""
    game = turn.before.apply(turn.played)
    if game.to_act is None:
        return Moment(turn.hand, chances(game.rules, game.scores, game.dealer, game.winner))
    view = game.view(None)
    if view.phase != "play" or view.trick or not view.trumps:
        return None
    lookahead, endings = Lookahead(view, chance), []
    for _ in range(_DEALS_A_MOMENT):
        pause()
        endings.append(lookahead.unguided().chances)
    return Moment(_place(turn.hand, view), tuple(map(fmean, zip(*endings, strict=True))))


def _place(hand: int, view: View) -> float:
    """The calls take as much of a hand's width as one trick."""
    tricks = len(view.tricks) + max(view.hand_sizes)
    if view.phase != "play":
        return hand - 1 + 0.5 / (1 + tricks)
    return hand - 1 + (1 + len(view.tricks) + len(view.trick) / view.rules.players) / (1 + tricks)
