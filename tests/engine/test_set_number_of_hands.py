import json
import random

import pytest

import engine
import engine.bots
from engine.bots import coach
from engine.bots.chances import chances
from engine.scorepad import Count, Point, Scorepad, ThrownIn
from engine.scoring import points_in_hand

NAMES = ["Ann", "Bo", "Cy", "Di"]


def play_hand(game, rng, choose=None):
    game = game.deal(rng.sample(game.rules.pack, len(game.rules.pack)))
    while game.to_act is not None:
        game = game.apply(choose(game) if choose else rng.choice(game.legal_actions()))
    return game


def play(rules, seed, choose=None):
    game, rng = engine.new_game(rules), random.Random(seed)
    while not game.is_over:
        game = play_hand(game, rng, choose)
    return game


@pytest.mark.parametrize("name", engine.PRESETS)
def test_the_game_ends_after_its_hands_whatever_the_target_and_replays(name):
    for players in engine.PRESETS[name].players:
        rules = engine.preset(name, players=players, target=1, hands=3)
        for seed in range(4):
            game = play(rules, seed)
            assert len(game.hands) == game.hands_played == game.view(0).hands_played == 3
            leaders = [side for side, score in enumerate(game.scores) if score == max(game.scores)]
            assert game.winner == (leaders[0] if len(leaders) == 1 else None)
            assert game.events[-1].kind == ("game-won" if len(leaders) == 1 else "game-drawn")
            assert min(game.scores) >= -3 * rules.max_bid
            assert sum(game.scores) <= 3 * points_in_hand(rules)
            assert engine.replay(json.loads(json.dumps(engine.record(game)))) == game
            with pytest.raises(engine.IllegalAction, match="over"):
                game.deal(engine.PACK)


def test_hands_that_everyone_passes_count_and_the_game_ends_level():
    game = play(engine.preset("setback", hands=2), 0, lambda game: "pass")
    assert (game.is_over, game.winner, game.scores, game.to_act) == (True, None, (0, 0), None)
    assert engine.explain(game.events[-1], game.view(None), NAMES) == "The game ends level, 0–0"
    assert coach.review(game).moments[-1].chances == (0.5, 0.5)


def test_extra_hands_are_played_until_a_side_is_ahead():
    game, rng = engine.new_game(engine.preset("setback", hands=1, extra_hands=True)), random.Random(1)
    game = play_hand(play_hand(game, rng, lambda game: "pass"), rng, lambda game: "pass")
    assert not game.is_over
    game = play_hand(game, rng, lambda game: game.legal_actions()[-1])
    assert (game.hands_played, game.winner) == (3, game.scores.index(max(game.scores)))


def test_a_game_can_be_taken_up_part_of_the_way_through():
    rules = engine.preset("setback", hands=8)
    game = play_hand(engine.new_game(rules, 1, (30, -5), hands_played=7), random.Random(0))
    assert (game.winner, game.hands_played) == (0, 8)
    assert engine.replay(engine.record(game)) == game
    with pytest.raises(ValueError, match="over after 8 hands"):
        engine.new_game(rules, hands_played=8)


def test_the_record_of_a_game_to_a_target_does_not_mention_a_number_of_hands():
    record = engine.record(play(engine.preset("setback", target=2), 0))
    assert "hands_played" not in record
    assert not {"hands", "extra_hands"} & record["rules"].keys()


@pytest.mark.parametrize("rule", [{"hands": 0}, {"hands": 100}, {"hands": True}, {"hands": "8"}, {"extra_hands": True}])
def test_a_senseless_length_is_refused(rule):
    with pytest.raises(ValueError, match=f"^{next(iter(rule))}: "):
        engine.preset("setback", **rule)


def test_a_lead_is_worth_more_as_the_hands_run_out():
    rules = engine.preset("setback", hands=8)
    early, late, final = (chances(rules, (14, 11), 0, hands_played=played)[0] for played in (2, 6, 8))
    assert 0.5 < early < late < final == 1


def test_the_strong_bot_plays_for_points_when_the_game_is_already_won():
    game = engine.new_game(engine.preset("setback", players=2, hands=8), 1, (40, 0), hands_played=7)
    best = ["AS", "KS", "QS", "JS", "TS", "2S"]
    rest = [card for card in engine.PACK if card not in best]
    game = game.deal([card for pair in zip(best, rest, strict=False) for card in pair] + rest[6:])
    assert engine.bots.create("strong", seed=1, seconds=0.05).choose(game.view(0)).verb == "bid"
    assert coach.hint(game.view(0), seed=1).actions[0].verb == "bid"


def test_the_scorepad_counts_hands_and_can_end_level():
    pad = Scorepad.blank(engine.preset("setback", target=2, hands=3))
    pad = pad.enter(Count(high=0, low=0, game=1, bidder=0, bid=2)).enter(Point("penalty", 0)).enter(ThrownIn())
    assert (pad.scores, pad.hands_played, pad.games) == ((3, 1), 2, ())
    level = Count(high=1, low=1, bidder=1, bid=2)
    assert [(game.scores, game.winner) for game in pad.enter(level).games] == [((3, 3), None)]
    set_back = Count(high=1, low=1, bidder=0, bid=4)
    assert [(game.scores, game.winner) for game in pad.enter(set_back).games] == [((-1, 3), 1)]
    with pytest.raises(ValueError, match="thrown in"):
        Scorepad.blank(engine.preset("setback")).enter(ThrownIn())
