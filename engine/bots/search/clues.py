"""Infers what another seat may still hold from its calls, bids, discards and plays."""

from collections.abc import Callable
from functools import cache
from math import comb, prod

from engine.actions import BEG, GIVE, PASS, RUN, STAND, TAKE
from engine.bots.search.bitsets import ALL, BIT, OF_RANK, OF_SUIT, SUIT_AT, Cards
from engine.bots.search.call_model import CallModel
from engine.bots.search.card_values import BIG, CardValues
from engine.bots.search.run_the_cards import max_runs
from engine.cards import PACK, RANKS
from engine.hand import Bid, Play
from engine.phases.auction import least_bid
from engine.phases.tricks import best_play
from engine.phases.turn_up import RUN_CARDS
from engine.seat_view import View


class Clues:
    """Clues hold what the play so far reveals about one other seat's cards.

    `possible` is the cards that the seat may hold without having broken a rule. It and `known` come from the rules,
    whereas `weights` and `call_likelihood` assume that the seat plays sensibly.
    """

    def __init__(self, view: View, seat: int, values: CardValues | None, model: CallModel) -> None:
        self._view, self._seat, self._model = view, seat, model
        self.possible: Cards = ALL
        self.played: Cards = 0
        #: Each pair is a set of cards, and a factor below 1 that scales the chance that the seat holds each of them.
        self.weights: list[tuple[Cards, float]] = []
        self._call_chances: list[Callable[[Cards], float]] = []

        if values:
            for plays in view.plays_by_trick:
                for place, play in enumerate(plays):
                    if play.seat == seat:
                        self._read_card(values, plays[:place], BIT[play.card])
            self._read_discards(values)
        if view.turned:
            self._read_calls()
        else:
            self._read_bids()
        #: The turned card, if this seat took it as dealer and has not played it.
        self.known = BIT[view.turned[0]] & ~self.played if (seat, TAKE) in view.calls else 0

    def call_likelihood(self, hand: Cards) -> float:
        """Return the chance that the seat would have made its calls, supposing that `hand` is what it holds now."""
        return prod([call_chance(hand | self.played) for call_chance in self._call_chances])

    def _read_calls(self) -> None:
        view, model, suit = self._view, self._model, self._view.turned[0][1]
        said = [action for seat, action in view.calls if seat == self._seat]
        if any(action == RUN for _, action in view.calls):
            # A run added cards to the hand, so the call now suggests only a shortage of the refused suit.
            if said:
                self.weights.append((OF_SUIT[suit], 0.6 if BEG in said else 0.8))
        elif STAND in said:
            self._call_chances.append(lambda hand: model.stand_chance(hand, suit))
        elif BEG in said:
            self._call_chances.append(lambda hand: 1 - model.stand_chance(hand, suit))
        elif GIVE in said:
            self._call_chances.append(lambda hand: model.give_chance(hand, suit))

    def _read_bids(self) -> None:
        view, rules, model = self._view, self._view.rules, self._model
        high_bid = None
        for seat, action in view.calls:
            if seat == self._seat:
                is_dealer, least = seat == view.dealt_by, least_bid(rules, high_bid, seat == view.dealt_by)
                if action != PASS and not (is_dealer and rules.stick_the_dealer and high_bid is None):
                    self._expect_bid(action.points, rules.max_bid + 1 if is_dealer else action.points + 1)
                elif action == PASS and not (high_bid and rules.side_of(high_bid.seat) == rules.side_of(seat)):
                    self._expect_bid(0, least)
            if action != PASS:
                high_bid = Bid(seat, action.points)
        if (suit := view.trumps) and view.plays_by_trick[0][0].seat == self._seat:
            self._call_chances.append(lambda hand: model.pitch_chance(hand, suit))

    def _expect_bid(self, made: int, declined: int) -> None:
        """Record that the seat was willing to bid `made` points, which is 0 for a pass, but not `declined` points."""
        model = self._model

        def chance(hand: Cards) -> float:
            strength = model.best_suit(hand)[0]
            # Many players underbid, so declining a bid is weaker evidence than making one.
            return (model.bid_chance(strength, made) if made else 1) * (1 - 0.8 * model.bid_chance(strength, declined))

        self._call_chances.append(chance)

    def _read_discards(self, values: CardValues) -> None:
        view, rules = self._view, self._view.rules
        kept = view.hand_sizes[self._seat] + self.played.bit_count()
        rounds_run = min(len(view.turned) - 1, max_runs(rules))
        dealt = rules.hand_size + RUN_CARDS * rounds_run + ((self._seat, TAKE) in view.calls) if view.turned else kept
        if dealt > kept:
            for rank, chance in zip(RANKS, _chances_of_keeping(dealt, kept), strict=True):
                self.weights.append((OF_RANK[rank] & values.plain, chance))

    def _read_card(self, values: CardValues, before: tuple[Play, ...], card: Cards) -> None:
        self.played |= card
        if not before:
            if card & values.plain & values.blank:
                # Someone who leads a small card probably has no Ace or plain King, and no smaller plain card.
                self.weights.append((OF_RANK["A"] | values.plain & OF_RANK["K"], 0.3))
                self.weights.append((values.plain & card - 1, 0.5))
            elif card & values.plain & values.big:
                self.weights.append((values.plain & ~values.big, 0.4))
            return
        rules, trumps, best = values.rules, values.trumps, best_play(before, self._view.ranking)
        led, beating = OF_SUIT[before[0].card[1]], values.beaten_by[BIT[best.card].bit_length()]
        free_ruff = trumps if rules.follow == "or-trump" else 0
        # If the rules allow trumping at will, playing a trump does not prove a void in the suit led.
        if not card & (led | free_ruff):
            self.possible &= ~led
        if not rules.undertrump and led != trumps and card & trumps & ~beating:
            self.possible &= trumps
        options = led | free_ruff if card & led else ALL
        ours, last = rules.side_of(best.seat) == rules.side_of(self._seat), len(before) == rules.players - 1
        stake = sum(values.worth[BIT[play.card].bit_length()] for play in before)
        self._read_choice(values, card, options, options & beating, ours, last, stake)

    def _read_choice(
        self, values: CardValues, card: Cards, options: Cards, wins: Cards, ours: bool, last: bool, stake: int
    ) -> None:
        """Mark as less likely the cards that a sensible player would have preferred to `card`.

        `options` are the cards that it could have played and `wins` those that would have taken the trick. `ours` says
        that its side was winning, `last` that it played last, and `stake` is the worth of the cards before it.
        """
        weigh, worth = self.weights.append, values.worth[card.bit_length()]
        if last and (ours or card & wins) and worth < BIG:
            weigh(((options if ours else wins) & values.big & (values.plain | values.jack), 0.15))
        if ours:
            return
        if card & wins:
            if last and card & values.trumps & values.blank:
                weigh((wins & values.trumps & values.blank & card - 1, 0.3))
            return
        # The seat let an opponent keep the trick, so it probably had no winner and threw its cheapest card.
        if stake + worth >= BIG:
            weigh((wins, 0.1 if last else 0.2))
        else:
            weigh((wins & values.big, 0.1 if last else 0.8))
            weigh((wins & ~values.big, 0.4 if stake + worth >= 3 else 0.65))
        losers = options & ~wins & (values.plain if card & values.plain else ALL)
        if worth >= BIG:
            weigh((losers & ~values.big, 0.08))
        elif worth:
            weigh((losers & values.blank, 0.2))
        else:
            weigh((losers & values.blank & card - 1 & SUIT_AT[card.bit_length()], 0.3))
            weigh((losers & values.blank & card - 1 & ~SUIT_AT[card.bit_length()], 0.5))


@cache
def _chances_of_keeping(dealt: int, kept: int) -> tuple[float, ...]:
    """Return, for each rank, the chance that a plain card of that rank is among the `kept` best of `dealt` cards."""

    def survives(better: float) -> float:
        return sum(comb(dealt - 1, n) * better**n * (1 - better) ** (dealt - 1 - n) for n in range(kept))

    # Some players keep a Ten for its pips and some discard it for fear of losing it, so it ranks near the Jack.
    heights = [9.5 if rank == "T" else height for height, rank in enumerate(RANKS)]
    return tuple(0.05 + 0.95 * survives(1 - 3 * (height + 0.5) / len(PACK)) for height in heights)
