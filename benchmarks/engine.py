"""Measure how many actions the engine applies a second in random play, beside OpenSpiel's euchre in the same run.

    .venv/bin/pip install open_spiel
    .venv/bin/python benchmarks/engine.py

Both engines list the legal actions, pick one at random and apply it with its legality checked.
An action is a player's decision: shuffling and dealing are timed for both engines, and counted for neither.
"""

import argparse
import random
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

# With benchmarks/ on the path, `import engine` would find this file and not the engine package.
sys.path[0] = str(Path(__file__).resolve().parent.parent)

import engine

PEER = "OpenSpiel euchre"
TARGET_SHARE = 1 / 5


def our_hand(rules: engine.Rules, rng: random.Random) -> int:
    game, actions = engine.new_game(rules).deal(rng.sample(rules.pack, len(rules.pack))), 0
    while game.to_act is not None:
        game = game.apply(rng.choice(game.legal_actions()))
        actions += 1
    return actions


def euchre_player() -> Callable[[random.Random], int]:
    try:
        import pyspiel
    except ImportError:
        sys.exit("This benchmark needs its peer: pip install open_spiel")
    euchre = pyspiel.load_game("euchre")

    def hand(rng: random.Random) -> int:
        state, actions = euchre.new_initial_state(), 0
        while not state.is_terminal():
            actions += not state.is_chance_node()
            state.apply_action_with_legality_check(rng.choice(state.legal_actions()))
        return actions

    return hand


def rate(play_hand: Callable[[random.Random], int], seconds: float) -> float:
    rng, actions, started = random.Random(0), 0, time.process_time()
    while (elapsed := time.process_time() - started) < seconds:
        actions += sum(play_hand(rng) for _ in range(50))
    return actions / elapsed


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--rounds", type=int, default=12, help="timed spells of 0.1 s for each row")
    rounds = parser.parse_args().rounds

    players: dict[str, Callable[[random.Random], int]] = {PEER: euchre_player()}
    players |= {name: partial(our_hand, engine.preset(name)) for name in engine.PRESETS}
    # The rows are timed in turn and each keeps its best round, so that a busy moment on the machine favours none.
    spells = [{name: rate(play_hand, 0.1) for name, play_hand in players.items()} for _ in range(rounds)]
    rates = {name: max(spell[name] for spell in spells) for name in players}
    peer = rates.pop(PEER)
    print(f"{PEER:22}{peer:>10,.0f} a second")
    for name, ours in rates.items():
        print(f"{name:22}{ours:>10,.0f} a second {ours / peer:6.0%} of that")
    met = min(rates.values()) >= TARGET_SHARE * peer
    print(f"Target of {TARGET_SHARE:.0%} for every preset: {'met' if met else 'missed'}")
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
