"""A table is the same however its state was reached.

Seeded events mix late entries, withdrawals, reinstatements, replacements, byes, deductions and corrections. After each
step the site's tables must equal `ReferenceTable`'s. ALLFOURS_TEST_FUZZ=10 tries ten new seeds for each event.
"""

import os
import random
from collections import Counter
from contextlib import suppress
from itertools import combinations, product

import pytest
from django.db import transaction

from core.errors import Conflict
from tests.tournaments.competitions.reference_table import Fixture, Played, ReferenceTable
from tests.tournaments.competitions.test_formats_at_random import (
    check_nobody_is_in_two_places,
    in_state,
    load,
    move_on,
    random_games,
    stored,
)
from tournaments.competitions.draw import drafts, groups
from tournaments.competitions.entries import registration, replacement, withdrawals
from tournaments.competitions.progress import advancement, organiser_changes, tie_decisions
from tournaments.competitions.progress.processing import process_pending
from tournaments.competitions.snapshots import Snapshot
from tournaments.competitions.standings import placings, ties
from tournaments.models import Match, Side
from tournaments.pairing.match_rules import MatchRule
from tournaments.pairing.ranking.schemes import READY_MADE, Scheme
from tournaments.results.entry import clear_result, enter_result
from tournaments.results.match_score import Score

FUZZ = int(os.environ.get("ALLFOURS_TEST_FUZZ", "1"))
FORMATS = {
    "round-robin": ({"format": "round-robin"}, (3, 5)),
    "home-and-away": ({"format": "round-robin", "legs": 2}, (2, 3)),
    "groups": ({"format": "round-robin", "groups": 2, "qualifiers": 1, "consolation": True}, (5, 6)),
    "one-table": ({"format": "round-robin", "groups": 2, "places": (1, 3)}, (5, 7)),
    "set-rounds": ({"format": "round-robin", "groups": 2, "rounds": 2, "qualifiers": 2}, (5, 7)),
    "day-of-groups": ({"format": "round-robin", "groups": 3, "rounds": 3, "places": (1, 4)}, (8, 9)),
    "swiss": ({"format": "swiss", "rounds": 3}, (4, 6)),
    "own-fixtures": ({"format": "own-fixtures", "rounds": 3}, (3, 5)),
    "three-handed": ({"format": "three-handed", "rounds": 3}, (4, 7)),
    "drive": ({"format": "drive", "rounds": 3}, (5, 8)),
    "progressive": ({"format": "progressive", "rounds": 3}, (4, 7)),
    "progressive-drive": ({"format": "progressive-drive", "rounds": 3}, (7, 9)),
    "knockout": ({"third_place": True, "plate": True}, (3, 7)),
    "knockout-groups": ({"groups": 2, "qualifiers": 3}, (6, 8)),
    "double-knockout": ({"format": "double-knockout"}, (3, 5)),
}
#: The schemes are written out from the docs, and not taken from the site.
PLAIN = {"win": 2, "draw": 1, "per_game": 0, "bonus": 0, "averages": False}
CARIBBEAN_ORDER = ("games_for", "games_against", "wins", "hang_jacks_for", "hang_jacks_against")
SCHEMES = {
    "usual": PLAIN | {"full_score": 2},
    "caribbean": PLAIN | {"full_score": 17, "averages": True, "order": CARIBBEAN_ORDER},
    "yorkshire": PLAIN | {"full_score": 4, "win": 0, "draw": 0, "per_game": 2, "bonus": 2},
    "don": PLAIN | {"full_score": 5, "per_game": 1},
}
#: Each of these is tried in a few formats only.
HANDS = PLAIN | {"full_score": 1, "order": ("game_points_for", "game_point_difference", "wins")}
OTHER_SCHEMES = {"hands": HANDS, "other-game": SCHEMES["usual"]}
OTHER_PLANS = {
    "hands": {"preset": "setback", "match_rule": MatchRule("hands", 6)},
    "other-game": {"preset": "other", "game_name": "Euchre"},
}


def plan_for(format, scheme):
    ready = READY_MADE.get(scheme)
    rules = {"match_rule": ready.match_rule, "scheme": ready.scheme} if ready else {"match_rule": MatchRule("games", 2)}
    return {"scheme": Scheme(), "rated": False} | FORMATS[format][0] | rules | OTHER_PLANS.get(scheme, {})


def table_on_the_site(snapshot, group):
    undecided = ties.snapshot_before(snapshot, snapshot.stages[0])
    placed = placings.stage_placings(undecided, undecided.stages[0], group)
    criteria = [name for name in snapshot.competition.scheme.rank_by if name != "head_to_head"]
    return {
        each.entry.id: (
            each.place,
            len(each.ranked.record.matches),
            [round(each.table.value(each.entry.id, name), 4) for name in criteria],
        )
        for each in placed
    }


class RandomEvent:
    def __init__(self, cast, format, scheme, seed):
        self.cast, self.rng, self.plan = cast, random.Random(f"{format} {scheme} {seed}"), plan_for(format, scheme)
        self.competition = cast.draft(cast.players(self.rng.randint(*FORMATS[format][1])), **self.plan)
        if format == "day-of-groups":
            largest = self.rng.sample(list(self.competition.entries.values_list("pk", flat=True)), 4)
            groups.set_groups(cast.owner, self.competition, dict.fromkeys(largest, 1))
        drafts.publish_draw(cast.owner, self.competition)
        kind = self.competition.format
        usual = ("points", "head_to_head", "game_difference", "games_for")
        order = ("points", "buchholz", "sonneborn_berger", "game_difference") if kind == "swiss" else usual
        self.reference = ReferenceTable(
            **{"order": order} | (SCHEMES | OTHER_SCHEMES)[scheme],
            all_play_all=kind == "round-robin" and "rounds" not in self.plan,
            individuals=kind in ("three-handed", "drive", "progressive-drive"),
            sits_out=kind in ("three-handed", "drive", "progressive", "progressive-drive"),
        )
        self.late_entries = 0

    def run(self):
        mishaps = [self.enter_late, self.withdraw, self.withdraw, self.reinstate, self.reinstate, self.replace]
        mishaps += [self.correct, self.correct, self.clear, self.deduct]
        for step in range(400):
            self.check()
            if self.competition.state == "finished":
                return
            if step < 40 and self.rng.random() < 0.4:
                with suppress(Conflict):
                    self.rng.choice(mishaps)()
                process_pending(self.cast.club)
            else:
                self.play()
        pytest.fail("The event never finished.")

    def pick(self, rows):
        if not (rows := list(rows)):
            raise Conflict("There is nothing to do this to.")
        return self.rng.choice(rows)

    def later(self):
        return self.rng.choice(["void", "stand"])

    def in_the_draw(self):
        return self.competition.entries.filter(waiting=False)

    def enter_late(self):
        if self.late_entries < 2:
            registration.enter(self.cast.owner, self.competition, self.cast.players([f"Late {self.rng.random()}"]))
            self.late_entries += 1

    def withdraw(self):
        entry = self.pick(self.in_the_draw().filter(withdrew_in=None))
        withdrawals.withdraw(self.cast.owner, entry)
        self.reference.withdraw(entry.pk)

    def reinstate(self):
        entry = self.pick(self.in_the_draw().exclude(withdrew_in=None))
        withdrawals.reinstate(self.cast.owner, entry, self.later())
        self.reference.reinstate(entry.pk)

    def replace(self):
        entry, newcomer = self.pick(self.in_the_draw()), self.cast.players([f"New {self.rng.random()}"])
        replacement.replace_entry(self.cast.owner, entry, newcomer, later=self.later())
        self.reference.reinstate(entry.pk)
        del self.reference.deducted[entry.pk]

    def deduct(self):
        entry, points = self.pick(self.in_the_draw()), self.rng.randint(1, 3)
        organiser_changes.deduct_points(self.cast.owner, entry, points, "Late", self.later())
        self.reference.deducted[entry.pk] += points

    def correct(self):
        self.score(self.pick(in_state(self.snapshot, "done")), self.later())

    def clear(self):
        match = self.pick(in_state(self.snapshot, "done"))
        clear_result(self.cast.owner, stored(self.snapshot, match), later=self.later())
        if match.id in self.reference.fixtures:
            self.reference.clear(match.id)

    def score(self, match, later=None):
        ids = [entry.id for entry in match.entries]
        if self.rng.random() < 0.12:
            result = set(self.rng.sample(ids, self.rng.randint(1, len(ids))))
        elif self.competition.match_rule.is_hands:
            result = self.score_of_hands(match)
        else:
            games = random_games(self.snapshot, match, self.rng)
            points = [(self.competition.target or 500) * won + self.rng.randint(0, 2) for won in games]
            result = Played(games, points, [self.rng.randint(0, 2) for _ in games])
        enter_result(self.cast.owner, stored(self.snapshot, match), as_score(result), later=later)
        self.reference.score(match.id, result)

    def score_of_hands(self, match):
        """Return points that are often level or below nil. Only a match in a table may be left level."""
        scores, sides = (-3, 0, 4, 7), len(match.sides)
        may_draw = match.stage_id == self.snapshot.stages[0].pk and not self.snapshot.stages[0].is_knockout
        points = self.rng.choices(scores, k=sides) if may_draw else self.rng.sample(scores, sides)
        games = [int(each == max(points) and points.count(each) == 1) for each in points]
        return Played(games, points, [0] * sides)

    def play(self):
        if ready := in_state(self.snapshot, "ready"):
            earliest = [match for match in ready if match.round == min(each.round for each in ready)]
            played = Match.objects.filter(stage__competition=self.competition, outcome="played")
            before = set(played.values_list("pk", "attempt"))
            self.score(self.rng.choice(ready if self.rng.random() < 0.2 else earliest))
            process_pending(self.cast.club)
            # A new result is processed with no organiser present, so it must never void another match.
            assert before <= set(played.values_list("pk", "attempt"))
        elif pending := ties.ties_awaiting_decision(self.snapshot):
            order = self.rng.sample(pending[0].ids, len(pending[0].ids))
            decide = self.rng.choice([tie_decisions.set_order, tie_decisions.set_play_off])
            with suppress(Conflict):
                decide(self.cast.owner, self.competition, order, "void")
        else:
            move_on(self.cast, self.snapshot)

    def check(self):
        snapshot = self.snapshot = load(self.competition)
        first = snapshot.stages[0]
        check_nobody_is_in_two_places(snapshot)
        if first.is_knockout:
            return
        fixtures = {
            match.id: Fixture(match.round, [[each.id for each in side.entries] for side in match.sides if side.entry])
            for match in snapshot.matches_in(first)
        }
        self.reference.set_fixtures({entry.id: entry.group for entry in snapshot.entries.values()}, fixtures)
        for group in {0, *snapshot.groups_of(first)}:
            assert table_on_the_site(snapshot, group) == self.reference.table(group)
        if first.format == "round-robin":
            self.check_fixtures(list(fixtures.values()))

    def check_fixtures(self, fixtures):
        """Check that the fixtures are those of a round robin drawn for the current entries, whoever came late."""
        group_of, legs = self.reference.group_of, self.plan.get("legs", 1)
        met = Counter(frozenset(side[0] for side in each.sides) for each in fixtures)
        if rounds := self.plan.get("rounds"):
            assert Counter(entry for pair in met.elements() for entry in pair) == dict.fromkeys(group_of, rounds)
            assert max(count for pair, count in met.items() if len(pair) > 1) == 1
            assert sum(len(each.sides) == 1 for each in fixtures) == rounds * (len(group_of) % 2)
            return
        sizes = Counter(group_of.values())
        pairs = [pair for pair in combinations(group_of, 2) if group_of[pair[0]] == group_of[pair[1]]]
        byes = [(entry,) for entry, group in group_of.items() if sizes[group] % 2 and self.reference.averages]
        assert met == dict.fromkeys(map(frozenset, pairs + byes), legs)

    def check_the_end(self):
        """Check that the knockout holds the table's qualifiers, and that recalculating every match changes nothing."""
        sides = Side.objects.filter(match__stage__competition=self.competition)
        if self.reference.fixtures and not sides.filter(pinned=True).exists():
            left = set(self.competition.entries.filter(withdrew_in=1).values_list("pk", flat=True))
            for side in sides.filter(source="place", match__stage__number__in=[2, 3]):
                places = {pk: row[0] for pk, row in self.reference.table(side.source_group).items() if pk not in left}
                due = sorted(places.values())[side.source_rank - 1 : side.source_rank]
                assert ([places[side.entry_id]] if side.entry_id else []) == due
        fields = ("match__state", "match__outcome", "match__winner", "entry", "vacant", "forfeited", "absence", "games")
        before = list(sides.values_list(*fields)), self.competition.champion_id
        again = advancement.advance(self.competition, Match.objects.filter(stage__competition=self.competition))
        assert (again.voided, (list(sides.values_list(*fields)), self.competition.champion_id)) == ([], before)

    def check_against_a_clean_run(self):
        """Replay the final entries and results in a new event, and compare the tables of the entries that stayed."""
        field = list(self.in_the_draw().order_by("seed"))
        clean = self.cast.started(self.cast.players(len(field)), **self.plan)
        twin = dict(zip((each.pk for each in field), clean.entries.order_by("seed"), strict=True))
        leaver = next(iter(self.reference.withdrawn), None)
        results = [(self.reference.fixtures[key], result) for key, result in self.reference.results.items()]
        for fixture, result in sorted(results, key=lambda each: [leaver] not in each[0].sides):
            if [leaver] not in fixture.sides and leaver:
                withdrawals.withdraw(self.cast.owner, twin[leaver])
            home, away = (twin[side[0]] for side in fixture.sides)
            match = Match.objects.filter(sides__entry=home, state="ready").filter(sides__entry=away).first()
            if not isinstance(result, Played):
                result = {twin[each].pk for each in result}
            elif match.sides.first().entry != home:
                result = Played(*(figures[::-1] for figures in result))
            enter_result(self.cast.owner, match, as_score(result))
            process_pending(self.cast.club)
        if leaver:
            with suppress(Conflict):
                withdrawals.withdraw(self.cast.owner, twin[leaver])
        for entry, points in self.reference.deducted.items():
            with suppress(Conflict):
                organiser_changes.deduct_points(self.cast.owner, twin[entry], points, "Late")
        reached, direct = table_on_the_site(self.snapshot, 0), table_on_the_site(Snapshot(clean), 0)
        stayed = reached.keys() - {leaver}
        assert {entry: reached[entry][1:] for entry in stayed} == {
            entry: direct[twin[entry].pk][1:] for entry in stayed
        }


def as_score(result):
    return Score(**result._asdict()) if isinstance(result, Played) else Score(absent=sorted(result))


QUICK = [("round-robin", "caribbean"), ("swiss", "usual"), ("drive", "yorkshire"), ("progressive", "hands")]
CASES = [
    pytest.param(format, scheme, marks=[] if (format, scheme) in QUICK else [pytest.mark.slow])
    for format, scheme in [
        *product([format for format in FORMATS if "progressive" not in format], SCHEMES),
        *product(["progressive", "progressive-drive", "round-robin", "one-table", "three-handed"], ["hands"]),
        ("swiss", "other-game"),
    ]
    # A scheme makes no difference to a knockout.
    if "knockout" not in format or scheme == "usual"
    if format != "day-of-groups" or scheme == "caribbean"
]


@pytest.mark.parametrize(("format", "scheme"), CASES)
def test_the_table_agrees_with_an_independent_calculation_after_every_step(cast, format, scheme):
    for seed in range(FUZZ - 1, 2 * FUZZ - 1):
        # Rolling back is quicker than committing. No task runs, so results are processed by a direct call.
        with transaction.atomic():
            print("seed", seed)
            event = RandomEvent(cast, format, scheme, seed)
            event.run()
            event.check_the_end()
            if format in ("round-robin", "home-and-away") and len(event.reference.withdrawn) < 2:
                event.check_against_a_clean_run()
            transaction.set_rollback(True)
