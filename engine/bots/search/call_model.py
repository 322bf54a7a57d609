"""How players call, bid and pitch. People differ, so a call is a chance that rises with a hand's strength."""

from functools import lru_cache
from math import exp

from engine.actions import MAX_BID
from engine.bots.estimates import GIVE_ON, PARTNERS_HELP, STAND_ON, likely_points, pegging_strength
from engine.bots.search.bitsets import HONOURS, OF_SUIT, Cards, each, highest, text
from engine.bots.search.card_values import CardValues
from engine.cards import PACK, RANKS, SUITS, Suit
from engine.rules import Rules

#: How widely players' thresholds differ, in points, and how often a call has nothing to do with the hand.
_SPREAD, _WHIM = 0.3, 0.02
#: Few like to give a point away, so a beggar should not count on one.
_RELUCTANCE = 0.25
_FIRST_SUIT, _SHIFTS = OF_SUIT[SUITS[0]], {suit: shift for shift, suit in enumerate(SUITS)}


class CallModel:
    """`turned` is the rank of the card that is face up, if there is one."""

    def __init__(self, rules: Rules, turned: str = "") -> None:
        self.rules, self._turned = rules, turned
        self._strengths: dict[Cards, float] = {}

    def strength(self, hand: Cards, suit: Suit) -> float:
        holding = hand >> _SHIFTS[suit] & _FIRST_SUIT
        if (known := self._strengths.get(holding)) is None:
            known = self._strengths[holding] = self._work_out(holding)
        return known

    def best_suit(self, hand: Cards) -> tuple[float, Suit]:
        return max([(self.strength(hand, suit), suit) for suit in SUITS])

    def stands(self, hand: Cards, suit: Suit) -> float:
        if self.rules.stand_needs_trump and not hand & OF_SUIT[suit]:
            return 0
        return _willing(self.strength(hand, suit) - STAND_ON[self.rules.players])

    def gives(self, hand: Cards, suit: Suit) -> float:
        if self.rules.gift_needs_trump and not hand & OF_SUIT[suit]:
            return 0
        return _willing(self.strength(hand, suit) - GIVE_ON[self.rules.players] - _RELUCTANCE)

    def bids(self, strength: float, points: int) -> float:
        """The chance that someone whose best suit has this strength is willing to bid as much as `points`."""
        return _willing(strength + PARTNERS_HELP * self.rules.partnerships - points) if points <= MAX_BID else 0

    def pitches(self, hand: Cards, suit: Suit) -> float:
        """How natural it is to make this suit trumps, from 1 for the best suit down towards 0."""
        return max(_WHIM, exp((self.strength(hand, suit) - self.best_suit(hand)[0]) / _SPREAD))

    def _work_out(self, holding: Cards) -> float:
        rules, trumps = self.rules, [text(card) for card in each(holding)]
        if rules.scoring == "pegging":
            return pegging_strength(trumps)
        out = [rank + SUITS[0] for rank in RANKS if rank + SUITS[0] not in trumps and rank != self._turned]
        unseen = len(PACK) - rules.hand_size - bool(self._turned)
        return likely_points(rules, trumps, out, unseen, rules.hand_size * (rules.players - 1))


habits = lru_cache(maxsize=64)(CallModel)


def pitch(values: CardValues, hand: Cards) -> Cards:
    """The lead that makes trumps of `values.suit`."""
    trumps = hand & values.trumps
    return highest(trumps & HONOURS) or values.cheapest(trumps)


def _willing(margin: float) -> float:
    return _WHIM + (1 - 2 * _WHIM) / (1 + exp(-margin / _SPREAD))
