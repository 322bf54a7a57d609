"""Train the `strong` bot's networks from nothing, and write them to engine/bots/learnt/weights.

    .venv/bin/python -m scripts.self_play PLAYERS [--rounds N] [--seed N]

The defaults made the weights that are in the repository. Another processor may round differently, and so train
networks that differ in detail. The weights are written as training goes, so it can be stopped early.
"""

import argparse
import json
import time

from engine.bots.learnt.network import SCALE, weights_file
from scripts.self_play.training import HANDS_A_ROUND, Training

ROUNDS = {2: 700, 4: 450}
_ROUNDS_A_SAVE = 25


def to_json(training: Training) -> str:
    """Return the networks in the form that `engine.bots.learnt.network.load_networks` reads."""
    networks = {
        kind: [(SCALE * matrix.T).round().astype(int).tolist() for matrix in learner.average]
        for kind, learner in training.learners.items()
    }
    return json.dumps(networks, separators=(",", ":")) + "\n"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("players", type=int, choices=ROUNDS, help="four play in partnerships")
    parser.add_argument("--rounds", type=int, help=f"each is {HANDS_A_ROUND:,} hands")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    training, rounds = Training(options.players, options.seed), options.rounds or ROUNDS[options.players]
    while training.rounds < rounds:
        training.play_round()
        if training.rounds % _ROUNDS_A_SAVE == 0 or training.rounds == rounds:
            weights_file(options.players).write_text(to_json(training))
            print(f"round {training.rounds} of {rounds}, after {time.process_time():.0f} s", flush=True)


if __name__ == "__main__":
    main()
