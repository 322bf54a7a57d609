"""Lookup tables of what each card beats and what it is worth, for one set of rules and one trump suit."""

from collections.abc import Callable
from functools import lru_cache
from itertools import groupby

from engine.bots.estimates import capture_value
from engine.bots.search.bitsets import ALL, BIT, CARD_AT, OF_SUIT, Cards, picker, to_bits
from engine.cards import PACK, PIPS, Card, Suit
from engine.rules import Rules

#: A card worth this many pips is "big", as a Ten or the Jack of trumps is. Players guard it and trump to win it.
BIG = 8
#: `tallies` packs a card's pips and worth into one integer, so that a single addition totals both.
BYTE, WORTH_SHIFT = 255, 8


class CardValues:
    """Card values are the search's lookup tables and sets of cards for one trump suit.

    `worth`, `tallies` and `beaten_by` are lists indexed by a card's `bit_length()`. `blank` is the set of cards that
    are worth nothing to capture, and `big` is the set worth at least `BIG`.
    """

    def __init__(self, rules: Rules, suit: Suit) -> None:
        self.rules, self.suit = rules, suit
        self.trumps = OF_SUIT[suit]
        self.plain = ALL ^ self.trumps
        self.jack = BIT[f"J{suit}"]
        worth = {card: round(capture_value(rules, card, suit)) for card in PACK}
        self.worth = _lookup(worth.__getitem__)
        self.tallies = _lookup(lambda card: PIPS[card] | worth[card] << WORTH_SHIFT)
        self.beaten_by = _lookup(lambda card: OF_SUIT[card[1]] & -2 * BIT[card] | self.trumps * (card[1] != suit))
        self.big = to_bits(card for card in PACK if worth[card] >= BIG)
        self.blank = to_bits(card for card in PACK if worth[card] == 0)
        #: `richest(cards)` returns the best card to add to a trick that the player's own side will win.
        self.richest = _picker(lambda card: -worth[card] + 0.5 * (card[1] == suit))
        #: `cheapest(cards)` returns the card that the player loses least by giving up.
        self.cheapest = _picker(lambda card: worth[card] + 4.5 * (card[1] == suit))


cached_card_values = lru_cache(maxsize=256)(CardValues)


def _lookup(value: Callable[[Card], int]) -> list[int]:
    return [0, *map(value, CARD_AT[1:])]


def _picker(key: Callable[[Card], float]) -> Callable[[Cards], Cards]:
    """Return a function that picks the card with the smallest `key` from a set, and the lowest card among equals."""
    return picker([to_bits(cards) for _, cards in groupby(sorted(PACK, key=key), key)])
