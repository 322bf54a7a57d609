"""The numbers that the networks are given. The trained weights depend on their order, so train again after a change."""

from collections.abc import Callable, Iterator
from typing import Literal, NamedTuple, TypeAlias

from engine.bots.learnt.knowledge import JACKS, TENS, Knowledge, Value, cards_beating, suit_of
from engine.bots.search.bitsets import OF_RANK, OF_SUIT
from engine.cards import RANKS

#: Each kind of decision has its own network.
Kind: TypeAlias = Literal["call", "discard", "play"]
#: A function that counts the cards in a set.
Count: TypeAlias = Callable[[Value], Value]

#: A call's two options. Standing and giving keep the turned suit, and begging and running refuse it.
KEEP, REFUSE = 1, 2
_COUNTING_RANKS = [OF_RANK[rank] for rank in "TJQKA"]
_FIRST_TEN = TENS & -TENS
_BANDS = [sum(OF_RANK[rank] for rank in band) for band in ("234", "567", "89", *"TJQKA")]


class Surroundings(NamedTuple):
    """Surroundings are the sets of cards against which each of a seat's own cards is described."""

    hand: Value
    unseen: Value
    trumps: Value
    refused: Value
    discards: Value
    winners: Value
    #: For each other seat, the cards that it can hold, and then for each the cards that it is likely to.
    holdings: tuple[Value, ...]


def describe_position(kind: Kind, known: Knowledge, count: Count) -> Iterator[Value]:
    """Yield the features that all of a decision's options share."""
    yield from _score_and_calls(known, count)
    yield from _own_cards(known, count)
    yield from _high_and_low(known, count)
    if kind == "play":
        yield from _jack_and_game(known, count)
        yield from _trick(known, count)
        yield from _other_seats(known, count)


def find_surroundings(kind: Kind, known: Knowledge) -> Surroundings:
    winners = cards_beating(known.trick.best, known.trumps)
    others = known.trails[1:] if kind == "play" else ()
    possible = [known.unseen & ~trail.void for trail in others]
    likely = [cards & ~trail.unlikely for cards, trail in zip(possible, others, strict=True)]
    return Surroundings(
        known.hand, known.unseen, known.trumps, known.refused, known.discards, winners, (*possible, *likely)
    )


def describe_option(kind: Kind, option: Value, around: Surroundings, count: Count) -> Iterator[Value]:
    """Yield the features of one option, which is `KEEP`, `REFUSE` or a card."""
    if kind == "call":
        yield option == KEEP
        return
    suit, lower = suit_of(option), option - 1
    held, unseen, higher = around.hand & suit, around.unseen & suit, suit & -2 * option
    trump = option & around.trumps
    yield from (trump != 0, trump & JACKS != 0, trump & TENS != 0, count(suit & lower))
    yield from (option & rank != 0 for rank in _COUNTING_RANKS)
    yield from (count(held & higher), count(held & lower), held == option)
    yield from (held & OF_RANK[rank] != 0 for rank in "TKA")
    yield from (count(unseen & higher), count(unseen & lower), unseen & higher == 0, unseen & TENS != 0)
    yield from (count(unseen & ~_up_to_highest(held)), count(unseen & lower & ~_up_to_highest(held & lower)))
    yield from (option & around.refused != 0, count(around.discards & suit))
    if kind == "play":
        yield from (option & around.winners != 0, held & lower & around.winners != 0)
        for cards in around.holdings:
            yield from (count(cards & suit), count(cards & higher))


def _score_and_calls(known: Knowledge, count: Count) -> Iterator[Value]:
    for need in (known.our_need, known.their_need):
        yield need
        yield from (need <= points for points in (1, 2, 3, 4))
    yield from (known.place == place for place in range(len(known.trails)))
    yield from (known.given, known.runs > 0, known.runs > 1)
    yield from (known.taken != 0, count(known.trumps & -known.taken), known.taken & JACKS != 0)


def _own_cards(known: Knowledge, count: Count) -> Iterator[Value]:
    trumps, plain = known.hand & known.trumps, known.hand & ~known.trumps
    yield from (trumps & OF_RANK[rank] != 0 for rank in RANKS)
    length = count(trumps)
    yield from (length, length == 0, length == 1, count(known.hand))
    yield from (count(plain & band) for band in _BANDS)
    suits = [plain & suit for suit in OF_SUIT.values()]
    lengths = [count(cards) for cards in suits]
    yield from (sum(length == size for length in lengths) for size in (0, 1))
    yield sum(cards == TENS & suit for cards, suit in zip(suits, OF_SUIT.values(), strict=True))
    yield count(plain & TENS & plain >> 16)  # Tens with their Ace, which is four ranks higher.


def _high_and_low(known: Knowledge, count: Count) -> Iterator[Value]:
    """Describe who has High and Low among the trumps seen so far, and how many unseen trumps could change that."""
    dealing = known.place % 2
    ours = known.hand | known.discards | sum(trail.played for trail in known.trails[::2]) | known.taken * dealing
    theirs = sum(trail.played for trail in known.trails[1::2]) | known.taken * (1 - dealing)
    ours, theirs, unseen = ours & known.trumps, theirs & known.trumps, known.unseen & known.trumps
    low = (ours | theirs) & -(ours | theirs)
    above, below = count(unseen & ~_up_to_highest(ours | theirs)), count(unseen & low - 1)
    yield from (ours > theirs, theirs > ours, above, above == 0)
    yield from (low & ours != 0, low & theirs != 0, below, below == 0)
    yield from (unseen & rank != 0 for rank in _COUNTING_RANKS)
    yield count(unseen & ~_up_to_highest(known.hand & known.trumps))


def _jack_and_game(known: Knowledge, count: Count) -> Iterator[Value]:
    jack, lead = JACKS & known.trumps, known.our_pips - known.their_pips
    gathered = sum(trail.played for trail in known.trails) & ~known.trick.cards
    yield from (known.won & jack != 0, gathered & ~known.won & jack != 0, known.taken & ~gathered != 0)
    yield from (known.our_pips, known.their_pips)
    yield from (lead > pips for pips in (-15, -8, -4, -1, 0, 3, 7, 14))
    yield from (count(known.unseen & cards) for cards in (TENS, OF_RANK["A"] | OF_RANK["K"], known.trumps))
    yield from (count(known.hand) <= cards for cards in (2, 3, 4, 5))


def _trick(known: Knowledge, count: Count) -> Iterator[Value]:
    trick, trumps = known.trick, known.trumps
    winners = cards_beating(trick.best, trumps)
    yield from (trick.size == size for size in range(len(known.trails)))
    yield from (trick.ours, trick.pips, trick.cards & JACKS & trumps != 0, trick.suit == trumps)
    yield from (trick.best & trumps != 0, count(known.hand & trick.suit), known.hand & trick.suit != 0)
    yield from (count(known.unseen & winners & trick.suit), count(known.unseen & winners & trumps))
    yield known.unseen & trick.suit & TENS != 0


def _other_seats(known: Knowledge, count: Count) -> Iterator[Value]:
    trumps, led = known.unseen & known.trumps, known.unseen & known.trick.suit
    for trail in known.trails[1:]:
        yield from (trail.void & known.trumps != 0, trail.void & led != 0, count(trail.void & TENS))
        yield from (count(trumps & trail.unlikely), count(trumps & trail.very_unlikely), count(led & ~trail.unlikely))
        yield from (count(trail.played & known.trumps), trail.played & known.trumps & -_FIRST_TEN != 0)
        yield from (trail.led & known.trumps != 0, count(trail.led & ~known.trumps & _FIRST_TEN - 1))
        yield from (count(known.unseen & TENS & ~(trail.unlikely | trail.void)), count(known.hand & trail.void))


def _up_to_highest(cards: Value) -> Value:
    """Given cards of one suit, return every card of that suit up to the highest of them."""
    for ranks in (1, 2, 4, 8):
        cards = cards | cards >> 4 * ranks
    return cards
