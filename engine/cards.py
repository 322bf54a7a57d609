"""The pack of cards. A card is a string of its rank and then its suit, such as ``AS``, ``TD`` or ``2C``."""

from collections.abc import Iterable
from typing import TypeAlias

Card: TypeAlias = str
Suit: TypeAlias = str

RANKS = "23456789TJQKA"
SUITS = "CDHS"
PACK: tuple[Card, ...] = tuple(rank + suit for suit in SUITS for rank in RANKS)

RANK_NAMES = dict(zip(RANKS, "Two Three Four Five Six Seven Eight Nine Ten Jack Queen King Ace".split(), strict=True))  # noqa: SIM905
SUIT_NAMES = {"C": "Clubs", "D": "Diamonds", "H": "Hearts", "S": "Spades"}
SUIT_SIGNS = {"C": "♣", "D": "♦", "H": "♥", "S": "♠"}

#: Each card's rank as a number, from 0 for a Two to 12 for an Ace.
HEIGHT = {card: RANKS.index(card[0]) for card in PACK}
#: What each card counts towards Game.
PIPS = {card: {"T": 10, "A": 4, "K": 3, "Q": 2, "J": 1}.get(card[0], 0) for card in PACK}

_PACK_INDEX = {card: place for place, card in enumerate(PACK)}


def sort_cards(cards: Iterable[Card]) -> tuple[Card, ...]:
    """Sort cards by suit, and then from low to high."""
    return tuple(sorted(cards, key=_PACK_INDEX.__getitem__))


def label(card: Card) -> str:
    """Return a card as people write it, such as ``10♥``."""
    return card[0].replace("T", "10") + SUIT_SIGNS[card[1]]


def validate_deck(deck: Iterable[Card]) -> tuple[Card, ...]:
    """Return the deck as a tuple, or raise ValueError unless it holds each card exactly once."""
    if isinstance(deck, str) or not isinstance(deck, Iterable):
        raise ValueError("deck: give a sequence of 52 card texts")
    cards = tuple(deck)
    for card in cards:
        if not isinstance(card, str) or card not in _PACK_INDEX:
            raise ValueError(f"deck: {card!r} is not a card")
    if len(cards) != len(PACK):
        raise ValueError(f"deck: it has {len(cards)} cards, not 52")
    if len(set(cards)) != len(PACK):
        repeated = next(card for card in cards if cards.count(card) > 1)
        raise ValueError(f"deck: {repeated} is in it more than once")
    return cards
