"""Each level against the one below it, on duplicate deals: every set of decks is played twice, with the sides swapped.

    .venv/bin/python benchmarks/bots.py [--games N] [--seconds S] [--presets NAME ...]

A margin is for 95%, and comes from the pairs of games. The floor is 50%. It then plays `club` against itself, to see
how well the chances that the search and the coach work with foretell who wins.
"""

import argparse
import random
import statistics
import sys
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import pairwise
from pathlib import Path

# benchmarks/engine.py would otherwise shadow the package.
sys.path[0] = str(Path(__file__).resolve().parent.parent)

import engine
import engine.bots
from engine.bots.chances import chances

PRESETS = ("all-fours", "trinidad", "pitch", "nine-card-don")
BANDS = 5


def hands(rules: engine.Rules, levels: Sequence[str], seed: int, seconds: float) -> Iterator[engine.Game]:
    """The game after each of its hands. Bots are timed by the processor, so a busy machine does not weaken them."""
    decks, game = random.Random(seed), engine.new_game(rules, dealer=seed % rules.players)
    seats = range(rules.players)
    bots = [engine.bots.create(levels[rules.side_of(seat)], seed + seat, seconds, time.process_time) for seat in seats]
    while game.winner is None:
        game = game.deal(decks.sample(engine.PACK, len(engine.PACK)))
        while (seat := game.to_act) is not None:
            game = game.apply(bots[seat].choose(game.view(seat)))
        yield game


def share_of_a_pair(rules: engine.Rules, better: str, worse: str, seconds: float, seed: int) -> float:
    *_, first = hands(rules, (better, worse), seed, seconds)
    *_, second = hands(rules, (worse, better), seed, seconds)
    return ((first.winner == 0) + (second.winner == 1)) / 2


def forecasts(rules: engine.Rules, seed: int) -> list[tuple[float, bool]]:
    """After each hand but the last: the favourite's chance, and whether it went on to win."""
    *unfinished, last = hands(rules, ("club", "club"), seed, 1)
    foretold = [chances(rules, game.scores, game.dealer) for game in unfinished]
    return [(max(each), each.index(max(each)) == last.winner) for each in foretold]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--games", type=int, default=300)
    parser.add_argument("--seconds", type=float, default=0.02, help="for each of strong's decisions")
    parser.add_argument("--presets", nargs="+", choices=engine.PRESETS, default=PRESETS)
    options, met = parser.parse_args(), True
    with ProcessPoolExecutor() as pool:
        for name in options.presets:
            rules = engine.preset(name)
            for worse, better in pairwise(engine.bots.LEVELS):
                pair = partial(share_of_a_pair, rules, better, worse, options.seconds)
                shares = list(pool.map(pair, range(options.games // 2)))
                share, margin = statistics.mean(shares), 1.96 * statistics.stdev(shares) / len(shares) ** 0.5
                met &= share - margin > 0.5
                print(f"{name:15}{better:>6} beats {worse:5}{share:6.1%} ± {margin:.1%}", flush=True)

            found = sorted(each for game in pool.map(partial(forecasts, rules), range(options.games)) for each in game)
            bands = [found[len(found) * band // BANDS : len(found) * (band + 1) // BANDS] for band in range(BANDS)]
            means = [tuple(map(statistics.fmean, zip(*band, strict=True))) for band in bands]
            print(f"{name:15}foretold, and won: {'  '.join(f'{said:.0%} {won:.0%}' for said, won in means)}")
    print(f"Each level beats the one below by more than the margin: {'met' if met else 'missed'}")
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
