"""Checks the search in games of counters against the engine, and the bots' choices in those games."""

import random

import pytest

import engine
import engine.bots
from engine.bots.chances import chances
from engine.bots.counters import lookahead
from engine.bots.counters.bidding import BidModel
from engine.bots.counters.layout import cached_layout
from engine.bots.counters.lookahead import CounterLookahead
from engine.bots.counters.playout import play_out
from engine.bots.counters.sampling import DealSampler
from engine.bots.search.bitsets import split_bits
from engine.cards import sort_cards
from engine.phases.tricks import playable_cards
from tests.engine.positions import apply_moves
from tests.engine.test_search import random_positions

GAMES = [name for name, preset in engine.PRESETS.items() if preset.rules.scoring != "all-fours"]


@pytest.fixture
def played(monkeypatch):
    """Return a list that holds the cards of the latest playout."""
    cards = []

    def play_and_log(position, *arguments):
        log = []
        ending = play_out(position, *arguments, log=log)
        cards[:] = map(position.layout.to_card, log)
        return ending

    monkeypatch.setattr(lookahead, "play_out", play_and_log)
    return cards


def follow_playout(game, played):
    """Make the discards and the plays that a playout made."""
    while game.hand.phase == "discard":
        game = game.apply(next(action for action in game.legal_actions() if action.card not in played))
    for card in played:
        game = game.apply(f"play {card}")
    return game


def assert_same_ending(game, outcome):
    assert (game.to_act, game.scores) == (None, outcome.scores)
    assert outcome.chances == chances(game.rules, game.scores, game.dealer, game.winner)


@pytest.mark.parametrize("name", GAMES)
def test_a_hand_played_out_on_bits_is_legal_and_scores_as_the_engine_does(name, played):
    checked = 0
    for game, rng in random_positions(name, 4, 20):
        view = game.view(game.to_act)
        if view.phase not in ("play", "discard") or (view.phase == "play" and view.trumps and rng.random() < 0.7):
            continue
        omniscient, layout = CounterLookahead(view, rng), cached_layout(game.rules, view.trumps or "C")
        omniscient._sampler.deal = lambda held=game.hand.held, layout=layout: [*map(layout.to_bits, held)]
        action = rng.choice(view.legal)
        [outcome] = omniscient.try_actions([action])
        if view.phase == "discard":
            game = game.apply(action)
        else:
            assert played[len(view.trick)] == action.card
        assert_same_ending(follow_playout(game, played[len(view.trick) :]), outcome)
        checked += 1
    assert checked > 30


@pytest.mark.parametrize("name", ["pedro", "pitch-ten"])
def test_naming_trumps_leads_to_the_ending_that_the_engine_gives(name, played, monkeypatch):
    positions = [(game, rng) for game, rng in random_positions(name, 4, 15) if game.hand.phase == "name-trumps"]
    assert len(positions) > 10
    for game, rng in positions:
        dealt = [list(game.hand.deck[(seat - game.dealer - 1) % 4 : 36 : 4]) for seat in range(4)]
        monkeypatch.setattr(BidModel, "guess_deal", lambda *_, dealt=dealt, stock=game.hand.stock: (dealt, stock))
        for action in game.legal_actions():
            [outcome] = CounterLookahead(game.view(game.to_act), rng).try_actions([action])
            assert_same_ending(follow_playout(game.apply(action), played), outcome)


def test_a_carried_muck_is_counted():
    rules = engine.preset("phat")
    game = engine.new_game(rules, carried=16).deal(random.Random(1).sample(rules.pack, 52))
    view = game.view(game.to_act)
    outcomes = CounterLookahead(view, random.Random(1)).try_actions(view.legal)
    assert max(sum(outcome.scores) for outcome in outcomes) == 80 + 8 + 16


@pytest.mark.parametrize("name", GAMES)
def test_every_guess_could_have_led_to_the_cards_that_were_played(name):
    for game, rng in random_positions(name, 4, 12):
        view, rules = game.view(rng.choice([game.to_act, game.to_act, None])), game.rules
        if not view.trumps or rng.random() < 0.5:
            continue
        layout, tricks = cached_layout(rules, view.trumps), view.plays_by_trick
        held = [[*map(layout.to_card, split_bits(hand))] for hand in DealSampler(view, layout, rng).deal()]
        assert view.seat is None or sort_cards(held[view.seat]) == view.cards
        everything = [*(card for cards in held for card in cards), *view.put_aside]
        everything += [card for plays in (*tricks, view.shown_discards) for _, card in plays]
        assert len(everything) == len(set(everything))
        assert not view.draw or set(view.ranking.trump_cards) <= set(everything)
        for seat, (cards, size) in enumerate(zip(held, view.hand_sizes, strict=True)):
            assert len(cards) <= size if rules.only_trumps else len(cards) == size
            assert seat not in view.out or not view.ranking.trumps_in(cards)

        for plays in reversed(tricks):
            for place, (seat, card) in enumerate(plays):
                held[seat].append(card)
                assert card in playable_cards(rules, held[seat], plays[:place], view.trumps)
        for seat, card in view.shown_discards:
            held[seat].append(card)
        for cards, kept in zip(held, view.draw.kept if view.draw else (), strict=False):
            assert len(view.ranking.trumps_in(cards)) >= kept


def deal(name, hands):
    """Deal each seat these cards, and fill the hands and the stock with the other cards, Hearts last. Seat 0 deals."""
    rules, seats = engine.preset(name), [hand.split() for hand in hands]
    spare = [card for card in rules.pack if not any(card in cards for cards in seats)]
    spare.sort(key=lambda card: (rules.ranking("H").is_trump(card), rules.ranking("H").height[card]))
    seats = [cards + [spare.pop(0) for _ in range(rules.hand_size - len(cards))] for cards in seats]
    top = [card for cards in zip(*seats[1:], seats[0], strict=True) for card in cards]
    return engine.new_game(rules).deal(top + spare)


def choice(game, level):
    return engine.bots.create(level, seed=1, seconds=0.01, clock=lambda: 0).choose(game.view(game.to_act))


@pytest.mark.parametrize("level", engine.bots.LEVELS)
@pytest.mark.parametrize(("name", "trumps"), [("pedro", "AH KH QH 5D 2H"), ("pitch-ten", "AH KH JD X1 X2")])
def test_a_bot_bids_on_good_trumps_and_names_them(name, trumps, level):
    game = deal(name, ["", trumps, "", ""])
    assert choice(game, level).verb == "bid"
    assert choice(apply_moves(game, "bid 9"), level) == "pass"
    assert choice(apply_moves(game, "bid 9, pass, pass, pass"), level) == "trumps H"


@pytest.mark.parametrize("level", ["club", "strong"])
def test_a_pedro_goes_to_a_partners_ace_and_not_to_an_opponents(level):
    game = deal("pedro", ["KH QH 9H", "AH JH TH 8H", "5H 3H 7H", "5D 4H 6H"])
    game = apply_moves(game, "bid 7, pass, pass, pass, trumps H, AH")
    assert choice(game, level) in ("play 3H", "play 7H")
    assert choice(apply_moves(game, "3H"), level) == "play 5D"


def test_a_guess_gives_the_bidder_the_top_trumps_more_often():
    game = apply_moves(deal("pitch-ten", ["4H 5H 6H", "AH 7H 8H", "KH 9H TH", "QH JH 2H"]), "bid 7")
    model, rng = BidModel(game.rules), random.Random(1)
    deals = [model.guess_deal(game.view(2), rng)[0] for _ in range(100)]
    bidder, other = (sum(max(model.strengths(hands[seat])) for hands in deals) for seat in (1, 3))
    assert bidder > 1.1 * other


@pytest.mark.parametrize("name", ["irish-don", "phat"])
def test_with_every_card_dealt_the_first_attempt_at_a_guess_never_fails(name, monkeypatch):
    monkeypatch.setattr("engine.bots.counters.sampling._DEALS_TRIED", 1)
    for game, rng in random_positions(name, 4, 25):
        if len(game.hand.tricks) > 5 and not game.hand.trick:
            view = game.view(game.to_act)
            sampler = DealSampler(view, cached_layout(game.rules, view.trumps), rng)
            for _ in range(5):
                assert tuple(hand.bit_count() for hand in sampler.deal()) == view.hand_sizes
