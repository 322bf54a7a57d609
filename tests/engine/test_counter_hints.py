"""Checks the words of hints in the games that have a draw."""

import engine
from engine.bots import coach
from engine.bots.coach.reasons import describe_action, explain_action
from tests.engine.test_pedro_and_pitch_ten import HEARTS, SPADES, TO_SIX, pedro, pitch


def words(game, action):
    view, action = game.view(game.to_act), engine.Action(action)
    return describe_action(view, action), explain_action(view, action)


def test_a_suit_is_listed_with_its_off_card_and_jokers_in_their_places():
    holding = "the A♠, J♠, J♣, high Joker, low Joker, 10♠ and 3♠"
    assert words(pitch("bid 4, pass, pass, pass"), "trumps S") == (
        "name Spades",
        f"With Spades as trumps, this hand has {holding}.",
    )
    assert words(pedro("pass"), "bid 8")[1] == "The best suit is Hearts: the Q♥, J♥, 10♥, 9♥, 8♥, 7♥ and 6♥."


def test_the_reason_for_a_card_knows_the_order_of_trumps():
    assert words(pedro(HEARTS, "discard 6H"), "play 5D") == ("lead the 5♦", "It draws trumps.")
    assert words(pedro(HEARTS, "discard 6H, 5D"), "play 7H")[1] == "It heads the trick, with the 5♦ in it."
    assert words(pitch(SPADES, TO_SIX), "play AS")[1].startswith("No trump can beat it")
    assert words(pitch(SPADES, TO_SIX), "play X1") == ("lead the high Joker", "It is worth the risk.")


def test_a_seat_plays_last_if_those_after_it_are_out():
    game = pitch(SPADES, TO_SIX, "AS 4S 2S, 3S KS 6S, 5S 7S")
    assert words(game, "play TS")[1] == "It wins the trick, which makes it safe."


def test_a_hint_discards_a_counter_only_after_every_other_card():
    game = pitch(SPADES)
    given = coach.hint(game.view(1), seed=1)
    assert set(given.actions[:2]) == {"discard QS", "discard 9S"}
    assert game.apply(given.actions[0]).apply(given.actions[1]).apply(given.actions[2]).view(1).phase == "play"
    assert given.reason.startswith("There are too many cards that score")
    assert coach.hint(pedro(HEARTS).view(2), seed=1).advice == "Discard the 6♥."
