"""Simulates how a hand of counters ends after each of a seat's choices, for one guess at the hidden cards."""

import random
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from engine.actions import PASS, Action
from engine.awards import Award, Contract, Tally, add_awards
from engine.bots.chances import chances
from engine.bots.counters.bidding import cached_bid_model
from engine.bots.counters.layout import Layout, cached_layout
from engine.bots.counters.playout import Position, play_out
from engine.bots.counters.sampling import DealSampler
from engine.bots.counters.tactics import cards_gone, shown_voids, tactics_by_seat
from engine.bots.search.bitsets import Cards, split_bits
from engine.bots.search.outcomes import HandOutcome
from engine.cards import SUITS, Card, Suit
from engine.hand import Bid
from engine.phases.draw import draw_cards
from engine.seat_view import View


class _Count(NamedTuple):
    """A playout ends with these scores, the counters that each side has yet to score, and the side that took Game."""

    layout: Layout
    scores: tuple[int, ...]
    counters: tuple[Cards, ...] = ()
    game: int | None = None


class CounterLookahead:
    def __init__(self, view: View, rng: random.Random) -> None:
        assert view.to_act is not None
        rules = self._rules = view.rules
        self._view, self._seat, self._rng = view, view.to_act, rng
        self._layouts = {suit: cached_layout(rules, suit) for suit in view.trumps or SUITS}
        self._layout = self._layouts[view.trumps or SUITS[0]]
        self._outcome_cache: dict[tuple[_Count, Bid | None], HandOutcome] = {}
        self._now = self._position(self._layout)
        #: The cards that each side has played or discarded.
        self._spent = [0] * rules.sides
        for plays in (*view.plays_by_trick, view.shown_discards, [(view.to_act, card) for card in view.discards]):
            for seat, card in plays:
                self._spent[rules.side_of(seat)] |= self._layout.bit[card]

    @property
    def cost(self) -> tuple[int, int]:
        """Estimate the work of guessing one deal, and of trying one choice on that deal, in simulated cards."""
        view = self._view
        if view.phase == "bid":
            return 260, 16
        if view.phase == "name-trumps":
            return 110, 80
        cards = (self._now.live & self._layout.trumps).bit_count() if view.rules.only_trumps else sum(view.hand_sizes)
        return cards + 12, cards + len(view.trick) + 16

    def try_actions(self, actions: Sequence[Action]) -> list[HandOutcome]:
        """Return an outcome for each action. All use the same guess at the cards, so that its luck cancels out."""
        view = self._view
        if view.phase == "bid":
            return list(self._after_bidding(actions))
        if view.phase == "name-trumps":
            dealt, stock = cached_bid_model(self._rules).guess_deal(view, self._rng)
            return [
                self._outcome(self._draw_and_play(dealt, stock, self._seat, call.suit), view.bid) for call in actions
            ]
        hands = self._sampler.deal()
        if view.trumps is None:
            cards = [[*map(self._layout.to_card, split_bits(hand))] for hand in hands]
            return [self._after_pitching(cards, action.card) for action in actions]
        chosen = [self._layout.bit[action.card] for action in actions]
        return [self._outcome(self._finish(self._now, hands, card), view.bid) for card in chosen]

    def play_on(self) -> HandOutcome:
        """Return an outcome in which every seat plays by its tactics. Trumps must already have been made."""
        return self._outcome(self._finish(self._now, self._sampler.deal()), self._view.bid)

    @cached_property
    def _sampler(self) -> DealSampler:
        return DealSampler(self._view, self._layout, self._rng)

    def _position(self, layout: Layout) -> Position:
        view, rules = self._view, self._rules
        won = [0] * rules.sides
        for plays, winner in view.tricks:
            won[rules.side_of(winner)] |= layout.to_bits(card for _, card in plays)
        trick = tuple((seat, layout.bit[card]) for seat, card in view.trick)
        leader = trick[0][0] if trick else view.bid.seat if view.bid and not view.tricks else self._seat
        live = layout.all & ~cards_gone(view, layout)
        return Position(layout, view.scores, leader, live, tuple(shown_voids(view, layout)), tuple(won), trick)

    def _opening(self, suit: Suit, leader: int) -> Position:
        return self._now._replace(layout=self._layouts[suit], live=self._layouts[suit].all, leader=leader)

    def _after_pitching(self, cards: list[list[Card]], card: Card) -> HandOutcome:
        position = self._opening(card[1], self._seat)
        hands = [*map(position.layout.to_bits, cards)]
        return self._outcome(self._finish(position, hands, position.layout.bit[card]), self._view.bid)

    def _after_bidding(self, actions: Sequence[Action]) -> Iterator[HandOutcome]:
        view, model = self._view, cached_bid_model(self._rules)
        dealt, stock = model.guess_deal(view, self._rng)
        limits = [model.guess_limit(hand, seat, view.dealer, self._rng) for seat, hand in enumerate(dealt)]
        # The size of a bid does not change the play, so each bidder's hand is played only once.
        counts: dict[int, _Count] = {}
        for action in actions:
            standing = view.bid if action == PASS else Bid(self._seat, action.points)
            if (bid := model.finish_auction(limits, self._seat, view.dealer, standing)) is None:
                yield self._outcome(_Count(self._layout, view.scores), None)
                continue
            if bid.seat not in counts:
                counts[bid.seat] = self._draw_and_play(dealt, stock, bid.seat, model.best_suit(dealt[bid.seat]))
            yield self._outcome(counts[bid.seat], bid)

    def _draw_and_play(self, dealt: list[list[Card]], stock: list[Card], bidder: int, suit: Suit) -> _Count:
        held, _, _ = draw_cards(self._rules, dealt, stock, suit, self._view.dealer, bidder)
        position = self._opening(suit, bidder)
        return self._finish(position, [*map(position.layout.to_bits, held)])

    def _finish(self, position: Position, held: list[Cards], first: Cards = 0) -> _Count:
        """Make any discards that are due, and play the hand out. `first` is the card that the seat to act chooses."""
        rules, layout, hands, live = self._rules, position.layout, held.copy(), position.live
        if self._view.phase != "play":
            hands[self._seat] ^= first
            live, first = live & ~first, 0
            for seat, tactics in enumerate(tactics_by_seat(layout)):
                while hands[seat].bit_count() > rules.cards_kept:
                    hands[seat] ^= (card := tactics.choose_discard(hands[seat]))
                    live ^= card
            position = position._replace(live=live)
        scores, won = play_out(position, hands, first)
        game = self._game_winner(layout, won) if rules.has_game else None
        if rules.scoring == "pegging":
            return _Count(layout, scores, game=game)
        counters = [cards & layout.counters & ~layout.kept_low for cards in won]
        for seat, hand in enumerate(held):
            counters[seat % len(won)] |= (hand | self._spent[seat % len(won)]) & layout.kept_low
        return _Count(layout, scores, tuple(counters), game)

    def _game_winner(self, layout: Layout, won: list[Cards]) -> int | None:
        pips = [sum([pips * (cards & rank).bit_count() for pips, rank in layout.pips]) for cards in won]
        most = max(pips)
        if self._rules.game_tie == "non-dealer" and pips.count(most) > 1:
            pips[self._rules.side_of(self._view.dealer)] = -1
        return pips.index(most) if pips.count(most) == 1 else None

    def _outcome(self, count: _Count, bid: Bid | None) -> HandOutcome:
        if (key := (count, bid)) not in self._outcome_cache:
            view, (scores, winner, added) = self._view, self._settle(count, bid)
            odds = chances(view.rules, scores, view.rules.after(view.dealer), winner, view.hands_played + 1)
            self._outcome_cache[key] = HandOutcome(odds, scores, added)
        return self._outcome_cache[key]

    def _settle(self, count: _Count, bid: Bid | None) -> Tally:
        """Add a count's awards to its scores with the engine's `add_awards`, unless pegging has already won."""
        rules, (layout, scores, counters, game) = self._rules, count
        if max(scores) >= rules.winning_score:
            return Tally(scores, scores.index(max(scores)), ())
        awards = [
            Award("counter", side, layout.points[card.bit_length()], card=layout.to_card(card))
            for card in reversed(split_bits(sum(counters)))
            for side, cards in enumerate(counters)
            if card & cards
        ]
        if game is not None:
            awards.append(Award("game", game, rules.game_points + self._view.carried))
        return add_awards(rules, scores, awards, bid and Contract(rules.side_of(bid.seat), bid.points))
