"""How a hand might end after each of a seat's choices, in one guess at the hidden cards."""

import random
from collections.abc import Sequence
from typing import NamedTuple

from engine.actions import BEG, GIVE, MAX_BID, PASS, RUN, STAND, TAKE, Action
from engine.awards import Award, Contract
from engine.bots.chances import chances
from engine.bots.search import call_model
from engine.bots.search.bitsets import ALL, BIT, Cards, bits
from engine.bots.search.card_values import values
from engine.bots.search.clues import least_bid
from engine.bots.search.playout import PlayoutCount, Position, play_out, settle
from engine.bots.search.run_the_cards import run
from engine.bots.search.sampling import DealSampler
from engine.bots.search.tactics import STYLES, Tactics, line_ups
from engine.cards import SUITS, Suit
from engine.hand import Bid
from engine.phases.turn_up import gifted_sides
from engine.scoring import pips_won
from engine.seat_view import View


class HandOutcome(NamedTuple):
    """The end of the hand: each side's chance of the game, the scores, and what the count added."""

    chances: tuple[float, ...]
    scores: tuple[int, ...]
    added: tuple[Award, ...]


class Lookahead:
    def __init__(self, view: View, chance: random.Random) -> None:
        assert view.to_act is not None
        rules = self._rules = view.rules
        self._view, self._seat, self._dealer, self._random = view, view.to_act, view.dealer, chance.random
        self._eldest = rules.after(view.dealer)
        self._worlds = DealSampler(view, chance)
        self._values = {suit: values(rules, suit) for suit in view.trumps or SUITS}
        self._style = 0
        self._endings: dict[tuple[PlayoutCount, Contract | None, int], HandOutcome] = {}
        self._contract = view.bid and Contract(rules.side_of(view.bid.seat), view.bid.points)

        won, spent = [0] * rules.sides, [0] * rules.sides
        for plays, winner in view.tricks:
            won[rules.side_of(winner)] |= bits(card for _, card in plays)
        for seat, card in (*(play for trick in view.tricks for play in trick.plays), *view.trick):
            spent[rules.side_of(seat)] |= BIT[card]
        live = ALL & ~(sum(spent) | bits(view.turned) ^ self._worlds.taken)
        spent[rules.side_of(self._seat)] |= bits(view.discards)
        spent[rules.side_of(view.dealer)] |= self._worlds.taken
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

    def endings(self, actions: Sequence[Action]) -> list[HandOutcome]:
        """One ending for each action, all from the same deal, so that the luck of that deal cancels out."""
        hands, phase = self._worlds.deal(), self._view.phase
        self._style = (self._style + 1) % len(STYLES)
        if phase == "play":
            return [self._after_playing(hands, action) for action in actions]
        if phase == "discard":
            return [self._after_discarding(hands, BIT[action.card]) for action in actions]
        if phase == "bid":
            counts: dict[int, PlayoutCount] = {}
            return [self._after_bidding(hands, action, counts) for action in actions]
        return [self._after_calling(hands, action) for action in actions]

    def unguided(self) -> HandOutcome:
        """An ending with everyone left to play as they like. Trumps must have been made."""
        return self._finish(self._now, self._worlds.deal())

    def _after_playing(self, hands: list[Cards], action: Action) -> HandOutcome:
        position = self._now if self._view.trumps else self._now._replace(values=self._values[action.card[1]])
        return self._ending(play_out(position, hands, self._picks(position), BIT[action.card]), self._contract)

    def _after_discarding(self, hands: list[Cards], card: Cards) -> HandOutcome:
        hands, spent = hands.copy(), list(self._now.spent)
        hands[self._seat] ^= card
        spent[self._rules.side_of(self._seat)] |= card
        return self._finish(self._now._replace(spent=tuple(spent)), hands)

    def _after_calling(self, hands: list[Cards], call: Action) -> HandOutcome:
        rules, view, dealer = self._rules, self._view, self._dealer
        turned, suit, scores = BIT[view.turned[0]], view.turned[0][1], view.scores
        gifted = gifted_sides(rules, dealer)
        if call == BEG and all(scores[side] + 1 < rules.target for side in gifted):
            call = GIVE if self._random() < self._worlds.habits.gives(hands[dealer], suit) else call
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
        hands, scores, turned, trumps = run(rules, dealer, now.scores, held, refused, self._worlds.stock(held))
        if trumps is None:
            return self._undealt(scores, dealer if rules.redeal_by == "same" else self._eldest)
        position = Position(
            self._values[trumps], scores, dealer, now.turn, now.live ^ turned, now.won, now.pips, now.spent, (), True
        )
        return self._finish(position, hands)

    def _after_bidding(self, hands: list[Cards], action: Action, counts: dict[int, PlayoutCount]) -> HandOutcome:
        """`counts` keeps the play of this deal under each bidder, which does not depend on the size of the bid."""
        rules, seat, theirs = self._rules, self._seat, self._worlds.habits
        standing = self._view.bid if action == PASS else Bid(seat, action.points)
        while seat != self._dealer:
            seat = rules.after(seat)
            dealing, strength = seat == self._dealer, theirs.best_suit(hands[seat])[0]
            least = least_bid(rules, standing, dealing)
            willing = [points for points in range(least, MAX_BID + 1) if theirs.bids(strength, points) > 0.5]
            if dealing and standing is None and rules.stick_the_dealer:
                standing = Bid(seat, least)
            elif willing and not (standing and rules.side_of(standing.seat) == rules.side_of(seat)):
                standing = Bid(seat, least if dealing else willing[-1])
        if standing is None:
            return self._undealt(self._now.scores, self._eldest)
        bidder = standing.seat
        if bidder not in counts:
            trumps = self._values[theirs.best_suit(hands[bidder])[1]]
            position = self._now._replace(values=trumps, turn=bidder)
            counts[bidder] = play_out(position, hands, self._picks(position), call_model.pitch(trumps, hands[bidder]))
        return self._ending(counts[bidder], Contract(rules.side_of(bidder), standing.points))

    def _finish(self, position: Position, hands: list[Cards]) -> HandOutcome:
        """Make any discards that are due, and play the hand out."""
        rules = self._rules
        too_many = max(map(int.bit_count, hands)) > rules.hand_size
        if too_many and (rules.after_run == "discard" or not position.after_run):
            kept = [pick.kept(hand) for pick, hand in zip(self._picks(position), hands, strict=True)]
            if (sum(hands) ^ sum(kept)) & position.values.trumps:
                # A discarded trump can still be High or Low.
                spent = list(position.spent)
                for seat, hand in enumerate(hands):
                    spent[rules.side_of(seat)] |= hand ^ kept[seat]
                position = position._replace(spent=tuple(spent))
            hands = kept
        return self._ending(play_out(position, hands, self._picks(position)), self._contract)

    def _picks(self, position: Position) -> list[Tactics]:
        return line_ups(position.values, self._seat)[self._style]

    def _undealt(self, scores: tuple[int, ...], next_dealer: int) -> HandOutcome:
        """The ending of a hand in which no trick is played."""
        return self._ending(PlayoutCount(scores), None, next_dealer)

    def _ending(self, count: PlayoutCount, contract: Contract | None, next_dealer: int | None = None) -> HandOutcome:
        key = count, contract, self._eldest if next_dealer is None else next_dealer
        if (ending := self._endings.get(key)) is None:
            scores, winner, added = settle(self._rules, count, contract)
            ending = self._endings[key] = HandOutcome(chances(self._rules, scores, key[2], winner), scores, added)
        return ending
