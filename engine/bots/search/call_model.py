"""Models how people call and bid. Players differ, so each call has a chance that rises with the hand's strength."""

from functools import lru_cache
from math import exp

from engine.bots.estimates import GIVE_ON, PARTNERS_HELP, STAND_ON, likely_points
from engine.bots.search.bitsets import HONOURS, OF_SUIT, Cards, highest, split_bits, to_card
from engine.bots.search.card_values import CardValues
from engine.cards import PACK, RANKS, SUITS, Suit
from engine.rules import Rules

#: `_SPREAD` is how much players differ, in points, over the strength that a call needs. `_WHIM` is the chance that a
#: player makes a call however badly it suits the hand.
_SPREAD, _WHIM = 0.3, 0.02
#: The extra strength that a dealer wants before giving a point, since few people like to give one away.
_RELUCTANCE = 0.25
_FIRST_SUIT, _SHIFTS = OF_SUIT[SUITS[0]], {suit: shift for shift, suit in enumerate(SUITS)}


class CallModel:
    """A call model estimates the chance that a player with a given hand makes each call.

    `turned` is the rank of the card that the dealer turned up, or "" if no card is face up.
    """

    def __init__(self, rules: Rules, turned: str = "") -> None:
        self.rules, self._turned = rules, turned
        self._strengths: dict[Cards, float] = {}

    def strength(self, hand: Cards, suit: Suit) -> float:
        # Shifting the cards to one suit lets all four suits share the cache.
        holding = hand >> _SHIFTS[suit] & _FIRST_SUIT
        if (known := self._strengths.get(holding)) is None:
            known = self._strengths[holding] = self._compute_strength(holding)
        return known

    def best_suit(self, hand: Cards) -> tuple[float, Suit]:
        return max([(self.strength(hand, suit), suit) for suit in SUITS])

    def stand_chance(self, hand: Cards, suit: Suit) -> float:
        if self.rules.stand_needs_trump and not hand & OF_SUIT[suit]:
            return 0
        return _chance_at_margin(self.strength(hand, suit) - STAND_ON[self.rules.players])

    def give_chance(self, hand: Cards, suit: Suit) -> float:
        if self.rules.gift_needs_trump and not hand & OF_SUIT[suit]:
            return 0
        return _chance_at_margin(self.strength(hand, suit) - GIVE_ON[self.rules.players] - _RELUCTANCE)

    def bid_chance(self, strength: float, points: int) -> float:
        """Return the chance that a player whose best suit has this strength would bid as much as `points`."""
        margin = strength + PARTNERS_HELP * self.rules.partnerships - points
        return _chance_at_margin(margin) if points <= self.rules.max_bid else 0

    def pitch_chance(self, hand: Cards, suit: Suit) -> float:
        """Return how likely the hand is to make this suit trumps, from 1 for its best suit down towards 0."""
        return max(_WHIM, exp((self.strength(hand, suit) - self.best_suit(hand)[0]) / _SPREAD))

    def _compute_strength(self, holding: Cards) -> float:
        rules, trumps = self.rules, [to_card(card) for card in split_bits(holding)]
        out = [rank + SUITS[0] for rank in RANKS if rank + SUITS[0] not in trumps and rank != self._turned]
        unseen = len(PACK) - rules.hand_size - bool(self._turned)
        return likely_points(rules, trumps, out, unseen, rules.hand_size * (rules.players - 1))


cached_call_model = lru_cache(maxsize=64)(CallModel)


def choose_pitch(values: CardValues, hand: Cards) -> Cards:
    """Return the card that a bidder leads to make `values.suit` trumps."""
    trumps = hand & values.trumps
    return highest(trumps & HONOURS) or values.cheapest(trumps)


def _chance_at_margin(margin: float) -> float:
    return _WHIM + (1 - 2 * _WHIM) / (1 + exp(-margin / _SPREAD))
