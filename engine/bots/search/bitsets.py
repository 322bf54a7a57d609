"""A set of cards as the bits of an integer. Ranks rise with the bits, so the lowest bit is the lowest card."""

from collections.abc import Iterable
from typing import TypeAlias

from engine.cards import RANKS, SUITS, Card

#: Any number of cards, or just one.
Cards: TypeAlias = int

_IN_ORDER = tuple(rank + suit for rank in RANKS for suit in SUITS)
BIT = {card: 1 << place for place, card in enumerate(_IN_ORDER)}
#: Tables of cards are indexed by `bit_length()`, which starts at 1.
CARD_AT = ("", *_IN_ORDER)
ALL = sum(BIT.values())
OF_SUIT = {suit: sum(BIT[rank + suit] for rank in RANKS) for suit in SUITS}
OF_RANK = {rank: sum(BIT[rank + suit] for suit in SUITS) for rank in RANKS}
HONOURS = OF_RANK["A"] | OF_RANK["K"] | OF_RANK["Q"]
SUIT_AT = (0, *(OF_SUIT[card[1]] for card in _IN_ORDER))


def bits(cards: Iterable[Card]) -> Cards:
    return sum(BIT[card] for card in cards)


def each(cards: Cards) -> list[Cards]:
    """One card at a time, from low to high."""
    found = []
    while cards:
        found.append(cards & -cards)
        cards &= cards - 1
    return found


def text(card: Cards) -> Card:
    return CARD_AT[card.bit_length()]


def lowest(cards: Cards) -> Cards:
    return cards & -cards


def highest(cards: Cards) -> Cards:
    return 1 << cards.bit_length() >> 1
