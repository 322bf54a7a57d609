"""Checks the coach's hints and reviews."""

import itertools
import random
import re
from functools import cache

import pytest

import engine
from engine.bots import coach
from engine.bots.coach import hints, reviews
from tests.engine.positions import apply_moves, deal_hands, every_preset_and_size, shuffled_deck

LOW_CLUBS = "2C 3C 4C 5C 6C 7C"


def hint(game, seat=None):
    return coach.hint(game.view(game.to_act if seat is None else seat), seed=1)


def test_a_hint_gives_its_reason():
    given = hint(
        apply_moves(deal_hands("all-fours", ["JH 3H TD 4D 2C 3C", "AH AD 9H 2S 3S 4S"], "8H"), "stand, leave, AH")
    )
    assert (given.actions, given.advice) == (("play 3H",), "Play the 3♥.")
    assert re.fullmatch(
        r"This hand cannot win the trick\. This side then scores the Jack \d\d+% of the time, against 0% after .* J♥\.",
        given.reason,
    )

    given = hint(deal_hands("all-fours", [LOW_CLUBS, "AD KD 2D 3D 4D 5D"], "9H"))
    assert given.advice == "Beg."
    assert re.fullmatch(
        r"With Hearts as trumps, this hand has none\. On average it gains \d\.\d points over standing\.", given.reason
    )


def test_a_hint_does_not_invent_a_difference():
    game = apply_moves(deal_hands("all-fours", ["2D 3D 2C 3C 4C 5C", "AD KD 2S 3S 4S 5S"], "8H"), "stand, leave, AD")
    assert hint(game).reason.endswith("There is little to choose between that and the 3♦.")


def test_a_hint_names_every_discard_even_before_the_seats_turn():
    game = apply_moves(deal_hands("all-fours", ["AS KS AD 2D 3D 2H", LOW_CLUBS], "9H 8C QS 9C JS TC AH 9S"), "beg, run")
    assert game.to_act == 1
    assert set(hint(game, 0).actions) == {"discard 2D", "discard 3D", "discard 2H"}
    with pytest.raises(engine.IllegalAction):
        hint(deal_hands("all-fours", [LOW_CLUBS, "AD KD 2D 3D 4D 5D"], "9H"), 0)


@pytest.mark.parametrize(("name", "players"), every_preset_and_size())
def test_hints_and_reviews_work_in_every_preset(name, players, monkeypatch):
    monkeypatch.setattr(hints, "_EFFORT", 300)
    for effort in ("_FINDING", "_COMPARING", "_CONFIRMING"):
        monkeypatch.setattr(reviews, effort, 300)
    monkeypatch.setattr(reviews, "_DEALS_A_MOMENT", 3)
    rules, rng = engine.preset(name, players=players), random.Random(name)
    game = engine.new_game(rules, scores=[rules.target - 3] * rules.sides)
    while game.winner is None and len(game.hands) < 2:
        game = game.deal(rng.sample(rules.pack, len(rules.pack)))
        while game.to_act is not None:
            given = hint(game)
            assert given.actions[0] in game.legal_actions()
            assert re.fullmatch(r"([A-Z][^{}]*\.)+", f"{given.advice} {given.reason}")
            game = game.apply(rng.choice(game.legal_actions()))

    review = coach.review(game)
    places = [moment.at for moment in review.moments]
    assert places == sorted(places)
    for seat, given_up in enumerate(review.given_up):
        assert given_up >= sum(mistake.cost for mistake in review.mistakes if mistake.seat == seat) - 1e-9
    assert (places[0], places[-1]) == (0, len(game.hands))
    assert all(sum(moment.chances) == pytest.approx(1) for moment in review.moments)
    assert game.winner is None or review.moments[-1].chances[game.winner] == 1


@cache
def review_of_thrown_jack(leader="AH AD 9H 2S 3S 4S"):
    """Return the review of a hand in which the dealer drops the Jack under the Ace despite holding another trump."""
    game = apply_moves(
        deal_hands("all-fours", ["JH 3H TD 4D 2C 3C", leader], "8H", scores=(5, 5)), "stand, leave, AH JH"
    )
    return coach.review(game)


def test_a_review_finds_a_thrown_jack_and_counts_it_as_play():
    review = review_of_thrown_jack()
    mistake = next(mistake for mistake in review.mistakes if mistake.played == "play JH")
    assert (mistake.hand, mistake.step, mistake.seat, mistake.better) == (1, 3, 0, "play 3H")
    assert mistake.cost > max(0.1, 3 * mistake.error)
    assert "the Jack" in mistake.reason
    assert review.given_up[0] >= mistake.cost
    assert review.by_play[0] == pytest.approx(-review.by_play[1])
    assert review.by_play[0] == pytest.approx(review.given_up[1] - review.given_up[0])
    swing = review.moments[-1].chances[0] - review.moments[0].chances[0]
    assert review.by_cards[0] + review.by_play[0] == pytest.approx(swing)


def test_a_review_judges_by_what_the_player_could_know():
    """Throwing the Jack is the same mistake when the leader's hidden King and Queen would have caught it anyway."""

    def of_the_dealer(review):
        return [mistake for mistake in review.mistakes if mistake.seat == 0]

    assert of_the_dealer(review_of_thrown_jack("AH KH QH 2S 3S 4S")) == of_the_dealer(review_of_thrown_jack()) != []


def test_a_review_calls_no_choice_between_equals_a_mistake():
    """Two suits are alike in every way, so that either lead is as good as the other."""
    game = apply_moves(deal_hands("all-fours", [LOW_CLUBS, "AH 2H AD 4D AS 4S"], "9H", take_turn_up=False), "stand")
    for seed, lead in itertools.product(range(4), ("AD", "AS")):
        mistakes = coach.review(apply_moves(game, lead), seed).mistakes
        assert not any(mistake.better in ("play AD", "play AS") for mistake in mistakes)


def test_a_gap_within_its_error_is_not_a_mistake(monkeypatch):
    monkeypatch.setattr("engine.bots.coach.comparison.Comparison.gap", (0.2, 0.1))
    assert review_of_thrown_jack.__wrapped__().mistakes == []


def test_the_order_of_discards_is_no_mistake():
    game = apply_moves(deal_hands("all-fours", [LOW_CLUBS, "AS KS AD 2D 3D TH"], "9H QS 8C JS 9C AH TC 9S"), "beg, run")
    review = coach.review(apply_moves(game, "discard TH, discard 3D, discard 2D"))
    assert not any(mistake.better in ("discard 2D", "discard 3D") for mistake in review.mistakes)


def test_a_review_reports_its_progress_and_copes_with_a_game_won_by_a_kick():
    shares = []
    game = engine.new_game(engine.preset("pitch")).deal(shuffled_deck(1))
    coach.review(apply_moves(game, "bid 1, pass"), progress=shares.append)
    assert shares == sorted(shares)
    assert set(shares) == {0, 0.5}

    kicked = deal_hands("trinidad", [LOW_CLUBS, "2D 3D 4D 5D 6D 7D"], "JH", scores=(13, 13))
    assert coach.review(kicked).moments[-1] == (1, (1, 0))
