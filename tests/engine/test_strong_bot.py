"""Checks the `strong` bot's choices in positions with a clear answer, and its fallback to the `club` bot."""

import itertools
import random

import pytest

import engine
import engine.bots
from engine.bots import strong
from tests.engine.positions import apply_moves, deal_hands, shuffled_deck


def choice(game, level="strong", **options):
    """Return the bot's choice. Its clock is stopped, so that a busy machine does not change the answer."""
    return engine.bots.create(level, **{"seed": 1, "clock": lambda: 0} | options).choose(game.view(game.to_act))


LOW_CLUBS = "2C 3C 4C 5C 6C 7C"


@pytest.mark.parametrize(("eldest", "call"), [("AH 2H JH 2D 3D 4D", "stand"), ("AD KD 2D 3D 4D 5D", "beg")])
def test_strong_stands_or_begs(eldest, call):
    assert choice(deal_hands("all-fours", [LOW_CLUBS, eldest], "9H")) == call


@pytest.mark.parametrize(("dealer", "call"), [("AH 2H JH 2D 3D 4D", "give"), ("AD KD 2D 3D 4D 5D", "run")])
def test_strong_gives_or_runs(dealer, call):
    assert choice(apply_moves(deal_hands("all-fours", [dealer, LOW_CLUBS], "9H"), "beg")) == call


def test_strong_takes_a_turned_jack_and_discards_rubbish():
    game = apply_moves(deal_hands("all-fours", ["AH 2H AD AS KS 3D", LOW_CLUBS], "JH"), "stand")
    assert choice(game) == "take"
    assert choice(apply_moves(game, "take")) == "discard 3D"


def test_strong_bids_on_a_strong_suit_and_pitches_it():
    game = deal_hands("pitch", [LOW_CLUBS, "AH KH JH 2H 3D 4S"])
    assert choice(game).verb == "bid"
    assert choice(apply_moves(game, "bid 3, pass")).card[1] == "H"
    assert choice(apply_moves(deal_hands("pitch", ["6C 7C 6D 8D 7S 9H", "AH KH JH 2H 3D 4S"]), "bid 3")) == "pass"


def test_strong_plays_to_the_score():
    """The Two of trumps is a sure point for Low and no more. That wins at 10, but is too little to stand on at nil."""
    hands = [LOW_CLUBS, "2H 3D 4D 5S 6S 7S"]
    assert choice(deal_hands("all-fours", hands, "9H", scores=(0, 0))) == "beg"
    assert choice(deal_hands("all-fours", hands, "9H", scores=(9, 10))) == "stand"


def test_strong_hangs_a_jack_and_feeds_a_five_to_its_partner():
    hands = ["QH 3H 2S 3S 4S 5S", "2D 3D 4D 5D 6D 7D", LOW_CLUBS, "JH 8C 9C TC JC QC"]
    assert choice(apply_moves(deal_hands("trinidad", hands, "8H"), "stand, 2D 2C JH")) == "play QH"

    suits = [
        "5S 2S 3S 4S 6S 7S 8S 2D 3D",
        "2H 3H 4H 6H 7H 8H 4D 6D 7D",
        "AH KH QH 2C 3C 4C 6C 7C 8C",
        "TH JH 9C TC JC QC KC AC 8D",
    ]
    assert choice(apply_moves(deal_hands("nine-card-don", suits), "2H AH TH")) == "play 5S"


def test_strong_knows_only_its_view():
    one, other = (
        deal_hands("all-fours", [dealer, "KH 7H TD 3D 4S 9S"], "9H") for dealer in (LOW_CLUBS, "AH 2H JH 2C 3C 4C")
    )
    for seed in range(3):
        assert choice(one, seed=seed, seconds=0.01) == choice(other, seed=seed, seconds=0.01)


def test_strong_stops_when_its_time_is_up():
    ticks = itertools.count()
    game = engine.new_game(engine.preset("nine-card-don")).deal(shuffled_deck(1))
    assert choice(game, seconds=20, clock=lambda: next(ticks)) in game.legal_actions()
    assert next(ticks) <= 21


def disagreements():
    """Return three positions in which the `strong` and `club` bots choose differently."""
    rng = random.Random(1)
    games = (engine.new_game(engine.preset("pitch")).deal(rng.sample(engine.PACK, 52)) for _ in range(50))
    return list(itertools.islice((game for game in games if choice(game, seconds=0.01) != choice(game, "club")), 3))


def test_out_of_time_strong_plays_the_club_bots_move():
    games = disagreements()
    assert len(games) == 3
    for game in games:
        assert choice(game, clock=itertools.count().__next__) == choice(game, "club")


def test_a_failed_search_is_logged_and_strong_plays_the_club_bots_move(monkeypatch, caplog):
    game = disagreements()[0]
    monkeypatch.setattr(strong.ChoiceRace, "run", lambda *_: 1 / 0)
    assert choice(game) == choice(game, "club")
    assert "ZeroDivisionError" in caplog.text
