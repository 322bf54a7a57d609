"""Improves the networks by playing hands, and playing each again from a decision with another choice."""

from collections import deque
from typing import Any, NamedTuple

import numpy as np

from engine.bots.chances import worth_of_a_point
from engine.bots.learnt.features import KEEP, Kind, Surroundings, describe_option, describe_position, find_surroundings
from engine.bots.learnt.knowledge import LONGEST_NEED, TENS, Knowledge, suit_of
from engine.bots.search.tactics import STYLES
from scripts.self_play.hands import Array, Hands, count
from scripts.self_play.networks import Learner, Lessons, to_matrix
from scripts.self_play.ordinary_players import OrdinaryPlayers

HANDS_A_ROUND = 8192
_WIDTHS: dict[Kind, tuple[int, int, int]] = {"call": (32, 16, 16), "discard": (32, 32, 16), "play": (96, 64, 32)}
_SCALES: dict[Kind, float] = {"call": 0.3, "discard": 0.04, "play": 0.04}
_LESSONS_A_STEP: dict[Kind, int] = {"call": 512, "discard": 1024, "play": 1024}
#: Another choice is tried less often for each this many points by which it is rated below the choice that was made.
_CURIOSITY: dict[Kind, float] = {"call": 1.0, "discard": 0.1, "play": 0.15}
#: Discards are many and their branches are long, so most are skipped.
_BRANCHING: dict[Kind, float] = {"call": 0.8, "discard": 0.3, "play": 1}
#: The share of hands in which one side is of ordinary players, and of other seats that have one all the same.
_ORDINARY_SIDES, _ORDINARY_SEATS = 0.88, 0.04


class Options(NamedTuple):
    """Options describe some decisions. `positions` has a row for each decision, and the rest one for each choice."""

    positions: Array
    features: Array
    choices: Array
    #: The decision that each choice belongs to, and its place among that decision's choices.
    owners: Array
    slots: Array

    def best_rows(self, ratings: Array) -> Array:
        """Return the row of each decision's best choice."""
        shape = (self.slots[-1] + 1, len(self.positions))
        table, rows = np.full(shape, -np.inf, np.float32), np.zeros(shape, int)
        table[self.slots, self.owners], rows[self.slots, self.owners] = ratings, np.arange(len(ratings))
        return rows[table.argmax(axis=0), np.arange(shape[1])]


def list_options(kind: Kind, known: Knowledge, options: Array) -> Options:
    layers: list[tuple[Array, Array, Array]] = []
    left, owners = options, np.arange(len(options))
    while len(left):
        layers.append((left & -left, owners, np.full(len(left), len(layers))))
        more = np.flatnonzero(left := left & left - 1)
        left, owners = left[more], owners[more]
    choices, owners, slots = map(np.concatenate, zip(*layers, strict=True))
    *sets, holdings = find_surroundings(kind, known)
    around = Surroundings._make([*(cards[owners] for cards in sets), tuple(cards[owners] for cards in holdings)])
    positions = to_matrix(describe_position(kind, known, count), len(options))
    return Options(
        positions, to_matrix(describe_option(kind, choices, around, count), len(choices)), choices, owners, slots
    )


def shuffle(rng: Any, decks: int) -> Array:
    return 1 << rng.random((decks, 52)).argsort(axis=1)


class Training:
    """A training plays many games side by side, half of them with the dealer's take. Each round is one hand of each."""

    def __init__(self, players: int, seed: int) -> None:
        self.players, self.rng, self.rounds = players, np.random.default_rng(seed), 0
        self.learners: dict[Kind, Learner] = {}
        self.ordinary_players = OrdinaryPlayers(players)
        self._needs = self.rng.integers(1, LONGEST_NEED + 1, (2, HANDS_A_ROUND))
        self._may_take = np.arange(HANDS_A_ROUND) % 2
        eldest, dealer = np.indices((LONGEST_NEED + 1, LONGEST_NEED + 1))
        #: The chance of eldest's side, by whether the dealer may take and by each side's need. Play refines this guess.
        self._chances = np.stack([1 / (1 + np.exp(1.7 * (eldest - dealer) / np.sqrt(1 + eldest + dealer)))] * 2)
        self._hands_seen = np.zeros_like(self._chances)
        self._recent: deque[dict[Kind, Lessons]] = deque(maxlen=30)

    def play_round(self) -> None:
        hands = Hands(self.players, shuffle(self.rng, HANDS_A_ROUND), self._needs, self._may_take)
        explorer = _Explorer(self, hands)
        needs = hands.play(explorer.choose)
        chances = 1 - self._chances[self._may_take[hands.deck], needs[1], needs[0]]
        chances = np.where(needs.min(axis=0) > 0, chances, needs[0] == 0)
        a_point = np.vectorize(worth_of_a_point)(self._chances[self._may_take, *self._needs], self._needs.sum(axis=0))
        # The points themselves count a little, so that play stays sensible in a game that is as good as won or lost.
        results = chances / a_point[hands.deck] + 0.1 * (needs[1] - needs[0])
        self._recent.append(explorer.lessons(results.astype(np.float32)))
        self.rounds += 1
        self._learn()
        self._move_on(needs[:, :HANDS_A_ROUND], chances[:HANDS_A_ROUND])

    def _learn(self) -> None:
        """Learn from this round's lessons, and again from those of two earlier rounds."""
        rate = 0.009 / (1 + self.rounds / 40) ** 0.6
        for kind, learner in self.learners.items():
            rounds = [self._recent[place][kind] for place in (0, len(self._recent) // 2, -1)]
            lessons = Lessons(*map(np.concatenate, zip(*rounds, strict=True)))
            order = self.rng.permutation(len(lessons.gains))
            for rows in np.array_split(order, 1 + len(order) // _LESSONS_A_STEP[kind]):
                learner.learn(Lessons(*(values[rows] for values in lessons)), rate)
            learner.update_average(1 / (1 + self.rounds / 16))

    def _move_on(self, needs: Array, chances: Array) -> None:
        """Refine the table of chances, pass the deal, and start a new game in place of each that is over."""
        scores = (self._may_take, *self._needs)
        self._hands_seen *= 0.99
        np.add.at(self._hands_seen, scores, 1)
        np.add.at(self._chances, scores, (chances - self._chances[scores]) / (self._hands_seen[scores] + 50))
        self._needs = np.where(needs.min(axis=0) > 0, needs[::-1], LONGEST_NEED)


class _Explorer:
    """An explorer makes one round's choices, and branches off from each deck's first line to try others.

    The networks must learn to meet many kinds of player, and not only themselves. So each seat is more or less keen to
    keep the turned suit, many play their cards by rules of thumb, and some of those now and then play any card at all.
    A seat is the same kind of player in all of a deck's lines.
    """

    def __init__(self, training: Training, hands: Hands) -> None:
        self._training, self._hands, rng = training, hands, training.rng
        seats = (training.players, HANDS_A_ROUND)
        sides = np.arange(training.players)[:, None] % 2 == rng.integers(2, size=HANDS_A_ROUND)
        self._ordinary = sides & (rng.random(HANDS_A_ROUND) < _ORDINARY_SIDES) | (rng.random(seats) < _ORDINARY_SEATS)
        self._styles = rng.integers(len(STYLES), size=seats)
        self._keenness = rng.standard_t(2, seats) * np.where(self._ordinary, 0.35, 0.05)
        #: A seat plays at random when it holds this many cards. Most seats never hold so many.
        self._lapses = rng.integers(1, 30, seats)
        self._branches: dict[Kind, list[tuple[Array, ...]]] = {kind: [] for kind in _WIDTHS}

    def choose(self, kind: Kind, lines: Array, sets: Array) -> tuple[Array, Array, Array]:
        hands, choices = self._hands, np.zeros_like(sets)
        ordinary = self._ordinary[hands.turn[lines], hands.deck[lines]] & (kind != "call")
        choices[ordinary] = self._choose_ordinarily(kind, lines[ordinary], sets[ordinary])
        if ordinary.all():
            return choices, lines[:0], sets[:0]
        choices[~ordinary], copied, other_choices = self._choose_and_branch(kind, lines[~ordinary], sets[~ordinary])
        return choices, copied, other_choices

    def _choose_ordinarily(self, kind: Kind, lines: Array, sets: Array) -> Array:
        if not len(lines):
            return sets
        known, seats = self._hands.knowledge(lines), (self._hands.turn[lines], self._hands.deck[lines])
        usual = self._training.ordinary_players.choose(kind, known, sets, self._styles[seats])
        # The deck's number picks the card, so that a lapse is the same in each of its lines.
        later = sets & -1 << seats[1] % 52
        careless = np.where(later, later & -later, sets & -sets)
        return np.where(count(known.hand) == self._lapses[seats], careless, usual)

    def _choose_and_branch(self, kind: Kind, lines: Array, sets: Array) -> tuple[Array, Array, Array]:
        hands, learners, rng = self._hands, self._training.learners, self._training.rng
        options = list_options(kind, hands.knowledge(lines), sets)
        if kind not in learners:
            learners[kind] = Learner(options.positions, options.features, _WIDTHS[kind], _SCALES[kind], rng)
        ratings = learners[kind].rate(options.positions, options.features, options.owners)
        seat, deck = hands.turn[lines], hands.deck[lines]
        leanings = self._keenness[seat, deck][options.owners] * (options.choices == KEEP) if kind == "call" else 0
        chosen = options.best_rows(ratings + leanings)

        may_branch = np.flatnonzero((lines < HANDS_A_ROUND) & ~self._ordinary[seat, deck])
        tempting = ratings + _CURIOSITY[kind] * rng.random(len(ratings), np.float32)
        tempting[chosen] = -np.inf
        first, second = chosen[may_branch], options.best_rows(tempting)[may_branch]
        interest = 0.15 + np.exp(-abs(ratings[first] - ratings[second]) / _CURIOSITY[kind])
        # Two small cards of one suit seldom lead to different results, so they teach little.
        one, other = options.choices[first], options.choices[second]
        interest[(suit_of(one) & other != 0) & (one | other < TENS & -TENS)] *= 0.4
        tried = rng.random(len(first)) < _BRANCHING[kind] * interest
        branching, first, second = may_branch[tried], first[tried], second[tried]
        copies = len(hands.deck) + np.arange(len(branching))
        features = options.positions[branching], options.features[first], options.features[second]
        self._branches[kind].append((*features, lines[branching], copies, seat[branching]))
        return options.choices[chosen], lines[branching], options.choices[second]

    def lessons(self, results: Array) -> dict[Kind, Lessons]:
        """Return what the branches showed, given each line's result for eldest's side."""
        lessons = {}
        for kind, branches in self._branches.items():
            positions, firsts, seconds, lines, copies, seats = map(np.concatenate, zip(*branches, strict=True))
            gains = results[lines] - results[copies]
            lessons[kind] = Lessons(positions, firsts, seconds, np.where(seats % 2, -gains, gains))
        return lessons
