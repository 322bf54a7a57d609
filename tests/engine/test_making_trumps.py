"""Checks turn-ups, auctions and first leads, with the house rules that change them."""

import pytest

import engine
from tests.engine.positions import apply_moves, deal_hands, legal_choices, scored_awards

TWO = ["2C 3C 4C 5C 6C 7C", "2D 3D 4D 5D 6D 7D"]
THREE = [*TWO, "2S 3S 4S 5S 6S 7S"]
FOUR = [*THREE, "8C 9C TC 8D 9D TD"]
ONE_RUN = "8C 8D 9C 9D TC TD"
#: A Heart is turned, and both runs of a four-player deal turn Hearts again.
HEARTS_THRICE = "9H JC QC KC AC JD QD KD AD 8S 9S TS QS 6H KS AS 2H 3H 4H 5H 7H 8H TH QH KH AH JH"


def test_cards_go_out_one_at_a_time_from_eldest():
    game = engine.new_game(engine.preset("all-fours", players=3), dealer=1).deal(engine.PACK)
    assert game.view(2).cards == engine.PACK[0:18:3]
    assert game.view(1).cards == engine.PACK[2:18:3]
    assert (game.view(None).turned, game.to_act) == ((engine.PACK[18],), 2)


def test_a_taken_card_is_the_dealers_who_then_discards():
    game = apply_moves(deal_hands("all-fours", TWO, "AH"), "stand, take")
    assert (game.to_act, len(game.legal_actions())) == (0, 7)
    game = apply_moves(game, "discard AH, 2D 2C, 3D 3C, 4D 4C, 5D 5C, 6D 6C, 7D 7C")
    assert scored_awards(game) == [("high", 0, 1), ("low", 0, 1)]


def test_a_turned_card_that_is_left_belongs_to_nobody():
    game = apply_moves(deal_hands("all-fours", TWO, "JH"), "stand, leave, 2D 2C, 3D 3C, 4D 4C, 5D 5C, 6D 6C, 7D 7C")
    assert (game.scores, game.dealer, game.to_act) == ((0, 0), 1, None)


def test_a_gift_keeps_the_suit_and_offers_no_take():
    game = apply_moves(deal_hands("all-fours", TWO, "AH"), "beg, give")
    assert (game.scores, game.view(None).trumps, game.view(None).phase, game.to_act) == ((0, 1), "H", "play", 1)


@pytest.mark.parametrize(("gift_to", "scores"), [("beggar", (0, 1, 0)), ("opponents", (0, 1, 1))])
def test_who_gets_a_gift(gift_to, scores):
    assert apply_moves(deal_hands("all-fours", THREE, "AH", gift_to=gift_to), "beg, give").scores == scores


@pytest.mark.parametrize(
    ("scores", "gift_to", "calls"),
    [((0, 10, 0), "beggar", {"run"}), ((0, 0, 10), "opponents", {"run"}), ((10, 0, 10), "beggar", {"give", "run"})],
)
def test_no_gift_may_win_the_game(scores, gift_to, calls):
    assert (
        legal_choices(apply_moves(deal_hands("all-fours", THREE, "AH", scores=scores, gift_to=gift_to), "beg")) == calls
    )


def test_calls_that_need_a_trump():
    rules = {"stand_needs_trump": True, "gift_needs_trump": True}
    no_trumps = deal_hands("all-fours", TWO, "AH", **rules)
    assert (legal_choices(no_trumps), legal_choices(apply_moves(no_trumps, "beg"))) == ({"beg"}, {"run"})
    assert legal_choices(deal_hands("all-fours", TWO, "AD", **rules)) == {"stand", "beg"}
    assert legal_choices(apply_moves(deal_hands("all-fours", TWO, "AC", **rules), "beg")) == {"give", "run"}


def test_after_a_run_each_seat_discards_to_six_from_eldest():
    game = apply_moves(deal_hands("all-fours", TWO, f"AH {ONE_RUN} AS"), "beg, run")
    order = []
    while game.view(None).phase == "discard":
        order.append(game.to_act)
        game = game.apply(game.legal_actions()[0])
    assert (order, game.to_act, game.view(None).trumps) == ([1, 1, 1, 0, 0, 0], 1, "S")


def test_trinidad_keeps_the_run_and_scores_each_kick():
    game = apply_moves(deal_hands("trinidad", TWO, f"AH {ONE_RUN} 6H 2S 3S 4S 5S 6S 7S JC"), "beg, run")
    assert scored_awards(game) == [("kick", 0, 1), ("kick", 0, 2), ("kick", 0, 3)]
    assert (game.view(None).hand_sizes, game.view(None).phase) == ((12, 12), "play")


def test_a_repeated_suit_kicks_nothing_unless_the_house_says_so():
    game = deal_hands("trinidad", TWO, f"AH {ONE_RUN} 6H 2S 3S 4S 5S 6S 7S JC", repeat_kicks_score=False)
    assert apply_moves(game, "beg, run").scores == (4, 0)


def test_a_kick_can_win_at_the_deal_or_in_a_run():
    won = deal_hands("trinidad", TWO, "JH", scores=(12, 13))
    assert (won.scores, won.winner, won.to_act, won.legal_actions()) == ((15, 13), 0, None, ())
    won = apply_moves(deal_hands("trinidad", TWO, f"9H {ONE_RUN} 6H", scores=(12, 0)), "beg, run")
    assert (won.winner, won.view(None).turned) == (0, ("9H", "6H"))


@pytest.mark.parametrize(("name", "scores", "dealer"), [("all-fours", (0, 0), 1), ("trinidad", (5, 0), 0)])
def test_when_the_pack_runs_out_points_stand_and_the_hand_is_dealt_again(name, scores, dealer):
    game = apply_moves(deal_hands(name, FOUR, HEARTS_THRICE), "beg, run")
    assert (game.to_act, game.scores, game.dealer, game.events[-1].how) == (None, scores, dealer, "pack-ran-out")


def test_the_last_card_is_kicked_in_a_tournament():
    game = apply_moves(deal_hands("trinidad-tournament", FOUR, HEARTS_THRICE, gift_needs_trump=False), "beg, run")
    assert (game.view(None).turned[-1], game.view(None).trumps, game.scores) == ("JS", "S", (8, 0))


def test_it_is_the_bottom_card_that_is_kicked_last():
    others = [card for card in engine.PACK if card[1] != "H" and card not in " ".join(TWO).split()]
    fillers = iter([*(card for card in others if card != "AS"), "8H", "9H", "TH", "JH"])
    runs = " ".join(f"{' '.join(next(fillers) for _ in range(6))} {rank}H" for rank in "34567")
    game = apply_moves(
        deal_hands("all-fours", TWO, f"2H {runs}", bottom="AS", kick_last_card=True, after_run="keep"), "beg, run"
    )
    assert (game.view(None).trumps, game.view(None).hand_sizes) == ("S", (21, 21))


def test_every_seat_speaks_once_even_when_it_can_only_pass():
    game = apply_moves(deal_hands("pitch", THREE), "bid 4")
    assert (game.to_act, legal_choices(game)) == (2, {"pass"})
    game = apply_moves(game, "pass, pass, 3D")
    assert (game.view(None).trumps, game.view(None).bid) == ("D", (1, 4))


@pytest.mark.parametrize(
    ("may_match", "standing", "bids"),
    [("never", 3, "4"), ("never", 4, ""), ("four", 3, "4"), ("four", 4, "4"), ("any", 2, "234")],
)
def test_when_the_dealer_may_match(may_match, standing, bids):
    game = apply_moves(deal_hands("pitch", TWO, dealer_may_match=may_match), f"bid {standing}")
    assert legal_choices(game) == {"pass", *(f"bid {points}" for points in bids)}


def test_a_matching_dealer_takes_the_bid_and_leads():
    assert apply_moves(deal_hands("setback", TWO), "bid 4, bid 4").to_act == 0


def test_eldest_deals_after_all_pass_whatever_redeal_by_says():
    game = apply_moves(deal_hands("pitch", TWO, redeal_by="same"), "pass, pass")
    assert (game.to_act, game.dealer, game.scores) == (None, 1, (0, 0))


def test_a_stuck_dealer_must_bid():
    game = deal_hands("setback", TWO, stick_the_dealer=True)
    assert legal_choices(apply_moves(game, "pass")) == {"bid 2", "bid 3", "bid 4"}
    assert "pass" in legal_choices(apply_moves(game, "bid 2"))


def test_the_first_lead_makes_trumps_in_yorkshire():
    game = deal_hands("yorkshire", TWO)
    assert (game.to_act, game.view(None).trumps, apply_moves(game, "5D").view(None).trumps) == (1, None, "D")
