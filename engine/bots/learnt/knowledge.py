"""What one seat knows at a decision, as whole numbers and bit sets."""

from collections.abc import Sequence
from typing import Any, NamedTuple, TypeAlias

from engine.bots.search.bitsets import OF_RANK, OF_SUIT

#: One integer or truth value in a game, and an array of them in training.
Value: TypeAlias = Any

#: The networks are trained on games to this many points. A side that needs more plays as if it needed this many.
LONGEST_NEED = 11
TENS, JACKS = OF_RANK["T"], OF_RANK["J"]
WHOLE_PACK = sum(OF_SUIT.values())


class Trail(NamedTuple):
    """A trail holds what everyone has learnt about one seat from the cards that it has played."""

    played: Value = 0
    led: Value = 0
    #: The suits that it has failed to follow.
    void: Value = 0
    #: The cards that it might well have played earlier if it held them, and those that would have won it a prize.
    unlikely: Value = 0
    very_unlikely: Value = 0


class TrickSoFar(NamedTuple):
    """A trick so far is described for the seat that plays to it next. Before the lead, every field is 0."""

    size: Value = 0
    cards: Value = 0
    pips: Value = 0
    suit: Value = 0
    #: The card that is winning, and whether it is the partner's.
    best: Value = 0
    ours: Value = 0


class Knowledge(NamedTuple):
    hand: Value
    discards: Value
    #: The cards that the seat has not seen, and the suit that is trumps or is on offer.
    unseen: Value
    trumps: Value
    #: The seat's place in the order of play, from 0 for eldest.
    place: Value
    our_need: Value
    their_need: Value
    #: Whether the dealer gave a point, how often the cards were run, and the suit that a run refused.
    given: Value
    runs: Value
    refused: Value
    #: The turned card, if the dealer has taken it or would take it after a stand.
    taken: Value
    our_pips: Value
    their_pips: Value
    #: The cards in the tricks of the seat's side.
    won: Value
    trick: TrickSoFar
    #: Every seat's trail, in the order of play from this seat's own.
    trails: Sequence[Trail]


def suit_of(card: Value) -> Value:
    """Return all the cards of a card's suit. A rank takes four bits, so the remainder by 15 is the suit's Two."""
    return card % 15 * OF_SUIT["C"]


def cards_beating(card: Value, trumps: Value) -> Value:
    return suit_of(card) & -2 * card | trumps * (card & trumps == 0)


def extend_trail(trail: Trail, card: Value, trick: TrickSoFar, trumps: Value, players: int) -> Trail:
    """Return a seat's trail after it plays `card` to `trick`."""
    if not trick.size:
        return trail._replace(played=trail.played | card, led=trail.led | card)
    off_suit = card & trick.suit == 0
    options = trick.suit | WHOLE_PACK * off_suit
    winners = options & cards_beating(trick.best, trumps)
    lost = (trick.ours == 0) & (card & winners == 0)
    prize = (trick.cards | card) & (TENS | JACKS & trumps) != 0
    unlikely = lost * (winners | suit_of(card) & card - 1)
    if trick.size == players - 1:
        unlikely |= (card & TENS == 0) * (TENS & ~trumps & (winners | options * trick.ours))
    return Trail(
        trail.played | card,
        trail.led,
        trail.void | trick.suit * off_suit,
        trail.unlikely | unlikely,
        trail.very_unlikely | winners * (lost & prize),
    )


def discard_options(hand: Value, trumps: Value) -> Value:
    """Return the discards that are worth rating: the lowest card of each suit, the Tens and the Jack of trumps."""
    lowest = sum(hand & suit & -(hand & suit) for suit in OF_SUIT.values())
    return lowest | hand & (TENS | JACKS & trumps)
