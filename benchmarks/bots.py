"""Measure how often each bot level beats the level below it.

    .venv/bin/python benchmarks/bots.py [--games N] [--seconds S] [--presets NAME ...] [--workers N]

The deals are duplicate: each set of decks is played twice, with the sides swapped. A margin is a 95% confidence
interval over those pairs of games, and the floor is 50%. Where there is an auction, each level should also make most of
the bids that it is left to play, forced ones included. `club` then plays itself, to check how well
`engine.bots.chances`, on which the search and the coach rely, predicts the winner.
"""

import argparse
import random
import statistics
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import chain, pairwise
from pathlib import Path

# benchmarks/engine.py would otherwise shadow the package.
sys.path[0] = str(Path(__file__).resolve().parent.parent)

import engine
import engine.bots
from engine.bots.chances import chances

PRESETS = ("all-fours", "trinidad", "pitch", "nine-card-don", "irish-don", "phat", "pedro", "pitch-ten")
BANDS = 5

Chooser = Callable[[engine.View], engine.Action]
#: The bidder's level, and whether the bid was made.
BidResult = tuple[str, bool]


def play_hands(rules: engine.Rules, seats: Sequence[Chooser], seed: int) -> Iterator[engine.Game]:
    """Play a game whose decks and first dealer depend only on `seed`, and yield the game after each hand."""
    decks, game = random.Random(seed), engine.new_game(rules, dealer=seed % rules.players)
    while game.winner is None:
        game = game.deal(decks.sample(rules.pack, len(rules.pack)))
        while (seat := game.to_act) is not None:
            game = game.apply(seats[seat](game.view(seat)))
        yield game


def mean_and_margin(shares: Sequence[float]) -> tuple[float, float]:
    return statistics.mean(shares), 1.96 * statistics.stdev(shares) / len(shares) ** 0.5


def seat_bots(rules: engine.Rules, levels: Sequence[str], seed: int, seconds: float) -> list[Chooser]:
    """Create a bot for each seat. Bots are timed by the processor, so a busy machine does not weaken them."""
    by_seat = [levels[rules.side_of(seat)] for seat in range(rules.players)]
    return [engine.bots.create(level, seed + n, seconds, time.process_time).choose for n, level in enumerate(by_seat)]


def play_pair(rules: engine.Rules, better: str, worse: str, seconds: float, seed: int) -> tuple[float, list[BidResult]]:
    """Return the better level's share of two duplicate games, and how each of their bids turned out."""
    wins, bids = 0, []
    for levels in ((better, worse), (worse, better)):
        for game in play_hands(rules, seat_bots(rules, levels, seed, seconds), seed):
            view = game.view(None)
            if view.bid:
                bids.append((levels[rules.side_of(view.bid.seat)], all(award.kind != "set" for award in view.awards)))
        wins += game.winner == levels.index(better)
    return wins / 2, bids


def forecasts(rules: engine.Rules, seed: int) -> list[tuple[float, bool]]:
    """Return, for each hand of a game but the last, the favourite's chance after it and whether the favourite won."""
    *unfinished, last = play_hands(rules, seat_bots(rules, ("club", "club"), seed, 1), seed)
    predictions = [chances(rules, game.scores, game.dealer) for game in unfinished]
    return [(max(by_side), by_side.index(max(by_side)) == last.winner) for by_side in predictions]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--games", type=int, default=300)
    parser.add_argument("--seconds", type=float, default=0.02, help="for each of strong's decisions")
    parser.add_argument("--presets", nargs="+", choices=engine.PRESETS, default=PRESETS)
    parser.add_argument("--workers", type=int, help="how many processes play; by default, one for each core")
    options, met = parser.parse_args(), True
    with ProcessPoolExecutor(options.workers) as pool:
        for name in options.presets:
            rules, bids = engine.preset(name), list[BidResult]()
            for worse, better in pairwise(engine.bots.LEVELS):
                pair = partial(play_pair, rules, better, worse, options.seconds)
                shares, bids_by_pair = zip(*pool.map(pair, range(options.games // 2)), strict=True)
                bids += chain(*bids_by_pair)
                share, margin = mean_and_margin(shares)
                met &= share - margin > 0.5
                print(f"{name:15}{better:>6} beats {worse:5}{share:6.1%} ± {margin:.1%}", flush=True)
            for level in engine.bots.LEVELS:
                if made := [was_made for bidder, was_made in bids if bidder == level]:
                    met &= statistics.fmean(made) > 0.5
                    print(f"{name:15}{level:>6} makes {statistics.fmean(made):.0%} of {len(made)} bids")

            ranked = sorted(chain(*pool.map(partial(forecasts, rules), range(options.games))))
            bands = [ranked[len(ranked) * band // BANDS : len(ranked) * (band + 1) // BANDS] for band in range(BANDS)]
            means = [tuple(map(statistics.fmean, zip(*band, strict=True))) for band in bands]
            print(f"{name:15}predicted, and won: {'  '.join(f'{said:.0%} {won:.0%}' for said, won in means)}")
    print(f"Each level beats the one below by more than the margin, and makes most bids: {'met' if met else 'missed'}")
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
