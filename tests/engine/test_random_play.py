"""Plays every preset at random, with and without random house rules, and checks what must always hold."""

import json
import random
import re
import subprocess
import sys
from pathlib import Path

import pytest

import engine
from engine.rules import CHOICES
from tests.engine.positions import every_preset_and_size

NAMES = ["Ann", "Bo", "Cy", "Di"]
#: No hand can have more actions than this: its calls, at most 30 discards, and the cards played.
LONGEST_HAND = 60


def random_rules(name, players, rng):
    house_rules = {field: rng.choice(CHOICES[field]) for field in engine.HOUSE_RULES if field in CHOICES}
    house_rules |= {
        "players": players,
        "partnerships": players == 4 and rng.random() < 0.5,
        "kick_points": {"A": 1, "J": rng.randint(0, 3)},
        "min_bid": rng.choice(engine.PRESETS[name].rules.min_bid_choices),
        "hang_jack": rng.randint(1, 3),
    }
    if engine.PRESETS[name].rules.trumps_by != "turn-up":
        house_rules["don"] = rng.choice([None, "second-highest"])
    return engine.preset(name, **house_rules)


def played_cards(view):
    return [card for plays in view.plays_by_trick for _, card in plays]


def check_cards_are_conserved(game):
    hand = game.hand
    taken = any(call.action == "take" for call in hand.calls)
    everywhere = [card for cards in hand.held for card in cards] + [card for _, card in hand.discards]
    everywhere += [*hand.stock, *(() if taken else hand.turned), *played_cards(game.view(None))]
    everywhere += [card for cards in hand.put_aside for card in cards]
    assert sorted(everywhere) == sorted(game.rules.pack)


def check_hidden_cards_make_no_difference(start, game, seat, rng):
    """Replay the hand with the cards that `seat` has not seen shuffled, and check that its view is the same.

    Return False if the shuffled cards would have changed something that the rules show to everyone.
    """
    view, ranking = game.view(seat), game.view(seat).ranking
    known = {*view.cards, *view.discards, *view.put_aside, *view.turned, *played_cards(view)}
    known |= {card for _, card in view.shown_discards} | {award.card for award in view.taken or ()}
    shown = repr(view).replace(repr(view.rules), "") + repr(game.events)
    assert set(re.findall(r"'([2-9TJQKA][CDHS]|X[12])'", shown)) <= known

    # The count reveals who held the highest and lowest trumps, so trumps stay in place once it is known.
    hidden = [
        card for card in game.hand.deck if card not in known and (view.taken is None or not ranking.is_trump(card))
    ]
    # A draw shows how many trumps each seat kept. So either trumps change places only with trumps, or else only the
    # stock is shuffled, which changes how many trumps each seat drew.
    only_stock = view.draw and rng.random() < 0.5
    groups = [hidden]
    if only_stock:
        groups = [[card for card in hidden if card in game.hand.deck[4 * view.rules.hand_size :]]]
    elif view.draw:
        groups = [[card for card in hidden if ranking.is_trump(card) == is_trump] for is_trump in (True, False)]
    swap = {card: twin for cards in groups for card, twin in zip(cards, rng.sample(cards, len(cards)), strict=True)}
    other = start.deal([swap.get(card, card) for card in game.hand.deck])
    for action in game.hand.actions:
        twin = f"discard {swap.get(action.card, action.card)}" if action.verb == "discard" else action
        if twin not in other.legal_actions():
            return False  # With these cards somebody would have had to follow suit.
        other = other.apply(twin)
    if only_stock and (other.hand.draw, other.hand.out, other.view(seat).cards) != (view.draw, view.out, view.cards):
        return False
    assert other.view(seat) == view
    assert other.events == game.events
    return True


@pytest.mark.parametrize("house_rules", [False, True], ids=["plain", "house-rules"])
@pytest.mark.parametrize(("name", "players"), every_preset_and_size())
def test_random_play(name, players, house_rules):
    rng, compared = random.Random(f"{name} {players} {house_rules}"), 0
    for _ in range(4):
        rules = random_rules(name, players, rng) if house_rules else engine.preset(name, players=players)
        game = engine.new_game(rules, dealer=rng.randrange(players))
        # Random bidders lose points for ever, so a game is not always played out.
        while game.winner is None and len(game.hands) < 8:
            start, game = game, game.deal(rng.sample(rules.pack, len(rules.pack)))
            while True:
                check_cards_are_conserved(game)
                compared += check_hidden_cards_make_no_difference(start, game, rng.choice([None, *range(players)]), rng)
                spectator = game.view(None)
                assert all(engine.explain(event, spectator, NAMES) for event in game.events)
                assert len(game.hand.actions) <= LONGEST_HAND
                if game.to_act is None:
                    break
                game = game.apply(rng.choice(game.legal_actions()))
            lines = engine.count_lines(game.view(None), NAMES)
            for side, score in enumerate(game.scores):
                assert score == start.scores[side] + sum(line.points for line in lines if line.side == side)
                assert (score >= rules.target) == (side == game.winner)
        assert engine.replay(json.loads(json.dumps(engine.record(game)))) == game
    assert compared >= 20


@pytest.mark.parametrize(("name", "worth"), [("irish-don", 80), ("pedro", 14), ("pitch-ten", 10)])
def test_every_hand_is_worth_the_same(name, worth):
    rules, rng = engine.preset(name, hands=1), random.Random(name)
    for _ in range(100):
        game = engine.new_game(rules).deal(rng.sample(rules.pack, len(rules.pack)))
        while game.to_act is not None:
            game = game.apply(rng.choice(game.legal_actions()))
        view = game.view(None)
        thrown = sum(rules.counters(view.trumps).get(card, 0) for _, card in view.shown_discards if card[0] != "2")
        assert sum(award.points for award in view.taken or view.awards) + thrown == worth


def test_hands_from_two_outside_engines_agree():
    root = Path(engine.__file__).parent.parent
    checker = root.parent / "shared" / "tools" / "check_traces.py"
    if not checker.exists():
        pytest.skip("needs the outside traces in ../shared")
    run = subprocess.run([sys.executable, checker], cwd=root, capture_output=True, text=True, check=False)
    assert run.stdout.strip() == "1600 of 1600 outside hands agree"
