"""The `easy` bot makes sensible calls and plays its cards at random."""

from engine.actions import BEG, GIVE, PASS, PLAY, RUN, STAND, TAKE, TRUMPS, Action
from engine.bots.base import Bot
from engine.bots.counters.bidding import cached_bid_model
from engine.bots.counters.tactics import usual_card
from engine.cards import HEIGHT, SUITS, Suit
from engine.seat_view import View

#: After a draw, a bidder who played every card at random would seldom make even the lowest bid. So there the bot plays
#: this share of its cards with care, and bids up to `_MODESTY` of what a sensible player would.
_CARE, _MODESTY = 0.5, 0.88


class EasyBot(Bot):
    def decide(self, view: View, seat: int) -> Action:
        def length(suit: Suit) -> int:
            return len(view.rules.ranking(suit).trumps_in(view.cards))

        if view.phase == "stand-or-beg":
            return STAND if length(view.turned[0][1]) else BEG
        if view.phase == "give-or-run":
            return GIVE if length(view.turned[0][1]) >= 2 else RUN
        if view.phase == "take-or-leave":
            return TAKE
        if view.phase == "discard":
            ranking = view.ranking
            return min(view.legal, key=lambda action: (ranking.is_trump(action.card), ranking.height[action.card]))

        longest = max(SUITS, key=length)
        if view.phase == "bid":
            # Bidding at random would lose points faster than it won them, and the game might never end.
            bids = [action for action in view.legal if action != PASS]
            limit = _limit_before_a_draw(view, seat) if view.rules.robber else min(length(longest), 3) - 1
            return bids[0] if PASS not in view.legal or bids[0].points <= limit else PASS
        if view.phase == "name-trumps":
            return TRUMPS[longest]
        if view.trumps is None:
            return max(view.legal, key=lambda action: (action.card[1] == longest, HEIGHT[action.card]))
        if view.draw and self.rng.random() < _CARE:
            return PLAY[usual_card(view)]
        return self.rng.choice(view.legal)


def _limit_before_a_draw(view: View, seat: int) -> float:
    if view.bid and view.rules.side_of(view.bid.seat) == view.rules.side_of(seat):
        return 0
    return _MODESTY * cached_bid_model(view.rules).safe_bid(view.cards, seat, view.dealer)
