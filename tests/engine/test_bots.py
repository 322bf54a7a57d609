"""Checks that every bot can finish every preset, and that the `club` bot follows its rules of thumb."""

import random

import pytest

import engine
import engine.bots
from engine.bots.estimates import UnseenCards
from tests.engine.positions import apply_moves, deal_hands, every_preset_and_size


def play_out(rules, levels, seed, seconds=0.0001):
    rng, game = random.Random(seed), engine.new_game(rules)
    sides = [levels[rules.side_of(seat) % len(levels)] for seat in range(rules.players)]
    bots = [engine.bots.create(level, seed, seconds, clock=lambda: 0) for level in sides]
    while game.winner is None:
        assert len(game.hands) < 200
        game = game.deal(rng.sample(rules.pack, len(rules.pack)))
        while game.to_act is not None:
            game = game.apply(bots[game.to_act].choose(game.view(game.to_act)))
    return game


def slow(*values):
    return [pytest.param(value, marks=pytest.mark.slow) for value in values]


def club_choice(game):
    return engine.bots.create("club").choose(game.view(game.to_act))


@pytest.mark.parametrize("level", engine.bots.LEVELS)
@pytest.mark.parametrize(("name", "players"), every_preset_and_size())
def test_bots_play_every_preset_to_the_end(name, players, level, monkeypatch, caplog):
    monkeypatch.setattr("engine.bots.strong.FEWEST_DEALS", 1)
    awkward = {"stick_the_dealer": True, "min_bid": 2, "stand_needs_trump": True, "partnerships": False}
    for seed, house_rules in enumerate([{}, awkward]):
        game = play_out(engine.preset(name, players=players, **house_rules), [level], seed)
        assert game.scores[game.winner] >= game.rules.target
    assert not caplog.records


@pytest.mark.parametrize("name", ["all-fours", "pitch", *slow("trinidad", "nine-card-don")])
def test_club_beats_easy(name):
    rules = engine.preset(name)
    wins = sum(play_out(rules, ["club", "easy"], seed).winner == 0 for seed in range(60))
    wins += sum(play_out(rules, ["easy", "club"], seed).winner == 1 for seed in range(60))
    assert wins > 66


@pytest.mark.parametrize("level", ["easy", "strong"])
def test_a_seed_makes_a_bot_repeatable(level):
    rules = engine.preset("all-fours")
    assert play_out(rules, [level], 7, 0.003) == play_out(rules, [level], 7, 0.003)


@pytest.mark.parametrize(("eldest", "call"), [("AH 2H JH 2D 3D 4D", "stand"), ("AD KD 2D 3D 4D 5D", "beg")])
def test_club_counts_trumps_before_begging(eldest, call):
    assert club_choice(deal_hands("all-fours", ["2C 3C 4C 5C 6C 7C", eldest], "9H")) == call


@pytest.mark.parametrize(("lead", "choice"), [("AH", "play 3H"), ("AD", "play 4D"), ("9H", "play JH")])
def test_club_guards_the_jack_and_the_tens(lead, choice):
    game = deal_hands("all-fours", ["JH 3H TD 4D 2C 3C", "AH AD 9H 2S 3S 4S"], "8H")
    assert club_choice(apply_moves(game, f"stand, leave, {lead}")) == choice


@pytest.mark.parametrize(("trick", "choice"), [("2D AD 3D", "play TD"), ("AD 2D 3D", "play 4D")])
def test_club_feeds_a_partner_and_not_an_opponent(trick, choice):
    first, second, _ = trick.split()
    hands = ["TD 4D 2C 3C 4C 5C", f"{first} 2S 3S 4S 5S 6S", f"{second} 7S 8S 9S TS JS", "3D 6C 7C 8C 9C TC"]
    assert club_choice(apply_moves(deal_hands("partnership", hands, "8H"), f"stand, leave, {trick}")) == choice


def test_a_bot_refuses_to_act_out_of_turn_and_an_unknown_level_is_named():
    game = engine.new_game(engine.preset("all-fours")).deal(engine.PACK)
    with pytest.raises(engine.IllegalAction):
        engine.bots.create("easy").choose(game.view(0))
    with pytest.raises(ValueError, match=r"^level: 'genius'"):
        engine.bots.create("genius")


@pytest.mark.parametrize("level", ["easy", "club"])
@pytest.mark.parametrize("name", ["pedro", "pitch-ten"])
def test_a_bot_makes_most_of_its_bids_after_a_draw(name, level):
    games = [play_out(engine.preset(name), [level], seed) for seed in range(6)]
    made = [all(award.kind != "set" for award in hand.awards) for game in games for hand in game.hands]
    assert 0.55 < sum(made) / len(made) < 0.95


@pytest.mark.parametrize(("take_turn_up", "call"), [(False, "stand"), (True, "beg")])
def test_club_does_not_stand_to_let_the_dealer_take_high(take_turn_up, call):
    hands = ["2C 3C 4C 5C 6C 7C", "KH 9H 2D 3D 4D 5D"]
    assert club_choice(deal_hands("all-fours", hands, "AH", take_turn_up=take_turn_up)) == call


def test_club_remembers_the_card_that_the_dealer_took():
    game = deal_hands("all-fours", ["2C 3C 4C 5C 6C 7C", "JH 9H 2D 3D 4D 5D"], "QH")
    unseen = UnseenCards(apply_moves(game, "stand, take, discard 2C").view(1))
    assert unseen.chance_of_beating(0, "JH", "H") == 1
    assert UnseenCards(apply_moves(game, "stand, leave").view(1)).chance_of_beating(0, "JH", "H") < 0.3
