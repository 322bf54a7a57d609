"""Checks that self-play trains on the real game, and that the bot gives its networks what they were trained on."""

import random

import numpy as np
import pytest

import engine
import engine.bots
from engine.bots.learnt import network
from engine.bots.learnt.features import KEEP, describe_option, describe_position, find_surroundings
from engine.bots.learnt.ratings import is_trained_for, rate_actions, read_view
from engine.bots.search.bitsets import BIT, split_bits, to_card
from scripts.self_play import training
from scripts.self_play.__main__ import to_json
from scripts.self_play.hands import Hands
from tests.engine.positions import apply_moves, deal_hands, shuffled_deck


def to_action(game, kind, choice):
    if kind != "call":
        return f"{kind} {to_card(choice)}"
    keep, refuse = ("stand", "beg") if game.hand.phase == "stand-or-beg" else ("give", "run")
    return keep if choice == KEEP else refuse


def skip_forced_moves(game):
    while len(game.legal_actions()) == 1 or "take" in game.legal_actions():
        game = game.apply(game.legal_actions()[0])
    return game


@pytest.mark.parametrize("players", [2, 4])
def test_every_line_of_self_play_has_the_engines_features_and_score(players):
    rng, size = random.Random(players), 40
    decks = [shuffled_deck(seed) for seed in range(size)]
    needs, may_take = np.array([rng.choices((1, 2, 3, 11), k=size) for _ in range(2)]), np.arange(size) % 2
    hands = Hands(players, np.array([[BIT[card] for card in deck] for deck in decks]), needs, may_take)
    games = [
        engine.new_game(engine.preset("all-fours", players=players, take_turn_up=bool(take)), players - 1, scores).deal(
            deck
        )
        for deck, take, scores in zip(decks, may_take, (11 - needs.T).tolist(), strict=True)
    ]

    def choose(kind, lines, sets):
        options, choices, copied, others = training.list_options(kind, hands.knowledge(lines), sets), [], [], []
        for row, line in enumerate(lines):
            game = skip_forced_moves(games[line])
            known = read_view(game.view(game.to_act))
            assert options.positions[row].tolist() == [1, *describe_position(kind, known, int.bit_count)]
            choice, other = rng.sample(split_bits(int(sets[row])), 2)
            [features] = options.features[(options.owners == row) & (options.choices == choice)].tolist()
            assert features == [1, *describe_option(kind, choice, find_surroundings(kind, known), int.bit_count)]
            choices.append(choice)
            games[line] = game.apply(to_action(game, kind, choice))
            if rng.random() < 0.04:
                copied.append(line)
                others.append(other)
                games.append(game.apply(to_action(game, kind, other)))
        return np.array(choices), np.array(copied, int), np.array(others, int)

    needs_after = hands.play(choose)
    assert len(games) > size
    assert (11 - needs_after.T).tolist() == [list(skip_forced_moves(game).scores) for game in games]


def test_trained_networks_rate_the_same_once_saved(monkeypatch, tmp_path):
    monkeypatch.setattr(training, "HANDS_A_ROUND", 200)
    monkeypatch.setattr(network, "WEIGHTS", tmp_path)
    trained = training.Training(2, seed=1)
    trained.play_round()
    network.weights_file(2).write_text(to_json(trained))
    learner, saved = trained.learners["play"], network.load_networks.__wrapped__(2)["play"]
    positions, options, *_ = trained._recent[-1]["play"]
    expected = learner.rate(positions[:1], options[:3], np.zeros(3, int))
    assert saved.rate(positions[0, 1:], options[:3, 1:]) == pytest.approx(expected, abs=0.005)
    assert np.ptp(expected) > 0.02


@pytest.mark.parametrize("players", [2, 4])
def test_the_shipped_weights_fit_the_features(players):
    game = engine.new_game(engine.preset("all-fours", players=players)).deal(shuffled_deck(1))
    known = read_view(game.view(game.to_act))
    for kind, each in network.load_networks(players).items():
        option = describe_option(kind, KEEP, find_surroundings(kind, known), int.bit_count)
        assert len(each.reading[0]) == len([1, *describe_position(kind, known, int.bit_count)])
        assert len(each.option[0]) == len([1, *option])


def test_the_networks_are_used_only_in_the_games_that_they_know():
    assert [name for name in engine.PRESETS if is_trained_for(engine.preset(name))] == [
        "all-fours",
        "seven-up",
        "partnership",
    ]
    assert is_trained_for(engine.preset("all-fours", take_turn_up=False, hands=4))
    for house_rules in (
        {"players": 3},
        {"players": 4, "partnerships": False},
        {"hang_jack": 3},
        {"follow": "or-trump"},
    ):
        assert not is_trained_for(engine.preset("all-fours", **house_rules))


def best_rated(game):
    rated = rate_actions(game.view(game.to_act))
    return max(rated, key=rated.get)


def test_the_networks_have_learnt_to_call_and_to_guard_the_jack():
    others = ["2C 3C 4C 5C 6C 7C", "8C 9C TC 7S 8S 9S", "5D 6D 7D 8D 9D TS"]
    for rest in (others[:1], others):
        assert best_rated(deal_hands("all-fours", [rest[0], "AH 2H JH 2D 3D 4D", *rest[1:]], "9H")) == "stand"
        assert best_rated(deal_hands("all-fours", [rest[0], "AD KD 2D 3D 4D 2S", *rest[1:]], "9H")) == "beg"
    game = deal_hands("all-fours", ["JH 3H TD 4D 2C 3C", "AH AD 9H 2S 3S 4S"], "8H", take_turn_up=False)
    assert best_rated(apply_moves(game, "stand, AH")) == "play 3H"
    assert best_rated(apply_moves(game, "stand, 9H")) == "play JH"


def test_out_of_time_strong_plays_the_networks_choice(monkeypatch):
    view = deal_hands("all-fours", ["2C 3C 4C 5C 6C 7C", "AH 2H JH 2D 3D 4D"], "9H").view(1)
    monkeypatch.setattr("engine.bots.strong.rate_actions", lambda _: dict(zip(view.legal, (0, 0.05), strict=True)))
    assert engine.bots.create("strong", clock=iter(range(9)).__next__).choose(view) == "beg"
    assert engine.bots.create("strong", seed=1, clock=lambda: 0).choose(view) == "stand"
