"""Checks the search's bit-set rules against the engine, and its guesses at hidden cards against what was seen."""

import random
from dataclasses import replace

import pytest

import engine
from engine.bots.chances import chances
from engine.bots.search import lookahead
from engine.bots.search.bitsets import BIT, OF_RANK, OF_SUIT, split_bits, to_bits, to_card
from engine.bots.search.lookahead import Lookahead
from engine.bots.search.playout import play_out
from engine.bots.search.run_the_cards import max_runs, simulate_run
from engine.bots.search.sampling import DealSampler
from engine.cards import sort_cards
from engine.phases.auction import least_bid
from engine.phases.tricks import playable_cards
from engine.rules import CHOICES
from tests.engine.positions import apply_moves, deal_hands, every_preset_and_size

ALL_FOURS_TABLES = [table for table in every_preset_and_size() if engine.preset(table[0]).scoring == "all-fours"]


def random_rules(name, players, rng):
    """Return the preset as it is, or with every house rule drawn at random."""
    if rng.random() < 0.3:
        return engine.preset(name, players=players)
    house_rules = {rule: rng.choice(CHOICES[rule]) for rule in engine.PRESETS[name].house_rules if rule in CHOICES}
    if "min_bid" in engine.PRESETS[name].house_rules:
        house_rules["min_bid"] = rng.choice(engine.preset(name).min_bid_choices)
    house_rules |= {"players": players, "partnerships": players == 4 and house_rules["partnerships"]}
    if house_rules.get("don") == "high-after-run" and "after_run" not in house_rules:
        house_rules["don"] = None
    kicks = rng.choice([{}, {"A": 1, "6": 2, "J": 3}])
    return engine.preset(name, hang_jack=rng.randint(1, 3), kick_points=kicks, **house_rules)


def random_positions(name, players, hands):
    """Yield every position of some hands played at random, from scores that are often close to the target."""
    rng = random.Random(f"{name} {players}")
    for _ in range(hands):
        rules = random_rules(name, players, rng)
        scores = [rules.target - rng.randint(1, rules.target // 2) for _ in range(rules.sides)]
        game = engine.new_game(rules, rng.randrange(players), scores).deal(rng.sample(rules.pack, len(rules.pack)))
        while game.to_act is not None:
            yield game, rng
            game = game.apply(rng.choice(game.legal_actions()))


def omniscient_lookahead(game, rng):
    """Return a lookahead that always guesses the real hands."""
    omniscient = Lookahead(game.view(game.to_act), rng)
    omniscient._sampler.deal = lambda: [to_bits(cards) for cards in game.hand.held]
    return omniscient


@pytest.mark.parametrize(("name", "players"), ALL_FOURS_TABLES)
def test_a_hand_played_out_on_bits_is_legal_and_scores_as_the_engine_does(name, players, monkeypatch):
    log, checked = [], 0
    monkeypatch.setattr(lookahead, "play_out", lambda *arguments: play_out(*arguments, log=log))
    for game, rng in random_positions(name, players, 25):
        view = game.view(game.to_act)
        hidden = {card for seat, card in game.hand.discards if seat != view.seat} - set(view.turned)
        if view.phase != "play" or any(card[1] == view.trumps for card in hidden) or rng.random() < 0.6:
            continue
        log.clear()
        action = rng.choice(view.legal)
        [outcome] = omniscient_lookahead(game, rng).try_actions([action])
        assert to_card(log[len(view.trick)]) == action.card
        for card in log[len(view.trick) :]:
            game = game.apply(f"play {to_card(card)}")
        assert game.to_act is None
        assert outcome.scores == game.scores
        assert outcome.chances == chances(game.rules, game.scores, game.dealer, game.winner)
        checked += 1
    assert checked > 30


TURN_UP_TABLES = [table for table in every_preset_and_size() if engine.PRESETS[table[0]].rules.trumps_by == "turn-up"]


@pytest.mark.parametrize(("name", "players"), TURN_UP_TABLES)
def test_running_the_cards_on_bits_agrees_with_the_engine(name, players):
    rng, ran_out = random.Random(name), 0
    for _ in range(60):
        rules = random_rules(name, players, rng)
        deck, first, a_round = rng.sample(engine.PACK, 52), 6 * players, 3 * players + 1
        # Most kicks are made to repeat the suit, so that long runs are common.
        for place in (*range(first + a_round, 52, a_round), 51):
            if rng.random() < 0.85 and deck[place][1] != deck[first][1]:
                spare = [at for at in range(51) if deck[at][1] == deck[first][1] and (at - first) % a_round]
                at = rng.choice(spare)
                deck[at], deck[place] = deck[place], deck[at]
        game = engine.new_game(rules, rng.randrange(players), [rules.target - 5] * rules.sides).deal(deck)
        if game.to_act is None:
            continue
        stock, top = game.hand.stock, max_runs(rules) * a_round
        drawn = (BIT[card] for card in (*stock[:top], *reversed(stock[top:])))
        simulated = simulate_run(
            rules, game.dealer, game.scores, list(map(to_bits, game.hand.held)), deck[first][1], drawn
        )

        real = apply_moves(game, "beg, run")
        assert simulated == (
            list(map(to_bits, real.hand.held)),
            real.scores,
            to_bits(real.hand.turned[1:]),
            real.hand.trumps,
        )
        ran_out += simulated.trumps is None
    assert ran_out


@pytest.mark.parametrize(("name", "players"), TURN_UP_TABLES)
def test_a_call_leads_to_the_ending_that_the_engine_gives(name, players, monkeypatch):
    log, calls = [], set()
    monkeypatch.setattr(lookahead, "play_out", lambda *arguments: play_out(*arguments, log=log))
    for game, rng in random_positions(name, players, 12):
        for call in {"stand", "take", "leave", "give", "run"} & set(game.legal_actions()):
            log.clear()
            omniscient, stock, top = (
                omniscient_lookahead(game, rng),
                game.hand.stock,
                max_runs(game.rules) * (3 * players + 1),
            )
            drawn = map(BIT.get, (*stock[:top], *reversed(stock[top:])))
            omniscient._sampler.stock = lambda _, drawn=drawn: drawn
            [outcome] = omniscient.try_actions([engine.Action(call)])

            real, played = game.apply(call), [to_card(card) for card in log]
            if "take" in real.legal_actions():
                real = real.apply("take")
            while real.hand.phase == "discard":
                real = real.apply(next(action for action in real.legal_actions() if action.card not in played))
            for card in played:
                real = real.apply(f"play {card}")
            assert (real.to_act, real.scores) == (None, outcome.scores)
            assert outcome.chances == chances(real.rules, real.scores, real.dealer, real.winner)
            calls.add(call)
    assert {"stand", "run"} <= calls


@pytest.mark.parametrize("name", ["pitch", "setback"])
def test_the_least_bid_is_the_engines(name):
    for game, _ in random_positions(name, 4, 40):
        if game.hand.phase == "bid":
            least = least_bid(game.rules, game.hand.bid, game.to_act == game.dealer)
            assert [bid.points for bid in game.legal_actions() if bid != "pass"] == list(
                range(least, game.rules.max_bid + 1)
            )


@pytest.mark.parametrize(("name", "players"), ALL_FOURS_TABLES)
def test_every_guess_could_have_led_to_the_cards_that_were_played(name, players):
    for game, rng in random_positions(name, players, 12):
        view, rules = game.view(rng.choice([game.to_act, game.to_act, None])), game.rules
        hands = DealSampler(view, rng).deal()
        held = [[to_card(card) for card in split_bits(hand)] for hand in hands]
        assert tuple(map(len, held)) == view.hand_sizes
        assert view.seat is None or sort_cards(held[view.seat]) == view.cards

        tricks = view.plays_by_trick
        face_up = () if (view.dealt_by, "take") in view.calls else view.turned
        everything = [*(card for cards in held for card in cards), *view.discards, *face_up]
        everything += [card for plays in tricks for _, card in plays]
        assert len(everything) == len(set(everything))

        for plays in reversed(tricks):
            for place, (seat, card) in enumerate(plays):
                held[seat].append(card)
                assert card in playable_cards(rules, held[seat], plays[:place], view.trumps)
        for seat, call in view.calls:
            needs_one = (call == "stand" and rules.stand_needs_trump) or (call == "give" and rules.gift_needs_trump)
            assert not needs_one or any(card[1] == view.trumps for card in held[seat])


def share_holding(game, seat, cards, guesser=None):
    sampler = DealSampler(game.view(game.to_act if guesser is None else guesser), random.Random(1))
    return sum(bool(sampler.deal()[seat] & cards) for _ in range(400)) / 400


HANDS = ["2H 3S 4S 5S 6S 7S", "AD KD 2C 3C 4C 5C"]


def test_a_trump_proves_a_void_only_where_players_must_follow():
    def diamonds_after_a_ruff(follow):
        game = deal_hands("all-fours", HANDS, "9H", follow=follow, take_turn_up=False)
        return share_holding(apply_moves(game, "stand, AD 2H"), 0, OF_SUIT["D"], guesser=1)

    assert diamonds_after_a_ruff("strict") == 0
    assert diamonds_after_a_ruff("or-trump") > 0.5


def test_a_stand_suggests_trumps_and_a_beg_does_not():
    game = deal_hands("all-fours", HANDS, "9H")
    top_trumps = OF_SUIT["H"] & (OF_RANK["A"] | OF_RANK["K"] | OF_RANK["J"])
    assert share_holding(apply_moves(game, "beg"), 1, top_trumps) < 0.2
    assert share_holding(apply_moves(game, "stand"), 1, top_trumps) > 0.4


def test_a_high_bid_suggests_a_jack_and_a_pass_does_not():
    game = deal_hands("pitch", HANDS)
    assert (
        share_holding(apply_moves(game, "bid 3"), 1, OF_RANK["J"])
        > share_holding(apply_moves(game, "pass"), 1, OF_RANK["J"]) + 0.2
    )


def test_a_taken_turn_up_is_with_the_dealer_and_kept_cards_are_high():
    game = apply_moves(deal_hands("all-fours", HANDS, "9H"), "stand, take, discard 3S")
    assert share_holding(game, 0, BIT["9H"]) == 1

    game = apply_moves(
        deal_hands("all-fours", HANDS, "9H 8C 8D 8S 7C 7D 9S 9C"), "beg, run, discard AD, discard KD, discard 8S"
    )
    assert share_holding(game, 1, BIT["AS"]) > 4 * share_holding(game, 1, BIT["2S"])


def test_chances_add_up_and_favour_the_leader():
    for name, players in every_preset_and_size():
        rules = engine.preset(name, players=players)
        level = (rules.target // 2,) * rules.sides
        before, ahead = chances(rules, level, 0), chances(rules, (level[0] + 1, *level[1:]), 0)
        assert sum(before) == pytest.approx(1)
        assert 0 < before[0] < ahead[0] < 1
    far_behind = chances(replace(engine.preset("pitch"), target=999), (998, -5000), 0)
    assert far_behind == pytest.approx((1, 0))
