"""Match cards: two captains' cards become one, and a correction changes only what it gives."""

from datetime import timedelta

import pytest
from django.utils import timezone

from core.errors import Conflict, Invalid
from tests.support.cast import matches_of
from tests.support.pages import Page
from tests.tournaments.leagues.scenes import draft_season, london
from tournaments.competitions.entries import team_line_ups, teams
from tournaments.leagues import fixtures
from tournaments.leagues.division_summary import DivisionSummary
from tournaments.models import AuditEntry, Membership, Player, Rating, Report, Result, Team
from tournaments.results import cards, reports
from tournaments.results.match_score import GameScore, Score
from tournaments.results.storage import SideScore, store_live_game

POINTS = ([3, 0], [0, 2], [1, 0])


class Night:
    """A match of three pairs games, just played. The member captains the home team, and the outsider the visitors."""

    def __init__(self, cast, time_machine):
        time_machine.move_to(london("2026-10-01 12:00").timestamp())
        Membership.objects.create(club=cast.club, user=cast.outsider)
        self.cast, self.season = cast, draft_season(cast, "Kings Queens")
        people = [cast.player_of(cast.member), cast.player_of(cast.outsider), *cast.players("ABCWXY")]
        self.people = {player.name[0]: player for player in people}
        fixtures.publish_fixtures(cast.owner, self.season)
        self.home, self.away = (side.entry.team for side in self.match.sides.all())
        self.squad(self.home, "MABC")
        self.squad(self.away, "OWXY")
        time_machine.move_to(london("2026-10-20 22:00").timestamp())

    @property
    def match(self):
        return matches_of(self.season.divisions[0])[0]

    def squad(self, team, initials):
        players = [self.people[each] for each in initials]
        teams.save_team(self.cast.owner, Team.objects.get(pk=team.pk), team.name, players, players[0])

    def card(self, *games, points=POINTS, hang_jacks=(None, None, None)):
        """Build a card. Each game is text such as "AB-WX" (home players, then away), or "A-" if only A is known."""
        line_ups = [[[self.people[each].pk for each in side] for side in game.split("-")] for game in games]
        rows = zip(points, line_ups, hang_jacks, strict=True)
        return Score(by_game=[GameScore(points=each, line_ups=who, hang_jacks=hung) for each, who, hung in rows])

    def played(self):
        self.cast.tasks.run()
        initials = {player.pk: initial for initial, player in self.people.items()}
        results = cards.load_results(self.match)
        return ["-".join("".join(sorted(map(initials.get, side))) for side in each.line_ups) for each in results]

    def hang_jacks(self):
        self.cast.tasks.run()
        games = cards.build_card(cards.load_results(self.match)).by_game
        return [side.hang_jacks for side in self.match.sides.all()], [game.hang_jacks for game in games]

    def averages(self):
        self.cast.tasks.run()
        return {
            each.name[0]: (each.won, each.games)
            for each in DivisionSummary(self.season, self.season.divisions[0]).averages
        }

    def page(self, user, path=""):
        return Page(self.cast, user, self.match.get_absolute_url() + path)


@pytest.fixture
def night(cast, time_machine):
    return Night(cast, time_machine)


class TestWhoPlayed:
    def test_the_confirming_captain_corrects_their_own_players_and_cannot_change_the_others(self, cast, night):
        reports.report_score(cast.member, night.match, night.card("AB-WX", "AB-WX", "CM-OW"))
        changes = {"player_2_1_1": night.people["Y"].pk, "player_2_0_0": night.people["A"].pk}
        night.page(cast.outsider, "games/").press("Send the card", **changes)
        assert night.played() == ["AB-WX", "AB-WX", "CM-OY"]
        assert night.averages()["W"] == (1, 2)
        assert dict(Rating.objects.filter(player__name__in="WY").values_list("player__name", "games")) == {
            "W": 2,
            "Y": 1,
        }

    def test_games_listed_in_another_order_keep_their_own_players(self, cast, night):
        reports.report_score(cast.member, night.match, night.card("AB-", "AC-", "BC-"))
        reports.report_score(cast.outsider, night.match, night.card("-XY", "-WY", "-WX", points=POINTS[::-1]))
        assert night.played() == ["BC-XY", "AC-WY", "AB-WX"]

    def test_a_captain_can_say_that_their_player_is_not_known(self, cast, night):
        reports.report_score(cast.member, night.match, night.card("AB-WX", "AB-WX", "-WX"))
        reports.report_score(cast.outsider, night.match, night.card("AB-W", "AB-", "AC-WX"))
        assert night.played() == ["AB-W", "AB-", "AC-WX"]

    @pytest.mark.parametrize("settler", ["scorer", "outsider"])
    def test_settling_a_dispute_keeps_each_captains_own_players(self, cast, night, settler):
        reports.report_score(cast.member, night.match, night.card(*["AB-WX"] * 3))
        reports.report_score(cast.outsider, night.match, night.card(*["AC-WY"] * 3, points=([3, 0], [0, 2], [0, 1])))
        reports.confirm_report(getattr(cast, settler), night.match, night.match.sides.all()[0].entry_id)
        assert (night.played(), night.match.games) == (["AB-WY"] * 3, [2, 1])

    def test_cards_with_the_same_totals_and_different_games_are_a_dispute(self, cast, night):
        reports.report_score(cast.member, night.match, night.card("-", "-", "-"))
        reports.report_score(cast.outsider, night.match, night.card("-", "-", "-", points=([2, 0], [0, 2], [2, 0])))
        assert night.match.state == "disputed"

    def test_a_new_card_names_only_those_whom_a_captain_has_picked(self, cast, night):
        picked = [night.people["C"], night.people["M"]]
        team_line_ups.set_line_ups(cast.member, night.match, night.match.sides.all()[0].entry_id, {1: picked})
        points = {f"points_{game}_{side}": POINTS[game][side] for game in range(3) for side in range(2)}
        assert "Nobody is named yet" in night.page(cast.scorer).text
        night.page(cast.scorer, "games/").press("Save the result", **points)
        assert night.played() == ["CM-"] * 3

    def test_named_players_get_their_average_and_only_a_full_table_is_rated(self, cast, night):
        cast.enter(night.match, by_game=night.card("AB-", "A-W", "AC-WX").by_game)
        assert night.averages() == {"A": (2, 3), "B": (1, 1), "C": (1, 1), "W": (1, 2), "X": (0, 1)}
        assert (sorted(cast.ratings("pairs")), cast.ratings("singles")) == (list("ACWX"), {})

    def test_a_team_can_name_its_players_against_one_with_no_squad(self, cast, night):
        teams.save_team(cast.owner, night.away, night.away.name, [], None)
        values = {f"points_{game}_{side}": POINTS[game][side] for game in range(3) for side in range(2)}
        night.page(cast.scorer, "games/").press("Save the result", player_0_0_0=night.people["A"].pk, **values)
        assert night.played() == ["A-", "-", "-"]

    def test_a_row_with_hang_jacks_and_no_points_is_not_passed_over(self, cast, night):
        page = night.page(cast.scorer, "games/").press("Save the result", hang_jacks_1_0=1)
        assert "Give this side’s points" in page.text

    def test_a_scorers_totals_keep_the_card_that_they_agree_with(self, cast, night):
        page = night.page(cast.scorer)
        reports.report_score(cast.member, night.match, night.card(*["AB-WX"] * 3))
        page.press("Save the result", games_0=2, games_1=1, hang_jacks_0=1)
        assert (night.played(), night.hang_jacks()[0]) == (["AB-WX"] * 3, [1, 0])

    def test_one_sides_card_and_the_others_hang_jacks_are_both_kept(self, cast, night):
        reports.report_score(cast.member, night.match, night.card(*["AB-WX"] * 3))
        reports.report_score(cast.outsider, night.match, Score(games=[2, 1], hang_jacks=[1, 2]))
        assert (night.played(), night.hang_jacks()[0]) == (["AB-WX"] * 3, [1, 2])

    def test_a_card_that_comes_after_the_result_is_refused_unless_it_adds_nothing(self, cast, night):
        cast.enter(night.match, by_game=night.card(*["AB-WX"] * 3).by_game)
        reports.report_score(cast.outsider, night.match, night.card(*["-WX"] * 3))
        with pytest.raises(Conflict, match="already has its result"):
            reports.report_score(cast.outsider, night.match, night.card(*["-WY"] * 3))


class TestTheSquadOnTheNight:
    @pytest.mark.parametrize("by", ["outsider", "scorer", "the sweep"])
    def test_a_waiting_card_stands_after_its_player_is_dropped(self, cast, night, by):
        reports.report_score(cast.member, night.match, night.card(*["AB-WX"] * 3))
        night.squad(night.home, "MBC")
        if by == "the sweep":
            Report.objects.update(reported_at=timezone.now() - timedelta(days=2))
            cast.tasks.sweep()
        else:
            night.page(getattr(cast, by)).press("Confirm" if by == "outsider" else "Accept")
        assert (night.played(), night.averages()["A"]) == (["AB-WX"] * 3, (2, 3))

    def test_a_card_can_name_someone_who_left_after_the_night_and_not_before(self, cast, night, time_machine):
        time_machine.move_to(london("2026-10-19 12:00").timestamp())
        night.squad(night.home, "MAB")
        time_machine.move_to(london("2026-10-21 12:00").timestamp())
        night.squad(night.home, "MB")
        with pytest.raises(Invalid, match="does not play for"):
            reports.report_score(cast.member, night.match, night.card(*["BC-"] * 3))
        reports.report_score(cast.member, night.match, night.card(*["AB-"] * 3))
        assert night.match.state == "reported"

    def test_a_player_who_is_deleted_while_the_card_waits_becomes_not_known(self, cast, night):
        reports.report_score(cast.member, night.match, night.card(*["AB-WX"] * 3))
        night.squad(night.home, "MBC")
        Player.objects.filter(name="A").delete()
        night.page(cast.outsider).press("Confirm")
        assert night.played() == ["B-WX"] * 3


class TestCorrections:
    @pytest.fixture(autouse=True)
    def entered(self, cast, night):
        cast.enter(
            night.match, by_game=night.card("AB-WX", "AC-WY", "BC-XY", hang_jacks=([1, 0], [1, 1], None)).by_game
        )

    def correct(self, night, path="", **changes):
        return night.page(night.cast.organiser, path).press("Save the result", **changes).press("Make the change")

    @pytest.mark.parametrize(
        ("given", "totals", "by_game"),
        [
            (("3", "1"), [3, 1], [[1, 0], [1, 1], None]),
            (("2", "0"), [2, 0], [[1, 0], [1, 0], None]),
            (("1", "1"), [1, 1], [[0, 0], [0, 1], None]),
            (("", ""), [None, None], [None, None, None]),
        ],
    )
    def test_changing_the_total_hang_jacks_keeps_the_games_and_their_players(self, cast, night, given, totals, by_game):
        before = night.played(), cast.ratings("pairs")
        self.correct(night, hang_jacks_0=given[0], hang_jacks_1=given[1])
        assert (night.hang_jacks(), (night.played(), cast.ratings("pairs"))) == ((totals, by_game), before)

    def test_correcting_one_player_keeps_the_rest_with_a_total_and_a_dropped_player(self, cast, night):
        self.correct(night, hang_jacks_0=3)
        night.squad(night.home, "MBC")
        self.correct(night, "games/", player_2_0_0=night.people["M"].pk, player_2_0_1=night.people["B"].pk)
        assert (night.played(), night.hang_jacks()[0]) == (["AB-WX", "AC-WY", "BM-XY"], [3, 1])
        assert "Game 3: B & Member 1" in AuditEntry.objects.first().in_words.after

    def test_the_api_keeps_what_it_leaves_out_and_removes_what_is_null(self, cast, night):
        api, route = cast.api(cast.scorer), f"/matches/{night.match.pk}/result"
        api.ok("PUT", route, {"games": [2, 1]})
        api.ok("PUT", route, {"by_game": [{"points": each} for each in POINTS]})
        assert night.hang_jacks()[0] == [2, 1]
        api.ok("PUT", route, {"games": [2, 1], "hang_jacks": None})
        assert (night.hang_jacks()[0], night.played()) == ([None, None], ["AB-WX", "AC-WY", "BC-XY"])

    def test_total_points_cannot_be_changed_without_saying_in_which_game(self, cast, night):
        page = night.page(cast.organiser).press("Save the result", points_0=5)
        assert "The games’ points add up to 4–2" in page.text

    def test_other_totals_say_that_they_erase_the_card(self, cast, night):
        page = night.page(cast.organiser).press("Save the result", games_0=1, games_1=2)
        assert "This erases the match card" in page.text
        page.press("Make the change")
        assert (night.played(), night.match.games) == (["-"], [1, 2])


@pytest.mark.parametrize("emptied", ["hang_jacks", "points"])
def test_emptying_a_figure_of_the_totals_removes_it_and_keeps_the_other(cast, emptied):
    cup = cast.started(cast.players("AB"), best_of=3)
    cast.enter(matches_of(cup)[0], [2, 1], hang_jacks=[2, 1], points=[30, 20])
    page = Page(cast, cast.scorer, matches_of(cup)[0].get_absolute_url())
    page.press("Save the result", **{f"{emptied}_0": "", f"{emptied}_1": ""}).press("Make the change")
    side = matches_of(cup)[0].sides.all()[0]
    assert {"hang_jacks": side.hang_jacks, "points": side.points} == {"hang_jacks": 2, "points": 30, emptied: None}


@pytest.mark.parametrize("best_of", [1, 3])
def test_changing_the_hang_jacks_of_resigned_live_games_keeps_them(cast, best_of):
    cup = cast.started(cast.players("AB"), best_of=best_of, preset="trinidad")
    match = matches_of(cup)[0]
    sides = [
        SideScore(line_up=[side.players[0].pk], entry_id=side.entry_id, games=won, points=points, hang_jacks=0)
        for side, won, points in zip(match.sides.all(), (1, 0), (2, 5), strict=True)
    ]
    for number in range(best_of // 2 + 1):
        store_live_game(f"game {number}", cast.club.pk, sides, rated=True, match_id=match.pk, attempt=1)
    cast.tasks.run()
    before = list(Result.objects.values_list("pk", "source", "status")), cast.ratings()
    Page(cast, cast.scorer, match.get_absolute_url()).press("Save the result", hang_jacks_0=1).press("Make the change")
    assert (list(Result.objects.values_list("pk", "source", "status")), cast.ratings()) == before
    assert [side.hang_jacks for side in matches_of(cup)[0].sides.all()] == [1, 0]
