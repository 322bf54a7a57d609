"""The `easy` bot makes sensible calls and plays its cards at random."""

from engine.actions import BEG, GIVE, PASS, RUN, STAND, TAKE, TRUMPS, Action
from engine.bots.base import Bot
from engine.cards import HEIGHT, SUITS, Suit
from engine.seat_view import View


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
            return bids[0] if PASS not in view.legal or bids[0].points < min(length(longest), 3) else PASS
        if view.phase == "name-trumps":
            return TRUMPS[longest]
        if view.trumps is None:
            return max(view.legal, key=lambda action: (action.card[1] == longest, HEIGHT[action.card]))
        return self.rng.choice(view.legal)
