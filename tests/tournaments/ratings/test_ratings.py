"""Elo's arithmetic, leaderboards, match chances and the rating of a member's friendly."""

import re
from datetime import UTC, date, datetime, timedelta
from itertools import islice

import pytest

from core.errors import Forbidden
from tests.support.cast import matches_of
from tests.support.pages import Page
from tournaments.models import Club, Membership, Rating
from tournaments.pairing.match_rules import MatchRule
from tournaments.pairing.odds import chance_of_match
from tournaments.ratings import elo
from tournaments.ratings.elo import PlayerRating
from tournaments.ratings.leaderboards import Leaderboard
from tournaments.results import friendlies

START = datetime(2026, 1, 1, tzinfo=UTC)


def changes(sides, games, fixed_k=None):
    steps = iter(elo.rate(sides, games, fixed_k))
    return [[after - before for before, after, *_ in islice(steps, len(side))] for side in sides]


class TestElo:
    def test_k_falls_with_games_to_a_floor(self):
        assert [elo.k_factor(games) for games in (1, 31, 1000)] == [35, 14, 6]

    def test_totals_are_one_step_of_n_games(self):
        assert changes([[PlayerRating(1500)], [PlayerRating(1500)]], [4, 2]) == [[28], [-28]]

    def test_a_pair_is_its_mean_and_each_moves_by_their_own_k(self):
        (new, old), _ = changes(
            [[PlayerRating(1400), PlayerRating(1600, 500)], [PlayerRating(1500), PlayerRating(1500)]], [1, 0]
        )
        assert (new, old) == (17.5, 3)

    def test_the_winner_of_three_beats_each_other_at_half_k(self):
        moved = changes([[PlayerRating(1500)], [PlayerRating(1500)], [PlayerRating(1900)]], [1, 0, 0], fixed_k=32)
        assert moved == [[pytest.approx(8 + 160 / 11)], [-8], [pytest.approx(-160 / 11)]]

    def test_uncertainty_falls_with_games_and_more_slowly_in_pairs(self):
        assert [round(elo.uncertainty(games)) for games in (0, 30, 5000)] == [80, 50, 23]
        assert elo.uncertainty(30, partnered=True) > elo.uncertainty(30)


@pytest.fixture
def two_results(cast):
    """Record that A beats B and then B beats C, with K = 32. Return the first result."""
    Club.objects.update(k_factor=32)
    a, b, c = ([player.pk] for player in cast.players("ABC"))
    first = friendlies.record_friendly(cast.owner, cast.club, [a, b], [1, 0], START)
    friendlies.record_friendly(cast.owner, cast.club, [b, c], [1, 0], START + timedelta(days=1))
    cast.tasks.run()
    return first


def test_two_results_in_order(cast, two_results):
    assert cast.ratings() == {"A": 1516.00, "B": 1500.74, "C": 1483.26}


def test_ratings_follow_when_the_first_result_is_flipped(cast, two_results):
    friendlies.correct_friendly(cast.owner, two_results.pk, games=[0, 1])
    cast.tasks.run()
    assert cast.ratings() == {"A": 1484.00, "B": 1531.26, "C": 1484.74}


def test_ratings_follow_when_the_first_result_is_cleared(cast, two_results):
    friendlies.clear_friendly(cast.owner, two_results.pk)
    cast.tasks.run()
    assert cast.ratings() == {"B": 1516, "C": 1484}


def test_ratings_follow_when_the_first_result_is_moved_after_the_second(cast, two_results):
    friendlies.correct_friendly(cast.owner, two_results.pk, played_at=START + timedelta(days=2))
    cast.tasks.run()
    assert cast.ratings() == {"A": 1516.74, "B": 1499.26, "C": 1484}


def test_pools_are_separate_and_an_unrated_event_moves_neither(cast):
    a, b, c, d = cast.players("ABCD", rating=1600)
    cast.enter(matches_of(cast.started([a, b], rated=False))[0], [1, 0])
    cast.enter(matches_of(cast.started([[a, b], [c, d]]))[0], [1, 0])
    assert (cast.ratings(), cast.ratings("pairs")) == ({}, {"A": 1617.5, "B": 1617.5, "C": 1582.5, "D": 1582.5})


def test_a_new_k_replays_everything_and_the_old_one_restores_it(cast, two_results):
    had, api = cast.ledger(), cast.api(cast.owner)
    assert cast.api(cast.organiser)("PUT", "/clubs/red-lion/k-factor", {"k_factor": 16}).status_code == 403
    assert api.ok("PUT", "/clubs/red-lion/k-factor", {"k_factor": None})["k_factor"] is None
    assert cast.ratings()["A"] == 1517.5
    cast.browser(cast.owner).post("/clubs/red-lion/settings/ratings/", {"kind": "fixed", "k_factor": "32"})
    assert cast.ledger() == had


def test_the_leaderboard_now_and_as_it_stood(cast):
    (a, b, c), (bot,) = cast.players("ABC"), cast.players("Z", bot="easy")
    cast.friendly(a, bot, games=[16, 14], played_at=START)
    cast.friendly(b, bot, games=[0, 1], played_at=START)
    for games in ([1, 1], [3, 0]):
        cast.friendly(b, c, games=games, played_at=START + timedelta(days=60))

    def rows(**options):
        board = Leaderboard(cast.club, "singles", **options)
        board.add_trends(lines := board.lines(board.standings))
        return [(line.player.name, line.provisional, round(line.moved), line.climbed, line.form) for line in lines]

    assert rows() == [
        ("B", True, 45, 1, ["lost", "drew", "won"]),
        ("A", False, 0, -1, ["won"]),
        ("C", True, -47, None, ["drew", "lost"]),
    ]
    assert rows(on=date(2026, 1, 1)) == [("A", False, 14, None, ["won"]), ("B", True, -18, None, ["lost"])]
    assert rows(on=date(2025, 12, 31)) == []
    assert [line[0] for line in rows(on=date(2026, 3, 5), active_days=30)] == ["B", "C"]
    assert [line[0] for line in rows(bots=True)] == ["B", "A", "Z", "C"]
    then = cast.api(cast.member).ok("GET", "/clubs/red-lion/ratings?on=2026-01-01")["items"]
    assert [(row["name"], row["games"]) for row in then] == [("A", 30), ("Z", 31), ("B", 1)]


def test_a_change_is_the_difference_between_the_ratings_that_are_shown(cast):
    a, b = cast.players("AB")
    result = cast.friendly(a, b)
    assert "B 1483 ±78 −17" in Page(cast, None, "/clubs/red-lion/ratings/").text.replace("New L ", "")
    assert "−17 1483" in Page(cast, None, b.get_absolute_url()).text
    assert re.findall(r"[AB] ([+−]\d+)", Page(cast, None, result.get_absolute_url()).text) == ["+18", "−17"]


def test_a_match_shows_its_chances_as_they_were_beforehand(cast):
    (final,) = matches_of(cast.started([*cast.players("A", rating=1570), *cast.players("B")], best_of=3))
    for _ in ("before", "after"):
        assert re.findall(r"<b>(\d+)%", cast.browser(None).get(final.get_absolute_url()).text) == ["65", "35"]
        cast.enter(final, [0, 2])


@pytest.mark.parametrize(
    ("rule", "may_draw", "chance"),
    [
        (("race-to", 2), True, 0.648),
        (("games", 2), True, 0.36),
        (("games", 2), False, 0.648),
        (("timed", 1), True, None),
    ],
)
def test_the_chance_of_a_match_from_six_games_in_ten(rule, may_draw, chance):
    assert chance_of_match(MatchRule(*rule), 0.6, may_draw=may_draw) == pytest.approx(chance)


class TestAMembersFriendly:
    @pytest.fixture
    def reported(self, cast):
        Membership.objects.create(club=cast.club, user=cast.outsider)
        self.sides = [cast.player_of(cast.member), cast.player_of(cast.outsider)]
        return cast.friendly(*self.sides, by=cast.member)

    def test_counts_once_the_other_side_confirms_it(self, cast, reported):
        own, other, route = cast.api(cast.member), cast.api(cast.outsider), f"/results/{reported.pk}"
        assert (own("POST", f"{route}/confirm").status_code, other("DELETE", route).status_code) == (403, 403)
        assert (own.ok("GET", "/clubs/red-lion/results")["count"], cast.ratings()) == (0, {})
        assert other.ok("GET", "/clubs/red-lion/results?waiting=true")["items"][0]["id"] == reported.pk
        assert other.ok("POST", f"{route}/confirm")["status"] == "stands"
        cast.tasks.run()
        assert cast.ratings() == {"Member": 1517.5, "Outsider": 1482.5}
        assert (own("DELETE", route).status_code, other("POST", f"{route}/dispute").status_code) == (403, 409)

    def test_recorded_by_both_sides_is_one_result(self, cast, reported):
        assert cast.friendly(*self.sides[::-1], games=(0, 1), by=cast.outsider) == reported
        assert list(Rating.objects.values_list("games", flat=True)) == [1, 1]

    def test_is_corrected_on_its_page_and_keeps_its_time(self, cast, reported):
        day, clock = reported.played_at.date(), f"{reported.played_at:%H:%M}"
        form = {"kind": "singles", "day": day, "time": clock, "games_0": 0, "games_1": 2}
        form |= {f"player_{side}_0": player.pk for side, player in enumerate(self.sides)}
        for sent, played_at in ((form, reported.played_at), (form | {"day": "2026-01-01", "time": ""}, START)):
            cast.browser(cast.scorer).post(reported.get_absolute_url(), sent)
            assert [(each.games, each.played_at) for each in cast.club.results.all()] == [([0, 2], played_at)]

    def test_disputed_waits_for_a_scorer(self, cast, reported):
        friendlies.answer_friendly(cast.outsider, reported.pk, agrees=False)
        cast.tasks.sweep()
        assert cast.ratings() == {}
        friendlies.correct_friendly(cast.scorer, reported.pk, games=[0, 1])
        cast.tasks.run()
        assert cast.ratings() == {"Member": 1482.5, "Outsider": 1517.5}
        with pytest.raises(Forbidden, match="that you played in"):
            cast.friendly(*cast.players("AB"), by=cast.member)
