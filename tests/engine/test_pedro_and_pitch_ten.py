"""Checks the auction, draw, play and count of Pedro and ten-point Pitch, on deals that were worked out on paper."""

import pytest

import engine
from engine.scorepad import Count, Scorepad
from engine.text.prompts import describe_call, turn_advice
from tests.engine.positions import apply_moves, deal_hands, legal_choices

NAMES = ["Ann", "Bo", "Cy", "Di"]

PEDRO = (
    [
        "AH 2C 3C 4C 5C 6C 7C 8C 9C",
        "KH 5D 2H 2S 3S 4S 5S 6S 7S",
        "QH JH TH 9H 8H 7H 6H 8S 9S",
        "5H 2D 3D 4D 6D 7D 8D 9D TD",
    ],
    "4H TC JC  QC KC AC TS JS  QS 3H KS AS JD QD KD AD",
)
HEARTS = "bid 8, pass, pass, pass, trumps H"
PEDRO_TRICKS = "5D 7H 5H 3H, JH TS AH 2H, JD 4H TH JS, QH QC QS KH, TC 8H KC KS, 9H AC AS JC"

PITCH = (
    [
        "2S 2H 3H 4H 5H 6H 7H 8H 9H",
        "AS JS JC X1 X2 TS 3S 2C 3C",
        "2D 3D 4D 5D 6D 7D 8D 9D TD",
        "KS 4C 5C 6C 7C 8C 9C TC QC",
    ],
    "JD QD KD AD TH JH  4S 5S QH KH AH  6S 7S 8S KC AC  QS 9S",
)
SPADES = "bid 8, pass, pass, pass, trumps S"
TO_SIX = "discard QS, discard 9S, discard X2"
PITCH_TRICKS = "AS 4S 2S, 3S KS 6S, 5S 7S TS, X1 8S, JC, JS"


def pedro(*moves, **settings):
    return apply_moves(deal_hands("pedro", *PEDRO, **settings), ", ".join(moves))


def pitch(*moves, **settings):
    return apply_moves(deal_hands("pitch-ten", *PITCH, **settings), ", ".join(moves))


def holdings(game):
    return [set(game.view(seat).cards) for seat in range(4)]


def sets(*hands):
    return [set(hand.split()) for hand in hands]


def said(game):
    return [engine.explain(event, game.view(None), NAMES) for event in game.events]


def count(game):
    return [(line.title, line.detail, line.points) for line in engine.count_lines(game.view(None), NAMES)]


def test_only_ten_point_pitch_has_jokers():
    assert engine.preset("pedro").pack == engine.PACK
    assert engine.preset("pitch-ten").pack == (*engine.PACK, "X1", "X2")
    with pytest.raises(ValueError, match="deck: it has 52 cards, not 54"):
        engine.new_game(engine.preset("pitch-ten")).deal(engine.PACK)
    with pytest.raises(ValueError, match="deck: 'X1' is not a card"):
        engine.new_game(engine.preset("pedro")).deal(["X1", *engine.PACK[1:]])


@pytest.mark.parametrize(
    ("name", "order"),
    [
        ("pedro", "AH KH QH JH TH 9H 8H 7H 6H 5H 5D 4H 3H 2H"),
        ("pedro", "AC KC QC JC TC 9C 8C 7C 6C 5C 5S 4C 3C 2C"),
        ("pitch-ten", "AS KS QS JS JC X1 X2 TS 9S 8S 7S 6S 5S 4S 3S 2S"),
        ("pitch-ten", "AD KD QD JD JH X1 X2 TD 9D 8D 7D 6D 5D 4D 3D 2D"),
    ],
)
def test_the_order_of_trumps(name, order):
    rules, cards = engine.preset(name), order.split()
    ranking = rules.ranking(cards[0][1])
    assert ranking.sort(ranking.trumps_in(rules.pack)) == ranking.trump_cards == tuple(reversed(cards))
    for place, card in enumerate(cards):
        assert [other for other in cards if ranking.beats(other, card)] == cards[:place]


@pytest.mark.parametrize(("position", "lowest", "highest"), [(pedro, 7, 14), (pitch, 4, 10)])
def test_the_auction(position, lowest, highest):
    bids = {f"bid {points}" for points in range(lowest, highest + 1)}
    game = position("pass")
    assert (game.view(None).hand_sizes, legal_choices(game)) == ((9, 9, 9, 9), bids | {"pass"})
    assert game.why_not(engine.Action(f"bid {lowest - 1}")) == f"The lowest bid is {lowest}."
    assert legal_choices(position("pass, pass, pass")) == bids
    assert legal_choices(position(f"bid {highest}, pass, pass")) == {"pass"}

    game = position(f"bid {lowest}, bid 10, pass, pass")
    assert (game.view(None).bid, game.to_act) == ((2, 10), 2)
    assert legal_choices(game) == {"trumps C", "trumps D", "trumps H", "trumps S"}


def test_a_bid_above_the_games_highest_is_refused():
    with pytest.raises(engine.IllegalAction, match="The highest bid is 10"):
        pitch("bid 11")


def test_the_lowest_bid_can_be_changed_within_the_games_limits():
    assert engine.preset("pedro", min_bid=6).bids == range(6, 15)
    assert engine.preset("pitch-ten", min_bid=5).bids == range(5, 11)
    with pytest.raises(ValueError, match="min_bid: 6 is not a whole number from 1 to 5"):
        engine.preset("pitch-ten", min_bid=6)


def test_in_pedro_the_dealer_robs_the_stock_and_then_fills_up_from_its_top():
    game = pedro(HEARTS)
    assert holdings(game) == sets("AH 3H QS KS AS JD", "KH 5D 2H 4H TC JC", "QH JH TH 9H 8H 7H 6H", "5H QC KC AC TS JS")
    assert game.view(None).draw == (0, (1, 3, 7, 1), (6, 6, 7, 6))
    assert (game.view(2).put_aside, game.view(None).put_aside) == (("8S", "9S"), ())
    assert said(game)[:2] == ["Bo names Hearts", "Hearts are trumps, with the 5♦"]


def test_in_pedro_a_seat_that_the_stock_leaves_short_takes_back_its_own_cards_in_the_order_dealt():
    hands = ["9C AH 3C KH 8C 2C 7C 4C 6C", "2S 3S 4S 5S 6S 7S 8S 9S TS", "2D 3D 4D 6D 7D 8D 9D TD JD"]
    game = apply_moves(deal_hands("pedro", [*hands, "AS 5C KS TC QS JC JS QC KC"]), HEARTS)
    assert holdings(game) == sets("AH KH 9C 3C 8C 2C", "AC 5D QD KD AD 2H", "3H 4H 5H 6H 7H 8H", "9H TH JH QH AS 5C")
    assert (game.to_act, game.view(None).phase) == (1, "play")


def test_in_ten_point_pitch_the_bidder_robs_the_stock():
    game = pitch(SPADES)
    assert holdings(game) == sets(
        "2S 6S 7S 8S KC AC", "AS JS JC X1 X2 TS 3S QS 9S", "JD QD KD AD TH JH", "KS 4S 5S QH KH AH"
    )
    assert said(game)[1:] == [
        "Spades are trumps, with the J♣ and both Jokers",
        "Trumps kept: Ann 1, Bo 7, Cy 0, Di 1. The others draw, then Bo takes any trumps left and holds 9 cards",
    ]


def test_in_ten_point_pitch_a_short_robber_stays_short_and_with_no_trump_loses_the_lead():
    hands, then = PITCH
    game = deal_hands("pitch-ten", hands, "QS 9S 4S 5S 6S 7S 8S " + then[:18])
    game = apply_moves(game, "pass, bid 4, pass, pass, trumps S")
    assert game.view(None).draw == (2, (1, 7, 0, 1), (6, 7, 0, 6))
    game = game.apply("discard X2")
    assert (game.to_act, game.view(None).out) == (3, (2,))


def test_discards_are_face_up_and_a_counter_goes_only_when_nothing_else_can():
    game = pitch(SPADES)
    assert (legal_choices(game), game.view(1).to_discard, game.view(0).to_discard) == (
        {"discard QS", "discard 9S"},
        3,
        0,
    )
    assert (
        game.why_not(engine.Action("discard X2")) == "You may discard a card that scores only when you have no other."
    )
    game = apply_moves(game, "discard QS, discard 9S")
    assert said(game) == ["Bo discards the 9♠"]
    assert game.view(None).shown_discards == ((1, "QS"), (1, "9S"))
    assert len(game.legal_actions()) == 7


def test_in_pedro_the_bidder_leads_any_card_and_the_off_five_is_a_trump():
    game = pedro(HEARTS, "discard 6H")
    assert (game.to_act, len(game.legal_actions())) == (1, 6)
    assert legal_choices(apply_moves(game, "TC 7H")) == {"QC", "KC", "AC", "5H"}
    led = apply_moves(game, "5D 7H 5H")
    assert legal_choices(led) == {"AH", "3H"}
    assert led.why_not(engine.Action("play JD")) == "You must follow Hearts. The 5♦ is a trump."
    # The 5♦ is Bo's only Diamond, so he has none when they are led.
    assert len(apply_moves(game, "2H 7H 5H AH, JD").legal_actions()) == 5


def test_in_ten_point_pitch_a_seat_with_no_trump_is_shown_only_when_its_turn_comes():
    game = pitch(SPADES, TO_SIX)
    assert (game.to_act, game.view(None).out) == (1, ())
    game = apply_moves(game, "AS")
    assert said(game)[-1] == "Cy has no trumps, and is out of this hand"
    assert legal_choices(game) == {"KS", "4S", "5S"}
    assert game.why_not(engine.Action("play AH")) == "Only trumps are played in this game."
    game = apply_moves(game, "4S 2S, JS 5S 6S, 3S KS")
    assert game.view(None).out == (2,)
    game = apply_moves(game, "7S")
    assert (game.view(None).tricks[-1].winner, game.view(None).out, game.to_act) == (3, (2, 3), 0)


def test_the_count_of_a_lost_bid_in_pedro():
    game = pedro(HEARTS, "discard 6H", PEDRO_TRICKS)
    assert (game.scores, game.dealer) == ((13, -8), 1)
    assert count(game) == [
        ("Two", "Bo, held the 2♥ (lost with the bid)", 0),
        ("Ace", "Ann, won the A♥", 1),
        ("Jack", "Ann, won the J♥", 1),
        ("Ten", "Cy, won the 10♥", 1),
        ("Five", "Cy, won the 5♥", 5),
        ("Off Five", "Cy, won the 5♦", 5),
        ("Set back", "Bo & Di, bid 8 and made only 1", -8),
    ]


def test_the_two_can_go_to_its_capturer():
    assert pedro(HEARTS, "discard 6H", PEDRO_TRICKS, low_to="capturer").scores == (14, -8)


def test_the_count_of_a_made_bid_in_ten_point_pitch():
    game = pitch(SPADES, TO_SIX, PITCH_TRICKS)
    assert (game.scores, game.to_act, game.view(None).hand_sizes) == ((1, 8), None, (2, 0, 6, 3))
    assert count(game) == [
        ("Ace", "Bo, won the A♠", 1),
        ("Jack", "Bo, won the J♠", 1),
        ("Off Jack", "Bo, won the J♣", 1),
        ("High Joker", "Bo, won the high Joker", 1),
        ("Ten", "Bo, won the 10♠", 1),
        ("Three", "Di, won the 3♠", 3),
        ("Low Joker", "Nobody, the low Joker was discarded", 0),
        ("Two", "Ann, held the 2♠", 1),
        ("Bid made", "Bo & Di, bid 8 and made 8", 0),
    ]


def test_counters_are_added_from_the_highest_down_and_the_bidders_first():
    assert said(pedro(HEARTS, "discard 6H", PEDRO_TRICKS, target=2))[-1] == "Ann & Cy win the game, 2 to −8"
    assert pedro(HEARTS, "discard 6H", PEDRO_TRICKS, scores=(48, 51)).scores == (48 + 1 + 1 + 1 + 5, 43)
    game = pitch(SPADES, TO_SIX, PITCH_TRICKS, scores=(51, 45))
    assert (game.scores, game.winner) == ((51, 53), 1)
    assert count(game)[-2] == ("Two", "Ann, held the 2♠ (too late: the bid counts first)", 0)
    assert count(pitch(SPADES, TO_SIX, PITCH_TRICKS, scores=(0, 51)))[1][1] == "Bo, won the J♠ (too late to count)"


def test_a_newcomer_is_told_what_scores_and_what_each_suit_would_give():
    assert turn_advice(pedro("pass").view(2)) == (
        "Bid your side’s share of 14 points in trumps: 5 each for Five and off Five; "
        "1 each for Ace, Jack, Ten and Two. "
        "“Off” is the other suit of that colour. The top bid names trumps."
    )
    view = pitch("bid 4, pass, pass, pass").view(1)
    assert "the other Jack of that colour and both Jokers" in turn_advice(view)
    assert [describe_call(call, view) for call in view.legal] == [
        "you hold 6",
        "you hold 2",
        "you hold 2",
        "you hold 7",
    ]


EVERY_PITCH_COUNTER = dict.fromkeys(["A", "J", "off", "X1", "X2", "T", "3", "2"], 0)


@pytest.mark.parametrize(
    ("name", "left_out", "bid", "reason"),
    [
        ("pitch-ten", ["2"], 4, "who took each card"),
        ("pitch-ten", ["J", "X1", "X2"], 4, "who took each card"),
        ("pitch-ten", [], 11, "from 4 to 10"),
        ("pedro", ["X1", "X2", "3"], 7, "who took each card"),
    ],
)
def test_the_scorepad_refuses_a_count_that_could_not_have_happened(name, left_out, bid, reason):
    counters = {key: side for key, side in EVERY_PITCH_COUNTER.items() if key not in left_out}
    with pytest.raises(ValueError, match=reason):
        Scorepad.blank(engine.preset(name)).enter(Count(bidder=0, bid=bid, counters=counters))
