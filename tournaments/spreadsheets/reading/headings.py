"""The columns that each kind of file can have, and the headings by which they are known."""

import re
import unicodedata
from collections.abc import Collection, Sequence
from functools import lru_cache
from typing import NamedTuple


class Field(NamedTuple):
    label: str
    #: The likeliest first.
    headings: Sequence[str]


def _field(label: str, others: str = "") -> Field:
    return Field(label, [label, *filter(None, others.split(", "))])


def _for_each_side(name: str, nouns: str, sides: str = "ab", alone: bool = False) -> dict[str, Field]:
    """`alone` lets "Home" or "Winner" stand by itself."""
    marks = {"a": "a, 1, one, home, winner", "b": "b, 2, two, away, visitor, visitors, opponent, loser"}
    fields = {}
    for side in sides:
        headings = []
        for mark in (marks.get(side) or f"{side}, {'abcd'.index(side) + 1}").split(", "):
            headings += [both for noun in nouns.split(", ") for both in (f"{noun} {mark}", f"{mark} {noun}")]
            headings += [mark, f"{mark}s"] if alone and len(mark) > 3 else []
        fields[f"{name}_{side}"] = Field(f"{name.replace('_', ' ').capitalize()} {side.upper()}", headings)
    return fields


_SIDES = "side, team, pair, player, players, name, entry"
_GAMES = "games, games won, score, bullseyes, wins, won"
_SCORES = {
    "score": _field("Score, as 3-1", "score, result, games, final score, scoreline"),
    "date": _field("Date", "date played, played, played on, played at, match date, game date, date time, when, day"),
    "time": _field("Time", "start, start time, starts at"),
}
_POINTS, _JACKS = "points, game points, pts, aggregate, chalks", "hang jacks, hang jack, jacks, hj"

MEMBERS = {
    "name": _field(
        "Name", "full name, player name, member name, players name, player, member, names, players, members"
    ),
    "first_name": _field("First name", "first, forename, forenames, given name, christian name"),
    "last_name": _field("Last name", "last, surname, family name, second name"),
    "email": _field("E-mail", "email address, mail"),
    "rating": _field("Rating", "starting rating, start rating, initial rating, elo, elo rating, current rating"),
    "number": _field("Number", "member number, membership number, member no, membership no, member id, no, id"),
    "bot": _field("Bot", "bot level"),
}
RESULTS = {
    **_for_each_side("side", _SIDES, "abcd", alone=True),
    **_for_each_side("partner", "partner"),
    **_for_each_side("games", _GAMES, "abcd"),
    **_SCORES,
    **_for_each_side("points", _POINTS, "abcd"),
    **_for_each_side("hang_jacks", _JACKS, "abcd"),
    "rated": _field("Rated"),
    "teams": _field("Between teams"),
}
FIXTURES = {
    **_for_each_side("side", _SIDES, alone=True),
    **_for_each_side("games", _GAMES),
    **_SCORES,
    "round": _field("Round", "week, round number, round no, week number, week no, rd, wk, match day"),
    "division": _field("Division", "div"),
    "venue": _field("Venue", "pub, location, where"),
    **_for_each_side("points", _POINTS),
    **_for_each_side("hang_jacks", _JACKS),
}
BY_KIND = {"members": MEMBERS, "results": RESULTS, "fixtures": FIXTURES}

#: A heading that stands twice, as in "Team, Score, Team, Score", is side A's and then side B's.
_TWICE = {"side": _SIDES, "partner": "partner", "games": _GAMES, "points": _POINTS, "hang_jacks": _JACKS}


@lru_cache(4096)
def plain(heading: str) -> str:
    """Without its case, spacing and punctuation."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", heading[:80]).casefold())


def match_headings(kind: str, cells: Sequence[str]) -> dict[str, list[int]]:
    """The columns that each field could be. It has several only where they have the same heading."""
    columns: dict[str, list[int]] = {}
    for index, cell in enumerate(cells):
        # A remark such as "(dd/mm/yyyy)" is dropped, but not a side, as in "Games (A)".
        bare = re.sub(r"\((?!\s*(?:\w|home|away)\s*\)).*\)", "", unicodedata.normalize("NFKC", cell[:80]).casefold())
        columns.setdefault(plain(bare), []).append(index)
    fields, found = BY_KIND[kind], {}
    for name, nouns in _TWICE.items():
        twice = next((plain(noun) for noun in nouns.split(", ") if len(columns.get(plain(noun), ())) == 2), None)
        if twice and f"{name}_a" in fields:
            found[f"{name}_a"], found[f"{name}_b"] = ([index] for index in columns.pop(twice))
    for name, field in fields.items():
        if name not in found and (
            heading := next((each for each in map(plain, field.headings) if each in columns), "")
        ):
            found[name] = columns[heading]
    # "Player" beside "Opponent".
    if "side_b" in found and (alone := next((noun for noun in _SIDES.split(", ") if noun in columns), None)):
        found.setdefault("side_a", columns[alone])
    return found


def lacking(kind: str, found: Collection[str], *, by_winner: bool = False) -> list[str]:
    """The labels of the columns that must be there and are not. `by_winner` is a file of winners and losers."""
    if kind == "members":
        return [] if "name" in found or {"first_name", "last_name"} <= set(found) else ["Name"]
    needed = ["date", "side_a", "side_b"] if kind == "results" else ["side_a", "side_b"]
    sides = [side for side in "abcd" if side in "ab" or f"side_{side}" in found]
    scored_otherwise = by_winner or kind == "fixtures" or {"points_a", "points_b"} <= set(found)
    if any(f"games_{side}" in found for side in sides) or not ("score" in found or scored_otherwise):
        needed += [f"games_{side}" for side in sides]
    for figure in ("points", "hang_jacks"):
        if any(f"{figure}_{side}" in found for side in sides):
            needed += [f"{figure}_{side}" for side in sides]
    return [BY_KIND[kind][name].label for name in needed if name not in found]
