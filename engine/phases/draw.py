"""Names trumps after an auction, and makes the draw in which each seat gives up its other cards for new ones."""

from collections.abc import Sequence
from itertools import filterfalse

from engine.actions import Action
from engine.cards import Card, Suit, sort_cards
from engine.events import Drew
from engine.hand import Draw, Hand
from engine.phases.discards import discard_or_lead
from engine.phases.transition import Transition
from engine.rules import Rules


def apply_naming(transition: Transition, action: Action) -> None:
    transition.record_call(action)
    transition.make_trumps(action.suit)
    if transition.rules.robber:
        _draw(transition)
    discard_or_lead(transition)


def robbing_seat(rules: Rules, dealer: int, bidder: int) -> int:
    """Return the seat that takes every trump that is left in the stock."""
    return dealer if rules.robber == "dealer" else bidder


def draw_cards(
    rules: Rules, dealt: Sequence[Sequence[Card]], stock: Sequence[Card], trumps: Suit | None, dealer: int, bidder: int
) -> tuple[list[list[Card]], list[list[Card]], list[Card]]:
    """Return what each seat holds after the draw, what each has put aside, and the rest of the stock.

    `dealt` has each seat's cards in the order in which they were dealt.
    """
    is_trump, size, robber = rules.ranking(trumps).is_trump, rules.cards_kept, robbing_seat(rules, dealer, bidder)
    held = [list(filter(is_trump, cards)) for cards in dealt]
    aside = [list(filterfalse(is_trump, cards)) for cards in dealt]
    rest = list(stock)

    def fill(seat: int, source: list[Card]) -> None:
        if (wanted := size - len(held[seat])) > 0:
            held[seat] += source[:wanted]
            del source[:wanted]

    for step in range(1, rules.players + 1):
        if (seat := (dealer + step) % rules.players) != robber:
            fill(seat, rest)
    held[robber] += filter(is_trump, rest)
    rest = list(filterfalse(is_trump, rest))
    # Where any card can be played, every seat needs one for each trick.
    if not rules.only_trumps:
        fill(robber, rest)
        for seat, cards in enumerate(aside):
            fill(seat, cards)
    return held, aside, rest


def _draw(transition: Transition) -> None:
    rules, hand = transition.rules, transition.hand
    assert hand.bid is not None
    kept = tuple(map(len, map(rules.ranking(hand.trumps).trumps_in, hand.held)))
    held, aside, rest = draw_cards(rules, _as_dealt(rules, hand), hand.stock, hand.trumps, hand.dealer, hand.bid.seat)
    hand.held, hand.put_aside, hand.stock = tuple(map(sort_cards, held)), tuple(map(sort_cards, aside)), tuple(rest)
    hand.draw = Draw(robbing_seat(rules, hand.dealer, hand.bid.seat), kept, tuple(map(len, held)))
    transition.events.append(Drew(*hand.draw))


def _as_dealt(rules: Rules, hand: Hand) -> list[tuple[Card, ...]]:
    players = rules.players
    return [
        hand.deck[(seat - hand.dealer - 1) % players : rules.hand_size * players : players] for seat in range(players)
    ]
