"""Works out what an event will come to before anyone has entered: its rounds, matches, tables and length."""

from collections import Counter
from collections.abc import Iterable, Sequence
from math import ceil, comb
from typing import NamedTuple

import engine
from core.errors import Conflict
from tournaments.pairing import brackets, formats
from tournaments.pairing.formats import Options
from tournaments.pairing.match_rules import MatchRule
from tournaments.pairing.plans import PlannedMatch
from tournaments.pairing.seeding import snake

#: A hand takes this long for each card that a player is dealt, so that a hand of six takes three minutes.
_MINUTES_A_CARD = 0.5
_MINUTES_BETWEEN_ROUNDS = 5
#: These lengths are assumed for a game whose rules the site does not know.
_OTHER_GAME_MINUTES, _OTHER_HAND_MINUTES = 20, 3


class Schedule(NamedTuple):
    """How many matches are played in each round of the first stage, and in each round of the knockouts after it."""

    first: list[int]
    later: list[int]
    qualifiers: int = 0

    @property
    def rounds(self) -> list[int]:
        return self.first + self.later


def plan_schedule(format: str, options: Options, entries: int) -> Schedule:
    """Return the schedule that the draw would give, if favourites win. Refuse a draw that could not be made."""
    formats.check_entry_count(format, options, entries)
    sizes = [len(group) for group in snake(range(entries), options.groups)]
    first = _first_stage(format, options, sizes)
    if not options.has_finals:
        return Schedule(first, [])
    if options.places:
        through, rest = min(entries, options.places[1]) - options.places[0] + 1, entries - options.places[1]
    else:
        through = sum(min(size, options.qualifiers or 0) for size in sizes)
        rest = entries - through
    knockouts = [_play_out(brackets.knockout(through, third_place=options.third_place, plate=options.plate), through)]
    if options.consolation and rest > 1:
        knockouts.append(_play_out(brackets.knockout(rest), rest))
    return Schedule(first, _side_by_side(knockouts), through)


def hands_in_a_game(rules: engine.Rules) -> float:
    """Estimate a game's hands from its winner's points a hand. The weights were fitted to games between bots."""
    if rules.scoring != "all-fours":
        in_play = 1 if rules.robber else rules.hand_size * rules.players / len(rules.pack)
        points = in_play * sum(rules.counters("S").values()) + rules.game_points * rules.has_game
        return max(1, rules.target / (0.545 * points))
    kicks = sum(points for _, points in rules.kick_points)
    points = 2 + 0.6 * (rules.game_points - 1) + 0.6 * bool(rules.don) + 0.05 * kicks
    return max(1, rules.target / points)


def minutes_a_round(rule: MatchRule, rules: engine.Rules | None, tables: int = 1) -> float | None:
    """Estimate how long a round takes, which is as long as its closest match. A timed match has no estimate."""
    if rule.kind == "timed":
        return None
    hand = _MINUTES_A_CARD * rules.hand_size if rules else _OTHER_HAND_MINUTES
    if rule.is_hands:
        return rule.length * hand + _MINUTES_BETWEEN_ROUNDS
    games = 2 * rule.full_score - 1 if rule.is_race else rule.length
    game = hands_in_a_game(rules) * hand if rules else _OTHER_GAME_MINUTES
    return ceil(games / tables) * game + _MINUTES_BETWEEN_ROUNDS


def describe_event(
    format: str, options: Options, rule: MatchRule, rules: engine.Rules | None, entries: int, kind: str, online: bool
) -> str:
    """Return a sentence about what `entries` players, pairs or teams will play. `rules` is None for another game."""
    minutes = None if online and options.clock.turn_seconds >= 3600 else minutes_a_round(rule, rules, options.tables)
    each = f"{rule}" if rule.kind == "timed" else f"{rule} each"
    if format == "own-fixtures":
        formats.check_entry_count(format, options, entries)
        length = f", and a round takes about {_duration(minutes)}" if minutes else ""
        return f"{entries} {kind}s play the matches that you type or import ({each}){length}."
    schedule = plan_schedule(format, options, entries)
    groups = f" in {options.groups} groups" if options.groups > 1 else ""
    sentence = f"{entries} {kind}s{groups} play {_count(len(schedule.first), 'round')}"
    if schedule.later:
        sentence += f", and then {schedule.qualifiers} go on to {_count(len(schedule.later), 'knockout round')}"
    where = "online" if online else f"on {_count(max(schedule.rounds) * options.tables, 'table')}"
    sentence += f": {_count(sum(schedule.rounds), 'match', 'matches')} ({each}) {where}"
    if minutes:
        sentence += f", in about {_duration(minutes * len(schedule.rounds))}"
    if minutes and schedule.later:
        sentence += f", of which the knockout takes {_duration(minutes * len(schedule.later))}"
    return f"{sentence}."


def _first_stage(format: str, options: Options, sizes: Sequence[int]) -> list[int]:
    if format == "knockout":
        extras = {} if options.has_finals else {"third_place": options.third_place, "plate": options.plate}
        return _side_by_side(_play_out(brackets.knockout(size, **extras), size) for size in sizes)
    if format == "double-knockout":
        return _side_by_side(_play_out(brackets.double_knockout(size), size) for size in sizes)
    rounds = formats.planned_rounds(format, options, sum(sizes))
    if rounds is None:
        return _side_by_side([size // 2] * (comb(size, 2) // (size // 2)) * options.legs for size in sizes)
    if format == "swiss" and rounds > (most := min(size - 1 + size % 2 for size in sizes)):
        raise Conflict(f"So few can play only {_count(most, 'round')} without meeting again.", "rounds")
    # In a round robin of set rounds, those who would rest meet across groups.
    fields = [sum(sizes)] if format == "round-robin" else sizes
    return [sum(size // formats.table_size(format) for size in fields)] * rounds


def _play_out(plan: Sequence[PlannedMatch], entries: int) -> list[int]:
    """Return the matches played in each round of a bracket, if each starts as soon as both its sides are free."""
    played: Counter[int] = Counter()
    #: For each match of the plan: its seeds from best to worst, and the round by which it is over.
    outcomes: list[tuple[list[int], int]] = []
    for match in plan:
        seeds, ready = [], 0
        for source, number, _ in match.slots:
            if source == "seed":
                seeds += [number] if 1 <= number <= entries else []
            elif source in ("winner", "loser"):
                earlier, over = outcomes[number]
                seeds += earlier[:1] if source == "winner" else earlier[1:]
                ready = max(ready, over)
        if len(seeds) == 2:
            played[ready] += 1
            ready += 1
        outcomes.append((sorted(seeds), ready))
    return [played[number] for number in sorted(played)]


def _side_by_side(stages: Iterable[Sequence[int]]) -> list[int]:
    totals: Counter[int] = Counter()
    for rounds in stages:
        totals.update(dict(enumerate(rounds)))
    return list(totals.values())


def _count(number: int, one: str, many: str = "") -> str:
    return f"{number:,} {one if number == 1 else many or one + 's'}"


def _duration(minutes: float) -> str:
    """Round a length to ten minutes under an hour, to half an hour under five hours, and otherwise to the hour."""
    if minutes < 55:
        return f"{max(1, round(minutes / 10)) * 10} minutes"
    hours, half = divmod(round(minutes / 30), 2) if minutes < 300 else (round(minutes / 60), 0)
    return f"{hours}½ hours" if half else _count(hours, "hour")
