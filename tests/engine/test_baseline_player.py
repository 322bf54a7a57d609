"""Checks that the benchmarks' baseline player is a sound opponent, since the bots' published strength rests on it."""

import random

import pytest

import engine
from benchmarks.baseline_player import BaselinePlayer, can_play, guess_game
from tests.engine.positions import apply_moves, deal_hands, every_preset_and_size
from tests.engine.test_making_trumps import FOUR, HEARTS_THRICE


@pytest.mark.parametrize(
    ("name", "players"), [table for table in every_preset_and_size() if can_play(engine.preset(table[0]))]
)
def test_a_guessed_game_gives_the_seat_the_same_view(name, players):
    rng = random.Random(f"{name} {players}")
    for dealer in range(4):
        game = engine.new_game(engine.preset(name, players=players), dealer % players).deal(rng.sample(engine.PACK, 52))
        while game.to_act is not None:
            view = game.view(game.to_act)
            assert guess_game(view, rng).view(view.seat) == view
            game = game.apply(rng.choice(view.legal))


def test_a_guess_allows_for_a_kick_from_the_bottom_of_the_pack():
    view = apply_moves(deal_hands("trinidad-tournament", FOUR, HEARTS_THRICE), "beg, run").view(1)
    assert guess_game(view, random.Random(1)).view(1) == view


def test_the_baseline_keeps_its_jack_from_under_the_ace():
    game = deal_hands("all-fours", ["JH 3H TD 4D 2C 3C", "AH AD 9H 2S 3S 4S"], "8H")
    assert BaselinePlayer(seed=1, deals=20).choose(apply_moves(game, "stand, leave, AH").view(0)) == "play 3H"
