"""Describes rows in sentences for a preview, such as "14 Jan 2025: Ann Lee beat Bo King, 121–87, one game"."""

from collections.abc import Sequence
from datetime import tzinfo

from engine.text.words import join_with_and
from tournaments.pairing.match_rules import leader
from tournaments.results.match_score import format_score
from tournaments.spreadsheets.importing.plan import NewResult
from tournaments.spreadsheets.reading.values.dates import RowTime


def describe_time(when: RowTime, zone: tzinfo) -> str:
    local = when.at.astimezone(zone)
    return f"{local.day} {local:%b %Y}{f', {local:%H:%M}' if when.timed else ''}"


def describe_score(
    names: Sequence[object], games: Sequence[int], points: Sequence[int] = (), hang_jacks: Sequence[int] = ()
) -> str:
    """Return a phrase that says who beat whom and by how much, with the winner first."""
    order = sorted(range(len(names)), key=lambda side: -games[side])
    first, *others = (str(names[side]) for side in order)
    games, points, hang_jacks = ([row[side] for side in order if row] for row in (games, points, hang_jacks))
    words = [f"{first} {'drew with' if leader(games) is None else 'beat'} {join_with_and(others)}"]
    if sum(games) == 1 or (points and not any(games)):
        words += [*([format_score(points)] if points else []), "one game"]
    else:
        words += [f"{format_score(games)} in games", *([f"points {format_score(points)}"] if points else [])]
    return ", ".join([*words, *([f"hang jacks {format_score(hang_jacks)}"] if hang_jacks else [])])


def describe_result(result: NewResult, zone: tzinfo) -> str:
    names = [" & ".join(player.name for player in side.players) for side in result.sides]
    points = [side.points for side in result.sides if side.points is not None]
    hang_jacks = [side.hang_jacks for side in result.sides if side.hang_jacks is not None]
    complete = (figures if len(figures) == len(names) else () for figures in (points, hang_jacks))
    score = describe_score(names, [side.games for side in result.sides], *complete)
    day = describe_time(RowTime(result.played_at, result.played_on is None), zone)
    return f"{day}: {score}{'' if result.rated else ', unrated'}"
