"""A steady club player. It counts trumps before begging, guards the Jack and the Tens, and feeds a partner."""

from engine.actions import BEG, GIVE, PASS, RUN, STAND, TAKE, Action
from engine.bots.base import Bot
from engine.bots.reading import Reading, chance_of_none, prize
from engine.cards import HEIGHT, PACK, PIPS, SUITS, Card, Suit
from engine.hand import Play
from engine.scoring import peg_value
from engine.tricks import winning_play
from engine.views import View


class ClubBot(Bot):
    def decide(self, view: View, seat: int) -> Action:
        if view.phase == "stand-or-beg":
            return STAND if _likely_points(view, view.turned[0][1]) >= _STAND_ON[view.rules.players] else BEG
        if view.phase == "give-or-run":
            return GIVE if _likely_points(view, view.turned[0][1]) >= _GIVE_ON[view.rules.players] else RUN
        if view.phase == "take-or-leave":
            return TAKE
        if view.phase == "discard":
            return min(view.legal, key=lambda action: _worth_keeping(view, action.card))
        if view.phase == "bid":
            return _bid(view, seat)
        if view.trumps is None:
            return _pitch(view)
        reading = Reading(view)
        return max(view.legal, key=lambda action: _gain(reading, seat, action.card) - _worth_keeping(view, action.card))


# Points expected from one's own cards, by the number of players.
_STAND_ON = {2: 1.3, 3: 1.2, 4: 1.1}
_GIVE_ON = {2: 1.2, 3: 1.4, 4: 1.5}


def _likely_points(view: View, suit: Suit) -> float:
    """About how many of High, Low, Jack and Game this seat's own cards would take with `suit` as trumps."""
    trumps = [card for card in view.cards if card[1] == suit]
    if not trumps:
        return 0
    unseen = [card for card in PACK if card not in view.cards and card not in view.turned]
    out = [HEIGHT[card] for card in unseen if card[1] == suit]
    in_other_hands = sum(view.hand_sizes) - len(view.cards)
    high = chance_of_none(sum(height > HEIGHT[trumps[-1]] for height in out), len(unseen), in_other_hands)
    low = chance_of_none(sum(height < HEIGHT[trumps[0]] for height in out), len(unseen), in_other_hands)
    if view.rules.low_to == "capturer":
        low = 0.3 * low + 0.15 * len(trumps)
    if f"J{suit}" in trumps:
        jack = min(1, 0.45 + 0.18 * len(trumps))
    else:
        jack = 0.08 * sum(card[0] in "AKQ" for card in trumps)
    game = 0.15 + 0.14 * len(trumps) + 0.012 * sum(PIPS[card] for card in trumps) + 0.1 * high
    return high + low + jack + min(game, 0.95)


def _bid(view: View, seat: int) -> Action:
    """Bid as little as will do, and only with something in hand."""
    rules = view.rules
    lowest = next(action for action in view.legal if action != PASS)
    if PASS not in view.legal:
        return lowest
    if view.bid and rules.side_of(view.bid.seat) == rules.side_of(seat):
        return PASS
    expected = max(_likely_points(view, suit) for suit in SUITS) + (0.5 if rules.partnerships else 0)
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
            return sum(8 + HEIGHT[card] / 3 + peg_value(card, suit) / 3 for card in view.cards if card[1] == suit)
        return _likely_points(view, suit)

    suit = max(SUITS, key=strength)
    return max(
        (action for action in view.legal if action.card[1] == suit),
        key=lambda action: (action.card[0] in "AKQ" and HEIGHT[action.card], -prize(rules, action.card, suit)),
    )


def _gain(reading: Reading, seat: int, card: Card) -> float:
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
