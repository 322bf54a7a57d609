import random
from datetime import UTC, datetime, timedelta

import pytest

from tests.cast import matches_of
from tournaments.models import Club, Rating, RatingChange
from tournaments.ratings import elo, rebuilding
from tournaments.ratings.elo import Standing
from tournaments.ratings.leaderboard import leaderboard
from tournaments.results import friendlies

START = datetime(2026, 1, 1, tzinfo=UTC)


def changes(sides, games, fixed_k=None):
    return [[step.after.rating - step.before.rating for step in side] for side in elo.rate(sides, games, fixed_k)]


class TestElo:
    def test_k_falls_with_games_to_a_floor(self):
        assert [elo.k_factor(games) for games in (1, 31, 1000)] == [35, 14, 6]

    def test_totals_are_one_step_of_n_games(self):
        assert changes([[Standing(1500)], [Standing(1500)]], [4, 2]) == [[28], [-28]]

    def test_a_pair_is_its_mean_and_each_moves_by_their_own_k(self):
        (new, old), _ = changes([[Standing(1400), Standing(1600, 500)], [Standing(1500), Standing(1500)]], [1, 0])
        assert (new, old) == (17.5, 3)

    def test_the_winner_of_three_beats_each_other_at_half_k(self):
        moved = changes([[Standing(1500)], [Standing(1500)], [Standing(1900)]], [1, 0, 0], fixed_k=32)
        assert moved == [[pytest.approx(8 + 160 / 11)], [-8], [pytest.approx(-160 / 11)]]

    def test_uncertainty_falls_with_games_and_more_slowly_in_pairs(self):
        assert [round(elo.uncertainty(games)) for games in (0, 30, 5000)] == [80, 50, 23]
        assert elo.uncertainty(30, partnered=True) > elo.uncertainty(30)


@pytest.fixture
def two_results(cast):
    """With K = 32, A beats B and then B beats C. Gives the first of those."""
    Club.objects.update(k_factor=32)
    a, b, c = ([player.pk] for player in cast.players("ABC"))
    first = friendlies.record_friendly(cast.owner, cast.club, [a, b], [1, 0], START)
    friendlies.record_friendly(cast.owner, cast.club, [b, c], [1, 0], START + timedelta(days=1))
    cast.tasks.run()
    return first


def test_two_results_in_order(cast, two_results):
    assert cast.ratings() == {"A": 1516.00, "B": 1500.74, "C": 1483.26}


def test_the_first_is_flipped(cast, two_results):
    friendlies.correct_friendly(cast.owner, two_results.pk, games=[0, 1])
    cast.tasks.run()
    assert cast.ratings() == {"A": 1484.00, "B": 1531.26, "C": 1484.74}


def test_the_first_is_cleared(cast, two_results):
    friendlies.clear_friendly(cast.owner, two_results.pk)
    cast.tasks.run()
    assert cast.ratings() == {"B": 1516, "C": 1484}


def test_the_first_is_moved_after_the_second(cast, two_results):
    friendlies.correct_friendly(cast.owner, two_results.pk, played_at=START + timedelta(days=2))
    cast.tasks.run()
    assert cast.ratings() == {"A": 1516.74, "B": 1499.26, "C": 1484}


def test_pools_are_separate_and_an_unrated_event_moves_neither(cast):
    a, b, c, d = cast.players("ABCD", rating=1600)
    cast.enter(matches_of(cast.started([a, b], rated=False))[0], [1, 0])
    cast.enter(matches_of(cast.started([[a, b], [c, d]]))[0], [1, 0])
    assert (cast.ratings(), cast.ratings("pairs")) == ({}, {"A": 1617.5, "B": 1617.5, "C": 1582.5, "D": 1582.5})


def test_the_leaderboard_marks_provisional_ratings_and_hides_bots(cast):
    (a, b), (bot,) = cast.players("AB"), cast.players("Z", bot="easy")
    friendlies.record_friendly(cast.owner, cast.club, [[a.pk], [bot.pk]], [20, 10])
    friendlies.record_friendly(cast.owner, cast.club, [[b.pk], [bot.pk]], [1, 0])
    cast.tasks.run()
    lines = leaderboard(cast.club, "singles")
    assert [(line.player, line.games, line.provisional) for line in lines] == [(a, 30, False), (b, 1, True)]
    assert lines[0].last_change == pytest.approx(5 * 700 / 49)
    assert len(leaderboard(cast.club, "singles", bots=True)) == 3


@pytest.mark.parametrize("seed", range(3))
def test_any_history_of_changes_equals_a_rebuild_from_nothing(cast, seed):
    chance, ids, standing = random.Random(seed), [player.pk for player in cast.players(6)], []

    def some_result():
        a, b, c, d = chance.sample(ids, 4)
        sides = chance.choice([[[a], [b]], [[a], [b], [c]], [[a, b], [c, d]]])
        when = START + timedelta(days=chance.randrange(5))
        return {"sides": sides, "games": [chance.randint(1, 3) for _ in sides], "played_at": when}

    for _ in range(40):
        what = chance.random()
        if what < 0.6 or not standing:
            standing.append(friendlies.record_friendly(cast.owner, cast.club, **some_result()).pk)
        elif what < 0.85:
            friendlies.correct_friendly(cast.owner, chance.choice(standing), **some_result())
        else:
            friendlies.clear_friendly(cast.owner, standing.pop(chance.randrange(len(standing))))
    cast.tasks.run()

    def everything():
        return (
            sorted(Rating.objects.values_list("player", "pool", "value", "games")),
            sorted(RatingChange.objects.values_list("result", "player", "before", "after")),
        )

    kept_up = everything()
    rebuilding.rebuild(cast.club)
    assert kept_up == everything()
    assert {row[0] for row in kept_up[1]} == set(standing)
