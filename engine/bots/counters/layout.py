"""Gives each card a bit once trumps are known, so that off cards and Jokers rank among the trumps."""

from collections.abc import Callable, Iterable
from functools import lru_cache
from itertools import groupby

from engine.bots.estimates import PIPS_A_COUNTER_POINT, capture_value
from engine.bots.search.bitsets import Cards, picker
from engine.cards import PIPS, SUITS, Card, Suit
from engine.rules import Rules

_SUIT_WIDTH = 16
#: A card or a trick that is worth this many pips is "big", and is worth a high trump to win.
BIG = 2 * PIPS_A_COUNTER_POINT


class Layout:
    """A layout gives each suit a run of bits, with trumps on top, so a higher bit beats a lower one that it may follow.

    `card_at`, `suit_at`, `beaten_by`, `points` and `worth` are indexed by a card's `bit_length()`.
    """

    def __init__(self, rules: Rules, suit: Suit) -> None:
        self.rules, ranking, counters = rules, rules.ranking(suit), rules.counters(suit)
        order = sorted(SUITS, key=lambda other: other == suit)
        self.bit = {
            card: 1 << _SUIT_WIDTH * order.index(ranking.suit[card]) + ranking.height[card] for card in rules.pack
        }
        self.card_at = {bit.bit_length(): card for card, bit in self.bit.items()}
        self.all = sum(self.bit.values())
        self.suits = [self.to_bits(card for card in rules.pack if ranking.suit[card] == each) for each in order]
        self.trumps = self.suits[-1]
        self.plain = self.all ^ self.trumps
        self.playable = self.trumps if rules.only_trumps else self.all
        self.honours = self.to_bits(ranking.trump_cards[-3:])
        self.counters = self.to_bits(counters)
        #: The counter that scores for the side that held it, whoever wins it.
        self.kept_low = self.counters & self.bit[ranking.trump_cards[0]] * (rules.low_to == "holder")

        self.suit_at = {at: self.suits[(at - 1) // _SUIT_WIDTH] for at in self.card_at}
        self.beaten_by = {at: (cards | self.trumps) & -(1 << at) for at, cards in self.suit_at.items()}
        self.points = {at: counters.get(card, 0) for at, card in self.card_at.items()}
        self.worth = {at: round(capture_value(rules, card, suit)) for at, card in self.card_at.items()}
        #: Each pair is a number of pips towards Game and the cards that count so many.
        self.pips = [(PIPS[rank + suit], self.to_bits(rank + each for each in SUITS)) for rank in "TJQKA"]

        def worth(card: Card) -> int:
            return self.worth[self.bit[card].bit_length()]

        #: The valuable cards that are too low to look after themselves, and the big ones among them.
        self.big_prizes = self.to_bits(card for card in rules.pack if worth(card) >= BIG) & ~self.honours
        self.prizes = self.big_prizes | self.counters & ~(self.honours | self.kept_low)
        #: `richest(cards)` returns the best card to add to a trick that the player's own side will win.
        self.richest = self._picker(lambda card: -worth(card))
        #: `cheapest(cards)` returns the card that the player loses least by giving up.
        self.cheapest = self._picker(
            lambda card: (
                worth(card) + 3 * ranking.is_trump(card) + ranking.height[card] // 4 / 4 + 4 * self._is_honour(card)
            )
        )

    def to_bits(self, cards: Iterable[Card]) -> Cards:
        return sum(map(self.bit.__getitem__, cards))

    def to_card(self, card: Cards) -> Card:
        return self.card_at[card.bit_length()]

    def _is_honour(self, card: Card) -> bool:
        return bool(self.bit[card] & self.honours)

    def _picker(self, key: Callable[[Card], float]) -> Callable[[Cards], Cards]:
        return picker([self.to_bits(cards) for _, cards in groupby(sorted(self.bit, key=key), key)])


cached_layout = lru_cache(maxsize=256)(Layout)
