"""Checks that the engine refuses bad rules, decks, actions and records, and says why."""

import dataclasses
import json
import subprocess
import sys
from pathlib import Path

import pytest

import engine
from tests.engine.positions import apply_moves, deal_hands, shuffled_deck

RULES = engine.preset("all-fours")
HANDS = ["2C 3C 4C 5C 6C 2D", "7C 3D 4D 5D 6D 7D"]


@pytest.mark.parametrize(
    ("name", "house_rules", "field"),
    [
        ("whist", {}, "preset"),
        ("all-fours", {"jokers": 2}, "jokers"),
        ("all-fours", {"trumps_by": "auction"}, "trumps_by"),
        ("all-fours", {"name": "mine"}, "name"),
        ("all-fours", {"follow": "never"}, "follow"),
        ("all-fours", {"target": 0}, "target"),
        ("all-fours", {"target": True}, "target"),
        ("all-fours", {"undertrump": 1}, "undertrump"),
        ("all-fours", {"players": 5}, "players"),
        ("all-fours", {"players": 2.0}, "players"),
        ("trinidad", {"players": 3}, "players"),
        ("all-fours", {"partnerships": True}, "partnerships"),
        ("pitch", {"don": "high-after-run"}, "don"),
        ("all-fours", {"min_bid": 3}, "min_bid"),
        ("all-fours", {"kick_points": {"1": 1}}, "kick_points"),
        ("all-fours", {"kick_points": {"J": -1}}, "kick_points"),
        ("all-fours", {"kick_points": "J"}, "kick_points"),
    ],
)
def test_senseless_rules_are_refused_by_field(name, house_rules, field):
    with pytest.raises(ValueError, match=f"^{field}: "):
        engine.preset(name, **house_rules)


def test_a_rule_that_does_not_apply_is_ignored():
    assert engine.preset("pitch", kick_points={"J": 1}) == engine.preset("pitch")
    assert engine.preset("nine-card-don", hang_jack=3) == engine.preset("nine-card-don")
    assert engine.preset("pitch-ten", follow="or-trump", game_points=2) == engine.preset("pitch-ten")
    assert engine.preset("phat", game_tie="non-dealer") == engine.preset("phat")


def test_four_play_in_partnerships_unless_told_otherwise():
    assert engine.preset("all-fours", players=4) == engine.preset("partnership")
    assert engine.preset("all-fours", players=4, partnerships=False).sides == 4
    assert not engine.preset("trinidad", players=2).partnerships


@pytest.mark.parametrize(
    "start",
    [{"dealer": 2}, {"dealer": -1}, {"scores": (0,)}, {"scores": (11, 0)}, {"scores": (-1, 0)}, {"scores": "00"}],
)
def test_a_bad_start_is_refused(start):
    with pytest.raises(ValueError, match=f"^{next(iter(start))}: "):
        engine.new_game(RULES, **start)


@pytest.mark.parametrize("deck", [engine.PACK[1:], ("AS",) * 52, (*engine.PACK[1:], "1C"), "AS", None, [[]] * 52])
def test_a_bad_deck_is_refused(deck):
    with pytest.raises(ValueError, match=r"^deck: "):
        engine.new_game(RULES).deal(deck)


def test_a_deal_must_be_due():
    with pytest.raises(engine.IllegalAction, match="not finished"):
        deal_hands("all-fours", HANDS).deal(engine.PACK)
    with pytest.raises(engine.IllegalAction, match="game is over"):
        deal_hands("trinidad", HANDS, "JH", scores=(13, 0)).deal(engine.PACK)
    with pytest.raises(engine.IllegalAction, match="not been dealt"):
        engine.new_game(RULES).apply("beg")


@pytest.mark.parametrize(
    ("action", "reason"),
    [
        ("play 2C", "You must follow Diamonds."),
        ("play 7C", "You do not hold the 7♣."),
        ("beg", "It is time to play a card."),
        ("discard 2D", "It is time to play a card."),
        ("play 1X", "is not an action"),
        (None, "is not an action"),
        (["beg"], "is not an action"),
    ],
)
def test_an_illegal_action_gives_its_reason(action, reason):
    with pytest.raises(engine.IllegalAction, match=reason):
        apply_moves(deal_hands("all-fours", HANDS, "9H"), "stand, leave, 3D").apply(action)


def test_a_game_cannot_be_changed():
    game = deal_hands("all-fours", HANDS)
    before = game.view(1)
    game.apply("beg")
    assert game.view(1) == before
    with pytest.raises(dataclasses.FrozenInstanceError):
        game.scores = (5, 0)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format": "chess"}, "not an All Fours game record"),
        ({"version": 2}, "reads version 1, not 2"),
        ({"rules": {"jokers": 2}}, "^jokers: "),
        ({"rules": {"jokers": True}}, "^jokers: this needs trumps to be named"),
        ({"rules": {"players": 4, "hand_size": 13}}, "^hand_size: "),
        ({"rules": {"trump_counters": {"Z": 1}}}, "^trump_counters: "),
        ({"carried": 8}, "^carried: "),
        ({"scores": None}, "^scores: "),
        ({"hands": [7]}, "^hand 1: deck: "),
        ({"hands": [{"deck": " ".join(engine.PACK), "actions": ["beg", "beg"]}]}, "^hand 1, action 2: It is time"),
    ],
)
def test_a_damaged_record_says_where(change, message):
    with pytest.raises(ValueError, match=message):
        engine.replay(engine.record(engine.new_game(RULES).deal(shuffled_deck(1))) | change)


def test_a_version_1_record_still_replays():
    game = engine.replay(json.loads(Path(__file__).with_name("record_v1.json").read_text()))
    assert (game.scores, game.winner) == ((7, 5), 0)


def test_rules_stored_by_the_first_release_mean_the_same_and_are_stored_alike():
    stored = json.loads(Path(__file__).with_name("record_v1.json").read_text())["rules"]
    assert engine.Rules.from_dict(stored).as_dict() == stored
    # That release stored no table of pegs.
    don = {name: value for name, value in engine.preset("nine-card-don").as_dict().items() if name in stored}
    assert engine.Rules.from_dict(don) == engine.preset("nine-card-don")


def test_the_engine_needs_only_the_standard_library():
    root = Path(engine.__file__).parent.parent
    subprocess.run([sys.executable, "-S", "-c", "import engine, engine.bots"], cwd=root, check=True)


def test_an_action_object_that_names_no_card_is_refused_like_its_text():
    game = engine.new_game(engine.preset("phat")).deal(engine.PACK)
    with pytest.raises(engine.IllegalAction, match="is not an action"):
        game.apply(engine.Action("play ZZ"))
