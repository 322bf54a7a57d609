"""The choices that are worth telling apart. Leaving out the rest gives those more deals each."""

import random

from engine.actions import DISCARD, PLAY, Action
from engine.bots.club import ClubBot
from engine.bots.search.bitsets import ALL, BIT, OF_SUIT, Cards, bits, each, highest, lowest, text
from engine.bots.search.card_values import CardValues, values
from engine.bots.search.tactics import Style, Tactics
from engine.phases.tricks import winning_play
from engine.seat_view import View


def candidates(view: View) -> list[Action]:
    """What a sound player would pick at a glance comes first, and other cards from the cheapest up."""
    if view.phase not in ("play", "discard"):
        usual = ClubBot(random.Random(0), seconds=1).choose(view)
        return [usual, *(action for action in view.legal if action != usual)]
    legal = bits(action.card for action in view.legal)
    if view.trumps is None:
        cards = sum(_distinct(view, values(view.rules, suit), legal & OF_SUIT[suit]) for suit in OF_SUIT)
        return [PLAY[text(card)] for card in reversed(each(cards))]
    worths = values(view.rules, view.trumps)
    if view.phase == "discard":
        spare = legal & worths.plain or legal
        cards = spare & worths.big | sum(lowest(spare & suit & ~worths.big) for suit in OF_SUIT.values())
    else:
        cards = _distinct(view, worths, legal)
    ordered = [_at_a_glance(view, worths, legal)]
    cards &= ~ordered[0]
    while cards:
        ordered.append(card := worths.cheapest(cards))
        cards ^= card
    return [(PLAY if view.phase == "play" else DISCARD)[text(card)] for card in ordered]


def _at_a_glance(view: View, worths: CardValues, legal: Cards) -> Cards:
    assert view.to_act is not None
    rules, pick = view.rules, Tactics(worths, Style())
    if view.phase == "discard":
        return lowest(legal ^ pick.kept(legal))
    table = [BIT[card] for _, card in view.trick]
    out = ALL & ~(_gone(view) | bits(view.turned) | sum(table))
    if not table:
        return pick.lead(legal, out)
    best = winning_play(view.trick, view.trumps)
    ours = rules.side_of(best.seat) == rules.side_of(view.to_act)
    stake = sum(worths.worth[card.bit_length()] for card in table)
    if len(table) == rules.players - 1:
        return pick.last(legal, legal & worths.beaten_by[BIT[best.card].bit_length()], ours, stake)
    return pick.early(legal, BIT[best.card], OF_SUIT[view.trick[0].card[1]], ours, stake, out)


def _gone(view: View) -> Cards:
    return bits(card for trick in view.tricks for _, card in trick.plays) | bits(view.cards) | bits(view.discards)


def _distinct(view: View, worths: CardValues, legal: Cards) -> Cards:
    """Every card that has a value. Of a suit's others: the lowest, the lowest that wins, and the highest."""
    gone = _gone(view)
    beating = worths.beaten_by[BIT[winning_play(view.trick, view.trumps).card].bit_length()] if view.trick else ALL
    last = len(view.trick) == view.rules.players - 1
    cards = legal & ~worths.blank
    for suit in OF_SUIT.values():
        blank = legal & worths.blank & suit
        low_winner, top = lowest(blank & beating), highest(blank & beating)
        cards |= lowest(blank) | low_winner
        if not last and (top - low_winner) & suit & ~gone:
            cards |= top
    return cards
