"""A friendly counts once, can be one game's points, and keeps its date."""

from datetime import UTC, date, datetime, timedelta
from importlib import import_module

import pytest
from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.utils import timezone

from tests.support.pages import Page
from tests.tournaments.leagues.scenes import member_v_scorer
from tournaments.clubs import founding
from tournaments.models import Membership, Rating, Result
from tournaments.ratings.leaderboards import load_leaderboard
from tournaments.results import friendlies

ROUTE = "/clubs/red-lion/results"


@pytest.fixture
def rivals(cast):
    Membership.objects.create(club=cast.club, user=cast.outsider)
    return cast.player_of(cast.member), cast.player_of(cast.outsider)


def record(cast, user, players, score=(2, 1), **more):
    values = {f"player_{side}_0": player.pk for side, player in enumerate(players)}
    values |= {f"games_{side}": figure for side, figure in enumerate(score)}
    return Page(cast, user, f"{ROUTE}/new/").press("Record it", **values, **more)


def rated_games():
    return set(Rating.objects.values_list("games", flat=True))


class TestRecordedTwice:
    @pytest.mark.parametrize(
        ("answer", "statuses"),
        [("It is the same: confirm it", ["stands"]), ("They played again: record another", ["reported", "stands"])],
    )
    def test_a_scorer_is_shown_the_unconfirmed_duplicate(self, cast, rivals, answer, statuses):
        cast.friendly(*rivals, games=(2, 1), by=cast.member, played_at=timezone.now() - timedelta(days=2))
        question = record(cast, cast.scorer, rivals[::-1], (1, 2))
        assert ("Member recorded this already" in question.text, Result.objects.count()) == (True, 1)
        question.press(answer)
        assert (list(Result.objects.values_list("status", flat=True)), rated_games()) == (statuses, {3})

    def test_a_member_is_shown_the_one_that_a_scorer_recorded(self, cast, rivals):
        cast.friendly(*rivals, games=(2, 1))
        assert "Owner recorded this already, and it is confirmed" in record(cast, cast.member, rivals).text
        assert Result.objects.count() == 1

    def test_the_api_names_the_duplicate_and_accepts_another(self, cast, rivals):
        waiting, api = cast.friendly(*rivals, by=cast.member), cast.api(cast.scorer)
        body = {"sides": [[each.pk] for each in rivals], "points": [14, 9]}
        refused = api("POST", ROUTE, body)
        assert (refused.status_code, refused.json()["same_as"]) == (409, waiting.pk)
        assert api.ok("POST", ROUTE, body | {"another": True})["id"] != waiting.pk

    def test_two_real_games_stay_two(self, cast, rivals):
        for points in ((14, 9), (14, 11)):
            record(cast, cast.member, rivals, points, scored="points")
        record(cast, cast.member, rivals, (14, 9), scored="points").press("They played again: record another")
        for _ in range(2):
            cast.friendly(*rivals, games=(0, 1))
        assert [each.figures for each in Result.objects.order_by("pk")] == [[14, 9], [14, 11], [14, 9], [0, 1], [0, 1]]


class TestPoints:
    def test_implausibly_many_games_are_refused_with_a_hint(self, cast, rivals):
        hint, api = "If 121–87 is the score of one game, give it as points.", cast.api(cast.scorer)
        assert hint in record(cast, cast.scorer, rivals, (121, 87)).text
        assert (
            hint in api("POST", ROUTE, {"sides": [[each.pk] for each in rivals], "games": [121, 87]}).json()["detail"]
        )
        kept = cast.friendly(*rivals, games=(22, 21))
        assert hint in api("PATCH", f"/results/{kept.pk}", {"games": [121, 87]}).json()["detail"]
        assert rated_games() == {43}

    @pytest.mark.parametrize(("answer", "rated"), [({"scored": "points"}, 1), ({"many_games": "on"}, 23)])
    def test_games_that_could_be_one_games_points_are_asked_about(self, cast, rivals, answer, rated):
        question = record(cast, cast.scorer, rivals, (14, 9))
        assert ("If 14–9 is one game" in question.text, "They played 23 games" in question.text) == (True, True)
        assert not Result.objects.exists()
        saved = question.press("Record it", **answer)
        assert rated_games() == {rated}
        assert "The result is corrected" in saved.press("Save the correction", day="2026-01-14").text

    def test_points_are_one_game_and_can_be_corrected_either_way(self, cast, rivals):
        page = record(cast, cast.scorer, rivals, (87, 121), scored="points")
        assert "Member 87 Outsider 121 Points in one game" in page.text
        assert cast.ratings() == {"Member": 1482.5, "Outsider": 1517.5}
        page = page.press("Save the correction", games_0=-3)
        assert (Result.objects.get().games, Result.objects.get().points) == ([0, 1], [-3, 121])
        page.press("Save the correction", scored="games", games_0=0, games_1=1)
        assert (Result.objects.get().games, Result.objects.get().points) == ([0, 1], None)

    @pytest.mark.parametrize(
        ("score", "reason"),
        [
            ({"points": [9, 3, 1]}, "each of the 2 sides"),
            ({"points": [9, 3], "games": [1, 0]}, "or the points of one game"),
            ({}, "or the points of one game"),
        ],
    )
    def test_points_that_make_no_sense_are_refused(self, cast, rivals, score, reason):
        answer = cast.api(cast.scorer)("POST", ROUTE, {"sides": [[each.pk] for each in rivals], **score})
        assert (answer.status_code, reason in answer.json()["detail"]) == (422, True)


@pytest.mark.parametrize("button", ["Save the correction", "Clear the result"])
def test_a_page_from_before_a_correction_changes_nothing(cast, rivals, button):
    result = cast.friendly(*rivals)
    page = Page(cast, cast.scorer, result.get_absolute_url())
    friendlies.correct_friendly(cast.owner, result.pk, games=[0, 2])
    assert "changed while you had the page open" in page.press(button).text
    assert [(each.status, each.games) for each in Result.objects.all()] == [("stands", [0, 2])]


def test_a_scorer_does_not_confirm_a_friendly_that_has_been_disputed_since(cast, rivals):
    result = cast.friendly(*rivals, by=cast.member)
    page = Page(cast, cast.scorer, result.get_absolute_url())
    friendlies.answer_friendly(cast.outsider, result.pk, agrees=False)
    assert (page.press("Confirm it").response.status_code, Result.objects.get().status) == (409, "disputed")


def move_club(cast, zone):
    founding.update_club(cast.owner, cast.club, name="Red Lion", is_public=True, time_zone=zone)
    cast.tasks.run()


class TestADateWithNoTime:
    @pytest.mark.parametrize("zone", ["America/Port_of_Spain", "Pacific/Auckland"])
    def test_a_date_is_kept_in_another_time_zone(self, cast, rivals, zone):
        api, sides = cast.api(cast.scorer), [[each.pk] for each in rivals]
        record(cast, cast.scorer, rivals, day="2026-03-01")
        api.ok("POST", ROUTE, {"sides": sides, "games": [0, 1], "played_at": "2026-03-01"})
        timed = api.ok("POST", ROUTE, {"sides": sides, "games": [3, 0], "played_at": "2026-03-05T00:00:00Z"})
        move_club(cast, zone)
        listed = api.ok("GET", ROUTE)["items"]
        assert ([each["played_on"] for each in listed], listed[2]) == (["2026-03-01", "2026-03-01", None], timed)
        assert Page(cast, cast.member, f"{ROUTE}/").text.count("· 1 Mar 2026") == 2
        days = (date(2026, 2, 28), date(2026, 3, 1))
        assert [[line.games for line in load_leaderboard(cast.club, "singles", on=day)] for day in days] == [[], [4, 4]]

    def test_a_dated_result_is_replayed_from_its_own_position_after_a_change_of_zone(self, cast, rivals):
        result = cast.friendly(*rivals, played_at=date(2026, 3, 1))
        move_club(cast, "Pacific/Auckland")
        friendlies.clear_friendly(cast.owner, result.pk)
        cast.tasks.run()
        assert cast.ratings() == {}

    def test_the_migration_turns_stored_midnights_into_dates(self, cast):
        match, *_ = member_v_scorer(cast)
        cast.enter(match, [2, 1])
        Result.objects.update(played_at=datetime(2026, 6, 30, 23, tzinfo=UTC))  # midnight in the season's zone
        a, b = cast.players("AB")
        cast.friendly(a, b, played_at=datetime(2026, 3, 1, tzinfo=UTC))
        move_club(cast, "America/Port_of_Spain")
        cast.friendly(a, b, played_at=datetime(2026, 3, 2, 4, tzinfo=UTC))
        evening = cast.friendly(a, b, played_at=datetime(2026, 3, 4, tzinfo=UTC))

        name = "0005_result_dates_and_cards"
        apps = MigrationLoader(connection).project_state(("tournaments", name)).apps
        import_module(f"tournaments.migrations.{name}").find_dates(apps, None)
        cast.tasks.sweep()
        days = [date(2026, 7, 1), date(2026, 3, 1), date(2026, 3, 2)]
        assert [each.played for each in Result.objects.order_by("pk")] == [*days, evening.played_at]
        assert [[line.games for line in load_leaderboard(cast.club, "singles", on=day)] for day in days[1:]] == [
            [1, 1],
            [2, 2],
        ]
        assert load_leaderboard(cast.club, "singles", on=date(2026, 2, 28)) == []


def test_the_api_lists_each_result_exactly_as_it_returned_it(cast, django_assert_max_num_queries):
    api, (zed, ann, yas, bo) = (
        cast.api(cast.scorer),
        (player.pk for player in cast.players(["Zed", "Ann", "Yas", "Bo"])),
    )
    bodies = [
        {"sides": [[zed, ann], [yas, bo]], "points": [0, 14], "played_at": "2026-03-01"},
        {"sides": [[zed], [ann], [bo]], "games": [1, 2, 0], "played_at": "2026-03-02T20:00:00Z"},
    ]
    created = [api.ok("POST", ROUTE, body) for body in bodies]
    assert created[0]["sides"] == [[ann, zed], [bo, yas]]
    with django_assert_max_num_queries(10):
        assert api.ok("GET", ROUTE) == {"items": created, "count": 2}
    assert api.ok("GET", f"{ROUTE}?limit=1&offset=1") == {"items": created[1:], "count": 2}
