"""Measure whether accuracy after 30 games ranks 32 simulated players as well as Elo does after 300.

    .venv/bin/python benchmarks/accuracy.py
    .venv/bin/python benchmarks/accuracy.py --keep FOLDER --seconds 180    # repeat until it prints the report

The players (`erring_players.py`) have eight bad habits, each at four rates. Otherwise half of them play by the rules of
thumb that the coach expects, and half by the `club` bot's. None searches, because the true order needs too many games.

    the truth   Every two players meet on `--deals` sets of decks, each played twice with the seats swapped. The true
                order is by games won. Two halves of those games are compared, to show how far it can be trusted.
    accuracy    Each player has `--games` new games against random opponents. They are costed as a site's review costs
                them, unless `--effort` changes the amount of search. The margin comes from resampling those games.
    Elo         200 leagues of random opponents are rated as a site rates them. Each result is drawn from that pair's
                games in the duplicate play. This favours Elo a little, since it shares the noise in the true order.

Figures are rank correlations with the true order, and margins are 95%. It all runs in one process.
"""

import argparse
import json
import math
import random
import statistics
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from functools import partial
from itertools import combinations
from pathlib import Path
from typing import Any

# benchmarks/engine.py would otherwise shadow the package.
sys.path[0] = str(Path(__file__).resolve().parent.parent)

import engine
from benchmarks.erring_players import PLAYERS
from engine.bots import coach
from engine.bots.coach import accuracy
from tournaments.ratings import elo

FIELD = range(len(PLAYERS))
PAIRS = list(combinations(FIELD, 2))
ELO_GAMES, LEAGUES, RESAMPLES = 300, 200, 500

#: For each set of decks, how many of its two games the first player of each of `PAIRS` won.
Duplicate = Sequence[Sequence[float]]
#: For each round, every player's tally.
Rounds = Sequence[Sequence[accuracy.Tally]]


def play(rules: engine.Rules, sides: Sequence[int], seed: str) -> engine.Game:
    """Play a game whose decks depend only on `seed`. In partnerships, a player takes both seats of a side."""
    decks, rng, game = random.Random(seed), random.Random(f"{seed} {sides}"), engine.new_game(rules)
    while game.winner is None:
        game = game.deal(decks.sample(engine.PACK, len(engine.PACK)))
        while (seat := game.to_act) is not None:
            legal, player = game.legal_actions(), PLAYERS[sides[rules.side_of(seat)]]
            game = game.apply(legal[0] if len(legal) == 1 else player.choose(game.view(seat), rng))
    return game


def play_duplicate(rules: engine.Rules, number: int) -> list[int]:
    seeds = (f"duplicate {number} {pair}" for pair in PAIRS)
    return [
        (play(rules, (a, b), seed).winner == 0) + (play(rules, (b, a), seed).winner == 1)
        for (a, b), seed in zip(PAIRS, seeds, strict=True)
    ]


def draw_round(rng: random.Random) -> list[tuple[int, int]]:
    order = rng.sample(FIELD, len(FIELD))
    return list(zip(order[::2], order[1::2], strict=True))


def review_round(rules: engine.Rules, effort: float, number: int) -> list[accuracy.Tally]:
    tallies = {}
    for sides in draw_round(random.Random(f"round {number}")):
        costs = coach.cost_decisions(play(rules, sides, f"review {number} {sides}"), effort=effort)
        for side, player in enumerate(sides):
            tallies[player] = accuracy.tally(each for each in costs if rules.side_of(each.seat) == side)
    return [tallies[player] for player in FIELD]


def resume(path: Path, work: Callable[[int], Any], pieces: int, deadline: float) -> list[Any]:
    """Return the result of each piece of work, doing those that `path` lacks. Exit if the time runs out first."""
    done = json.loads(path.read_text()) if path.exists() else []
    while len(done) < pieces:
        if time.monotonic() > deadline:
            sys.exit(f"{path.stem}: {len(done)} of {pieces} done. Run this again to go on.")
        done.append(work(len(done)))
        path.with_suffix(".part").write_text(json.dumps(done))
        path.with_suffix(".part").replace(path)
    return done[:pieces]


def shares_won(duplicate: Duplicate) -> list[float]:
    won = [0.0 for _ in FIELD]
    for (a, b), wins in zip(PAIRS, zip(*duplicate, strict=True), strict=True):
        won[a] += statistics.fmean(wins) / 2
        won[b] += 1 - statistics.fmean(wins) / 2
    return [total / (len(FIELD) - 1) for total in won]


def rank_correlation(first: Sequence[float], second: Sequence[float]) -> float:
    def ranks(values: Sequence[float]) -> list[float]:
        return [sorted(values).index(value) + values.count(value) / 2 for value in values]

    return statistics.correlation(ranks(first), ranks(second))


def elo_ratings(chances: dict[tuple[int, int], float], games: int, seed: int) -> list[float]:
    rng, standings = random.Random(seed), [elo.PlayerRating(1500) for _ in FIELD]
    for _ in range(games):
        for a, b in map(sorted, draw_round(rng)):
            won = int(rng.random() < chances[a, b])
            elo.rate([[standings[a]], [standings[b]]], [won, 1 - won])
    return [player.rating for player in standings]


def accuracies(rounds: Rounds) -> list[accuracy.Accuracy]:
    return [accuracy.measure([game for game in games if game.decisions]) for games in zip(*rounds, strict=True)]


def share_within_uncertainty(rounds: Rounds, games: int) -> float:
    """Return how often a figure from `games` games is within the ± of the same player's figure from the others."""
    return statistics.fmean(
        abs(few.given_up - rest.given_up) <= math.hypot(few.uncertainty, rest.uncertainty)
        for at in range(0, len(rounds) - games + 1, games)
        for few, rest in zip(
            accuracies(rounds[at : at + games]), accuracies([*rounds[:at], *rounds[at + games :]]), strict=True
        )
    )


def report(duplicate: Duplicate, rounds: Rounds) -> bool:
    truth, rng = shares_won(duplicate), random.Random(0)
    for share, player, measured in sorted(zip(truth, map(str, PLAYERS), accuracies(rounds), strict=True), reverse=True):
        print(f"{player:48}wins {share:.1%}, gives up {measured.given_up:.2%} ± {100 * measured.uncertainty:.2f}")
    spread = statistics.stdev(400 * math.log10(share / (1 - share)) for share in truth)
    halves = rank_correlation(shares_won(duplicate[::2]), shares_won(duplicate[1::2]))
    print(f"\nThe truth: {2 * len(duplicate) * (len(FIELD) - 1):,} games each, a spread of {spread:.0f} Elo points.")
    print(f"Its halves agree at {halves:.2f}.")

    chances = {pair: statistics.fmean(wins) / 2 for pair, wins in zip(PAIRS, zip(*duplicate, strict=True), strict=True)}
    for games in (len(rounds), ELO_GAMES):
        by_elo = [rank_correlation(truth, elo_ratings(chances, games, seed)) for seed in range(LEAGUES)]
        margin = 1.96 * statistics.stdev(by_elo)
        print(f"Elo after {games:3} games:      {statistics.fmean(by_elo):.2f} ± {margin:.2f} for one league")

    def by_accuracy(sample: Rounds) -> float:
        return rank_correlation(truth, [-measured.given_up for measured in accuracies(sample)])

    found = by_accuracy(rounds)
    margin = 1.96 * statistics.stdev(by_accuracy(rng.choices(rounds, k=len(rounds))) for _ in range(RESAMPLES))
    print(f"accuracy after {len(rounds):3} games: {found:.2f} ± {margin:.2f}")
    for games in (games for games in (3, 10) if 2 * games <= len(rounds)):
        mean = statistics.fmean(by_accuracy(rng.sample(rounds, games)) for _ in range(RESAMPLES))
        within = share_within_uncertainty(rounds, games)
        print(f"accuracy after {games:3} games: {mean:.2f}, and {within:.0%} are within their ± (68% should be)")
    met = found >= statistics.fmean(by_elo)
    print(f"Accuracy ranks at least as well as Elo after {ELO_GAMES} games: {'met' if met else 'MISSED'}")
    return met


def main() -> int:
    two_sided = [name for name in engine.PRESETS if engine.preset(name).sides == 2]
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--preset", choices=two_sided, default="seven-up", help="default: the shortest game")
    parser.add_argument("--deals", type=int, default=20, help="sets of decks for each pair of players")
    parser.add_argument("--games", type=int, default=30, help="reviewed games for each player")
    parser.add_argument("--effort", type=float, default=1, help="the search, as a multiple of a site's")
    parser.add_argument("--keep", type=Path, help="a folder for finished pieces; empty it when the code changes")
    parser.add_argument("--seconds", type=float, default=math.inf, help="start no new piece after this long")
    options = parser.parse_args()
    if min(options.deals, options.games) < 2 or options.effort <= 0:
        parser.error("--deals and --games must be at least 2, and --effort above 0")
    rules, deadline = engine.preset(options.preset), time.monotonic() + options.seconds
    with tempfile.TemporaryDirectory() as temporary:
        folder = options.keep or Path(temporary)
        folder.mkdir(parents=True, exist_ok=True)
        reviews = folder / f"{options.preset}-reviews-at-{options.effort:g}.json"
        rounds = resume(reviews, partial(review_round, rules, options.effort), options.games, deadline)
        results = folder / f"{options.preset}-duplicate.json"
        duplicate = resume(results, partial(play_duplicate, rules), options.deals, deadline)
    return 0 if report(duplicate, [[accuracy.Tally(*game) for game in games] for games in rounds]) else 1


if __name__ == "__main__":
    sys.exit(main())
