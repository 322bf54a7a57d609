"""Checks the cost of each decision, and the statistics that turn those costs into a player's accuracy."""

import random
from statistics import fmean

import pytest

import engine
from engine.bots import coach
from engine.bots.coach import accuracy, reviews
from engine.bots.coach.accuracy import Tally
from engine.bots.coach.decisions import KINDS, Decision, classify
from tests.engine.positions import apply_moves, deal_hands, every_preset_and_size

LOW_CLUBS = "2C 3C 4C 5C 6C 7C"


def game_of(*costs):
    return accuracy.tally(Decision(1, step, 0, "leading", cost) for step, cost in enumerate(costs))


def test_a_review_costs_each_decision_and_no_forced_move():
    game = deal_hands("all-fours", ["JH 3H TD 4D 2C 3C", "AH AD 9H 2S 3S 4S"], "8H", scores=(5, 5), take_turn_up=False)
    game = apply_moves(game, "stand, AH JH, 9H 3H, AD 4D")
    review = coach.review(game)
    kinds = {each.step: (each.seat, each.kind) for each in review.costs}
    assert kinds == {
        0: (1, "begging"),
        1: (1, "leading"),
        2: (0, "jack"),
        3: (1, "leading"),
        5: (1, "leading"),
        6: (0, "following"),
    }
    assert review.costs[2].cost > 0.1
    assert review.decisions == (2, 4)
    assert coach.cost_decisions(game) == review.costs


def test_choices_that_are_equally_good_cost_nothing_on_average(monkeypatch):
    """The best of several noisy estimates always looks better than the choice made, even when it is the same."""
    game = deal_hands("all-fours", [LOW_CLUBS, "KC QC KD QD KS QS"], "9H", take_turn_up=False)
    game = apply_moves(game, "stand, KD")
    monkeypatch.setattr(reviews, "candidate_actions", lambda view: [each for each in view.legal if "K" in each])
    costs = [coach.cost_decisions(game, seed, effort=0.02)[1].cost for seed in range(200)]
    assert min(costs) < 0 < max(costs)
    assert abs(fmean(costs)) < fmean(map(abs, costs)) / 2


@pytest.mark.parametrize(("name", "players"), every_preset_and_size())
def test_every_decision_has_a_kind(name, players):
    rules, rng, kinds = engine.preset(name, players=players), random.Random(1), set()
    for _ in range(5):
        game = engine.new_game(rules).deal(rng.sample(rules.pack, len(rules.pack)))
        while game.to_act is not None:
            kinds.add(classify(game.view(game.to_act)))
            game = game.apply(rng.choice(game.legal_actions()))
    opening = {"turn-up": {"begging"}, "auction": {"bidding", "pitching"}, "first-lead": {"pitching"}}
    assert {"leading", "following"} | opening[rules.trumps_by] <= kinds <= set(KINDS)


def test_accuracy_is_a_mean_over_decisions_in_which_negative_costs_count():
    measured = accuracy.measure([game_of(0.1, -0.02, 0), game_of(0.04)])
    assert measured[:3] == (2, 4, pytest.approx(0.03))
    assert (measured.per_game, measured.provisional) == (pytest.approx(0.06), True)
    assert accuracy.measure([game_of(-0.01, 0)]).given_up == 0


def test_one_clean_game_is_not_certainty():
    assert accuracy.measure([game_of(*[0] * 20)]).uncertainty == pytest.approx(0.005)


@pytest.mark.parametrize("moods", [(1,), (0.2, 1.8)])
def test_the_uncertainty_covers_the_truth_two_times_in_three_even_if_mistakes_come_in_runs(moods):
    rng, covered = random.Random(1), []
    for _ in range(300):
        stakes = rng.choices(moods, k=20)
        games = [game_of(*(rng.expovariate(20 / stake) * (rng.random() < 0.3) for _ in range(20))) for stake in stakes]
        measured = accuracy.measure(games)
        covered.append(abs(measured.given_up - 0.015) <= measured.uncertainty)
    assert 0.6 < fmean(covered) < 0.8


def test_a_trend_needs_ten_games_and_a_change_beyond_the_noise():
    poor, fair, good = game_of(*[0.03] * 20), game_of(*[0.029] * 20), game_of(*[0.01] * 20)
    assert accuracy.find_trend([poor] * 5 + [good] * 4) is None
    directions = [
        accuracy.find_trend([a] * 5 + [b] * 6).direction for a, b in ((poor, good), (good, poor), (poor, fair))
    ]
    assert directions == ["improving", "slipping", "steady"]


def test_the_parts_share_out_what_was_given_up():
    games = [{"begging": Tally(2, 0.1, 0.01), "jack": Tally(1, 0.2, 0.04)}, {"jack": Tally(3, 0.1, 0.01)}]
    parts = accuracy.break_down([*games, {"leading": Tally(5, -0.01, 0.001)}])
    assert [(part.label, part.accuracy.decisions, round(part.share, 6)) for part in parts] == [
        ("Guarding the Jack", 4, 0.75),
        ("Standing or begging", 2, 0.25),
        ("Leading", 5, 0),
    ]
    assert accuracy.break_down([{"jack": Tally(1, 0, 0)}])[0].share == 0
