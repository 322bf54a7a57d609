"""Dealing the cards that a seat cannot see, in agreement with all that it has seen."""

import random
from collections.abc import Iterator
from typing import NamedTuple

from engine.actions import TAKE
from engine.bots.search.bitsets import ALL, BIT, Cards, bits, each
from engine.bots.search.call_model import habits
from engine.bots.search.card_values import values
from engine.bots.search.clues import Clues
from engine.seat_view import View

#: Hands tried for one seat before the one that best fits its calls is taken, and deals tried before giving up.
_HANDS_TRIED, _DEALS_TRIED = 20, 2000
#: A card without a leaning is in a seat's urn this many times.
_FULL_WEIGHT = 20


class NoDealFound(Exception):  # noqa: N818 - it reads as what happened
    pass


class _Hidden(NamedTuple):
    seat: int
    clues: Clues
    #: How many cards to draw, from which, and those cards repeated in proportion to their chances.
    size: int
    possible: Cards
    urn: list[Cards]
    known: Cards


class DealSampler:
    def __init__(self, view: View, chance: random.Random) -> None:
        rules, self._random = view.rules, chance.random
        self.habits = habits(rules, view.turned[0][0] if view.turned else "")
        played = bits(card for plays in (*(trick.plays for trick in view.tricks), view.trick) for _, card in plays)
        self.unseen = ALL & ~(played | bits(view.cards) | bits(view.discards) | bits(view.turned))
        self._unseen_cards = each(self.unseen)
        self._own = [bits(view.cards) if seat == view.seat else 0 for seat in range(rules.players)]
        taken = any(action == TAKE for _, action in view.calls)
        #: What is known to have been dealt to somebody, although it may have been discarded.
        self.taken = BIT[view.turned[0]] if taken else 0

        known_values = values(rules, view.trumps) if view.trumps else None
        self._hidden = []
        for seat, size in enumerate(view.hand_sizes):
            if seat != view.seat and size:
                clues = Clues(view, seat, known_values, self.habits)
                # Nobody takes a trump in order to discard it, so it is still there unless the play proves otherwise.
                known, possible = clues.known & clues.possible, clues.possible & self.unseen
                self._hidden.append(_Hidden(seat, clues, size - bool(known), possible, _urn(possible, clues), known))
        self._hidden.sort(key=lambda hidden: hidden.possible.bit_count() - hidden.size)

    def deal(self) -> list[Cards]:
        """One hand a seat."""
        for _ in range(_DEALS_TRIED):
            hands, used = self._own.copy(), 0
            for hidden in self._hidden:
                if (hand := self._hand(hidden, used)) is None:
                    break
                hands[hidden.seat] = hand | hidden.known
                used |= hand
            else:
                return hands
        raise NoDealFound

    def stock(self, hands: list[Cards]) -> Iterator[Cards]:
        """The cards that were not dealt, in a random order."""
        cards, left = self._unseen_cards, self.unseen & ~sum(hands)
        while left:
            if (card := cards[int(self._random() * len(cards))]) & left:
                left ^= card
                yield card

    def _hand(self, hidden: _Hidden, used: Cards) -> Cards | None:
        _, clues, size, possible, urn, _ = hidden
        if (possible & ~used).bit_count() < size:
            return None
        draw, length, best, best_fit = self._random, len(urn), None, 0.0
        for _ in range(_HANDS_TRIED):
            taken, wanted = used, size
            while wanted:
                if not (card := urn[int(draw() * length)]) & taken:
                    taken |= card
                    wanted -= 1
            fit = clues.fit(taken ^ used)
            if draw() < fit:
                return taken ^ used
            if fit > best_fit:
                best, best_fit = taken ^ used, fit
        return best


def _urn(possible: Cards, clues: Clues) -> list[Cards]:
    urn = []
    for card in each(possible):
        weight = float(_FULL_WEIGHT)
        for cards, leaning in clues.leanings:
            if card & cards:
                weight *= leaning
        urn += [card] * max(1, round(weight))
    return urn
