"""Narrows the legal actions in a game of counters to those that really differ."""

from collections.abc import Iterator

from engine.actions import DISCARD, PASS, PLAY, Action
from engine.bots.counters.bidding import cached_bid_model
from engine.bots.counters.layout import Layout, cached_layout
from engine.bots.counters.tactics import cards_gone, usual_card
from engine.bots.search.bitsets import Cards, highest, lowest, split_bits
from engine.cards import SUITS, Card
from engine.phases.tricks import best_play
from engine.seat_view import View

#: A suit is worth trying as trumps if it is no more than this many cards shorter than the longest.
_SHORTER_BY = 1
#: Bids are tried up to this many points above a safe one.
_DARING = 2


def plausible_calls(view: View) -> list[Action]:
    """Return the bids, the suits to name, or the first leads that are worth searching."""
    assert view.to_act is not None
    rules = view.rules
    if view.phase == "bid":
        limit = cached_bid_model(rules).safe_bid(view.cards, view.to_act, view.dealer) + _DARING
        bids = [action for action in view.legal if action != PASS]
        higher = [bid for bid in bids[1:] if bid.points <= limit and view.to_act != view.dealer]
        return [action for action in view.legal if action in (PASS, *bids[:1], *higher)]
    lengths = {suit: len(rules.ranking(suit).trumps_in(view.cards)) for suit in SUITS}
    suits = [suit for suit in SUITS if lengths[suit] >= max(1, max(lengths.values()) - _SHORTER_BY)]
    if view.phase == "name-trumps":
        return [action for action in view.legal if action.suit in suits]
    leads: list[Card] = []
    for layout in (cached_layout(rules, suit) for suit in suits):
        trumps = layout.to_bits(view.cards) & layout.trumps
        leads += map(layout.to_card, split_bits(highest(trumps & layout.honours) | layout.cheapest(trumps)))
    return [PLAY[card] for card in leads]


def plausible_cards(view: View) -> list[Action]:
    """Return the plays or discards that are worth searching once trumps are made, with the usual choice first."""
    assert view.trumps is not None
    layout, usual = cached_layout(view.rules, view.trumps), usual_card(view)
    legal = layout.to_bits(action.card for action in view.legal)
    if view.phase == "discard":
        cards = legal if legal & layout.counters else lowest(legal)
    else:
        cards = _distinct(view, layout, legal)
    ordered = [usual]
    cards &= ~layout.bit[usual]
    while cards:
        ordered.append(layout.to_card(card := layout.cheapest(cards)))
        cards ^= card
    return [(PLAY if view.phase == "play" else DISCARD)[card] for card in ordered]


def _distinct(view: View, layout: Layout, legal: Cards) -> Cards:
    """Return every prize, and of each suit's other cards the cheapest and those that would win in different ways."""
    out = layout.all & ~(cards_gone(view, layout) | layout.to_bits(view.cards))
    best = layout.bit[best_play(view.trick, view.ranking).card] if view.trick else 0
    beating = layout.beaten_by[best.bit_length()] if best else layout.all
    last = bool(view.trick) and view.rules.after(view.to_act or 0) == view.trick[0].seat
    cards = legal & layout.prizes
    for suit in layout.suits:
        spare = legal & suit & ~layout.prizes
        cards |= layout.cheapest(spare) | lowest(spare & beating) * bool(best)
        if not last:
            cards |= sum(set(_higher_cards(layout, spare & beating, out & suit, leading=not best)))
    return cards


def _higher_cards(layout: Layout, spare: Cards, out: Cards, *, leading: bool) -> Iterator[Cards]:
    """Yield a suit's lowest card that is as good as its highest, and its lowest above any big prize that is unseen."""
    top = highest(spare)
    if not leading or (out & -top).bit_count() <= 1:
        yield lowest(spare & -(1 << (out & top - 1).bit_length()))
    if exposed := out & layout.big_prizes:
        yield lowest(spare & -(1 << exposed.bit_length())) * (not leading or bool(spare & layout.trumps))
