"""An immutable game: a series of hands played to a target score. Each deal or action returns a new `Game`."""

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

_PHASE_HANDLERS: dict[Phase, Callable[[Transition, Action], None]] = {
    "stand-or-beg": turn_up.apply_call,
    "take-or-leave": turn_up.apply_call,
    "give-or-run": turn_up.apply_call,
    "discard": turn_up.apply_discard,
    "bid": auction.apply_call,
    "play": tricks.apply_play,
}


class History(NamedTuple):
    """A history holds a game's first dealer, its starting scores and every hand before the present one."""

    dealer: int
    scores: tuple[int, ...]
    hands: tuple[Hand, ...] = ()


@dataclass(frozen=True, slots=True)
class Game:
    """A game holds every hidden card, so show players only its `view`. Create a game with `new_game`."""

    rules: Rules
    scores: tuple[int, ...]
    #: The seat that dealt the hand in play or, between hands, the seat that deals next.
    dealer: int
    history: History = field(repr=False)
    hand: Hand | None = field(default=None, repr=False)
    #: The side that won, or None while the game is in play.
    winner: int | None = None
    #: The events that the latest deal or action caused.
    events: tuple[Event, ...] = field(default=(), repr=False)
    _legal: tuple[Action, ...] = field(default=(), repr=False)

    @property
    def to_act(self) -> int | None:
        """Return the seat whose turn it is, or None between hands and after a win."""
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
        transition = Transition(rules, first_deal(rules, self.dealer, validate_deck(deck)), self.scores, self.dealer)
        transition.events.append(Dealt(self.dealer, rules.hand_size))
        if rules.trumps_by == "turn-up":
            turn_up.begin(transition)
        elif rules.trumps_by == "auction":
            transition.ask(transition.eldest, "bid")
        return _freeze(transition, self.history._replace(hands=self.hands))

    def apply(self, action: Action | str) -> "Game":
        """Return the game after the seat to act takes `action`, or raise IllegalAction with the reason."""
        action, hand = parse(action), self.hand
        if hand is None or action not in self._legal:
            raise IllegalAction(self.why_not(action))
        transition = Transition(self.rules, hand.copy(), self.scores, self.dealer)
        transition.hand.actions += (action,)
        _PHASE_HANDLERS[hand.phase](transition, action)
        return _freeze(transition, self.history)

    def why_not(self, action: Action) -> str | None:
        """Return the reason that `action` is illegal now, or None if it is legal."""
        if action in self._legal:
            return None
        if self.winner is not None:
            return "The game is over."
        if self.hand is None or not self._legal:
            return "The next hand has not been dealt."
        return legality.why_illegal(self.rules, self.hand, self.scores, action)

    @property
    def hands(self) -> tuple[Hand, ...]:
        """Return every hand dealt so far, with the present hand last."""
        return (*self.history.hands, self.hand) if self.hand else ()

    def view(self, seat: int | None) -> View:
        """Return all that a seat may know and no more. Pass `None` for the view of a spectator."""
        rules, hand = self.rules, self.hand
        if seat is not None:
            _validate_seat(rules, seat, "seat")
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
    """Create a game that is ready for its first deal. `scores` has one score for each side, and defaults to nil."""
    _validate_seat(rules, dealer, "dealer")
    start = (0,) * rules.sides if scores is None else validate_scores(rules, scores)
    return Game(rules, start, dealer, History(dealer, start))


def _freeze(transition: Transition, history: History) -> Game:
    rules, hand, scores = transition.rules, transition.hand, transition.scores
    legal = legality.legal_actions(rules, hand, scores)
    return Game(rules, scores, transition.dealer, history, hand, transition.winner, tuple(transition.events), legal)


def _validate_seat(rules: Rules, seat: object, name: str) -> None:
    if type(seat) is not int or not 0 <= seat < rules.players:
        raise ValueError(f"{name}: {seat!r} is not a seat from 0 to {rules.players - 1}")
