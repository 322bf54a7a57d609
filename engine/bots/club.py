"""The `club` bot follows rules of thumb, with no search.

It calls on the strength of its trumps, allowing for the dealer's take. It protects the Jack and Tens, and adds valuable
cards to a partner's trick.
"""

from engine.actions import BEG, BID, DISCARD, GIVE, PASS, PLAY, RUN, STAND, TAKE, TRUMPS, Action
from engine.bots import estimates
from engine.bots.base import Bot
from engine.bots.counters.bidding import cached_bid_model
from engine.bots.counters.tactics import usual_card
from engine.bots.estimates import UnseenCards, capture_value
from engine.cards import HEIGHT, PACK, SUITS, Card, Suit
from engine.hand import Play
from engine.phases.tricks import best_play
from engine.seat_view import View


class ClubBot(Bot):
    def decide(self, view: View, seat: int) -> Action:
        if view.rules.robber:
            return _choose_with_a_draw(view, seat)
        if view.phase == "stand-or-beg":
            return STAND if _is_worth_standing(view) else BEG
        if view.phase == "give-or-run":
            needed = estimates.GIVE_ON_INSTEAD_OF_A_TAKE if view.rules.take_turn_up else estimates.GIVE_ON
            return GIVE if _likely_points(view, view.turned[0][1]) >= needed[view.rules.players] else RUN
        if view.phase == "take-or-leave":
            return TAKE
        if view.phase == "discard":
            return min(view.legal, key=lambda action: _worth_keeping(view, action.card))
        if view.phase == "bid":
            return _choose_bid(view, seat)
        if view.trumps is None:
            return _choose_pitch(view)
        unseen = UnseenCards(view)
        return max(view.legal, key=lambda play: _trick_gain(unseen, seat, play.card) - _worth_keeping(view, play.card))


def best_suit(view: View) -> Suit:
    """Return the suit that the seat's cards would do best with as trumps."""
    rules = view.rules
    if rules.robber:
        return cached_bid_model(rules).best_suit(view.cards)
    if rules.scoring == "pegging":
        return max(SUITS, key=lambda suit: estimates.pegging_strength(rules, view.cards, suit))
    return max(SUITS, key=lambda suit: _likely_points(view, suit))


def _choose_with_a_draw(view: View, seat: int) -> Action:
    if view.phase == "bid":
        model = cached_bid_model(view.rules)
        bid = model.bid_made(model.safe_bid(view.cards, seat, view.dealer), seat, view.dealer, view.bid)
        return BID[bid.points] if bid else PASS
    if view.phase == "name-trumps":
        return TRUMPS[best_suit(view)]
    return (DISCARD if view.phase == "discard" else PLAY)[usual_card(view)]


def _is_worth_standing(view: View) -> bool:
    rules, turned = view.rules, view.turned[0]
    if rules.take_turn_up:
        return _likely_points(view, turned[1], taken=turned) >= estimates.STAND_ON_BEFORE_A_TAKE[rules.players]
    return _likely_points(view, turned[1]) >= estimates.STAND_ON[rules.players]


def _likely_points(view: View, suit: Suit, taken: Card | None = None) -> float:
    seen = {*view.cards, *view.turned}
    trumps = [card for card in view.cards if card[1] == suit]
    out = [card for card in PACK if card[1] == suit and card not in seen]
    in_other_hands = sum(view.hand_sizes) - len(view.cards)
    return estimates.likely_points(view.rules, trumps, out, len(PACK) - len(seen), in_other_hands, taken)


def _choose_bid(view: View, seat: int) -> Action:
    """Bid only what the hand should make with a margin to spare, and never outbid a partner by choice."""
    rules = view.rules
    lowest = next(action for action in view.legal if action != PASS)
    if PASS not in view.legal:
        return lowest
    if view.bid and rules.side_of(view.bid.seat) == rules.side_of(seat):
        return PASS
    expected = max(_likely_points(view, suit) for suit in SUITS) + estimates.PARTNERS_HELP * rules.partnerships
    safe = [action for action in view.legal if action != PASS and action.points <= expected - 0.2]
    if not safe:
        return PASS
    # The dealer bids last, so gains nothing by bidding high to shut others out.
    return lowest if seat == view.dealer else safe[-1]


def _choose_pitch(view: View) -> Action:
    """Lead the best suit to make it trumps. Play its highest Ace, King or Queen, or else its least valuable card."""
    rules, suit = view.rules, best_suit(view)
    return max(
        (action for action in view.legal if action.card[1] == suit),
        key=lambda action: (action.card[0] in "AKQ" and HEIGHT[action.card], -capture_value(rules, action.card, suit)),
    )


def _trick_gain(unseen: UnseenCards, seat: int, card: Card) -> float:
    """Estimate the pips that the seat's side wins in this trick by playing `card`, less those that opponents win."""
    view, rules = unseen.view, unseen.view.rules
    trick = (*view.trick, Play(seat, card))
    best, led = best_play(trick, view.ranking), trick[0].card[1]
    later = [(seat + step) % rules.players for step in range(1, rules.players - len(trick) + 1)]
    stake = sum(capture_value(rules, played, view.trumps) for _, played in trick)

    chance_ours = float(rules.side_of(best.seat) == rules.side_of(seat))
    for other in later:
        # People spend a winning card more readily on a valuable trick.
        overtakes = unseen.chance_of_beating(other, best.card, led) * min(1, 0.6 + stake / 25)
        if rules.side_of(other) == rules.side_of(seat):
            chance_ours += (1 - chance_ours) * overtakes * 0.6
        else:
            chance_ours *= 1 - overtakes
    return (2 * chance_ours - 1) * (stake + 2 * len(later))


def _worth_keeping(view: View, card: Card) -> float:
    """Estimate what a card may earn if it is kept, in pips. A plain Ten's pips are ignored, as it is easily lost."""
    value = capture_value(view.rules, card, view.trumps)
    if card[1] != view.trumps:
        return 0.12 * HEIGHT[card] + (0.25 if card[0] in "AK" else 0) * value
    guards = sum(other[1] == view.trumps for other in view.cards) - 1
    safety = 1 if card[0] == "A" else min(0.9, 0.4 + 0.15 * guards + 0.25 * (card[0] in "KQ"))
    return 4 + 0.25 * HEIGHT[card] + safety * value
