"""The criteria by which a table can be ranked: the first orders the table, and the rest break ties.

To add a tie-break, add a row to `CRITERIA`. Forms, tables and exports then offer it. Give it a field in the API's
`PlaceOut` and a row in docs/competitions.md too.
"""

from collections.abc import Callable, Mapping
from typing import NamedTuple


class MatchRecord(NamedTuple):
    """One finished match, from the point of view of one entry."""

    round: int
    outcome: str
    opponents: tuple[int, ...]
    #: "win", "draw" or "loss".
    result: str
    table_points: float
    games_for: int
    games_against: int
    hang_jacks_for: int = 0
    hang_jacks_against: int = 0
    game_points_for: int = 0
    game_points_against: int = 0


class Criterion(NamedTuple):
    label: str
    #: The heading of its column in a table. With an empty heading it has no column.
    heading: str
    #: Returns what one match adds to an entry's figure. It is also given each opponent's table points, by entry id.
    value: Callable[[MatchRecord, Mapping[int, float]], float]
    #: The words for a deduction in a table that ranks first by this criterion. For example, ("game", "added to games
    #: lost") is shown as "3 games added to games lost".
    deduction: tuple[str, str]
    fewer_is_better: bool = False
    #: Whether only matches between the tied entries count. Such a figure is always a total, never an average.
    among_tied: bool = False


def _buchholz(match: MatchRecord, table_points: Mapping[int, float]) -> float:
    return sum(table_points[opponent] for opponent in match.opponents)


def _sonneborn_berger(match: MatchRecord, table_points: Mapping[int, float]) -> float:
    return {"win": 1, "draw": 0.5, "loss": 0}[match.result] * _buchholz(match, table_points)


#: The keys are stored with competitions and used by the API, so they must not change.
CRITERIA = {
    "points": Criterion("Table points", "Pts", lambda match, _: match.table_points, ("point", "deducted")),
    "wins": Criterion("Matches won", "", lambda match, _: int(match.result == "win"), ("win", "deducted")),
    "games_for": Criterion("Games won", "For", lambda match, _: match.games_for, ("game", "deducted from games won")),
    "games_against": Criterion(
        "Fewest games lost",
        "Agst",
        lambda match, _: match.games_against,
        ("game", "added to games lost"),
        fewer_is_better=True,
    ),
    "game_difference": Criterion(
        "Game difference",
        "+/−",
        lambda match, _: match.games_for - match.games_against,
        ("game", "deducted from the game difference"),
    ),
    "game_points_for": Criterion(
        "Points scored", "Total", lambda match, _: match.game_points_for, ("point", "deducted from points scored")
    ),
    "game_point_difference": Criterion(
        "Points difference",
        "Diff",
        lambda match, _: match.game_points_for - match.game_points_against,
        ("point", "deducted from the points difference"),
    ),
    "head_to_head": Criterion(
        "Head to head",
        "",
        lambda match, _: match.table_points,
        ("point", "deducted from head to head"),
        among_tied=True,
    ),
    "hang_jacks_for": Criterion("Hang jacks", "HJ", lambda match, _: match.hang_jacks_for, ("hang jack", "deducted")),
    "hang_jacks_against": Criterion(
        "Fewest Jacks hung",
        "HJA",
        lambda match, _: match.hang_jacks_against,
        ("Jack", "added to Jacks hung"),
        fewer_is_better=True,
    ),
    "buchholz": Criterion("Buchholz", "Buch", _buchholz, ("point", "deducted from Buchholz")),
    "sonneborn_berger": Criterion(
        "Sonneborn–Berger", "SB", _sonneborn_berger, ("point", "deducted from Sonneborn–Berger")
    ),
}
DEFAULT_ORDER = ("points", "head_to_head", "game_difference", "games_for")
HANDS_ORDER = ("game_points_for", "game_point_difference", "wins")
#: The criteria that need the points of every match, and those that need its hang jacks.
BY_GAME_POINTS = frozenset({"game_points_for", "game_point_difference"})
BY_HANG_JACKS = frozenset({"hang_jacks_for", "hang_jacks_against"})
SWISS_ORDER = ("points", "buchholz", "sonneborn_berger", "game_difference")
