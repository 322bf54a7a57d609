"""Helpers that set up a game from short text: each seat's cards, and the cards that follow them in the deck."""

import random

import engine
from engine.cards import PACK_WITH_JOKERS


def deck(hands, then="", dealer=0, bottom="", pack=engine.PACK):
    """Return a deck that deals `hands`, which has a text for each seat, and then the cards in `then`."""
    seats = [hand.split() for hand in hands]
    from_eldest = seats[dealer + 1 :] + seats[: dealer + 1]
    top = [card for cards in zip(*from_eldest, strict=True) for card in cards] + then.split()
    return top + [card for card in pack if card not in top + bottom.split()] + bottom.split()


def deal_hands(name, hands, then="", *, scores=None, dealer=0, bottom="", **house_rules):
    rules = engine.preset(name, players=len(hands), **house_rules)
    return engine.new_game(rules, dealer, scores).deal(deck(hands, then, dealer, bottom, rules.pack))


def apply_moves(game, moves):
    """Apply moves that are separated by commas. Bare cards, as in "AH 2C", are played in turn."""
    for move in moves.split(","):
        words = move.split()
        for action in [f"play {card}" for card in words] if words[0] in PACK_WITH_JOKERS else [" ".join(words)]:
            game = game.apply(action)
    return game


def legal_choices(game):
    return {action.card if action.verb == "play" else str(action) for action in game.legal_actions()}


def scored_awards(game):
    return [(award.kind, award.side, award.points) for award in game.view(None).awards]


def shuffled_deck(seed, pack=engine.PACK):
    return random.Random(seed).sample(pack, len(pack))


def every_preset_and_size():
    """Return each preset with each number of players that it allows."""
    return [(name, players) for name, preset in engine.PRESETS.items() for players in preset.players]
