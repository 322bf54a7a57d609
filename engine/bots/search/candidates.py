"""Narrows the legal actions to those that really differ, so that the search can spend more deals on each."""

import random

from engine.actions import DISCARD, PLAY, Action
from engine.bots.club import ClubBot
from engine.bots.counters.candidates import plausible_calls, plausible_cards
from engine.bots.search.bitsets import ALL, BIT, OF_SUIT, Cards, highest, lowest, split_bits, to_bits, to_card
from engine.bots.search.card_values import CardValues, cached_card_values
from engine.bots.search.tactics import Style, Tactics
from engine.phases.tricks import best_play
from engine.seat_view import View


def candidate_actions(view: View) -> list[Action]:
    """Return the actions to search: the rule-of-thumb choice first, then any other cards from the cheapest up."""
    has_counters = view.rules.scoring != "all-fours"
    if has_counters and view.trumps:
        return plausible_cards(view)
    if has_counters or view.phase not in ("play", "discard"):
        usual, calls = (
            ClubBot(random.Random(0), seconds=1).choose(view),
            plausible_calls(view) if has_counters else view.legal,
        )
        return [usual, *(action for action in calls if action != usual)]
    legal = to_bits(action.card for action in view.legal)
    if view.trumps is None:
        cards = sum(_distinct(view, cached_card_values(view.rules, suit), legal & OF_SUIT[suit]) for suit in OF_SUIT)
        return [PLAY[to_card(card)] for card in reversed(split_bits(cards))]
    values = cached_card_values(view.rules, view.trumps)
    if view.phase == "discard":
        spare = legal & values.plain or legal
        cards = spare & values.big | sum(lowest(spare & suit & ~values.big) for suit in OF_SUIT.values())
    else:
        cards = _distinct(view, values, legal)
    ordered = [_rule_of_thumb_card(view, values, legal)]
    cards &= ~ordered[0]
    while cards:
        ordered.append(card := values.cheapest(cards))
        cards ^= card
    return [(PLAY if view.phase == "play" else DISCARD)[to_card(card)] for card in ordered]


def _rule_of_thumb_card(view: View, values: CardValues, legal: Cards) -> Cards:
    assert view.to_act is not None
    rules, tactics = view.rules, Tactics(values, Style())
    if view.phase == "discard":
        return lowest(legal ^ tactics.keep_after_discarding(legal))
    table = [BIT[card] for _, card in view.trick]
    out = ALL & ~(_cards_seen(view) | to_bits(view.turned) | sum(table))
    if not table:
        return tactics.choose_lead(legal, out)
    best = best_play(view.trick, view.ranking)
    ours = rules.side_of(best.seat) == rules.side_of(view.to_act)
    stake = sum(values.worth[card.bit_length()] for card in table)
    if len(table) == rules.players - 1:
        return tactics.choose_last_card(legal, legal & values.beaten_by[BIT[best.card].bit_length()], ours, stake)
    return tactics.choose_early_card(legal, BIT[best.card], OF_SUIT[view.trick[0].card[1]], ours, stake, out)


def _cards_seen(view: View) -> Cards:
    return to_bits((*view.cards, *view.discards, *(card for trick in view.tricks for _, card in trick.plays)))


def _distinct(view: View, values: CardValues, legal: Cards) -> Cards:
    """Return the legal cards that are worth searching separately.

    Every card that has a value is kept. Of each suit's worthless cards, only the lowest and the lowest that would head
    the trick are kept. The highest is kept too if another seat has yet to play and might hold a card in between.
    """
    seen = _cards_seen(view)
    beating = values.beaten_by[BIT[best_play(view.trick, view.ranking).card].bit_length()] if view.trick else ALL
    last = len(view.trick) == view.rules.players - 1
    cards = legal & ~values.blank
    for suit in OF_SUIT.values():
        blank = legal & values.blank & suit
        low_winner, top = lowest(blank & beating), highest(blank & beating)
        cards |= lowest(blank) | low_winner
        if not last and (top - low_winner) & suit & ~seen:
            cards |= top
    return cards
