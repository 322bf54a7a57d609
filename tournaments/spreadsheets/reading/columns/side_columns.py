"""Assigns the columns that name a match's sides, including each side's partner."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import chain

from tournaments.spreadsheets.reading.columns.assignment import ColumnAssignment
from tournaments.spreadsheets.reading.columns.profiles import SAMPLE_SIZE, CellType, ColumnProfile, cell_types
from tournaments.spreadsheets.reading.fields import LABELS
from tournaments.spreadsheets.reading.values.cells import is_full_name, is_single_name, text_key
from tournaments.spreadsheets.reading.values.scores import read_score
from tournaments.spreadsheets.reading.wording import quote

_FIRST_OF = {"w": "winner", "l": "loser"}
_BY_OUTCOME = {"w": "w", "won": "w", "l": "l", "lost": "l"}


def assign_sides(columns: ColumnAssignment) -> None:
    """Assign the columns whose headings name a side, and whose cells are names."""
    named = sorted(columns.with_heading("player", "partner", "team", ""), key=lambda column: column.index)
    named = [column for column in named if column.fits(CellType.WORDS) and (column.values or column.noun)]
    by_outcome = [column for column in named if column.side in _BY_OUTCOME]
    others = [column for column in named if column not in by_outcome]
    people = [column for column in others if column.noun in ("player", "partner") or column.is_numbered]
    teams = [column for column in others if column not in people]
    # If a sheet names both players and teams, results use the players (who are rated) and fixtures use the teams.
    choices = [people, teams, others] if columns.kind == "results" else [teams, people, others]
    by_field = next((option for option in map(_group_by_field, choices) if {"side_a", "side_b"} <= option.keys()), None)
    if by_field is None:
        by_field = {} if len({_BY_OUTCOME[column.side] for column in by_outcome}) == 2 else _group_by_field(others)
    for name, column in by_field.items():
        columns.assign(name, column)
    _ask_about_partners(columns, by_field)

    for side, first in _FIRST_OF.items():
        own = _sort_side([column for column in by_outcome if _BY_OUTCOME[column.side] == side])
        for column in own:
            is_partner = _is_partner(column, own[0]) and CellType.OUTCOME not in column.types
            if not columns.assign(first, column) and is_partner:
                columns.assign(f"partner_{side}", column)


def guess_sides(columns: ColumnAssignment) -> None:
    """If no heading names the sides, take the first two columns of names as sides A and B.

    Nothing is assigned if there are more columns of such names, because those could be partners.
    """
    assigned = columns.assigned.keys()
    if assigned & {"match", "loser"} or {"side_a", "side_b"} <= assigned:
        return
    names = [column for column in columns.unassigned if column.heading is None and _is_mostly_filled(column)]
    names = [column for column in names if column.is_only(CellType.WORDS, CellType.WEEKDAY)]
    likelier = [column for column in names if CellType.OUTCOME not in column.types and len(column.keys) > 1]
    names = likelier if len(likelier) > 1 else names
    missing = [name for name in ("side_a", "side_b") if name not in assigned]
    if len(missing) == 2 and len(names) == 1 and CellType.BOTH_SIDES in names[0].types:
        columns.assign("match", names[0])
        return
    sides = [*(columns.assigned[name] for name in ("side_a", "side_b") if name in assigned), *names[: len(missing)]]
    spare = (column for column in names[len(missing) :] if not count_repeated_sides(column, sides))
    if len(sides) == 2 and not any(resembles_sides(column, sides) for column in spare):
        for name, column in zip(missing, names, strict=False):
            columns.assign(name, column)


def count_repeated_sides(column: ColumnProfile, sides: Sequence[ColumnProfile]) -> int:
    """Return how many of `sides` have their names repeated in this column, as a "Winner" column repeats both.

    Return 0 unless most of the column's cells repeat a name from their own row.
    """
    rows = [cells for _, cells in column.rows[:SAMPLE_SIZE] if cells[column.index]]
    copied = [side for cells in rows for side in sides if text_key(cells[column.index]) == text_key(cells[side.index])]
    return len(set(copied)) if len(copied) > len(rows) / 2 else 0


def resembles_sides(column: ColumnProfile, sides: Sequence[ColumnProfile]) -> bool:
    """Return whether a column's cells look like names of the kind that the sides have."""
    if not column.is_only(CellType.WORDS, CellType.WEEKDAY | CellType.YES_NO):
        return False
    if any(column.keys & side.keys for side in sides):
        return True
    if len(column.keys) == 1 < len(column.values):
        return False
    short = not all(side.mostly(is_full_name) for side in sides)
    return column.mostly(lambda cell: is_full_name(cell) or (short and is_single_name(cell)))


def _group_by_field(columns: Sequence[ColumnProfile]) -> dict[str, ColumnProfile]:
    """Return these name columns by field ("side_a", "partner_a" and so on). Pass them in the sheet's order."""
    firsts = [column for column in columns if column.noun != "partner"]
    sides: dict[str, list[ColumnProfile]] = defaultdict(list)
    if len(firsts) == 4 and all(column.heading and column.heading.loose for column in firsts):
        sides |= {"a": firsts[:2], "b": firsts[2:]}
    elif not any(column.side for column in firsts):
        sides |= {side: [column] for side, column in zip("abcd", firsts, strict=False)}
    else:
        for column in firsts:
            unmarked = "b" if "a" in sides and not any(other.side == "b" for other in firsts) else "a"
            sides[column.side or unmarked].append(column)
        if (len(sides["a"]), len(sides["b"])) == (1, 3):
            # In "Player 1, Player 2, Opponent 1, Opponent 2", Player 2 belongs to side A.
            sides["a"].append(sides["b"].pop(0))
    for column in (column for column in columns if column.noun == "partner"):
        before = [(own[0].index, side) for side, own in sides.items() if own and own[0].index < column.index]
        side = column.side or max(before, default=(0, "a"))[1]
        if sides[side]:
            sides[side].append(column)
    by_field = {}
    for side, (first, *rest) in ((side, _sort_side(own)) for side, own in sides.items() if own):
        by_field[f"side_{side}"] = first
        if partner := next((column for column in rest if _is_partner(column, first)), None):
            by_field[f"partner_{side}"] = partner
    return by_field


def _sort_side(columns: Sequence[ColumnProfile]) -> list[ColumnProfile]:
    """Sort one side's columns so that its main name comes first, and numbered columns are in order."""

    def rank(column: ColumnProfile) -> tuple[bool, bool, bool, str]:
        return column.noun == "partner", not _is_mostly_filled(column), column.noun == "team", text_key(column.text)

    return sorted(columns, key=rank)


def _is_partner(column: ColumnProfile, first: ColumnProfile) -> bool:
    """Return whether a side's second column is a partner, and not a detail of the first player such as their club."""
    words = [text_key(profile.text).rstrip("12") for profile in (column, first)]
    return column.noun == "partner" or column.is_numbered or words[0] == words[1]


def _is_mostly_filled(column: ColumnProfile) -> bool:
    rows = column.rows[:SAMPLE_SIZE]
    return sum(bool(cells[column.index]) for _, cells in rows) > len(rows) / 2


def _ask_about_partners(columns: ColumnAssignment, by_field: dict[str, ColumnProfile]) -> None:
    """Ask whether four columns of players make two pairs, unless each player has a score of their own."""
    four = [by_field[f"side_{side}"] for side in "abcd" if f"side_{side}" in by_field]
    if len(four) < 4 or four[0].noun != "player" or columns.answered_fields & {"side_a", "side_b", "side_c", "side_d"}:
        return
    scores = [column.values for column in columns.unassigned if column.is_only(CellType.SCORE, CellType.DATE)]
    has_own_scores = any(column.side in ("c", "d") and CellType.NUMBER in column.types for column in columns.unassigned)
    if has_own_scores or any(map(_has_four_figures, chain(*scores))):
        return
    a, b, c, d = (quote(next(iter(column.values), column.text)) for column in four)
    options = [("12", f"{a} and {b} against {c} and {d}"), ("13", f"{a} and {c} against {b} and {d}")]
    options += [("none", "Nobody: each plays alone")] * ("side_c" in LABELS[columns.kind])
    answer = columns.report.ask("partners", "Each row has four players. Who are partners?", options)
    if answer != "none":
        for side in "abcd":
            columns.unassigned += filter(None, [columns.assigned.pop(f"side_{side}", None)])
        middle = ("side_b", "partner_a") if answer == "13" else ("partner_a", "side_b")
        for name, column in zip(("side_a", *middle, "partner_b"), four, strict=True):
            columns.assign(name, column)


def _has_four_figures(cell: str) -> bool:
    return CellType.SCORE in cell_types(cell) and len(read_score(cell).figures) == 4
