import itertools
import random

import pytest

import engine
import engine.bots
from engine.bots import strong
from tests.engine.positions import after, dealt, shuffled


def choice(game, level="strong", **options):
    """A stopped clock, so that a busy machine changes nothing."""
    return engine.bots.create(level, **{"seed": 1, "clock": lambda: 0} | options).choose(game.view(game.to_act))


LOW_CLUBS = "2C 3C 4C 5C 6C 7C"


@pytest.mark.parametrize(("eldest", "call"), [("AH 2H JH 2D 3D 4D", "stand"), ("AD KD 2D 3D 4D 5D", "beg")])
def test_it_stands_or_begs(eldest, call):
    assert choice(dealt("all-fours", [LOW_CLUBS, eldest], "9H")) == call


@pytest.mark.parametrize(("dealer", "call"), [("AH 2H JH 2D 3D 4D", "give"), ("AD KD 2D 3D 4D 5D", "run")])
def test_it_gives_or_runs(dealer, call):
    assert choice(after(dealt("all-fours", [dealer, LOW_CLUBS], "9H"), "beg")) == call


def test_it_takes_a_turned_jack_and_discards_rubbish():
    game = after(dealt("all-fours", ["AH 2H AD AS KS 3D", LOW_CLUBS], "JH"), "stand")
    assert choice(game) == "take"
    assert choice(after(game, "take")) == "discard 3D"


def test_it_bids_on_a_strong_suit_and_pitches_it():
    game = dealt("pitch", [LOW_CLUBS, "AH KH JH 2H 3D 4S"])
    assert choice(game).verb == "bid"
    assert choice(after(game, "bid 3, pass")).card[1] == "H"
    assert choice(after(dealt("pitch", ["6C 7C 6D 8D 7S 9H", "AH KH JH 2H 3D 4S"]), "bid 3")) == "pass"


def test_it_plays_to_the_score():
    """The Two is a certain point and little else. It is enough to go out, and poor at the start."""
    hands = [LOW_CLUBS, "2H 3D 4D 5S 6S 7S"]
    assert choice(dealt("all-fours", hands, "9H", scores=(0, 0))) == "beg"
    assert choice(dealt("all-fours", hands, "9H", scores=(9, 10))) == "stand"


def test_it_hangs_a_jack_and_feeds_a_five_to_its_partner():
    hands = ["QH 3H 2S 3S 4S 5S", "2D 3D 4D 5D 6D 7D", LOW_CLUBS, "JH 8C 9C TC JC QC"]
    assert choice(after(dealt("trinidad", hands, "8H"), "stand, 2D 2C JH")) == "play QH"

    suits = [
        "5S 2S 3S 4S 6S 7S 8S 2D 3D",
        "2H 3H 4H 6H 7H 8H 4D 6D 7D",
        "AH KH QH 2C 3C 4C 6C 7C 8C",
        "TH JH 9C TC JC QC KC AC 8D",
    ]
    assert choice(after(dealt("nine-card-don", suits), "2H AH TH")) == "play 5S"


def test_it_knows_only_its_view():
    one, other = (
        dealt("all-fours", [dealer, "KH 7H TD 3D 4S 9S"], "9H") for dealer in (LOW_CLUBS, "AH 2H JH 2C 3C 4C")
    )
    for seed in range(3):
        assert choice(one, seed=seed, seconds=0.01) == choice(other, seed=seed, seconds=0.01)


def test_it_stops_when_its_time_is_up():
    ticks = itertools.count()
    game = engine.new_game(engine.preset("nine-card-don")).deal(shuffled(1))
    assert choice(game, seconds=20, clock=lambda: next(ticks)) in game.legal_actions()
    assert next(ticks) <= 21


def disagreements():
    """Positions in which the two bots choose differently."""
    chance = random.Random(1)
    games = (engine.new_game(engine.preset("pitch")).deal(chance.sample(engine.PACK, 52)) for _ in range(50))
    return list(itertools.islice((game for game in games if choice(game, seconds=0.01) != choice(game, "club")), 3))


def test_when_late_it_plays_the_club_bots_move():
    games = disagreements()
    assert len(games) == 3
    for game in games:
        assert choice(game, clock=itertools.count().__next__) == choice(game, "club")


def test_when_its_search_fails_it_says_so_and_plays_the_club_bots_move(monkeypatch, caplog):
    game = disagreements()[0]
    monkeypatch.setattr(strong.ChoiceRace, "run", lambda *_: 1 / 0)
    assert choice(game) == choice(game, "club")
    assert "ZeroDivisionError" in caplog.text
