from datetime import timedelta

import pytest
from django.utils import timezone

from tests.cast import at_once, line, matches_of, status
from tournaments.competitions import draws, entries, teams
from tournaments.errors import Conflict, Forbidden, Invalid
from tournaments.models import AuditEntry, Membership, RatingChange, Report, Result, Team
from tournaments.pairing.match_rules import MatchRule
from tournaments.pairing.schemes import Scheme
from tournaments.results import reports, scores
from tournaments.results.preview import preview
from tournaments.results.score import GameScore, Score
from tournaments.results.seen import fingerprint


@pytest.fixture
def semi(cast):
    """A best of three between two plain members, who are `cast.member` and `cast.outsider`."""
    Membership.objects.create(club=cast.club, user=cast.outsider)
    field = [cast.player_of(cast.member), *cast.players("BC"), cast.player_of(cast.outsider)]
    return matches_of(cast.started(field, best_of=3))[0]


def state(cast, match):
    cast.tasks.run()
    match = matches_of(match.stage.competition, pk=match.pk)[0]
    return match.state, match.games


class TestReports:
    def test_a_report_counts_for_nothing_until_the_other_side_confirms(self, cast, semi):
        reports.report(cast.member, semi, Score(games=[2, 1]))
        assert (state(cast, semi), cast.ratings()) == (("reported", None), {})
        with pytest.raises(Conflict, match="no such report"):
            reports.confirm(cast.member, semi)
        reports.confirm(cast.outsider, semi)
        assert (state(cast, semi), Report.objects.count()) == (("done", [2, 1]), 0)
        with pytest.raises(Conflict, match="already has its result"):
            reports.report(cast.outsider, semi, Score(games=[0, 2]))

    def test_only_the_players_report_and_only_a_possible_score(self, cast, semi):
        with pytest.raises(Forbidden):
            reports.report(cast.member, matches_of(semi.stage.competition)[1], Score(games=[2, 0]))
        with pytest.raises(Invalid):
            reports.report(cast.member, semi, Score(games=[1, 0]))
        assert state(cast, semi) == ("ready", None)

    def test_a_report_changed_since_it_was_seen_is_not_confirmed(self, cast, semi):
        reports.report(cast.member, semi, Score(games=[0, 2]))
        seen = fingerprint(matches_of(semi.stage.competition)[0])
        reports.report(cast.member, semi, Score(games=[2, 0]))
        with pytest.raises(Conflict):
            reports.confirm(cast.outsider, semi, seen=seen)

    def test_an_unanswered_report_stands_after_the_set_time(self, cast, semi):
        reports.report(cast.member, semi, Score(games=[2, 0]))
        for hours, expected in ((23, ("reported", None)), (25, ("done", [2, 0]))):
            Report.objects.update(reported_at=timezone.now() - timedelta(hours=hours))
            cast.tasks.sweep()
            assert state(cast, semi) == expected

    def report_at_once(self, cast, semi, *games):
        apis = [cast.api(cast.member), cast.api(cast.outsider)]
        calls = [
            lambda api=api, won=won: api("POST", f"/matches/{semi.pk}/reports", {"games": won})
            for api, won in zip(apis, games, strict=True)
        ]
        assert [answer.status_code for answer in at_once(*calls)] == [200, 200]

    def test_both_report_alike_at_the_same_instant(self, cast, semi):
        self.report_at_once(cast, semi, [2, 1], [2, 1])
        assert (state(cast, semi), Result.objects.count(), RatingChange.objects.count()) == (("done", [2, 1]), 1, 2)
        assert line(matches_of(semi.stage.competition)[2]) == "Member v To be decided"

    def test_both_report_differently_at_the_same_instant_and_a_scorer_settles(self, cast, semi):
        self.report_at_once(cast, semi, [2, 1], [1, 2])
        Report.objects.update(reported_at=timezone.now() - timedelta(days=9))
        cast.tasks.sweep()
        assert (state(cast, semi), Result.objects.count()) == (("disputed", None), 0)
        cast.api(cast.scorer).ok("POST", f"/matches/{semi.pk}/confirm", {"entry": semi.sides.all()[1].entry_id})
        assert state(cast, semi) == ("done", [1, 2])
        logged = AuditEntry.objects.filter(action__startswith="result").values_list("action", flat=True)
        assert list(logged) == ["result.entered", "result.disputed", "result.reported"]


@pytest.mark.parametrize(
    ("score", "reason"),
    [
        ({}, "the table has a bonus"),
        ({"points": [10, 60]}, "A must have scored at least 44 points"),
        ({"points": [44, 9], "hang_jacks": [45, 0]}, "45 hang jacks"),
    ],
)
def test_totals_that_cannot_be_right(cast, score, reason):
    plan = {"format": "swiss", "match_rule": MatchRule("games", 4), "scheme": Scheme(aggregate_bonus=2)}
    with pytest.raises(Invalid, match=reason):
        cast.enter(matches_of(cast.started(cast.players("AB"), **plan))[0], [4, 0], **score)


def test_a_preview_shows_what_would_change_and_changes_nothing(cast):
    cup = cast.started(cast.players("ABCD"))
    cast.favourites_win(cup)
    first, _, final = matches_of(cup)
    before = cast.ratings(), AuditEntry.objects.count()
    shown = preview(
        cast.owner, cup, lambda later: scores.enter_result(cast.owner, first, Score(games=[0, 1]), later=later)
    )
    assert shown.affected == [final.pk]
    assert [(each.before, each.after) for each in shown.matches] == [
        ("A v D, 1–0", "A v D, 0–1"),
        ("A v B, 1–0", "D v B"),
    ]
    assert ("D", 1483, 1518) in [(each.name, each.before, each.after) for each in shown.ratings]
    assert (status(cup), (cast.ratings(), AuditEntry.objects.count()), list(cast.tasks.waiting)) == (
        ("finished", "A"),
        before,
        [],
    )


class TestTeams:
    @pytest.fixture
    def match(self, cast):
        """A race to 2 over two tables. The member captains Kings, whose fifth player is a substitute."""
        kings, queens = [cast.player_of(cast.member), *cast.players("ABCD")], cast.players("WXYZ")
        league = cast.draft(format="round-robin", entry_kind="team", tables=2, match_rule=MatchRule("race-to", 2))
        team = teams.save_team(cast.member, Team(club=cast.club), "Kings", kings, kings[0])
        entries.enter(cast.member, league, team=team)
        entries.enter(cast.owner, league, queens, title="Queens")
        draws.start(cast.owner, league)
        self.id = {player.name[0]: player.pk for player in kings + queens}
        return matches_of(league)[0]

    def game(self, points, kings=None, queens=None, **more):
        line_ups = [[self.id[name] for name in side] for side in (kings, queens)] if kings else None
        return GameScore(points=points, line_ups=line_ups, **more)

    def test_totals_without_line_ups_are_not_rated(self, cast, match):
        cast.enter(match, [2, 1])
        assert (status(match.stage.competition), cast.ratings("pairs")) == (("finished", "Kings"), {})

    def test_game_by_game_rates_each_line_up(self, cast, match):
        games = [self.game([11, 4], "AB", "WX", hang_jacks=[2, 0]), self.game([9, 12]), self.game([11, 0], "AM", "YZ")]
        cast.enter(match, by_game=games)
        sides = matches_of(match.stage.competition)[0].sides.all()
        assert [(side.games, side.points, side.hang_jacks) for side in sides] == [(2, 31, 2), (1, 16, 0)]
        assert sorted(RatingChange.objects.values_list("player__name", flat=True)) == ["A", "A", "B", "Member", *"WXYZ"]
        cast.enter(match, by_game=[games[0], games[0]])
        assert (sorted(cast.ratings("pairs")), state(cast, match)) == (list("ABWX"), ("done", [2, 0]))

    @pytest.mark.parametrize(
        ("games", "reason"),
        [
            ([([11, 11],)], "Game 1: Exactly one side must reach 11"),
            ([([11, 0],)], "1–0 is not possible"),
            ([([11, 0],)] * 3, "Game 3: The match was already over"),
            ([([11, 0], "AW", "XY")], "does not play for Kings"),
            ([([11, 0], "AA", "XY")], "named twice"),
        ],
    )
    def test_an_impossible_card_says_why(self, cast, match, games, reason):
        with pytest.raises(Invalid, match=reason):
            cast.enter(match, by_game=[self.game(*game) for game in games])
        assert not Result.objects.exists()

    def test_a_captain_names_the_line_up_of_their_own_team_only(self, cast, match):
        api, (kings, queens) = cast.api(cast.member), match.sides.all()
        tables = [[self.id["M"], self.id["D"]], [self.id["A"], self.id["C"]]]
        api.ok("PUT", f"/matches/{match.pk}/line-ups", {"entry": kings.entry_id, "tables": tables})
        named = teams.line_ups(match.stage.competition, kings)
        assert [[player.pk for player in players] for players in named.values()] == tables
        assert (
            api("PUT", f"/matches/{match.pk}/line-ups", {"entry": queens.entry_id, "tables": tables}).status_code == 403
        )

    def test_nobody_plays_for_two_teams_in_one_event(self, cast, match):
        kings, queens = Team.objects.all()
        with pytest.raises(Conflict, match="W has already entered Cup for Queens"):
            teams.save_team(cast.member, kings, "Kings", [queens.squad.first()], kings.captain)
        assert (kings.squad.count(), teams.team_named(cast.club, " kINGS ")) == (5, kings)
