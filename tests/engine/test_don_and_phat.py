"""Checks the pegs of Irish Don and Phat, and the muck that Phat carries."""

import json

import pytest

import engine
from engine.scorepad import Count, Point, Scorepad
from tests.engine.positions import apply_moves, deal_hands, deck, scored_awards

NAMES = ["Ann", "Bo", "Cy", "Di"]
A_SUIT_EACH = [" ".join(rank + suit for rank in "23456789TJQKA") for suit in "CHSD"]
#: Cy has the top two Hearts. With `TO_A_TIE` they win 24 and then 16 of the 80 pips, and peg 4, 3 and later 5.
TIED_MUCK = [
    A_SUIT_EACH[0],
    "2H 3H 4H 5H 6H 7H 8H 9H TH JH QH 2S 3S",
    "AH KH 4S 5S 6S 7S 8S 9S TS JS QS KS AS",
    A_SUIT_EACH[3],
]
TO_A_TIE = "2H AH TD TC, KH KD 2C TH, 4S 2D 3C 2S, 5S 3D 4C 3S, 6S 4D 5C 3H"


def play_out(game):
    while game.to_act is not None:
        game = game.apply(game.legal_actions()[0])
    return game


def tie_the_muck(game):
    return play_out(apply_moves(game.deal(deck(TIED_MUCK)), TO_A_TIE))


def sweep(game):
    """Play a hand in which eldest has every trump."""
    return play_out(game.deal(deck(A_SUIT_EACH)))


@pytest.mark.parametrize("name", ["irish-don", "phat"])
@pytest.mark.parametrize(
    ("trick", "points"),
    [
        ("9H 2S 2D 2C", 18),
        ("5H 2S 2D 2C", 10),
        ("AH AS AD AC", 4),
        ("KH KS KD KC", 3),
        ("QH QS QD QC", 2),
        ("JH JS JD JC", 1),
        ("TH 9S TD TC", 9),
        ("2H 2S 5D 2C", 5),
        ("9H 9S 5D 9C", 41),
    ],
)
def test_a_trick_pegs_as_one_award(name, trick, points):
    game = deal_hands(name, A_SUIT_EACH)
    assert game.view(None).hand_sizes == (13, 13, 13, 13)
    assert scored_awards(apply_moves(game, trick)) == [("peg", 1, points)]


def test_irish_don_is_80_a_hand_and_80_wins():
    game = sweep(engine.new_game(engine.preset("irish-don")))
    assert (game.scores, game.winner) == ((0, 80), 1)


def test_irish_don_has_no_game():
    game = tie_the_muck(engine.new_game(engine.preset("irish-don")))
    assert (game.scores, game.carried) == ((12, 68), 0)
    assert [line.title for line in engine.count_lines(game.view(None), NAMES)] == ["Pegged", "Pegged"]


def test_the_muck_is_worth_8():
    game = sweep(engine.new_game(engine.preset("phat")))
    assert (game.scores, game.winner) == ((0, 88), None)
    assert engine.count_lines(game.view(None), NAMES)[-1][:4] == ("Muck", "Bo & Di, 80 pips to 0", 1, 8)


def test_each_tied_muck_adds_8_to_the_next():
    game = tie_the_muck(engine.new_game(engine.preset("phat")))
    assert (game.scores, game.view(None).carried) == ((12, 68), 8)
    assert engine.explain(game.events[-2], game.view(None), NAMES) == "The muck is tied, so the next is worth 16"
    assert engine.count_lines(game.view(0), NAMES)[-1].detail == "Nobody, tied on 40 pips, so the next is worth 16"

    game = sweep(tie_the_muck(game))
    assert (game.scores, game.winner, game.carried) == ((80, 80 + 80 + 24), 1, 0)
    assert engine.count_lines(game.view(0), NAMES)[-1].detail == "Bo & Di, 80 pips to 0, with 16 points carried over"


def test_a_muck_that_is_won_leaves_none_carried():
    game = sweep(sweep(tie_the_muck(engine.new_game(engine.preset("phat", target=500)))))
    assert game.scores == (12 + 80 + 16, 68 + 80 + 8)


def test_a_carried_muck_outlives_the_hands_before_it():
    resumed = tie_the_muck(engine.new_game(engine.preset("phat"))).without_hands().deal(deck(A_SUIT_EACH))
    stored = json.loads(json.dumps(engine.record(resumed)))
    assert (len(stored["hands"]), stored["carried"]) == (1, 8)
    assert play_out(engine.replay(stored)).scores == (12 + 80 + 16, 68)


def test_a_muck_tied_in_the_last_hand_is_not_carried():
    game = tie_the_muck(engine.new_game(engine.preset("phat", hands=1)))
    assert (game.winner, game.carried) == (1, 0)
    assert "carried" not in [event.kind for event in game.events]
    assert engine.count_lines(game.view(0), NAMES)[-1].detail == "Nobody, tied on 40 pips"


@pytest.mark.parametrize(("name", "carried"), [("phat", -8), ("phat", 3), ("phat", "8"), ("nine-card-don", 8)])
def test_an_impossible_carry_is_refused(name, carried):
    with pytest.raises(ValueError, match=r"^carried: "):
        engine.new_game(engine.preset(name), carried=carried)


def test_the_scorepad_carries_the_muck_but_not_into_a_new_game():
    pad = Scorepad.blank(engine.preset("phat", target=40))
    for mark in (Count(), Point("peg", 0, points=18), Count(), Count(game=1), Count(game=1), Count()):
        pad = pad.enter(mark)
    assert (pad.scores, pad.carried) == ((18, 24 + 8), 8)
    pad = pad.enter(Point("peg", 1, points=9)).enter(Count(game=0))
    assert (pad.games[0].scores, pad.scores) == ((18, 41), (8, 0))


@pytest.mark.parametrize("name", ["nine-card-don", "irish-don", "phat"])
@pytest.mark.parametrize(("points", "cards"), [(10, 1), (5, 3)])
def test_the_scorepad_pegs_each_card_once_in_a_hand(name, points, cards):
    pad, peg = Scorepad.blank(engine.preset(name)), Point("peg", 0, points=points)
    for _ in range(cards):
        pad = pad.enter(peg).enter(Point("penalty", 1))
    with pytest.raises(ValueError, match="already been pegged"):
        pad.enter(Point("peg", 1, points=points))
    assert pad.enter(Count()).enter(peg).scores[0] == points * (cards + 1)
    # A pad that was stored with a card pegged twice still opens.
    assert pad.add(peg).scores[0] == points * (cards + 1)
