"""Guesses the hidden cards in a game of counters once trumps are made, in line with all that a seat has seen."""

import random
from collections.abc import Iterator, Sequence
from itertools import accumulate, product
from math import comb, prod

from engine.bots.counters.clues import read_clues
from engine.bots.counters.layout import Layout
from engine.bots.counters.tactics import cards_gone, shown_voids
from engine.bots.search.bitsets import Cards, split_bits
from engine.seat_view import View

#: After a draw, a split of the trumps may leave no way to deal the rest.
#: If this many attempts all fail to fill every seat's hand, `deal` raises an error.
_DEALS_TRIED = 2000


class DealSampler:
    """A sampler hands out the unseen cards one at a time, each to a seat that has room and may hold it.

    After a draw every trump is in someone's hand, so the sampler first decides how many each seat has.
    """

    def __init__(self, view: View, layout: Layout, rng: random.Random) -> None:
        self._view, self._layout, self._rng = view, layout, rng
        self._seats = [seat for seat in range(view.rules.players) if seat != view.seat]
        self._own = [layout.to_bits(view.cards) * (seat == view.seat) for seat in range(view.rules.players)]
        seen = cards_gone(view, layout) | layout.to_bits({*view.cards, *view.discards, *view.put_aside})
        self._unseen, self._voids = layout.all & ~seen, shown_voids(view, layout)
        self._weights = self._weigh(self._unseen & layout.trumps if view.draw else self._unseen)
        splits = dict(self._trump_splits()) if view.draw else {tuple(view.hand_sizes[seat] for seat in self._seats): 1}
        self._splits, self._split_odds = list(splits), list(accumulate(splits.values()))
        self._plain = split_bits(self._unseen & layout.plain)

    def deal(self) -> list[Cards]:
        """Return one guess at the cards of every seat. Cards that the rules never let a seat play are left out."""
        for _ in range(_DEALS_TRIED):
            [split] = self._rng.choices(self._splits, cum_weights=self._split_odds)
            if (hands := self._share_out(split)) and (self._view.rules.only_trumps or self._fill_with_plain(hands)):
                return hands
        raise RuntimeError("No deal of the hidden cards agrees with the play so far.")

    def _weigh(self, cards: Cards) -> dict[Cards, list[float]]:
        """Give each card a weight for each other seat, and one for the stock. Cards with strong clues come first."""
        view, weighed = self._view, []
        clues = [[(self._voids[seat], 0), *self._clues(seat)] for seat in self._seats]
        for card in split_bits(cards):
            weights = [prod(factor for among, factor in of_seat if card & among) for of_seat in clues]
            weighed.append((card, [*map(float, weights), float(not view.draw)]))
        weighed.sort(key=lambda pair: (-pair[1].count(0), min(pair[1][:-1]) / (max(pair[1][:-1]) or 1)))
        return dict(weighed)

    def _clues(self, seat: int) -> Iterator[tuple[Cards, float]]:
        return read_clues(self._view, self._layout, seat) if self._view.trumps else iter(())

    def _share_out(self, sizes: Sequence[int]) -> list[Cards] | None:
        room, shares = [*sizes, len(self._weights) - sum(sizes)], [0] * (len(sizes) + 1)
        places, draw = range(len(room)), self._rng.random
        for card, weights in self._weights.items():
            total = 0.0
            for place in places:
                total += weights[place] * room[place]
            if not total:
                if self._squeeze_in(card, room, shares, set()):
                    continue
                return None
            place, left = 0, total * draw()
            while (left := left - weights[place] * room[place]) >= 0:
                place += 1
            room[place] -= 1
            shares[place] |= card
        hands = self._own.copy()
        for seat, share in zip(self._seats, shares, strict=False):
            hands[seat] = share
        return hands

    def _squeeze_in(self, card: Cards, room: list[int], shares: list[Cards], tried: set[int]) -> bool:
        """Find a place for a card, if need be by passing on another card, and return whether there was any way to."""
        for place, weight in enumerate(self._weights[card]):
            if weight and place not in tried:
                tried.add(place)
                if room[place]:
                    room[place] -= 1
                    shares[place] |= card
                    return True
                for other in self._rng.sample(split_bits(shares[place]), shares[place].bit_count()):
                    if self._squeeze_in(other, room, shares, tried):
                        shares[place] ^= other | card
                        return True
        return False

    def _fill_with_plain(self, hands: list[Cards]) -> bool:
        """Bring each hand up to its size with unseen plain cards, and return whether there were enough."""
        left, draw = self._unseen & self._layout.plain, self._rng.random
        for seat in self._seats:
            size, possible = self._view.hand_sizes[seat], left & ~self._voids[seat]
            if (possible | hands[seat]).bit_count() < size:
                return False
            while hands[seat].bit_count() < size:
                hands[seat] |= self._plain[int(draw() * len(self._plain))] & possible
            left &= ~hands[seat]
        return True

    def _trump_splits(self) -> Iterator[tuple[tuple[int, ...], int]]:
        """Yield each way to split the unseen trumps among the other seats, with how many deals would lead to it."""
        odds = [dict(self._trump_counts(seat)) for seat in self._seats]
        for split in product(*odds):
            if sum(split) == (self._unseen & self._layout.trumps).bit_count():
                yield split, prod(of_seat[count] for of_seat, count in zip(odds, split, strict=True))

    def _trump_counts(self, seat: int) -> Iterator[tuple[int, int]]:
        """Yield each number of trumps that a seat may still hold, with the number of ways that it could have drawn."""
        view, layout, rules = self._view, self._layout, self._view.rules
        assert view.draw is not None
        kept, held, size = view.draw.kept[seat], view.draw.held[seat], view.hand_sizes[seat]
        shown = [card for plays in (*view.plays_by_trick, view.shown_discards) for by, card in plays if by == seat]
        gone, from_stock = (layout.to_bits(shown) & layout.trumps).bit_count(), _cards_from_stock(view)[seat]
        all_trumps = held > rules.cards_kept or (rules.only_trumps and seat == view.draw.robber)
        most = 0 if self._voids[seat] & layout.trumps else size
        least = size if all_trumps or not layout.plain & ~self._voids[seat] else 0
        for count in range(least, most + 1):
            if 0 <= (drawn := count + gone - kept) <= from_stock:
                yield count, comb(from_stock, drawn)


def _cards_from_stock(view: View) -> list[int]:
    """Return how many of the stock's cards each seat was dealt in the draw or, as the robber, looked through."""
    assert view.draw is not None
    assert view.dealt_by is not None
    rules, draw = view.rules, view.draw
    cards, left = [0] * rules.players, len(rules.pack) - rules.hand_size * rules.players
    for step in range(1, rules.players + 1):
        if (seat := (view.dealt_by + step) % rules.players) != draw.robber:
            cards[seat] = min(left, max(0, rules.cards_kept - draw.kept[seat]))
            left -= cards[seat]
    cards[draw.robber] = left
    return cards
