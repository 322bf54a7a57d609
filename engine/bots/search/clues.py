"""What one seat's calls and cards so far say about the cards that it still holds."""

from collections.abc import Callable
from functools import cache
from math import comb

from engine.actions import BEG, GIVE, MAX_BID, PASS, RUN, STAND, TAKE
from engine.bots.search.bitsets import ALL, BIT, OF_RANK, OF_SUIT, SUIT_AT, Cards
from engine.bots.search.call_model import CallModel
from engine.bots.search.card_values import BIG, CardValues
from engine.bots.search.run_the_cards import most_rounds
from engine.cards import PACK, RANKS
from engine.hand import Bid, Play
from engine.phases.tricks import winning_play
from engine.phases.turn_up import RUN_CARDS
from engine.rules import Rules
from engine.seat_view import View


class Clues:
    """What the rules prove is `possible` and `known`. What a sound player's choices suggest is only a leaning."""

    def __init__(self, view: View, seat: int, values: CardValues | None, habits: CallModel) -> None:
        self._view, self._seat, self._habits = view, seat, habits
        self.possible: Cards = ALL
        self.played: Cards = 0
        #: Cards, and how much less likely each is to be in this hand than it would otherwise be.
        self.leanings: list[tuple[Cards, float]] = []
        self._call_chances: list[Callable[[Cards], float]] = []

        if values:
            for plays in (*(trick.plays for trick in view.tricks), view.trick):
                for place, play in enumerate(plays):
                    if play.seat == seat:
                        self._read_card(values, plays[:place], BIT[play.card])
            self._read_discards(values)
        if view.turned:
            self._read_calls()
        else:
            self._read_bids()
        #: A turned card that the dealer took, and has not played.
        self.known = BIT[view.turned[0]] & ~self.played if (seat, TAKE) in view.calls else 0

    def fit(self, hand: Cards) -> float:
        """The chance of this seat's calls, had it been dealt `hand` and the cards that it has played."""
        chance = 1.0
        for call_chance in self._call_chances:
            chance *= call_chance(hand | self.played)
        return chance

    def _read_calls(self) -> None:
        view, habits, suit = self._view, self._habits, self._view.turned[0][1]
        said = [action for seat, action in view.calls if seat == self._seat]
        if any(action == RUN for _, action in view.calls):
            # The first cards are now mixed with later ones, so all that remains is a shortage in the refused suit.
            if said:
                self.leanings.append((OF_SUIT[suit], 0.6 if BEG in said else 0.8))
        elif STAND in said:
            self._call_chances.append(lambda hand: habits.stands(hand, suit))
        elif BEG in said:
            self._call_chances.append(lambda hand: 1 - habits.stands(hand, suit))
        elif GIVE in said:
            self._call_chances.append(lambda hand: habits.gives(hand, suit))

    def _read_bids(self) -> None:
        view, rules, habits = self._view, self._view.rules, self._habits
        standing = None
        for seat, action in view.calls:
            if seat == self._seat:
                dealing, least = seat == view.dealt_by, least_bid(rules, standing, seat == view.dealt_by)
                if action != PASS and not (dealing and rules.stick_the_dealer and standing is None):
                    self._expect_bid(action.points, MAX_BID + 1 if dealing else action.points + 1)
                elif action == PASS and not (standing and rules.side_of(standing.seat) == rules.side_of(seat)):
                    self._expect_bid(0, least)
            if action != PASS:
                standing = Bid(seat, action.points)
        if (suit := view.trumps) and (view.tricks[0].plays if view.tricks else view.trick)[0].seat == self._seat:
            self._call_chances.append(lambda hand: habits.pitches(hand, suit))

    def _expect_bid(self, made: int, declined: int) -> None:
        habits = self._habits

        def chance(hand: Cards) -> float:
            strength = habits.best_suit(hand)[0]
            # Many players bid less than they might, so a bid that was not made says less than one that was.
            return (habits.bids(strength, made) if made else 1) * (1 - 0.8 * habits.bids(strength, declined))

        self._call_chances.append(chance)

    def _read_discards(self, values: CardValues) -> None:
        view, rules = self._view, self._view.rules
        kept = view.hand_sizes[self._seat] + self.played.bit_count()
        rounds_run = min(len(view.turned) - 1, most_rounds(rules))
        dealt = rules.hand_size + RUN_CARDS * rounds_run + ((self._seat, TAKE) in view.calls) if view.turned else kept
        if dealt > kept:
            for rank, chance in zip(RANKS, _chances_of_keeping(dealt, kept), strict=True):
                self.leanings.append((OF_RANK[rank] & values.plain, chance))

    def _read_card(self, values: CardValues, before: tuple[Play, ...], card: Cards) -> None:
        self.played |= card
        if not before:
            if card & values.plain & values.blank:
                # A small card is led for want of a winner, and is usually the smallest.
                self.leanings.append((OF_RANK["A"] | values.plain & OF_RANK["K"], 0.3))
                self.leanings.append((values.plain & card - 1, 0.5))
            elif card & values.plain & values.big:
                self.leanings.append((values.plain & ~values.big, 0.4))
            return
        rules, trumps, best = values.rules, values.trumps, winning_play(before, values.suit)
        led, beating = OF_SUIT[before[0].card[1]], values.beaten_by[BIT[best.card].bit_length()]
        free_ruff = trumps if rules.follow == "or-trump" else 0
        # Where a player may trump at will, a trump proves nothing.
        if not card & (led | free_ruff):
            self.possible &= ~led
        if not rules.undertrump and led != trumps and card & trumps & ~beating:
            self.possible &= trumps
        open_to_it = led | free_ruff if card & led else ALL
        ours, last = rules.side_of(best.seat) == rules.side_of(self._seat), len(before) == rules.players - 1
        stake = sum(values.worth[BIT[play.card].bit_length()] for play in before)
        self._read_choice(values, card, open_to_it, open_to_it & beating, ours, last, stake)

    def _read_choice(
        self, values: CardValues, card: Cards, options: Cards, wins: Cards, ours: bool, last: bool, stake: int
    ) -> None:
        lean, worth = self.leanings.append, values.worth[card.bit_length()]
        if last and (ours or card & wins) and worth < BIG:
            lean(((options if ours else wins) & values.big & (values.plain | values.jack), 0.15))
        if ours:
            return
        if card & wins:
            if last and card & values.trumps & values.blank:
                lean((wins & values.trumps & values.blank & card - 1, 0.3))
            return
        # It let an opponent keep the trick, and presumably gave up as little as it could.
        if stake + worth >= BIG:
            lean((wins, 0.1 if last else 0.2))
        else:
            lean((wins & values.big, 0.1 if last else 0.8))
            lean((wins & ~values.big, 0.4 if stake + worth >= 3 else 0.65))
        losers = options & ~wins & (values.plain if card & values.plain else ALL)
        if worth >= BIG:
            lean((losers & ~values.big, 0.08))
        elif worth:
            lean((losers & values.blank, 0.2))
        else:
            lean((losers & values.blank & card - 1 & SUIT_AT[card.bit_length()], 0.3))
            lean((losers & values.blank & card - 1 & ~SUIT_AT[card.bit_length()], 0.5))


def least_bid(rules: Rules, standing: Bid | None, dealing: bool) -> int:
    """The smallest bid open to a seat, which is above `MAX_BID` if none is."""
    if standing is None:
        return rules.min_bid
    may_match = rules.dealer_may_match == "any" or (rules.dealer_may_match == "four" and standing.points == MAX_BID)
    return standing.points + (not (dealing and may_match))


@cache
def _chances_of_keeping(dealt: int, kept: int) -> tuple[float, ...]:
    """By rank: the chance that a plain card survives the discards, because few enough of the others outrank it."""

    def survives(better: float) -> float:
        return sum(comb(dealt - 1, n) * better**n * (1 - better) ** (dealt - 1 - n) for n in range(kept))

    # Some keep a Ten for its pips, and some throw it for fear of losing it.
    heights = [9.5 if rank == "T" else height for height, rank in enumerate(RANKS)]
    return tuple(0.05 + 0.95 * survives(1 - 3 * (height + 0.5) / len(PACK)) for height in heights)
