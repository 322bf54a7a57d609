"""The suit that each card belongs to, and how high it is, once trumps are known."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cache

from engine.cards import HEIGHT, JOKERS, PACK, SAME_COLOUR, Card, Suit


@dataclass(frozen=True, slots=True, eq=False)
class Ranking:
    """A ranking says which card beats which. Get one from `Rules.ranking` or `View.ranking`.

    A card's second letter is not always its suit: an off card and the Jokers belong to trumps.
    """

    trumps: Suit | None
    #: Every trump, from the lowest to the highest.
    trump_cards: tuple[Card, ...]
    #: The card of another suit that is a trump, if there is one.
    off_card: Card | None
    #: The suit that each card follows and leads. Until trumps are made, the Jokers have a suit of their own, "X".
    suit: Mapping[Card, Suit]
    #: Each card's place in its suit, from 0 for a Two.
    height: Mapping[Card, int]
    #: These two are a set's own methods, which are much quicker to call than methods written here.
    is_trump: Callable[[Card], bool]
    lacks_trumps: Callable[[Iterable[Card]], bool]

    def trumps_in(self, cards: Iterable[Card]) -> tuple[Card, ...]:
        return tuple(filter(self.is_trump, cards))

    def beats(self, card: Card, best: Card) -> bool:
        """Return whether `card` beats `best`, the card that is winning the trick so far."""
        suit = self.suit[card]
        return self.height[card] > self.height[best] if suit == self.suit[best] else suit == self.trumps

    def sort(self, cards: Iterable[Card]) -> tuple[Card, ...]:
        """Sort cards by the suit that they belong to, and then from low to high."""
        return tuple(sorted(cards, key=lambda card: (self.suit[card], self.height[card])))


@cache
def rank_cards(trumps: Suit | None, off_rank: str | None, jokers: bool) -> Ranking:
    """Rank a pack. The off card comes just below the trump of its own rank, and the Jokers just above the Ten."""
    extras = JOKERS[::-1] if jokers else ()
    suit = {card: card[1] for card in PACK} | dict.fromkeys(extras, "X")
    height = HEIGHT | {card: place for place, card in enumerate(extras)}
    if trumps is None:
        return Ranking(None, (), None, suit, height, frozenset().__contains__, frozenset().isdisjoint)
    order = [card for card in PACK if card[1] == trumps]
    above_ten = order.index(f"J{trumps}")
    order[above_ten:above_ten] = extras
    off_card = off_rank + SAME_COLOUR[trumps] if off_rank else None
    if off_card:
        order.insert(order.index(off_card[0] + trumps), off_card)
    height |= {card: place for place, card in enumerate(order)}
    suit |= dict.fromkeys(order, trumps)
    cards = frozenset(order)
    return Ranking(trumps, tuple(order), off_card, suit, height, cards.__contains__, cards.isdisjoint)
