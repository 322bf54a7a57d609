"""The property test of tables, for team matches whose results come only from their tables' cards.

The test keeps its own list of each match's games, and finds the match's score and the prize lists from that.
"""

import random
from collections import Counter, defaultdict, namedtuple
from datetime import timedelta

import pytest
from django.db import transaction
from django.utils import timezone

from core.errors import Conflict
from tests.support.cast import matches_of
from tests.tournaments.competitions.reference_table import Played, ReferenceTable
from tests.tournaments.competitions.test_tables_at_random import FORMATS, FUZZ, SCHEMES, RandomEvent
from tests.tournaments.results.team_matches import team_event
from tournaments.competitions.entries import registration, replacement
from tournaments.pairing.ranking.schemes import READY_MADE
from tournaments.results.prize_lists import prize_lists
from tournaments.results.table_cards import changes
from tournaments.results.table_cards.lines import TableScore

RACE = 2
Game = namedtuple("Game", "finished_at winner hang_jacks line_ups")


def as_table_score(game):
    games = [int(game.winner == side) for side in (0, 1)]
    return TableScore(games=games, hang_jacks=game.hang_jacks, line_ups=game.line_ups)


def until_the_race_is_won(games):
    counted = []
    for game in sorted(games):
        if RACE not in Counter(each.winner for each in counted).values():
            counted.append(game)
    return counted


class RandomTeamEvent(RandomEvent):
    def __init__(self, cast, format, seed):
        self.cast, self.rng, self.plan = cast, random.Random(f"{format} cards {seed}"), FORMATS[format][0]
        names, scheme = "ABCDEFG"[: FORMATS[format][1][0]], READY_MADE["caribbean"].scheme
        self.competition = team_event(cast, names, ("race-to", RACE), scheme=scheme, rated=False, **self.plan)
        self.reference = ReferenceTable(
            **SCHEMES["caribbean"] | {"full_score": RACE},
            all_play_all="rounds" not in self.plan,
            individuals=False,
            sits_out=False,
        )
        self.late_entries = 0
        #: By match and attempt: the games on its cards, by the id of each one's line.
        self.cards = defaultdict(dict)

    def enter_late(self):
        if not self.late_entries:
            registration.enter(self.cast.owner, self.competition, self.cast.players(["L1", "L2"]), title="Late")
            self.late_entries += 1

    def replace(self):
        entry, name = self.pick(self.in_the_draw()), f"New {self.rng.random()}"
        squad = self.cast.players([f"{name} 1", f"{name} 2"])
        replacement.replace_entry(self.cast.owner, entry, squad, title=name, later=self.later())
        self.reference.reinstate(entry.pk)
        del self.reference.deducted[entry.pk]

    def any_game(self, match):
        """Return a game that finished at any time in the last hour, so that games arrive out of order."""
        line_ups = [sorted(each.pk for each in self.rng.sample(side.players, 2)) for side in match.sides.all()]
        finished_at = timezone.now() - timedelta(hours=self.rng.random())
        return Game(finished_at, self.rng.randrange(2), [self.rng.randint(0, 2) for _ in line_ups], line_ups)

    def score(self, match, later=None):
        """Play an open match out, or else add a late game to a played one, or correct or remove one of its games."""
        (match,), owner = matches_of(self.competition, pk=match.id), self.cast.owner
        games = self.cards[match.pk, match.attempt]
        if match.is_open:
            while not self.result_of(games):
                self.add_game(match, games, later)
        elif match.outcome != "played":
            raise Conflict("It has no cards to correct.")
        elif (chance := self.rng.random()) < 0.3:
            self.add_game(match, games, later)
        elif chance < 0.7:
            line = self.rng.choice(list(games))
            corrected = self.any_game(match)._replace(finished_at=games[line].finished_at)
            changes.correct_line(owner, match, line, as_table_score(corrected), later)
            games[line] = corrected
        else:
            changes.remove_line(owner, match, line := self.rng.choice(list(games)), later)
            del games[line]
        if result := self.result_of(games):
            self.reference.score(match.pk, result)
        elif match.pk in self.reference.fixtures:
            self.reference.clear(match.pk)

    def add_game(self, match, games, later):
        game, table = self.any_game(match), self.rng.randint(1, 2)
        games[changes.add_game(self.cast.owner, match, table, as_table_score(game), game.finished_at, later).pk] = game

    def result_of(self, games):
        counted = until_the_race_is_won(games.values())
        won = [sum(game.winner == side for game in counted) for side in (0, 1)]
        hang_jacks = [sum(game.hang_jacks[side] for game in counted) for side in (0, 1)]
        return Played(won, [0, 0], hang_jacks) if RACE in won else None

    def check(self):
        super().check()
        expected, struck_out = defaultdict(Counter), self.reference.struck_out()
        for match in matches_of(self.competition, outcome="played"):
            if match.stage.number == 1 and struck_out & {side.entry_id for side in match.sides.all()}:
                continue
            for game in until_the_race_is_won(self.cards[match.pk, match.attempt].values()):
                for side, pair in enumerate(game.line_ups):
                    for kind, players in (("pair", pair), *(("player", [each]) for each in pair)):
                        expected[f"{kind}_games"][frozenset(players)] += game.winner == side
                        expected[f"{kind}_hang_jacks"][frozenset(players)] += game.hang_jacks[side]
        lists = prize_lists([self.competition])
        found = {each.key: {frozenset(row.players): row.figure for row in each.rows} for each in lists}
        assert found == {key: dict(+figures) for key, figures in expected.items() if +figures}


@pytest.mark.parametrize("format", ["round-robin", pytest.param("set-rounds", marks=pytest.mark.slow)])
def test_tables_and_prize_lists_agree_with_an_independent_calculation_after_every_step(cast, format):
    for seed in range(FUZZ - 1, 2 * FUZZ - 1):
        with transaction.atomic():
            print("seed", seed)
            event = RandomTeamEvent(cast, format, seed)
            event.run()
            event.check_the_end()
            transaction.set_rollback(True)
