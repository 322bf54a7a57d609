"""Sets of cards as the bits of an integer, for speed. Ranks rise with the bits, so `x & -x` is the lowest card."""

from collections.abc import Callable, Iterable, Sequence
from typing import TypeAlias

from engine.cards import RANKS, SUITS, Card

#: A set of cards. A single card is a set with one bit.
Cards: TypeAlias = int

_IN_ORDER = tuple(rank + suit for rank in RANKS for suit in SUITS)
BIT = {card: 1 << place for place, card in enumerate(_IN_ORDER)}
#: `CARD_AT[card.bit_length()]` is a card's text. Every lookup table is indexed in this way, so index 0 is unused.
CARD_AT = ("", *_IN_ORDER)
ALL = sum(BIT.values())
OF_SUIT = {suit: sum(BIT[rank + suit] for rank in RANKS) for suit in SUITS}
OF_RANK = {rank: sum(BIT[rank + suit] for suit in SUITS) for rank in RANKS}
HONOURS = OF_RANK["A"] | OF_RANK["K"] | OF_RANK["Q"]
SUIT_AT = (0, *(OF_SUIT[card[1]] for card in _IN_ORDER))


def to_bits(cards: Iterable[Card]) -> Cards:
    return sum(BIT[card] for card in cards)


def split_bits(cards: Cards) -> list[Cards]:
    """Split a set into its single cards, from low to high."""
    singles = []
    while cards:
        singles.append(cards & -cards)
        cards &= cards - 1
    return singles


def to_card(card: Cards) -> Card:
    return CARD_AT[card.bit_length()]


def lowest(cards: Cards) -> Cards:
    return cards & -cards


def highest(cards: Cards) -> Cards:
    return 1 << cards.bit_length() >> 1


def picker(tiers: Sequence[Cards]) -> Callable[[Cards], Cards]:
    """Return a function that picks from a set its lowest card in the first of `tiers` that has any."""

    def pick(cards: Cards) -> Cards:
        for tier in tiers:
            if in_tier := cards & tier:
                return in_tier & -in_tier
        return 0

    return pick
