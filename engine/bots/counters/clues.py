"""Infers which cards another seat is likely to hold, from its bid and its plays, assuming that it plays sensibly."""

from collections.abc import Iterator

from engine.actions import PASS
from engine.bots.counters.layout import BIG, Layout
from engine.bots.search.bitsets import Cards, highest
from engine.seat_view import View


def read_clues(view: View, layout: Layout, seat: int) -> Iterator[tuple[Cards, float]]:
    """Yield sets of cards, each with a factor that scales the chance that the seat holds each card in it."""
    yield from _read_choice_of_trumps(view, layout, seat)
    if any(player == seat and layout.bit[card] & layout.counters for player, card in view.shown_discards):
        yield layout.all & ~layout.counters, 0
    rules, live = view.rules, layout.all
    for plays in filter(None, view.plays_by_trick):
        winner, best, stake = plays[0].seat, layout.bit[plays[0].card], 0
        led = layout.suit_at[best.bit_length()]
        for place, (player, text) in enumerate(plays):
            card, beating = layout.bit[text], layout.beaten_by[best.bit_length()]
            if place and player == seat:
                ours, last = rules.side_of(winner) == rules.side_of(seat), rules.after(seat) == plays[0].seat
                options = led | layout.trumps * (rules.follow == "or-trump") if card & led else layout.all
                settled = last or not beating & led & live
                yield from _read_card(layout, card, options, options & beating, ours, settled, stake)
            if card & beating:
                winner, best = player, card
            stake += layout.worth[card.bit_length()]
            live ^= card


def _read_choice_of_trumps(view: View, layout: Layout, seat: int) -> Iterator[tuple[Cards, float]]:
    ace, first_trick = highest(layout.trumps), view.plays_by_trick[0]
    if seat == (view.bid.seat if view.bid else first_trick[0].seat):
        # After a draw the number of trumps is known, so only their height is in doubt.
        yield from ((layout.honours, 1.8), (ace, 2)) if view.draw else ((layout.trumps, 1.9),)
        if first_trick:
            yield ace, 0.15
    elif (seat, PASS) in view.calls:
        yield ace, 0.7


def _read_card(
    layout: Layout, card: Cards, options: Cards, wins: Cards, ours: bool, settled: bool, stake: int
) -> Iterator[tuple[Cards, float]]:
    """Mark as less likely the cards that a sensible player would have preferred to `card`.

    `options` are the cards that it could have played and `wins` those that would have headed the trick. `ours` says
    that its side was winning, and `settled` that no later seat was likely to change that.
    """
    if settled and (ours or card & wins) and not card & layout.big_prizes:
        yield (options if ours else wins) & layout.big_prizes, 0.15
    if ours or card & wins:
        return
    if stake + layout.worth[card.bit_length()] >= BIG:
        yield wins & ~layout.prizes, 0.2
    if card & layout.prizes:
        yield options & ~(layout.prizes | layout.honours), 0.1 if card & layout.big_prizes else 0.25
    else:
        yield layout.suit_at[card.bit_length()] & card - 1 & ~layout.prizes, 0.35
