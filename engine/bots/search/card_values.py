"""What each card beats and is worth, once trumps are known."""

from collections.abc import Callable
from functools import lru_cache
from itertools import groupby

from engine.bots.estimates import prize
from engine.bots.search.bitsets import ALL, BIT, CARD_AT, OF_SUIT, Cards, bits
from engine.cards import PACK, PIPS, Card, Suit
from engine.rules import Rules
from engine.scoring import peg_value

#: A card worth this many pips is guarded, fed to a partner and worth a trump: a Ten, or anything that scores.
BIG = 8
#: A card's pips, pegs and worth share one integer, so that a trick adds up all three at once.
BYTE, PEGS_SHIFT, WORTH_SHIFT = 255, 8, 16


class CardValues:
    """The lists are indexed by a card's `bit_length()`."""

    def __init__(self, rules: Rules, suit: Suit) -> None:
        self.rules, self.suit = rules, suit
        self.trumps = OF_SUIT[suit]
        self.plain = ALL ^ self.trumps
        self.jack = BIT[f"J{suit}"] if rules.scoring == "all-fours" else 0
        worth = {card: round(prize(rules, card, suit)) for card in PACK}
        self.worth = [0, *(worth[card] for card in CARD_AT[1:])]
        pegs = {card: peg_value(card, suit) * (rules.scoring == "pegging") for card in PACK}
        self.tallies = [
            0,
            *(PIPS[card] | pegs[card] << PEGS_SHIFT | worth[card] << WORTH_SHIFT for card in CARD_AT[1:]),
        ]
        self.beaten_by = [
            0,
            *(OF_SUIT[card[1]] & -2 * BIT[card] | (0 if card[1] == suit else self.trumps) for card in CARD_AT[1:]),
        ]
        self.big = bits(card for card in PACK if worth[card] >= BIG)
        self.blank = bits(card for card in PACK if worth[card] == 0)
        self.richest_first = _tiers(lambda card: -worth[card] + 0.5 * (card[1] == suit))
        self.cheapest_first = _tiers(lambda card: worth[card] + 4.5 * (card[1] == suit))

    def richest(self, cards: Cards) -> Cards:
        """The card that is best put on a trick which one's own side will win."""
        for tier in self.richest_first:
            if found := cards & tier:
                return found & -found
        return 0

    def cheapest(self, cards: Cards) -> Cards:
        """The card that is least missed."""
        for tier in self.cheapest_first:
            if found := cards & tier:
                return found & -found
        return 0


values = lru_cache(maxsize=256)(CardValues)


def _tiers(key: Callable[[Card], float]) -> tuple[Cards, ...]:
    return tuple(bits(cards) for _, cards in groupby(sorted(PACK, key=key), key))
