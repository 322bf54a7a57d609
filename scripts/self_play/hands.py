"""Plays thousands of hands of All Fours in step, on numpy arrays. Seat 0 is eldest, so side 1 always deals."""

from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np

from engine.bots.learnt.features import KEEP, REFUSE, Kind
from engine.bots.learnt.knowledge import (
    JACKS,
    WHOLE_PACK,
    Knowledge,
    Trail,
    TrickSoFar,
    cards_beating,
    discard_options,
    extend_trail,
    suit_of,
)
from engine.bots.search.bitsets import CARD_AT
from engine.cards import PIPS
from engine.phases.turn_up import RUN_CARDS

Array: TypeAlias = Any
#: Given a kind of decision, the lines that face it and each one's set of options, a chooser returns each one's choice.
#: It also returns some lines to copy, and the other choice that each copy is to make.
Chooser: TypeAlias = Callable[[Kind, Array, Array], tuple[Array, Array, Array]]

HAND_SIZE = 6
_PIPS_AT = np.array([PIPS[card] for card in CARD_AT[1:53]])


def count(cards: Array) -> Array:
    return np.bitwise_count(cards).view(np.int8)


class Hands:
    """Each attribute that is an array has an entry for every line of play, along its last axis.

    There is one line for each deck at first. A chooser adds more, to find out where another choice would have led.
    """

    def __init__(self, players: int, decks: Array, needs: Array, may_take: Array) -> None:
        """`decks` has a row of single-card bit sets for each hand, and `needs` a row for each side."""
        self.players, self._decks, size = players, decks, len(decks)
        self._dealt = HAND_SIZE * players
        self.deck = np.arange(size)
        self.held = np.stack([decks[:, seat : self._dealt : players].sum(axis=1) for seat in range(players)])
        self.discards = np.zeros_like(self.held)
        self.trails = np.zeros((len(Trail._fields), players, size), int)
        self.needs = needs.copy()
        self.turned = decks[:, self._dealt].copy()
        self.trumps, self.taken = suit_of(self.turned), self.turned * may_take
        self.turn, self.given, self.runs, self.refused, self.abandoned = np.zeros((5, size), int)
        self.pips, self.won = np.zeros((2, 2, size), int)
        self.pot, self.stake, self.led, self.best, self.winner = np.zeros((5, size), int)
        self._trick_size = 0

    def play(self, choose: Chooser) -> Array:
        """Play every hand out, and return the points that each side then needs. A side that needs none has won."""
        self._make_trumps(choose)
        for seat in range(self.players):
            self.turn[:] = seat
            while len(lines := np.flatnonzero(count(self.held[seat]) > HAND_SIZE)):
                options = discard_options(self.held[seat], self.trumps)
                cards = self._ask(choose, "discard", lines, options)
                self.held[seat] ^= cards
                self.discards[seat] |= cards
        self.turn[:] = 0
        for _ in range(HAND_SIZE):
            self._play_trick(choose)
        return self._count()

    def knowledge(self, lines: Array) -> Knowledge:
        """Return what the seat to act knows in each of these lines."""
        seat, size = self.turn[lines], len(self.turn)
        own, ours, theirs = seat * size + lines, (seat & 1) * size + lines, (~seat & 1) * size + lines
        by_seat = self.trails.reshape(len(self.trails), -1)
        trails = [Trail(*by_seat.take(own + step * size, axis=1, mode="wrap")) for step in range(self.players)]
        hand, discards = self.held.take(own), self.discards.take(own)
        seen = hand | discards | self.turned[lines] | sum(trail.played for trail in trails)
        return Knowledge(
            hand=hand,
            discards=discards,
            unseen=WHOLE_PACK & ~seen,
            trumps=self.trumps[lines],
            place=seat,
            our_need=self.needs.take(ours),
            their_need=self.needs.take(theirs),
            given=self.given[lines],
            runs=self.runs[lines],
            refused=self.refused[lines],
            taken=self.taken[lines],
            our_pips=self.pips.take(ours),
            their_pips=self.pips.take(theirs),
            won=self.won.take(ours),
            trick=self._trick(lines),
            trails=trails,
        )

    def _trick(self, lines: Array) -> TrickSoFar:
        ours = ((self.winner[lines] ^ self.turn[lines]) & 1 == 0) & (self._trick_size > 0)
        return TrickSoFar(self._trick_size, self.pot[lines], self.stake[lines], self.led[lines], self.best[lines], ours)

    def _ask(self, choose: Chooser, kind: Kind, lines: Array, options: Array) -> Array:
        """Return a choice for every line, which is 0 outside `lines`, after adding the copies that `choose` wants."""
        choices = np.zeros_like(options)
        choices[lines] = options[lines] & -options[lines]
        lines = lines[(choices[lines] != options[lines]) & (self.abandoned[lines] == 0)]
        if not len(lines):
            return choices
        choices[lines], copied, other_choices = choose(kind, lines, options[lines])
        if len(copied):
            for name, values in vars(self).items():
                if isinstance(values, np.ndarray) and values is not self._decks:
                    setattr(self, name, np.concatenate([values, values[..., copied]], axis=-1))
        return np.concatenate([choices, other_choices])

    def _make_trumps(self, choose: Chooser) -> None:
        begged = self._ask(choose, "call", self.deck, np.full_like(self.deck, KEEP | REFUSE)) == REFUSE
        self.taken[begged] = 0
        self.held[-1] |= self.taken
        self.turn[:] = self.players - 1
        answers = self._ask(choose, "call", np.flatnonzero(begged), REFUSE | KEEP * (self.needs[0] > 1))
        self.given[answers == KEEP] = 1
        self.needs[0] -= self.given

        lines, a_run = np.flatnonzero(answers == REFUSE), RUN_CARDS * self.players
        self.refused[lines] = self.trumps[lines]
        for top in range(self._dealt + 1, self._decks.shape[1] - a_run, a_run + 1):
            cards = self._decks[self.deck[lines], top : top + a_run + 1]
            for seat in range(self.players):
                self.held[seat, lines] |= cards[:, seat : a_run : self.players].sum(axis=1)
            self.turned[lines] |= cards[:, -1]
            self.trumps[lines] = suit_of(cards[:, -1])
            self.runs[lines] += 1
            lines = lines[self.trumps[lines] == self.refused[lines]]
        self.abandoned[lines] = 1

    def _play_trick(self, choose: Chooser) -> None:
        for size in range(self.players):
            self._trick_size, lines = size, np.arange(len(self.turn))
            hand = self.held.take(self.turn * len(lines) + lines)
            cards = self._ask(choose, "play", lines, np.where(hand & self.led, hand & self.led, hand))
            own = self.turn * len(cards) + np.arange(len(cards))
            self.held.reshape(-1, copy=False)[own] ^= cards
            trails = self.trails.reshape(len(self.trails), -1, copy=False)
            before = Trail(*trails.take(own, axis=1))
            after = extend_trail(before, cards, self._trick(slice(None)), self.trumps, self.players)
            for field, values in zip(trails, after, strict=True):
                field[own] = values
            if size:
                wins = cards & cards_beating(self.best, self.trumps) != 0
                self.best, self.winner = np.where(wins, cards, self.best), np.where(wins, self.turn, self.winner)
            else:
                self.best, self.winner, self.led = cards, self.turn, suit_of(cards)
            self.pot |= cards
            self.stake += _PIPS_AT.take(count(cards - 1))
            self.turn = (self.turn + 1) % self.players
        takes = np.arange(2)[:, None] == self.winner & 1
        self.pips += takes * self.stake
        self.won |= takes * self.pot
        self.turn = self.winner
        self.pot, self.stake, self.led, self.best = np.zeros((4, len(self.turn)), int)

    def _count(self) -> Array:
        dealt = (Trail(*self.trails).played | self.discards) & self.trumps
        dealt = np.stack([dealt[side::2].sum(axis=0) for side in range(2)])
        low = dealt & -dealt.sum(axis=0) & dealt.sum(axis=0) != 0
        needs = self.needs.copy()
        for award in (dealt > dealt[::-1], low, self.won & self.trumps & JACKS != 0, self.pips > self.pips[::-1]):
            needs -= award & (needs.min(axis=0) > 0) & (self.abandoned == 0)
        return needs
