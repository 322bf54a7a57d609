"""Measure how often a bot beats the baseline player in benchmarks/baseline_player.py.

    .venv/bin/python benchmarks/baseline_duel.py [--level strong] [--preset all-fours] [--games N]

The deals are duplicate: each set of decks is played twice, with the sides swapped. The margin is a 95% confidence
interval over those pairs of games. The baseline gets a number of deals for each decision and the bot gets processor
time, so other work on the machine weakens neither. The bot's target is to win over half by more than the margin.
"""

import argparse
import statistics
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

# benchmarks/engine.py would otherwise shadow the package.
sys.path[0] = str(Path(__file__).resolve().parent.parent)

import engine
import engine.bots
from benchmarks.baseline_player import BaselinePlayer, can_play
from benchmarks.bots import Chooser, mean_and_margin, play_hands


def play_pair(options: argparse.Namespace, seed: int) -> tuple[float, list[float], list[float]]:
    """Return the bot's share of two duplicate games, and the seconds that it and the baseline took to decide."""
    rules, wins = engine.preset(options.preset), 0
    bot_times, baseline_times = list[float](), list[float]()
    for bot_side in (0, 1):
        bot = engine.bots.create(options.level, seed, options.seconds, time.process_time)
        sides = [timed(bot.choose, bot_times), timed(BaselinePlayer(seed, options.deals).choose, baseline_times)]
        *_, game = play_hands(rules, [sides[rules.side_of(seat) != bot_side] for seat in range(rules.players)], seed)
        wins += game.winner == bot_side
    return wins / 2, bot_times, baseline_times


def timed(choose: Chooser, times: list[float]) -> Chooser:
    """Wrap `choose` so that it appends the processor time of each decision that has a choice to `times`."""

    def choose_and_time(view: engine.View) -> engine.Action:
        started = time.process_time()
        action = choose(view)
        if len(view.legal) > 1:
            times.append(time.process_time() - started)
        return action

    return choose_and_time


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--level", choices=engine.bots.LEVELS, default="strong")
    presets = [name for name, preset in engine.PRESETS.items() if can_play(preset.rules)]
    parser.add_argument("--preset", choices=presets, default="all-fours")
    parser.add_argument("--games", type=int, default=200, help="4 or more, played in pairs")
    parser.add_argument("--seconds", type=float, default=0.05, help="the most that the bot may take for a decision")
    parser.add_argument("--deals", type=int, default=20, help="the baseline's guesses for each decision")
    parser.add_argument("--workers", type=int, help="how many processes play; by default, one for each core")
    options = parser.parse_args()
    if options.games < 4 or options.deals < 1 or options.seconds <= 0:
        parser.error("Give at least 4 games, at least 1 deal, and more than 0 seconds.")

    with ProcessPoolExecutor(options.workers) as pool:
        shares, *times_by_player = zip(*pool.map(partial(play_pair, options), range(options.games // 2)), strict=True)
    share, margin = mean_and_margin(shares)
    print(f"{options.preset}: {options.level} won {share:.1%} ± {margin:.1%} of {2 * len(shares)} games")
    for name, times_by_pair in zip((options.level, "baseline"), times_by_player, strict=True):
        times = [seconds * 1000 for pair in times_by_pair for seconds in pair]
        print(f"{name}: {statistics.fmean(times):.1f} ms a decision on average, and {max(times):.0f} ms at most")
    met = share - margin > 0.5
    print(f"The bot beats the baseline by more than the margin: {'met' if met else 'missed'}")
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
