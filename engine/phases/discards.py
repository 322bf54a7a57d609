"""Brings each hand down to size after a take, a run or a draw. Only the discards after a draw are face up."""

from collections.abc import Sequence

from engine.actions import Action
from engine.cards import Card, Suit
from engine.events import Discarded
from engine.hand import Play
from engine.phases import tricks
from engine.phases.transition import Transition
from engine.rules import Rules

COUNTER_REFUSAL = "You may discard a card that scores only when you have no other."


def discardable_cards(rules: Rules, held: Sequence[Card], trumps: Suit | None) -> Sequence[Card]:
    """Return the cards that a seat may discard next."""
    if not rules.robber:
        return held
    counters = rules.counters(trumps)
    return [card for card in held if card not in counters] or held


def apply_discard(transition: Transition, action: Action) -> None:
    hand, seat = transition.hand, transition.hand.turn
    hand.remove_card(seat, action.card)
    hand.discards += (Play(seat, action.card),)
    transition.events.append(Discarded(seat, action.card if hand.draw else None))
    discard_or_lead(transition)


def discard_or_lead(transition: Transition) -> None:
    """Ask the first seat from eldest that holds too many cards to discard. If no seat does, start the first trick."""
    rules, hand, eldest = transition.rules, transition.hand, transition.eldest
    most = rules.cards_kept
    for offset in range(rules.players):
        seat = (eldest + offset) % rules.players
        if len(hand.held[seat]) > most:
            transition.ask(seat, "discard")
            return
    tricks.start_trick(transition, hand.bid.seat if hand.bid else eldest)
