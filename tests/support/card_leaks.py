"""Finds cards in the text that a browser was sent."""

import re

from engine.cards import JOKER_NAMES


def cards_in(text):
    """Return the cards that a text names, whether they are written as "JH" or as "J♥"."""
    named = set(re.findall(r"\b[2-9TJQKA][CDHS]\b|\bX[12]\b", text))
    named |= {card for card, name in JOKER_NAMES.items() if name in text}
    signs = re.findall(r"(10|[2-9JQKA])([♣♦♥♠])", text)
    return named | {f"{rank.replace('10', 'T')}{'CDHS'['♣♦♥♠'.index(sign)]}" for rank, sign in signs}


def hidden_from(seat, hand):
    """Return the cards that a seat may not know at this point in a hand. A seat of None means a spectator."""
    others = [card for owner, cards in enumerate(hand.held) if owner != seat for card in cards]
    others += [card for owner, card in hand.discards if owner != seat]
    others += [card for owner, cards in enumerate(hand.put_aside) if owner != seat for card in cards]
    shown = {*hand.turned, *(award.card for award in hand.taken or () if award.kind in ("high", "low"))}
    shown |= {card for _, card in hand.discards if hand.draw}
    return {*others, *hand.stock} - shown
