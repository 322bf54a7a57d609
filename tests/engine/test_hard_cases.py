"""Checks the cases that rule books and programs most often get wrong."""

import random
from math import sqrt

import pytest

import engine
from engine.hand import Play
from engine.phases.tricks import playable_cards
from tests.engine.positions import apply_moves, deal_hands, legal_choices, scored_awards


def test_high_wins_at_ten_all_though_the_other_side_takes_three():
    game = deal_hands("all-fours", ["AH 2C 3C 4C 5C 6C", "2H JH 3H TC AC KC"], "9H", scores=(10, 10))
    game = apply_moves(game, "stand, leave, 3H AH, 2C TC, JH 3C, 2H 4C, AC 5C, KC 6C")
    assert [(award.kind, award.side) for award in game.view(None).taken] == [
        ("high", 0),
        ("low", 1),
        ("jack", 1),
        ("game", 1),
    ]
    assert (game.scores, game.winner) == ((11, 10), 0)


def test_a_discarded_three_is_low_when_the_two_is_undealt():
    game = deal_hands("all-fours", ["AH 2C 3C 4C 5C 6C", "3H 2D 3D 4D 5D 6D"], "9S 7D 7C 8D 8C 9D 9C KH")
    game = apply_moves(game, "beg, run, discard 3H, discard 2D, discard 3D, discard 2C, discard 3C, discard 4C")
    game = apply_moves(game, "4D AH, 5C 5D, 6C 6D, 7C 7D, 8C 8D, 9C 9D")
    assert engine.Award("low", 1, 1, seat=1, card="3H") in game.view(None).awards
    said = [engine.explain(event, game.view(None), ["Bo", "Ann"]) for event in game.events]
    assert "Low: Ann, dealt the 3♥" in said


def test_a_lone_jack_can_be_all_four():
    game = deal_hands("all-fours", ["2C 3C 4C 5C 6C 7C", "JH 2D 3D 4D 5D 6D"], "9H")
    game = apply_moves(game, "stand, leave, JH 2C, 2D 3C, 3D 4C, 4D 5C, 5D 6C, 6D 7C")
    assert scored_awards(game) == [("high", 1, 1), ("low", 1, 1), ("jack", 1, 1), ("game", 1, 1)]
    assert game.scores == (0, 4)


@pytest.mark.parametrize(("held", "expected"), [("5H QS AS 2C", "5H AS"), ("QS 2S", "QS 2S"), ("QS 2C AS", "2C AS")])
def test_no_undertrumping_in_a_trinidad_tournament(held, expected):
    trick = [Play(1, "9H"), Play(2, "KS")]
    assert list(playable_cards(engine.preset("trinidad-tournament"), held.split(), trick, "S")) == expected.split()


def test_undertrumping_is_refused_in_play_with_its_reason():
    hands = ["2D 3D 4D 5D 6D 7D", "9H 3C 4C 5C 6C 7C", "KS 8C 9C TC JC QC", "5H QS AS 2C 8D 9D"]
    game = apply_moves(deal_hands("trinidad-tournament", hands, "9S"), "stand, 9H KS")
    assert legal_choices(game) == {"5H", "AS"}
    with pytest.raises(engine.IllegalAction, match="undertrump"):
        game.apply("play QS")
    with pytest.raises(engine.IllegalAction, match="follow Hearts or play a trump"):
        game.apply("play 2C")


def test_the_bidder_goes_out_first_in_pitch():
    game = deal_hands("pitch", ["AH 2C 3C 4C 5C 6C", "2H 3H TC AC KC QC"], scores=(10, 9))
    game = apply_moves(game, "bid 2, pass, 3H AH, 2C TC, 2H 3C, AC 4C, KC 5C, QC 6C")
    assert (game.view(None).taken[0].kind, game.view(None).taken[0].side) == ("high", 0)
    assert (game.scores, game.winner) == ((10, 11), 1)


def deals(players, count=12_000):
    rng, game = random.Random(players), engine.new_game(engine.preset("all-fours", players=players))
    return [game.deal(rng.sample(engine.PACK, 52)) for _ in range(count)]


def assert_share(outcomes, expected):
    assert sum(outcomes) / len(outcomes) == pytest.approx(
        expected, abs=3.5 * sqrt(expected * (1 - expected) / len(outcomes))
    )


@pytest.mark.parametrize(("players", "expected"), [(2, 48 / 221), (4, 96 / 221)])
def test_how_often_the_jack_is_dealt(players, expected):
    def jack_is_out(game):
        return any("J" + game.view(None).turned[0][1] in game.view(seat).cards for seat in range(players))

    assert_share([jack_is_out(game) for game in deals(players)], expected)


def test_how_often_the_pack_runs_out_for_four():
    assert_share([apply_moves(game, "beg, run").to_act is None for game in deals(4)], 22 / 425)
