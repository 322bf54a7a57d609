"""Guesses the cards that a seat cannot see, by dealing them at random in line with everything that it has seen."""

import random
from collections.abc import Iterator
from typing import NamedTuple

from engine.actions import TAKE
from engine.bots.search.bitsets import ALL, BIT, Cards, split_bits, to_bits
from engine.bots.search.call_model import cached_call_model
from engine.bots.search.card_values import cached_card_values
from engine.bots.search.clues import Clues
from engine.seat_view import View

#: If `_HANDS_TRIED` random hands in a row are rejected as unlikely given a seat's calls, the likeliest is used. If
#: `_DEALS_TRIED` attempts all fail to fill every seat's hand, `deal` raises an error.
_HANDS_TRIED, _DEALS_TRIED = 20, 2000
#: A seat's cards are drawn at random from a list, its `urn`. A card is in the list this many times, or fewer if a clue
#: makes the card less likely.
_FULL_WEIGHT = 20


class _HiddenHand(NamedTuple):
    seat: int
    clues: Clues
    size: int
    possible: Cards
    #: The possible cards, each repeated in proportion to the chance that the seat holds it.
    urn: list[Cards]
    known: Cards


class DealSampler:
    def __init__(self, view: View, rng: random.Random) -> None:
        rules, self._random = view.rules, rng.random
        self.call_model = cached_call_model(rules, view.turned[0][0] if view.turned else "")
        played = to_bits(card for plays in view.plays_by_trick for _, card in plays)
        self.unseen = ALL & ~(played | to_bits(view.cards) | to_bits(view.discards) | to_bits(view.turned))
        self._unseen_cards = split_bits(self.unseen)
        self._own = [to_bits(view.cards) if seat == view.seat else 0 for seat in range(rules.players)]
        taken = any(action == TAKE for _, action in view.calls)
        #: The turned card, if the dealer took it. It counts as dealt even if the dealer then discarded it.
        self.taken = BIT[view.turned[0]] if taken else 0

        known_values = cached_card_values(rules, view.trumps) if view.trumps else None
        self._hidden = []
        for seat, size in enumerate(view.hand_sizes):
            if seat != view.seat and size:
                clues = Clues(view, seat, known_values, self.call_model)
                # Nobody takes the turned trump to discard it, so assume it is held unless the play proves otherwise.
                known, possible = clues.known & clues.possible, clues.possible & self.unseen
                self._hidden.append(
                    _HiddenHand(seat, clues, size - bool(known), possible, _urn(possible, clues), known)
                )
        # The seat with the fewest spare cards is dealt first, so that the others do not use up its cards.
        self._hidden.sort(key=lambda hidden: hidden.possible.bit_count() - hidden.size)

    def deal(self) -> list[Cards]:
        """Return one guess at the cards of every seat."""
        for _ in range(_DEALS_TRIED):
            hands, used = self._own.copy(), 0
            for hidden in self._hidden:
                if (hand := self._draw_hand(hidden, used)) is None:
                    break
                hands[hidden.seat] = hand | hidden.known
                used |= hand
            else:
                return hands
        raise RuntimeError("No deal of the hidden cards agrees with the play so far.")

    def stock(self, hands: list[Cards]) -> Iterator[Cards]:
        """Yield the unseen cards that are in none of `hands`, in a random order."""
        cards, left = self._unseen_cards, self.unseen & ~sum(hands)
        while left:
            if (card := cards[int(self._random() * len(cards))]) & left:
                left ^= card
                yield card

    def _draw_hand(self, hidden: _HiddenHand, used: Cards) -> Cards | None:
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
            fit = clues.call_likelihood(taken ^ used)
            if draw() < fit:
                return taken ^ used
            if fit > best_fit:
                best, best_fit = taken ^ used, fit
        return best


def _urn(possible: Cards, clues: Clues) -> list[Cards]:
    urn = []
    for card in split_bits(possible):
        weight = float(_FULL_WEIGHT)
        for cards, factor in clues.weights:
            if card & cards:
                weight *= factor
        urn += [card] * max(1, round(weight))
    return urn
