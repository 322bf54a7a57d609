"""An immutable game: a series of hands played to a target or to a set number. Each move returns a new `Game`."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from engine.actions import Action, IllegalAction, parse
from engine.awards import validate_scores
from engine.cards import Card, validate_deck
from engine.events import Carried, Dealt, Event, GameDrawn, GameWon
from engine.hand import Hand, Phase
from engine.phases import auction, discards, draw, legality, tricks, turn_up
from engine.phases.dealing import first_deal
from engine.phases.transition import Transition
from engine.rules import Rules
from engine.seat_view import View

_PHASE_HANDLERS: dict[Phase, Callable[[Transition, Action], None]] = {
    "stand-or-beg": turn_up.apply_call,
    "take-or-leave": turn_up.apply_call,
    "give-or-run": turn_up.apply_call,
    "discard": discards.apply_discard,
    "bid": auction.apply_call,
    "name-trumps": draw.apply_naming,
    "play": tricks.apply_play,
}


class History(NamedTuple):
    """A history holds a game's first dealer, its starting scores and every hand before the present one."""

    dealer: int
    scores: tuple[int, ...]
    hands: tuple[Hand, ...] = ()
    #: How many hands had been played before the starting scores.
    hands_played: int = 0
    #: The points that had been carried to the first hand's muck.
    carried: int = 0


@dataclass(frozen=True)
class Game:
    """A game holds every hidden card, so show players only its `view`. Create a game with `new_game`."""

    rules: Rules
    scores: tuple[int, ...]
    #: The seat that dealt the hand in play or, between hands, the seat that deals next.
    dealer: int
    history: History = field(repr=False)
    hand: Hand | None = field(default=None, repr=False)
    #: The side that won, or None while the game is in play and if it ended level.
    winner: int | None = None
    #: The events that the latest deal or action caused.
    events: tuple[Event, ...] = field(default=(), repr=False)
    _legal: tuple[Action, ...] = field(default=(), repr=False)
    #: The points carried to the muck of the hand in play or, between hands, of the next.
    carried: int = 0

    @property
    def to_act(self) -> int | None:
        """Return the seat whose turn it is, or None between hands and after the game."""
        return self.hand.turn if self.hand and self._legal else None

    @property
    def hands_played(self) -> int:
        """Return how many hands have been finished. Every deal counts, even if everyone passed."""
        return self.history.hands_played + len(self.history.hands) + (self.hand is not None and not self._legal)

    @property
    def is_over(self) -> bool:
        """Return whether a side has won, or a game of a set number of hands has ended level."""
        if self.winner is not None or not self.rules.hands:
            return self.winner is not None
        return not self._legal and self.rules.is_played_out(self.hands_played, self.scores)

    def legal_actions(self) -> tuple[Action, ...]:
        return self._legal

    def deal(self, deck: Iterable[Card]) -> "Game":
        """Start the next hand from the cards of `rules.pack`, top card first."""
        if self.is_over:
            raise IllegalAction("The game is over.")
        if self._legal:
            raise IllegalAction("The hand in play is not finished.")
        rules = self.rules
        hand = first_deal(rules, self.dealer, validate_deck(deck, rules.pack))
        transition = Transition(rules, hand, self.scores, self.dealer, self.carried)
        transition.events.append(Dealt(self.dealer, rules.hand_size))
        if rules.trumps_by == "turn-up":
            turn_up.begin(transition)
        elif rules.trumps_by == "auction":
            transition.ask(transition.eldest, "bid")
        return _freeze(transition, self.history._replace(hands=self.hands) if self.hand else self.history)

    def apply(self, action: Action | str) -> "Game":
        """Return the game after the seat to act takes `action`, or raise IllegalAction with the reason."""
        action, hand = parse(action), self.hand
        if hand is None or action not in self._legal:
            raise IllegalAction(self.why_not(action))
        transition = Transition(self.rules, hand.copy(), self.scores, self.dealer, self.carried)
        transition.hand.actions += (action,)
        _PHASE_HANDLERS[hand.phase](transition, action)
        return _freeze(transition, self.history)

    def without_hands(self) -> "Game":
        """Return a game that is due its next deal, with all that the hands so far have left it but not their cards."""
        if self._legal:
            raise IllegalAction("The hand in play is not finished.")
        return new_game(self.rules, self.dealer, self.scores, self.hands_played, self.carried)

    def why_not(self, action: Action) -> str | None:
        """Return the reason that `action` is illegal now, or None if it is legal."""
        if action in self._legal:
            return None
        if self.is_over:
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
        rules, hand, played = self.rules, self.hand, self.hands_played if self.rules.hands else 0
        if seat is not None:
            _validate_seat(rules, seat, "seat")
        if hand is None:
            sizes = (0,) * rules.players
            return View(
                rules=rules,
                seat=seat,
                scores=self.scores,
                winner=None,
                dealer=self.dealer,
                hand_sizes=sizes,
                hands_played=played,
                carried=self.carried,
            )
        return View(
            rules=rules,
            seat=seat,
            scores=self.scores,
            winner=self.winner,
            dealer=self.dealer,
            to_act=self.to_act,
            cards=() if seat is None else hand.held[seat],
            discards=tuple(card for owner, card in hand.discards if owner == seat) if hand.discards else (),
            put_aside=hand.put_aside[seat] if hand.draw and seat is not None else (),
            legal=self._legal if seat == hand.turn else (),
            phase=hand.phase,
            hands_played=played,
            carried=self.carried,
            dealt_by=hand.dealer,
            hand_sizes=tuple(map(len, hand.held)),
            turned=hand.turned,
            calls=hand.calls,
            bid=hand.bid,
            trumps=hand.trumps,
            draw=hand.draw,
            shown_discards=hand.discards if hand.draw else (),
            out=hand.out,
            trick=hand.trick,
            tricks=hand.tricks,
            taken=hand.taken,
            awards=hand.awards,
        )


def new_game(
    rules: Rules, dealer: int = 0, scores: Sequence[int] | None = None, hands_played: int = 0, carried: int = 0
) -> Game:
    """Create a game that is ready for a deal. `scores` has one score for each side, and defaults to nil.

    `hands_played` takes up a game of a set number of hands part of the way through, and `carried` is the
    points that tied mucks have added to the next.
    """
    _validate_seat(rules, dealer, "dealer")
    start = (0,) * rules.sides if scores is None else validate_scores(rules, scores)
    if type(hands_played) is not int or hands_played < 0:
        raise ValueError(f"hands_played: {hands_played!r} is not a whole number")
    if rules.is_played_out(hands_played, start):
        raise ValueError(f"hands_played: the game is over after {hands_played} hands")
    if type(carried) is not int or carried < 0 or carried % rules.game_points or (carried and not rules.carry_game):
        raise ValueError(f"carried: {carried!r} points cannot have been carried in this game")
    history = History(dealer, start, (), hands_played if rules.hands else 0, carried)
    return Game(rules, start, dealer, history, carried=carried)


def _freeze(transition: Transition, history: History) -> Game:
    rules, hand, scores = transition.rules, transition.hand, transition.scores
    legal = legality.legal_actions(rules, hand, scores)
    if not legal and rules.is_played_out(history.hands_played + len(history.hands) + 1, scores):
        _end_on_points(transition)
    # A frozen dataclass's constructor sets its fields one call at a time, which would add a tenth to every action.
    game = object.__new__(Game)
    vars(game).update(
        rules=rules,
        scores=scores,
        dealer=transition.dealer,
        history=history,
        hand=hand,
        winner=transition.winner,
        events=tuple(transition.events),
        _legal=legal,
        carried=transition.carried,
    )
    return game


def _end_on_points(transition: Transition) -> None:
    """End a game after its last hand. The event that says who deals next gives way to one that gives the result."""
    scores, most = transition.scores, max(transition.scores)
    transition.winner = scores.index(most) if scores.count(most) == 1 else None
    transition.carried = 0
    transition.events = [event for event in transition.events if not isinstance(event, Carried)]
    transition.events[-1] = GameDrawn(scores) if transition.winner is None else GameWon(transition.winner, scores)


def _validate_seat(rules: Rules, seat: object, name: str) -> None:
    if type(seat) is not int or not 0 <= seat < rules.players:
        raise ValueError(f"{name}: {seat!r} is not a seat from 0 to {rules.players - 1}")
