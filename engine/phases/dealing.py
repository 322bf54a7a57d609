"""Deals cards from the stock to the seats."""

from engine.cards import Card, sort_cards
from engine.hand import Hand
from engine.rules import Rules


def first_deal(rules: Rules, dealer: int, deck: tuple[Card, ...]) -> Hand:
    """Deal a new hand with eldest to lead. In a game with a turn-up or an auction, the caller then sets that phase."""
    hand = Hand(dealer, deck, held=((),) * rules.players, stock=deck, phase="play", turn=rules.after(dealer))
    deal_round(hand, rules.hand_size)
    return hand


def deal_round(hand: Hand, cards_each: int) -> None:
    """Deal from the stock one card at a time, starting with eldest."""
    players = len(hand.held)
    needed = cards_each * players
    hand.held = tuple(
        sort_cards(cards + hand.stock[(seat - hand.dealer - 1) % players : needed : players])
        for seat, cards in enumerate(hand.held)
    )
    hand.stock = hand.stock[needed:]
