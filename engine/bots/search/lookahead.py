"""Simulates how a hand ends after each of a seat's choices, for one guess at the hidden cards."""

import random
from collections.abc import Sequence
from itertools import chain

from engine.actions import BEG, GIVE, PASS, RUN, STAND, TAKE, Action
from engine.awards import Contract
from engine.bots.chances import chances
from engine.bots.search.bitsets import ALL, BIT, Cards, to_bits
from engine.bots.search.call_model import choose_pitch
from engine.bots.search.card_values import cached_card_values
from engine.bots.search.outcomes import HandOutcome
from engine.bots.search.playout import PlayoutCount, Position, play_out, settle
from engine.bots.search.run_the_cards import simulate_run
from engine.bots.search.sampling import DealSampler
from engine.bots.search.tactics import STYLES, Tactics, tactics_by_style
from engine.cards import SUITS, Suit
from engine.hand import Bid
from engine.phases.auction import least_bid
from engine.phases.turn_up import gifted_sides
from engine.scoring import pips_won
from engine.seat_view import View


class Lookahead:
    def __init__(self, view: View, rng: random.Random) -> None:
        assert view.to_act is not None
        rules = self._rules = view.rules
        self._view, self._seat, self._dealer, self._random = view, view.to_act, view.dealer, rng.random
        self._eldest = rules.after(view.dealer)
        self._sampler = DealSampler(view, rng)
        self._values = {suit: cached_card_values(rules, suit) for suit in view.trumps or SUITS}
        self._style = 0
        self._outcome_cache: dict[tuple[PlayoutCount, Contract | None, int], HandOutcome] = {}
        self._contract = view.bid and Contract(rules.side_of(view.bid.seat), view.bid.points)

        won, spent = [0] * rules.sides, [0] * rules.sides
        for plays, winner in view.tricks:
            won[rules.side_of(winner)] |= to_bits(card for _, card in plays)
        for seat, card in chain(*view.plays_by_trick):
            spent[rules.side_of(seat)] |= BIT[card]
        live = ALL & ~(sum(spent) | to_bits(view.turned) ^ self._sampler.taken)
        spent[rules.side_of(self._seat)] |= to_bits(view.discards)
        spent[rules.side_of(view.dealer)] |= self._sampler.taken
        self._now = Position(
            self._values[view.trumps or SUITS[0]],
            view.scores,
            view.dealer,
            self._seat if view.phase == "play" else self._eldest,
            live,
            tuple(won),
            pips_won(rules, view.tricks),
            tuple(spent),
            tuple(BIT[card] for _, card in view.trick),
            after_run=len(view.turned) > 1,
        )

    @property
    def cost(self) -> tuple[int, int]:
        """Estimate the work of guessing one deal, and of trying one choice on that deal, in simulated cards."""
        view = self._view
        cards = sum(view.hand_sizes) + len(view.trick)
        before_play = 0 if view.phase == "play" else 5 * view.rules.players
        return cards // 2 + 4 * view.rules.players, cards + 8 + before_play

    def try_actions(self, actions: Sequence[Action]) -> list[HandOutcome]:
        """Return an outcome for each action. All use the same guess at the cards, so that its luck cancels out."""
        hands, phase = self._sampler.deal(), self._view.phase
        self._style = (self._style + 1) % len(STYLES)
        if phase == "play":
            return [self._after_playing(hands, action) for action in actions]
        if phase == "discard":
            return [self._after_discarding(hands, BIT[action.card]) for action in actions]
        if phase == "bid":
            counts: dict[int, PlayoutCount] = {}
            return [self._after_bidding(hands, action, counts) for action in actions]
        return [self._after_calling(hands, action) for action in actions]

    def play_on(self) -> HandOutcome:
        """Return an outcome in which every seat plays by its tactics. Trumps must already have been made."""
        return self._finish(self._now, self._sampler.deal())

    def _after_playing(self, hands: list[Cards], action: Action) -> HandOutcome:
        position = self._now if self._view.trumps else self._now._replace(values=self._values[action.card[1]])
        return self._outcome(play_out(position, hands, self._tactics(position), BIT[action.card]), self._contract)

    def _after_discarding(self, hands: list[Cards], card: Cards) -> HandOutcome:
        hands, spent = hands.copy(), list(self._now.spent)
        hands[self._seat] ^= card
        spent[self._rules.side_of(self._seat)] |= card
        return self._finish(self._now._replace(spent=tuple(spent)), hands)

    def _after_calling(self, hands: list[Cards], call: Action) -> HandOutcome:
        rules, view, dealer = self._rules, self._view, self._dealer
        turned, suit, scores = BIT[view.turned[0]], view.turned[0][1], view.scores
        gifted = gifted_sides(rules, dealer)
        if call == BEG and all(scores[side] + 1 < rules.winning_score for side in gifted):
            call = GIVE if self._random() < self._sampler.call_model.give_chance(hands[dealer], suit) else call
        if call in (BEG, RUN):
            return self._after_running(hands, suit)
        live = self._now.live
        if call == GIVE:
            scores = tuple(score + (side in gifted) for side, score in enumerate(scores))
        elif call == TAKE or (call == STAND and rules.take_turn_up):
            hands, live = hands.copy(), live | turned
            hands[dealer] |= turned
        return self._finish(self._now._replace(values=self._values[suit], scores=scores, live=live), hands)

    def _after_running(self, held: list[Cards], refused: Suit) -> HandOutcome:
        rules, dealer, now = self._rules, self._dealer, self._now
        stock = self._sampler.stock(held)
        hands, scores, turned, trumps = simulate_run(rules, dealer, now.scores, held, refused, stock)
        if trumps is None:
            return self._outcome(PlayoutCount(scores), None, dealer if rules.redeal_by == "same" else self._eldest)
        position = now._replace(values=self._values[trumps], scores=scores, live=now.live ^ turned, after_run=True)
        return self._finish(position, hands)

    def _after_bidding(self, hands: list[Cards], action: Action, counts: dict[int, PlayoutCount]) -> HandOutcome:
        """Simulate the rest of the auction after `action`, and then the hand.

        `counts` caches the playout for each winning bidder, because the size of the bid does not change the play.
        """
        rules, seat, model = self._rules, self._seat, self._sampler.call_model
        high_bid = self._view.bid if action == PASS else Bid(seat, action.points)
        while seat != self._dealer:
            seat = rules.after(seat)
            is_dealer, strength = seat == self._dealer, model.best_suit(hands[seat])[0]
            least = least_bid(rules, high_bid, is_dealer)
            willing = [points for points in range(least, rules.max_bid + 1) if model.bid_chance(strength, points) > 0.5]
            if is_dealer and high_bid is None and rules.stick_the_dealer:
                high_bid = Bid(seat, least)
            elif willing and not (high_bid and rules.side_of(high_bid.seat) == rules.side_of(seat)):
                high_bid = Bid(seat, least if is_dealer else willing[-1])
        if high_bid is None:
            return self._outcome(PlayoutCount(self._now.scores), None)
        bidder = high_bid.seat
        if bidder not in counts:
            trumps = self._values[model.best_suit(hands[bidder])[1]]
            position = self._now._replace(values=trumps, turn=bidder)
            counts[bidder] = play_out(position, hands, self._tactics(position), choose_pitch(trumps, hands[bidder]))
        return self._outcome(counts[bidder], Contract(rules.side_of(bidder), high_bid.points))

    def _finish(self, position: Position, hands: list[Cards]) -> HandOutcome:
        """Make any discards that are due, and play the hand out."""
        rules = self._rules
        too_many = max(map(int.bit_count, hands)) > rules.hand_size
        if too_many and (rules.after_run == "discard" or not position.after_run):
            kept = [own.keep_after_discarding(hand) for own, hand in zip(self._tactics(position), hands, strict=True)]
            if (sum(hands) ^ sum(kept)) & position.values.trumps:
                # A discarded trump can still be High or Low.
                spent = list(position.spent)
                for seat, hand in enumerate(hands):
                    spent[rules.side_of(seat)] |= hand ^ kept[seat]
                position = position._replace(spent=tuple(spent))
            hands = kept
        return self._outcome(play_out(position, hands, self._tactics(position)), self._contract)

    def _tactics(self, position: Position) -> list[Tactics]:
        return tactics_by_style(position.values, self._seat)[self._style]

    def _outcome(self, count: PlayoutCount, contract: Contract | None, next_dealer: int | None = None) -> HandOutcome:
        dealer = self._eldest if next_dealer is None else next_dealer
        if (key := (count, contract, dealer)) not in self._outcome_cache:
            scores, winner, added = settle(self._rules, count, contract)
            odds = chances(self._rules, scores, dealer, winner, self._view.hands_played + 1)
            self._outcome_cache[key] = HandOutcome(odds, scores, added)
        return self._outcome_cache[key]
