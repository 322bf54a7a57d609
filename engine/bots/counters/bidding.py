"""Values a hand before a draw, and models how people bid on it."""

import random
from collections.abc import Iterable, Sequence
from functools import lru_cache
from math import exp

from engine.actions import PASS
from engine.cards import SUITS, Card, Suit
from engine.hand import Bid
from engine.phases.auction import least_bid
from engine.phases.draw import robbing_seat
from engine.rules import Rules
from engine.scoring import points_in_count
from engine.seat_view import View

#: What each thing adds to the log-odds of the bidder's side taking a point. They were measured in games between bots.
_NO_TRUMPS, _ROBBING, _NO_PARTNER = -0.88, 0.27, -0.7
_TOP_TRUMPS, _OTHER_TRUMP, _SHARE_OF_COUNTERS = (0.74, 0.48, 0.34), 0.2, 0.65
#: A sensible bid is below the points that the hand expects by this share of all the points.
_CAUTION = 0.1
#: `_SPREAD` is how much players differ, as a share of all the points, over what a hand is worth.
_SPREAD = 0.06
#: If this many random hands in a row are rejected as unlikely given a seat's bid, the likeliest is used.
_HANDS_TRIED = 12


class BidModel:
    def __init__(self, rules: Rules) -> None:
        self._rules, self.total = rules, points_in_count(rules)
        self._weights: dict[Card, list[tuple[int, float]]] = {card: [] for card in rules.pack}
        for place, suit in enumerate(SUITS):
            counters = rules.counters(suit)
            for below_top, card in enumerate(reversed(rules.ranking(suit).trump_cards)):
                weight = _TOP_TRUMPS[below_top] if below_top < len(_TOP_TRUMPS) else _OTHER_TRUMP
                self._weights[card].append((place, weight + _SHARE_OF_COUNTERS * counters.get(card, 0) / self.total))

    def strengths(self, hand: Iterable[Card]) -> list[float]:
        """Return how strong the hand is with each of `SUITS` as trumps."""
        strengths = [0.0] * len(SUITS)
        for card in hand:
            for place, weight in self._weights[card]:
                strengths[place] += weight
        return strengths

    def best_suit(self, hand: Iterable[Card]) -> Suit:
        strengths = self.strengths(hand)
        return SUITS[strengths.index(max(strengths))]

    def safe_bid(self, hand: Iterable[Card], seat: int, dealer: int) -> float:
        """Return the most that a sensible player would bid on the hand."""
        rules = self._rules
        odds = _NO_TRUMPS + max(self.strengths(hand)) + _NO_PARTNER * (not rules.partnerships)
        odds += _ROBBING * (robbing_seat(rules, dealer, seat) == seat)
        return self.total * (_logistic(odds) - _CAUTION)

    def bid_made(self, limit: float, seat: int, dealer: int, high_bid: Bid | None) -> Bid | None:
        """Return the bid of a player who will go as far as `limit`, or None for a pass. Nobody outbids a partner."""
        rules, is_dealer = self._rules, seat == dealer
        least = least_bid(rules, high_bid, is_dealer)
        if is_dealer and high_bid is None and rules.stick_the_dealer:
            return Bid(seat, least)
        if min(limit, rules.max_bid) < least or (high_bid and rules.side_of(high_bid.seat) == rules.side_of(seat)):
            return None
        # The dealer bids last, so gains nothing by bidding high to shut others out.
        return Bid(seat, least if is_dealer else min(int(limit), rules.max_bid))

    def finish_auction(self, limits: Sequence[float], seat: int, dealer: int, high_bid: Bid | None) -> Bid | None:
        """Return the winning bid, once each player after `seat` has bid up to their limit."""
        while seat != dealer:
            seat = self._rules.after(seat)
            high_bid = self.bid_made(limits[seat], seat, dealer, high_bid) or high_bid
        return high_bid

    def guess_limit(self, hand: Iterable[Card], seat: int, dealer: int, rng: random.Random) -> float:
        """Return the most that some player might bid on the hand. Players differ, so it is partly random."""
        return self.safe_bid(hand, seat, dealer) + rng.gauss(0, 1.7 * _SPREAD * self.total)

    def guess_deal(self, view: View, rng: random.Random) -> tuple[list[list[Card]], list[Card]]:
        """Return a guess at every seat's cards and at the stock, before the draw, that suits the bids so far."""
        rules = self._rules
        stock = [card for card in rules.pack if card not in view.cards]
        hands: list[list[Card]] = [list(view.cards) if seat == view.seat else [] for seat in range(rules.players)]
        ranges = self._ranges_shown(view)
        for seat in sorted(range(rules.players), key=lambda seat: -ranges.get(seat, (0, 0))[0]):
            if seat != view.seat:
                hands[seat] = self._guess_hand(stock, seat, view.dealer, ranges.get(seat), rng)
                stock = [card for card in stock if card not in hands[seat]]
        rng.shuffle(stock)
        return hands, stock

    def _ranges_shown(self, view: View) -> dict[int, tuple[int, int]]:
        """Return, for each seat whose call says something, the bid that it made (0 for a pass) and one it declined."""
        rules, ranges, high_bid = self._rules, {}, None
        for seat, action in view.calls:
            is_dealer = seat == view.dealer
            if action == PASS:
                if not (high_bid and rules.side_of(high_bid.seat) == rules.side_of(seat)):
                    ranges[seat] = 0, least_bid(rules, high_bid, is_dealer)
                continue
            if not (is_dealer and rules.stick_the_dealer and high_bid is None):
                ranges[seat] = action.points, 2 * self.total if is_dealer else action.points + 1
            high_bid = Bid(seat, action.points)
        return ranges

    def _guess_hand(
        self, unseen: list[Card], seat: int, dealer: int, shown: tuple[int, int] | None, rng: random.Random
    ) -> list[Card]:
        tried, spread = [], _SPREAD * self.total
        for _ in range(_HANDS_TRIED):
            hand = rng.sample(unseen, self._rules.hand_size)
            if shown is None:
                return hand
            (made, declined), limit = shown, self.safe_bid(hand, seat, dealer)
            # Many players underbid, so declining a bid is weaker evidence than making one.
            fit = (_logistic((limit - made) / spread) if made else 1) * (
                1 - 0.8 * _logistic((limit - declined) / spread)
            )
            if rng.random() < fit:
                return hand
            tried.append((fit, hand))
        return max(tried)[1]


cached_bid_model = lru_cache(maxsize=64)(BidModel)


def _logistic(odds: float) -> float:
    return 1 / (1 + exp(-odds))
