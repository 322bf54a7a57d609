"""A steady club player. It counts trumps before begging, guards the Jack and the Tens, and feeds a partner."""

from engine.actions import BEG, GIVE, PASS, RUN, STAND, TAKE, Action
from engine.bots.base import Bot
from engine.bots.estimates import GIVE_ON, PARTNERS_HELP, STAND_ON, UnseenCards, likely_points, pegging_strength, prize
from engine.cards import HEIGHT, PACK, SUITS, Card, Suit
from engine.hand import Play
from engine.phases.tricks import winning_play
from engine.seat_view import View


class ClubBot(Bot):
    def decide(self, view: View, seat: int) -> Action:
        if view.phase == "stand-or-beg":
            return STAND if _likely_points(view, view.turned[0][1]) >= STAND_ON[view.rules.players] else BEG
        if view.phase == "give-or-run":
            return GIVE if _likely_points(view, view.turned[0][1]) >= GIVE_ON[view.rules.players] else RUN
        if view.phase == "take-or-leave":
            return TAKE
        if view.phase == "discard":
            return min(view.legal, key=lambda action: _worth_keeping(view, action.card))
        if view.phase == "bid":
            return _bid(view, seat)
        if view.trumps is None:
            return _pitch(view)
        reading = UnseenCards(view)
        return max(view.legal, key=lambda action: _gain(reading, seat, action.card) - _worth_keeping(view, action.card))


def _likely_points(view: View, suit: Suit) -> float:
    seen = {*view.cards, *view.turned}
    trumps = [card for card in view.cards if card[1] == suit]
    out = [card for card in PACK if card[1] == suit and card not in seen]
    return likely_points(view.rules, trumps, out, len(PACK) - len(seen), sum(view.hand_sizes) - len(view.cards))


def _bid(view: View, seat: int) -> Action:
    """Bid as little as will do, and only with something in hand."""
    rules = view.rules
    lowest = next(action for action in view.legal if action != PASS)
    if PASS not in view.legal:
        return lowest
    if view.bid and rules.side_of(view.bid.seat) == rules.side_of(seat):
        return PASS
    expected = max(_likely_points(view, suit) for suit in SUITS) + PARTNERS_HELP * rules.partnerships
    safe = [action for action in view.legal if action != PASS and action.points <= expected - 0.2]
    if not safe:
        return PASS
    # The dealer speaks last, so has nobody to shut out.
    return lowest if seat == view.dealer else safe[-1]


def _pitch(view: View) -> Action:
    """The lead that makes trumps: from the best suit, its top card unless that risks a prize."""
    rules = view.rules

    def strength(suit: Suit) -> float:
        if rules.scoring == "pegging":
            return pegging_strength([card for card in view.cards if card[1] == suit])
        return _likely_points(view, suit)

    suit = max(SUITS, key=strength)
    return max(
        (action for action in view.legal if action.card[1] == suit),
        key=lambda action: (action.card[0] in "AKQ" and HEIGHT[action.card], -prize(rules, action.card, suit)),
    )


def _gain(reading: UnseenCards, seat: int, card: Card) -> float:
    """The pips that this side can expect from the trick if it plays `card`, less what the others can."""
    view, rules = reading.view, reading.view.rules
    trick = (*view.trick, Play(seat, card))
    best, led = winning_play(trick, view.trumps), trick[0].card[1]
    later = [(seat + step) % rules.players for step in range(1, rules.players - len(trick) + 1)]
    stake = sum(prize(rules, played, view.trumps) for _, played in trick)

    ours = float(rules.side_of(best.seat) == rules.side_of(seat))
    for other in later:
        # People spend a winning card more readily on a trick that is worth it.
        overtakes = reading.chance_of_beating(other, best.card, led) * min(1, 0.6 + stake / 25)
        if rules.side_of(other) == rules.side_of(seat):
            ours += (1 - ours) * overtakes * 0.6
        else:
            ours *= 1 - overtakes
    return (2 * ours - 1) * (stake + 2 * len(later))


def _worth_keeping(view: View, card: Card) -> float:
    """What a card may yet earn, in pips. An exposed Ten is a liability; a trump seldom is."""
    value = prize(view.rules, card, view.trumps)
    if card[1] != view.trumps:
        return 0.12 * HEIGHT[card] + (0.25 if card[0] in "AK" else 0) * value
    guards = sum(other[1] == view.trumps for other in view.cards) - 1
    safety = 1 if card[0] == "A" else min(0.9, 0.4 + 0.15 * guards + 0.25 * (card[0] in "KQ"))
    return 4 + 0.25 * HEIGHT[card] + safety * value
