"""A game: hands up to the target score. Every change gives a new game."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from engine.actions import Action, IllegalAction, parse
from engine.awards import validate_scores
from engine.cards import Card, validate_deck
from engine.events import Dealt, Event
from engine.hand import Hand, Phase
from engine.phases import auction, legality, tricks, turn_up
from engine.phases.dealing import first_deal
from engine.phases.transition import Transition
from engine.rules import Rules
from engine.seat_view import View

_CARRY_OUT: dict[Phase, Callable[[Transition, Action], None]] = {
    "stand-or-beg": turn_up.call,
    "take-or-leave": turn_up.call,
    "give-or-run": turn_up.call,
    "discard": turn_up.discard,
    "bid": auction.call,
    "play": tricks.play,
}


class History(NamedTuple):
    """How a game began, and its hands before the present one."""

    dealer: int
    scores: tuple[int, ...]
    hands: tuple[Hand, ...] = ()


@dataclass(frozen=True, slots=True)
class Game:
    """Make one with `new_game`. It holds every secret, so show players only a `view`."""

    rules: Rules
    scores: tuple[int, ...]
    #: Who deals this hand, or the one that is due.
    dealer: int
    history: History = field(repr=False)
    hand: Hand | None = field(default=None, repr=False)
    #: The side that won.
    winner: int | None = None
    #: What the latest deal or action brought about.
    events: tuple[Event, ...] = field(default=(), repr=False)
    _legal: tuple[Action, ...] = field(default=(), repr=False)

    @property
    def to_act(self) -> int | None:
        """The seat whose turn it is. None between hands and after a win."""
        return self.hand.turn if self.hand and self._legal else None

    def legal_actions(self) -> tuple[Action, ...]:
        return self._legal

    def deal(self, deck: Iterable[Card]) -> "Game":
        """Start the next hand from 52 cards, top card first."""
        if self.winner is not None:
            raise IllegalAction("The game is over.")
        if self._legal:
            raise IllegalAction("The hand in play is not finished.")
        rules = self.rules
        step = Transition(rules, first_deal(rules, self.dealer, validate_deck(deck)), self.scores, self.dealer)
        step.events.append(Dealt(self.dealer, rules.hand_size))
        if rules.trumps_by == "turn-up":
            turn_up.begin(step)
        elif rules.trumps_by == "auction":
            auction.begin(step)
        return _freeze(step, self.history._replace(hands=self.hands))

    def apply(self, action: Action | str) -> "Game":
        """The game after the seat to act has acted. Raises IllegalAction, with the reason."""
        action, hand = parse(action), self.hand
        if hand is None or action not in self._legal:
            raise IllegalAction(self.why_not(action))
        step = Transition(self.rules, hand.copy(), self.scores, self.dealer)
        step.hand.actions += (action,)
        _CARRY_OUT[hand.phase](step, action)
        return _freeze(step, self.history)

    def why_not(self, action: Action) -> str | None:
        """Why the seat to act may not do this, or None if it may."""
        if action in self._legal:
            return None
        if self.winner is not None:
            return "The game is over."
        if self.hand is None or not self._legal:
            return "The next hand has not been dealt."
        return legality.why_illegal(self.rules, self.hand, self.scores, action)

    @property
    def hands(self) -> tuple[Hand, ...]:
        """Every hand so far, the present one last."""
        return (*self.history.hands, self.hand) if self.hand else ()

    def view(self, seat: int | None) -> View:
        """All that a seat may know and no more. `None` gives a spectator's view."""
        rules, hand = self.rules, self.hand
        if seat is not None:
            _check_seat(rules, seat, "seat")
        if hand is None:
            sizes = (0,) * rules.players
            return View(rules=rules, seat=seat, scores=self.scores, winner=None, dealer=self.dealer, hand_sizes=sizes)
        return View(
            rules=rules,
            seat=seat,
            scores=self.scores,
            winner=self.winner,
            dealer=self.dealer,
            to_act=self.to_act,
            cards=() if seat is None else hand.held[seat],
            discards=tuple(card for owner, card in hand.discards if owner == seat),
            legal=self._legal if seat == hand.turn else (),
            phase=hand.phase,
            dealt_by=hand.dealer,
            hand_sizes=tuple(map(len, hand.held)),
            turned=hand.turned,
            calls=hand.calls,
            bid=hand.bid,
            trumps=hand.trumps,
            trick=hand.trick,
            tricks=hand.tricks,
            taken=hand.taken,
            awards=hand.awards,
        )


def new_game(rules: Rules, dealer: int = 0, scores: Sequence[int] | None = None) -> Game:
    """A game whose first deal is due. `scores` has one score a side, and defaults to nil."""
    _check_seat(rules, dealer, "dealer")
    start = (0,) * rules.sides if scores is None else validate_scores(rules, scores)
    return Game(rules, start, dealer, History(dealer, start))


def _freeze(step: Transition, history: History) -> Game:
    legal = legality.legal_actions(step.rules, step.hand, step.scores)
    return Game(step.rules, step.scores, step.dealer, history, step.hand, step.winner, tuple(step.events), legal)


def _check_seat(rules: Rules, seat: object, name: str) -> None:
    if type(seat) is not int or not 0 <= seat < rules.players:
        raise ValueError(f"{name}: {seat!r} is not a seat from 0 to {rules.players - 1}")
