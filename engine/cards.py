"""The pack of cards. A card is a string of its rank and then its suit, such as ``AS``, ``TD`` or ``2C``.

The high Joker is ``X1`` and the low Joker is ``X2``.
"""

import sys
from collections.abc import Iterable
from contextlib import suppress
from typing import TypeAlias

Card: TypeAlias = str
Suit: TypeAlias = str

RANKS = "23456789TJQKA"
SUITS = "CDHS"
PACK: tuple[Card, ...] = tuple(sys.intern(rank + suit) for suit in SUITS for rank in RANKS)
JOKERS: tuple[Card, ...] = ("X1", "X2")
PACK_WITH_JOKERS = PACK + JOKERS

RANK_NAMES = dict(zip(RANKS, "Two Three Four Five Six Seven Eight Nine Ten Jack Queen King Ace".split(), strict=True))  # noqa: SIM905
SUIT_NAMES = {"C": "Clubs", "D": "Diamonds", "H": "Hearts", "S": "Spades"}
SUIT_SIGNS = {"C": "♣", "D": "♦", "H": "♥", "S": "♠"}
SAME_COLOUR = {"C": "S", "D": "H", "H": "D", "S": "C"}
JOKER_NAMES = {"X1": "high Joker", "X2": "low Joker"}

#: Each card's rank as a number, from 0 for a Two to 12 for an Ace. `Ranking` also places off cards and Jokers.
HEIGHT = {card: RANKS.index(card[0]) for card in PACK}
#: What each card counts towards Game.
PIPS = {card: {"T": 10, "A": 4, "K": 3, "Q": 2, "J": 1}.get(card[0], 0) for card in PACK_WITH_JOKERS}

_PACK_INDEX = {card: place for place, card in enumerate(PACK_WITH_JOKERS)}


def sort_cards(cards: Iterable[Card]) -> tuple[Card, ...]:
    """Sort cards by their printed suit, and then from low to high. Jokers come last."""
    return tuple(sorted(cards, key=_PACK_INDEX.__getitem__))


def label(card: Card) -> str:
    """Return a card as people write it, such as ``10♥`` or ``high Joker``."""
    return JOKER_NAMES.get(card) or card[0].replace("T", "10") + SUIT_SIGNS[card[1]]


def validate_deck(deck: Iterable[Card], pack: tuple[Card, ...]) -> tuple[Card, ...]:
    """Return the deck as a tuple, or raise ValueError unless it holds each card of the pack exactly once."""
    if isinstance(deck, str) or not isinstance(deck, Iterable):
        raise ValueError(f"deck: give a sequence of {len(pack)} card texts")
    cards = tuple(deck)
    with suppress(TypeError):
        if len(cards) == len(pack) and set(cards).issuperset(pack):
            return tuple(map(sys.intern, cards))  # Every hand in memory then shares one copy of each card's text.
    for card in cards:
        if not isinstance(card, str) or card not in pack:
            raise ValueError(f"deck: {card!r} is not a card of this game")
    if len(cards) != len(pack):
        raise ValueError(f"deck: it has {len(cards)} cards, not {len(pack)}")
    if len(set(cards)) != len(pack):
        repeated = next(card for card in cards if cards.count(card) > 1)
        raise ValueError(f"deck: {repeated} is in it more than once")
    return cards
