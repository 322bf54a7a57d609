"""Players' reports, stale score forms, previews of corrections and team matches."""

from collections import Counter
from datetime import timedelta

import pytest
from django.utils import timezone

from core.errors import Conflict, Forbidden, Invalid
from tests.support.cast import describe_match, match_between, matches_of, state_and_champion
from tests.support.concurrency import run_concurrently
from tests.support.pages import Page
from tests.support.rating_changes import rating_changes
from tests.tournaments.leagues.scenes import play_out, publish_season
from tournaments.competitions.draw import drafts
from tournaments.competitions.entries import registration, team_line_ups, teams
from tournaments.leagues import closing
from tournaments.models import AuditEntry, Membership, Report, Result, Team
from tournaments.pairing.match_rules import MatchRule
from tournaments.pairing.ranking.schemes import Scheme
from tournaments.results import entry, reports
from tournaments.results.match_score import GameScore, Score
from tournaments.results.previews import preview_correction


@pytest.fixture
def semi(cast):
    """Return a best-of-three semi-final between two ordinary members, `cast.member` and `cast.outsider`."""
    Membership.objects.create(club=cast.club, user=cast.outsider)
    field = [cast.player_of(cast.member), *cast.players("BC"), cast.player_of(cast.outsider)]
    return matches_of(cast.started(field, best_of=3))[0]


def reload(match):
    return matches_of(match.stage.competition, pk=match.pk)[0]


def state(cast, match):
    cast.tasks.run()
    return reload(match).state, reload(match).games


class TestReports:
    def test_a_report_counts_for_nothing_until_the_other_side_confirms(self, cast, semi):
        reports.report_score(cast.member, semi, Score(games=[2, 1]))
        assert (state(cast, semi), cast.ratings()) == (("reported", None), {})
        with pytest.raises(Conflict, match="no such report"):
            reports.confirm_report(cast.member, semi)
        reports.confirm_report(cast.outsider, semi)
        assert (state(cast, semi), Report.objects.count()) == (("done", [2, 1]), 0)
        with pytest.raises(Conflict, match="already has its result"):
            reports.report_score(cast.outsider, semi, Score(games=[0, 2]))

    def test_only_the_players_report_and_only_a_possible_score(self, cast, semi):
        with pytest.raises(Forbidden):
            reports.report_score(cast.member, matches_of(semi.stage.competition)[1], Score(games=[2, 0]))
        with pytest.raises(Invalid):
            reports.report_score(cast.member, semi, Score(games=[1, 0]))
        assert state(cast, semi) == ("ready", None)

    def test_an_unanswered_report_stands_after_the_set_time(self, cast, semi):
        reports.report_score(cast.member, semi, Score(games=[2, 0]))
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
        assert [answer.status_code for answer in run_concurrently(*calls)] == [200, 200]

    def test_both_report_alike_at_the_same_instant(self, cast, semi):
        self.report_at_once(cast, semi, [2, 1], [2, 1])
        assert (state(cast, semi), Result.objects.count(), len(rating_changes())) == (("done", [2, 1]), 1, 2)
        assert describe_match(matches_of(semi.stage.competition)[2]) == "Member v To be decided"

    def test_both_report_differently_at_the_same_instant_and_a_scorer_settles(self, cast, semi):
        self.report_at_once(cast, semi, [2, 1], [1, 2])
        Report.objects.update(reported_at=timezone.now() - timedelta(days=9))
        cast.tasks.sweep()
        assert (state(cast, semi), Result.objects.count()) == (("disputed", None), 0)
        cast.api(cast.scorer).ok("POST", f"/matches/{semi.pk}/confirm", {"entry": semi.sides.all()[1].entry_id})
        assert state(cast, semi) == ("done", [1, 2])
        logged = AuditEntry.objects.filter(action__startswith="result").values_list("action", flat=True)
        assert list(logged) == ["result.entered", "result.disputed", "result.reported"]


class TestWithdrawing:
    @pytest.mark.parametrize("who", ["member", "scorer"])
    def test_the_side_or_a_scorer_withdraws_on_the_page_and_the_match_resumes(self, cast, semi, who):
        reports.report_score(cast.member, semi, Score(games=[2, 1]))
        assert "Withdraw the report" not in Page(cast, cast.outsider, semi.get_absolute_url()).text
        Page(cast, getattr(cast, who), semi.get_absolute_url()).press("Withdraw the report")
        assert (state(cast, semi), Report.objects.count(), reload(semi).attempt) == (("ready", None), 0, semi.attempt)

    def test_a_link_or_the_api_withdraws_only_its_own_sides(self, cast, semi):
        route = f"/matches/{semi.pk}/reports"
        reports.report_score(cast.member, semi, Score(games=[2, 1]))
        assert cast.api(cast.outsider)("DELETE", f"{route}?entry={semi.sides.all()[0].entry_id}").status_code == 409
        reports.withdraw_report(semi.sides.all()[0].players[0], semi)
        reports.report_score(cast.member, semi, Score(games=[2, 0]))
        assert cast.api(cast.member).ok("DELETE", route)["state"] == "ready"

    def test_the_report_that_is_left_from_a_dispute_waits_afresh(self, cast, semi):
        reports.report_score(cast.member, semi, Score(games=[2, 1]))
        reports.report_score(cast.outsider, semi, Score(games=[1, 2]))
        Report.objects.update(reported_at=timezone.now() - timedelta(days=9))
        reports.withdraw_report(cast.outsider, semi)
        cast.tasks.sweep()
        assert state(cast, semi) == ("reported", None)

    def test_a_result_that_stands_cannot_be_withdrawn(self, cast, semi):
        reports.report_score(cast.member, semi, Score(games=[2, 1]))
        reports.confirm_report(cast.outsider, semi)
        with pytest.raises(Conflict, match="already has its result"):
            reports.withdraw_report(cast.member, semi)


class TestStalePages:
    @pytest.mark.parametrize(("who", "button"), [("member", "Send the report"), ("scorer", "Save the result")])
    def test_a_form_for_other_entries_is_refused_and_emptied(self, cast, semi, who, button):
        _, other, final = matches_of(semi.stage.competition)
        cast.enter(semi, [2, 0])
        cast.enter(other, [2, 0])
        page = Page(cast, getattr(cast, who), final.get_absolute_url())
        cast.enter(other, [0, 2])
        page = page.press(button, games="0-2")
        assert ("Who is in this match changed" in page.text, " checked" in page.html) == (True, False)
        assert state(cast, final) == ("ready", None)

    def test_the_other_sides_report_does_not_make_a_report_stale(self, cast, semi):
        page = Page(cast, cast.member, semi.get_absolute_url())
        reports.report_score(cast.outsider, semi, Score(games=[2, 1]))
        page.press("Send the report", games="2-1")
        assert state(cast, semi) == ("done", [2, 1])

    @pytest.mark.parametrize(("who", "button"), [("member", "Send the report"), ("scorer", "Save the result")])
    def test_a_different_report_that_was_not_seen_is_not_overwritten(self, cast, semi, who, button):
        page = Page(cast, getattr(cast, who), semi.get_absolute_url())
        reports.report_score(cast.member, semi, Score(games=[2, 1]))
        assert "changed while you had the page open" in page.press(button, games="0-2").text
        assert Report.objects.get().score == {"games": [2, 1]}

    @pytest.mark.parametrize(("who", "button"), [("outsider", "Confirm"), ("scorer", "Withdraw the report")])
    def test_a_changed_report_is_not_answered(self, cast, semi, who, button):
        reports.report_score(cast.member, semi, Score(games=[2, 1]))
        page = Page(cast, getattr(cast, who), semi.get_absolute_url())
        reports.report_score(cast.member, semi, Score(games=[2, 0]))
        assert (page.press(button).response.status_code, state(cast, semi)) == (409, ("reported", None))

    @pytest.mark.parametrize("button", ["Save the result", "Clear the result"])
    def test_a_change_to_only_the_hang_jacks_is_not_lost(self, cast, semi, button):
        cast.enter(semi, [2, 1])
        page = Page(cast, cast.scorer, semi.get_absolute_url()).press(button, games="2-0")
        cast.enter(semi, [2, 1], hang_jacks=[1, 0])
        assert "changed while you had the page open" in page.press("Make the change").text
        assert (state(cast, semi), reload(semi).sides.all()[0].hang_jacks) == (("done", [2, 1]), 1)

    def test_only_the_matches_that_were_listed_are_voided(self, cast):
        cup = cast.started(cast.players("ABCD"), third_place=True)
        first, second, *later = matches_of(cup)
        for match in (first, second, later[0]):
            cast.enter(match, [1, 0])
        page = Page(cast, cast.organiser, first.get_absolute_url()).press("Save the result", games="0-1")
        cast.enter(later[1], [1, 0])
        page = page.press("Void it")
        assert ("Another match has begun" in page.text, state(cast, later[1])) == (True, ("done", [1, 0]))
        page.press("Void them")
        assert [state(cast, match)[0] for match in later] == ["ready", "ready"]


class TestPreviews:
    def preview_text(self, cast, match, games):
        return Page(cast, cast.organiser, match.get_absolute_url()).press("Save the result", games=games).text

    def test_places_are_shown_within_their_group(self, cast):
        cup = cast.started(cast.players("ABCDEF"), format="round-robin", groups=2, qualifiers=1)
        cast.favourites_win(cup, stage__number=1)
        match = match_between(cup, "A", "D")
        text = self.preview_text(cast, match, "-".join(map(str, match.games[::-1])))
        assert "A (Group A) 1 → 2 D (Group A) 2 → 1" in text

    def test_a_change_to_a_closed_seasons_promotion_is_said(self, cast):
        season = publish_season(cast, "A B", "X Y", movers=1, options={"legs": 1})
        for division in season.divisions:
            play_out(cast, division)
        closing.close_season(cast.owner, season, "Next")
        match = match_between(season.divisions[1], "X", "Y")
        page = Page(cast, cast.organiser, match.get_absolute_url())
        text = page.press("Save the result", games_0=match.games[1], games_1=match.games[0]).text
        assert "Y belongs in Division 1 next season" in text

    def test_a_second_final_that_is_no_longer_needed_says_so(self, cast):
        cup = cast.started(cast.players("AB"), format="double-knockout")
        cast.beat(cup, "A", "B")
        text = self.preview_text(cast, cast.beat(cup, "B", "A"), "1-0")
        assert ("Not needed" in text, "Nobody" in text) == (True, False)


def test_one_partner_in_a_drive_can_be_marked_absent(cast):
    (match,) = matches_of(cast.started(cast.players("ABCD"), format="drive", rounds=1))
    absent = match.sides.all()[0].partner
    Page(cast, cast.scorer, match.get_absolute_url()).press("Record the absence", absent=absent.pk)
    assert [side.absentees for side in reload(match).sides.all()] == [[absent.pk], []]
    assert f"{absent.name}: no show" in Page(cast, None, match.get_absolute_url()).text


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


@pytest.mark.parametrize(
    ("preset", "possible", "impossible"),
    [
        ("pitch", [11, -14], {(-14, 11): "at least 11", (10, -4): "at least 11", (12, 11): "more than 10"}),
        ("all-fours", [11, 10], {(11, 12): "more than 10", (11, -1): "cannot be below nil"}),
    ],
)
def test_points_that_contradict_the_winner_are_refused(cast, preset, possible, impossible):
    (match,) = matches_of(cast.started(cast.players("AB"), preset=preset))
    for points, reason in impossible.items():
        with pytest.raises(Invalid, match=reason):
            cast.enter(match, [1, 0], points=list(points))
    cast.enter(match, [1, 0], points=possible)
    assert [side.points for side in matches_of(match.stage.competition)[0].sides.all()] == possible


def test_a_preview_shows_what_would_change_and_changes_nothing(cast):
    cup = cast.started(cast.players("ABCD"))
    cast.favourites_win(cup)
    first, _, final = matches_of(cup)
    before = cast.ratings(), AuditEntry.objects.count()
    preview = preview_correction(
        cast.owner, first, lambda later: entry.enter_result(cast.owner, first, Score(games=[0, 1]), later=later)
    )
    assert preview.affected == [final.pk]
    assert [(each.before, each.after) for each in preview.matches] == [
        ("A v D, 1–0", "A v D, 0–1"),
        ("A v B, 1–0", "D v B"),
    ]
    assert ("D", 1483, 1518) in [(each.name, each.before, each.after) for each in preview.ratings]
    assert (state_and_champion(cup), (cast.ratings(), AuditEntry.objects.count()), list(cast.tasks.waiting)) == (
        ("finished", "A"),
        before,
        [],
    )


class TestTeams:
    @pytest.fixture
    def match(self, cast):
        """Return a race to 2 over two tables. The member captains Kings, whose fifth player is a substitute."""
        kings, queens = [cast.player_of(cast.member), *cast.players("ABCD")], cast.players("WXYZ")
        league = cast.draft(format="round-robin", entry_kind="team", tables=2, match_rule=MatchRule("race-to", 2))
        team = teams.save_team(cast.member, Team(club=cast.club), "Kings", kings, kings[0])
        registration.enter(cast.member, league, team=team)
        registration.enter(cast.owner, league, queens, title="Queens")
        drafts.publish_draw(cast.owner, league)
        self.id = {player.name[0]: player.pk for player in kings + queens}
        return matches_of(league)[0]

    def game(self, points, kings=None, queens=None, **more):
        line_ups = [[self.id[name] for name in side] for side in (kings, queens)] if kings else None
        return GameScore(points=points, line_ups=line_ups, **more)

    def test_totals_without_line_ups_are_not_rated(self, cast, match):
        cast.enter(match, [2, 1])
        assert (state_and_champion(match.stage.competition), cast.ratings("pairs")) == (("finished", "Kings"), {})

    def test_game_by_game_rates_each_line_up(self, cast, match):
        games = [self.game([11, 4], "AB", "WX", hang_jacks=[2, 0]), self.game([9, 12]), self.game([11, 0], "AM", "YZ")]
        cast.enter(match, by_game=games)
        sides = matches_of(match.stage.competition)[0].sides.all()
        assert [(side.games, side.points, side.hang_jacks) for side in sides] == [(2, 31, 2), (1, 16, 0)]
        changed = {name: len(rating_changes(player__name=name)) for name in cast.ratings("pairs")}
        assert changed == Counter(["A", "A", "B", "Member", *"WXYZ"])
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
        named = team_line_ups.line_ups_by_table(match.stage.competition, kings)
        assert [[player.pk for player in players] for players in named.values()] == tables
        assert (
            api("PUT", f"/matches/{match.pk}/line-ups", {"entry": queens.entry_id, "tables": tables}).status_code == 403
        )

    def test_nobody_plays_for_two_teams_in_one_event(self, cast, match):
        kings, queens = Team.objects.all()
        with pytest.raises(Conflict, match="W has already entered Cup for Queens"):
            teams.save_team(cast.member, kings, "Kings", [queens.squad.first()], kings.captain)
        assert (kings.squad.count(), teams.find_team_by_name(cast.club, " kINGS ")) == (5, kings)
