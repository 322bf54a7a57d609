"""Checks who scores each award, the order of the count, and the words that describe it."""

import pytest

import engine
from engine import Award, Contract
from engine.text.prompts import describe_call
from tests.engine.positions import apply_moves, deal_hands, scored_awards

JACK_HUNG = (["AH 2C 3C 4C 5C 6C", "JH 2D 3D 4D 5D 6D"], "9H"), "stand, JH AH, 2C 2D, 3C 3D, 4C 4D, 5C 5D, 6C 6D"
NO_PIPS = ["2C 3C 4C 5C 6C 7C", "2D 3D 4D 5D 6D 7D"]


def played(name, position, **house_rules):
    (hands, then), moves = position
    return apply_moves(deal_hands(name, hands, then, take_turn_up=False, **house_rules), moves)


def test_a_hang_jack_is_worth_three_in_trinidad():
    assert scored_awards(played("trinidad", JACK_HUNG)) == [
        ("high", 0, 1),
        ("low", 1, 1),
        ("hang-jack", 0, 3),
        ("game", 0, 1),
    ]


def test_a_jack_won_by_a_partner_is_not_hung():
    hands = ["2C 3C 4C 5C 6C 7C", "JH 2D 3D 4D 5D 6D", "2S 3S 4S 5S 6S 7S", "AH 8C 9C TC JC QC"]
    moves = "stand, JH 2S AH 2C, 8C 3C 2D 3S, 9C 4C 3D 4S, TC 5C 4D 5S, JC 6C 5D 6S, QC 7C 6D 7S"
    assert ("jack", 1, 1) in scored_awards(played("trinidad", ((hands, "9H"), moves)))


def test_low_can_go_to_its_capturer():
    assert ("low", 0, 1) in scored_awards(played("all-fours", JACK_HUNG, low_to="capturer"))


def test_a_discarded_card_cannot_be_captured_and_stays_hidden():
    game = deal_hands("don", ["AH 2C 3C 4C 5C 6C", NO_PIPS[1]], "JH", low_to="capturer")
    game = apply_moves(game, "stand, take, discard JH, 2D AH, 2C 3D, 3C 4D, 4C 5D, 5C 6D, 6C 7D")
    assert scored_awards(game) == [("high", 0, 1), ("game", 0, 1)]
    assert [(line.title, line.detail, line.card) for line in engine.count_lines(game.view(1), ["Ann", "Bo"])] == [
        ("High", "Ann, dealt the A♥", "AH"),
        ("Low", "Nobody, it was not played", None),
        ("Jack", "Nobody, it was not played", None),
        ("Game", "Ann, 4 pips to 0", None),
        ("Don", "Nobody, there was none in play", None),
    ]


def test_the_don_is_the_second_highest_trump_and_is_counted_last():
    assert played("don", JACK_HUNG).view(None).awards[-1] == Award("don", 0, 1, seat=0, card="JH")


def test_the_don_after_a_run_exists_only_when_the_cards_were_run():
    assert "don" not in [kind for kind, *_ in scored_awards(played("don", JACK_HUNG, don="high-after-run"))]
    game = deal_hands("don", NO_PIPS, "9S 8D 8C 9D 9C KH TC 2H", don="high-after-run", after_run="keep")
    game = apply_moves(game, "beg, run, KH 2C, 2D 3C, 3D 4C, 4D 5C, 5D 6C, 6D 7C, 7D 8C, 8D 9C, 9D TC")
    assert game.view(None).awards[-1] == Award("don", 1, 1, seat=1, card="KH")


@pytest.mark.parametrize(("game_tie", "scores"), [("nobody", (0, 0)), ("non-dealer", (0, 1))])
def test_a_tie_for_game_even_at_nil(game_tie, scores):
    position = (NO_PIPS, "9H"), "stand, 2D 2C, 3D 3C, 4D 4C, 5D 5C, 6D 6C, 7D 7C"
    assert played("all-fours", position, game_tie=game_tie).scores == scores


def test_a_tie_between_two_non_dealers_scores_nothing():
    moves = "stand, " + ", ".join(f"{rank}D {rank}S {rank}C" for rank in "234567")
    assert played("seven-up-classic", (([*NO_PIPS, "2S 3S 4S 5S 6S 7S"], "9H"), moves)).scores == (0, 0, 0)


def test_a_failed_bid_is_lost_and_the_count_says_so():
    game = apply_moves(deal_hands("pitch", JACK_HUNG[0][0]), "bid 2, pass" + JACK_HUNG[1].removeprefix("stand"))
    assert game.scores == (3, -2)
    lines = engine.count_lines(game.view(None), ["Ann", "Bo"])
    assert (lines[-1].detail, lines[-1].points) == ("Bo, bid 2 and made only 1, for Low", -2)
    assert (lines[1].detail, lines[1].points) == ("Bo, dealt the J♥ (lost with the bid)", 0)


def test_a_bidder_who_won_nothing_is_told_so():
    game = deal_hands("pitch", ["AH 2H AC KC QC JC", "3H 2D 3D 4D 5D 6D"])
    game = apply_moves(game, "bid 4, pass, 3H AH, 2H 2D, AC 3D, KC 4D, QC 5D, JC 6D")
    assert engine.count_lines(game.view(None), ["Ann", "Bo"])[-1].detail == "Bo, bid 4 and made nothing"


NINE = [
    "5H 2C 3C 4C 6C 7C 8C 9C TC",
    "AH 2D 3D 4D 6D 7D 8D 9D TD",
    "9H 2S 3S 4S 6S 7S 8S 9S TS",
    "5C 5D 5S JC QC KC AC JS QS",
]


def test_nine_card_don_pegs_each_trick_as_one_award():
    game = apply_moves(deal_hands("nine-card-don", NINE), "AH 9H 5C 5H")
    assert scored_awards(game) == [("peg", 1, 4 + 9 + 5 + 10)]
    while game.to_act is not None:
        game = game.apply(game.legal_actions()[0])
    assert {kind for kind, *_ in scored_awards(game)} == {"peg", "game"}
    assert sum(game.scores) == 28 + 10 + 8


def test_every_peg_names_its_card_as_it_is_won_and_in_the_count():
    names, game = ["Ann", "Bo", "Cy", "Di"], apply_moves(deal_hands("nine-card-don", NINE), "AH 9H 5C 5H")
    said = engine.explain(game.events[-1], game.view(None), names)
    assert said == "Pegged: Bo, 10 for the 5♥, 9 for the 9♥, 5 for the 5♣ and 4 for the A♥"
    while game.to_act is not None:
        game = game.apply(game.legal_actions()[0])
    *pegged, most_pips = engine.count_lines(game.view(None), names)
    assert [line.points for line in pegged] == [sum(value for _, value in line.cards) for line in pegged]
    every_card = {"5H": 10, "9H": 9, "5C": 5, "5D": 5, "5S": 5, "AH": 4}
    assert {card: value for line in pegged for card, value in line.cards} == every_card
    assert f", {sum(value for _, value in most_pips.cards)} pips to" in most_pips.detail


def test_each_call_of_an_auction_is_explained():
    def meanings(game):
        return {str(call): describe_call(call, game.view(game.to_act)) for call in game.legal_actions()}

    game = deal_hands("pitch", NO_PIPS)
    assert meanings(game) == {"pass": "make no bid"} | {f"bid {n}": f"win {n} or lose {n}" for n in (1, 2, 3, 4)}
    assert [meanings(apply_moves(game, call))["pass"] for call in ("pass", "bid 2")] == ["deal again", "let it stand"]


def test_pegging_out_ends_the_hand_at_once():
    game = apply_moves(deal_hands("nine-card-don", NINE, scores=(120, 100)), "AH 9H 5C 5H")
    assert (game.scores, game.winner, game.to_act) == ((120, 128), 1, None)


class TestWithoutCards:
    def test_awards_are_counted_in_order_however_they_are_given(self):
        tally = engine.add_awards(engine.preset("all-fours"), (10, 10), [Award("game", 1), Award("high", 0)])
        assert tally == ((11, 10), 0, (Award("high", 0),))

    def test_an_award_is_added_whole(self):
        assert engine.add_awards(engine.preset("trinidad"), (13, 0), [Award("hang-jack", 0, 3)]).scores == (16, 0)

    def test_the_bidder_is_settled_first(self):
        rules, taken = engine.preset("pitch"), [Award("high", 1), Award("low", 0), Award("game", 0)]
        assert engine.add_awards(rules, (9, 10), taken, Contract(0, 2))[:2] == ((11, 10), 0)
        assert engine.add_awards(rules, (1, 10), taken, Contract(0, 3))[:2] == ((-2, 11), 1)

    @pytest.mark.parametrize("award", [Award("low", 2), Award("low", 0, 0), Award("tens", 0)])
    def test_a_senseless_award_is_refused(self, award):
        with pytest.raises(ValueError, match=r"^awards: "):
            engine.add_awards(engine.preset("all-fours"), (0, 0), [award])
