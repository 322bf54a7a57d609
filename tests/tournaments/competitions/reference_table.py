"""An independent calculation of a first stage's table, from the rules in docs/competitions.md and docs/hands.md.

It shares no code with the site. It is given the fixtures, and keeps its own record of results and withdrawals.
"""

from collections import Counter, namedtuple
from fractions import Fraction
from math import floor

#: `sides` is a list of lists of entries. A bye has one side.
Fixture = namedtuple("Fixture", "round sides")
Played = namedtuple("Played", "games points hang_jacks")
MatchFigures = namedtuple(
    "MatchFigures",
    "result points games_for games_against hang_jacks_for hang_jacks_against met kind scored conceded",
    defaults=(0, 0),
)
LOW_IS_GOOD = ("games_against", "hang_jacks_against")


def everyone(fixture):
    return [entry for side in fixture.sides for entry in side]


class ReferenceTable:
    def __init__(self, *, order, full_score, all_play_all, individuals, win, draw, per_game, bonus, averages, sits_out):
        self.order, self.full_score, self.all_play_all, self.individuals = order, full_score, all_play_all, individuals
        self.for_result, self.per_game, self.bonus = {"win": win, "draw": draw, "loss": 0}, per_game, bonus
        self.averages, self.sits_out = averages, sits_out
        self.group_of, self.fixtures = {}, {}
        #: By fixture: `Played`, or the set of entries that did not come.
        self.results = {}
        #: By fixture: the entries that gave it up by withdrawing.
        self.given_up = {}
        self.withdrawn, self.deducted = set(), Counter()

    def set_fixtures(self, group_of, fixtures):
        self.group_of, self.fixtures = group_of, fixtures
        for key in fixtures.keys() - self.given_up.keys():
            self.clear(key)

    def score(self, key, result):
        self.results[key], self.given_up[key] = result, set()

    def clear(self, key):
        self.results.pop(key, None)
        self.given_up[key] = self.withdrawn & set(everyone(self.fixtures[key]))

    def withdraw(self, entry):
        own = [key for key, each in self.fixtures.items() if entry in everyone(each) and key not in self.results]
        earned = [key for key in own if self.needs_no_play(key) and self.is_round_played_for(self.fixtures[key])]
        self.withdrawn.add(entry)
        for key in set(own) - set(earned):
            self.given_up[key].add(entry)

    def reinstate(self, entry):
        self.withdrawn.discard(entry)
        for key in self.fixtures:
            if entry in self.given_up[key]:
                self.clear(key)

    def needs_no_play(self, key):
        return len(self.fixtures[key].sides) == 1 or bool(self.given_up[key])

    def is_round_played_for(self, fixture):
        return any(self.is_played(entry, fixture.round) for entry in everyone(fixture))

    def is_played(self, entry, number):
        """Return whether a round has been played in this entry's group."""
        group = self.group_of[entry]
        own = {key: each for key, each in self.fixtures.items() if group in map(self.group_of.get, everyone(each))}
        keys = [key for key, each in own.items() if each.round == number]
        if any(key in self.results for key in keys):
            return True
        earlier = [each.round for each in own.values() if each.round < number]
        return all(map(self.needs_no_play, keys)) and (not earlier or self.is_played(entry, max(earlier)))

    def struck_out(self):
        def left_early(entry):
            own = [key for key, each in self.fixtures.items() if entry in everyone(each) and len(each.sides) > 1]
            return sum(entry in self.given_up[key] for key in own) > len(own) / 2

        return set(filter(left_early, self.withdrawn)) if self.all_play_all else set()

    def line(self, entry, key):
        """Return what a fixture is worth to an entry, "bye" if it counts as one, or None if it does not count."""
        fixture, result, gone = self.fixtures[key], self.results.get(key), self.given_up[key]
        at = next(index for index, side in enumerate(fixture.sides) if entry in side)
        others = [index for index in range(len(fixture.sides)) if index != at]
        if isinstance(result, Played):
            ours, best = result.games[at], max(result.games[index] for index in others)
            outcome = "win" if ours > best else "loss" if ours < best else "draw"
            top, conceded = max(result.points), max(result.points[index] for index in others)
            if not any(result.games) and result.points[at] < top:
                outcome = "loss"
            share = Fraction(self.bonus, result.points.count(top)) if result.points[at] == top else 0
            points = self.for_result[outcome] + self.per_game * ours + share
            met = [other for index in others for other in fixture.sides[index]]
            lost, hung = sum(result.games) - ours, result.hang_jacks[at]
            figures = (ours, lost, hung, sum(result.hang_jacks) - hung)
            return MatchFigures(outcome, points, *figures, met, "played", result.points[at], conceded)
        missing = result or gone
        partner_missing = entry not in missing and missing & set(fixture.sides[at])
        if len(fixture.sides) == 1 or (gone and self.individuals) or partner_missing:
            return "bye" if entry not in gone and self.is_played(entry, fixture.round) else None
        if not missing or not self.is_round_played_for(fixture):
            return None
        if entry not in missing:
            points = self.for_result["win"] + self.per_game * self.full_score + self.bonus
            return MatchFigures("win", points, self.full_score, 0, 0, 0, list(missing), "unplayed")
        nobody_came = all(missing & set(side) for side in fixture.sides)
        met = [other for index in others for other in set(fixture.sides[index]) & missing or fixture.sides[index]]
        return MatchFigures("loss", 0, 0, 0 if nobody_came else self.full_score, 0, 0, met, "unplayed")

    def usual_points(self, played, fixtures):
        """Return the average points for and against in an entry's played matches or, if it has none, in everyone's."""
        keys = [key for key in fixtures if isinstance(self.results.get(key), Played)]
        played = played or [self.line(entry, key) for key in keys for entry in everyone(fixtures[key])]
        return {
            name: floor(Fraction(sum(getattr(each, name) for each in played), len(played) or 1) + Fraction(1, 2))
            for name in ("scored", "conceded")
        }

    def worst_points(self, number, fixtures):
        results = [self.results.get(key) for key, each in fixtures.items() if each.round == number]
        scores = [0, *(points for each in results if isinstance(each, Played) for points in each.points)]
        return {"scored": min(scores), "conceded": max(scores)}

    def lines(self, entry, fixtures, with_byes):
        own = {key: self.line(entry, key) for key, each in fixtures.items() if entry in everyone(each)}
        found = list(own.values())
        lines = played = [each for each in found if isinstance(each, MatchFigures) and each.kind == "played"]
        usual = self.usual_points(played, fixtures)
        for key, each in own.items():
            if isinstance(each, MatchFigures) and each.kind == "unplayed":
                points = usual if each.result == "win" else self.worst_points(fixtures[key].round, fixtures)
                lines = [*lines, each._replace(**points)]
        names = ("games_against", "hang_jacks_for", "hang_jacks_against")
        rest = [sum(getattr(each, name) for each in played) // max(1, len(played)) * self.averages for name in names]
        if self.sits_out and not self.averages:
            bye = MatchFigures("draw", self.for_result["draw"], 0, *rest, [], "bye")
        else:
            points = self.for_result["win"] + self.per_game * self.full_score + self.bonus
            bye = MatchFigures("win", points, self.full_score, *rest, [], "bye")
        return lines + [bye._replace(**usual)] * found.count("bye") * with_byes

    def table(self, group=0):
        """Return each entry's place, matches and figures, with the figures in the order of the criteria."""
        struck = self.struck_out()
        fixtures = {key: each for key, each in self.fixtures.items() if not struck & set(everyone(each))}
        sizes = Counter(own for entry, own in self.group_of.items() if entry not in struck)
        averaged = not group and self.all_play_all and len({size for size in sizes.values() if size > 1}) > 1
        lines = {entry: self.lines(entry, fixtures, not averaged) for entry in self.group_of if entry not in struck}
        field = [entry for entry in lines if group in (0, self.group_of[entry])]

        def scaled(entry, total):
            return Fraction(total) / (max(1, len(lines[entry])) if averaged else 1)

        def worth(line, name):
            opponents = sum(scaled(other, sum(each.points for each in lines[other])) for other in line.met)
            return {
                "wins": line.result == "win",
                "game_difference": line.games_for - line.games_against,
                "game_points_for": line.scored,
                "game_point_difference": line.scored - line.conceded,
                "buchholz": opponents,
                "sonneborn_berger": opponents * {"win": 1, "draw": Fraction(1, 2), "loss": 0}[line.result],
            }.get(name, getattr(line, name, 0))

        figures = {entry: [] for entry in field}
        for name in self.order:
            so_far = {entry: list(own) for entry, own in figures.items()}
            for entry in field:
                if name == "head_to_head":
                    level = {other for other in field if so_far[other] == so_far[entry]}
                    figures[entry].append(sum(each.points for each in lines[entry] if level & set(each.met)))
                else:
                    total = sum(worth(each, name) for each in lines[entry])
                    figures[entry].append(scaled(entry, total - self.deducted[entry] * (name == self.order[0])))

        def strength(entry):
            return [
                -each if name in LOW_IS_GOOD else each for name, each in zip(self.order, figures[entry], strict=True)
            ]

        return {
            entry: (
                1 + sum(strength(other) > strength(entry) for other in field),
                len(lines[entry]),
                [
                    round(float(each), 4)
                    for name, each in zip(self.order, figures[entry], strict=True)
                    if name != "head_to_head"
                ],
            )
            for entry in field
        }
