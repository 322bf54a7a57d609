"""Which columns of a file of matches name the sides, and which of those are partners."""

from collections import defaultdict
from collections.abc import Sequence

from tournaments.spreadsheets.reading.columns.assignment import ColumnAssignment
from tournaments.spreadsheets.reading.columns.profiles import (
    SAMPLE_SIZE,
    CellType,
    ColumnProfile,
    cell_types,
    is_full_name,
    is_single_name,
)
from tournaments.spreadsheets.reading.fields import LABELS
from tournaments.spreadsheets.reading.values.cells import comparison_key
from tournaments.spreadsheets.reading.values.scores import read_score
from tournaments.spreadsheets.reading.wording import quote

SIDE_NOUNS = ("player", "partner", "team", "")
_FIRST_OF = {"w": "winner", "l": "loser"}
_BY_OUTCOME = {"w": "w", "won": "w", "l": "l", "lost": "l"}


def assign_sides(columns: ColumnAssignment) -> None:
    """Believe the headings that name a side, where the cells are names."""
    named = [each for each in columns.headed(*SIDE_NOUNS) if each.fits(CellType.WORDS) and (each.values or each.noun)]
    named = sorted(named, key=lambda each: each.index)
    by_outcome = [each for each in named if each.side in _BY_OUTCOME]
    others = [each for each in named if each not in by_outcome]
    people = [each for each in others if each.noun in ("player", "partner") or _is_numbered(each)]
    teams = [each for each in others if each not in people]
    # A sheet that has both is rated by its players, but an event's entries are its teams.
    choices = [people, teams, others] if columns.kind == "results" else [teams, people, others]
    seats = next((each for each in map(_seated, choices) if {"side_a", "side_b"} <= each.keys()), None)
    if seats is None:
        seats = {} if len({_BY_OUTCOME[each.side] for each in by_outcome}) == 2 else _seated(others)
    for name, column in seats.items():
        columns.take(name, column)
    _pair_up(columns, seats)

    for side, first in _FIRST_OF.items():
        own = _in_order([each for each in by_outcome if _BY_OUTCOME[each.side] == side])
        for column in own:
            if (
                not columns.take(first, column)
                and _is_a_partner(column, own[0])
                and CellType.OUTCOME not in column.looks
            ):
                columns.take(f"partner_{side}", column)


def guess_sides(columns: ColumnAssignment) -> None:
    """Where no heading names the sides, they are the first two columns of names, unless there could be partners."""
    found = columns.found.keys()
    if found & {"match", "loser"} or {"side_a", "side_b"} <= found:
        return
    names = [each for each in columns.free if each.heading is None and each.is_only(CellType.WORDS, CellType.WEEKDAY)]
    names = [each for each in names if _share_filled(each) > 0.5]
    likelier = [each for each in names if CellType.OUTCOME not in each.looks and len(each.keys) > 1]
    names = likelier if len(likelier) > 1 else names
    missing = [name for name in ("side_a", "side_b") if name not in found]
    if len(missing) == 2 and len(names) == 1 and CellType.BOTH_SIDES in names[0].looks:
        columns.take("match", names[0])
        return
    sides = [*(columns.found[name] for name in ("side_a", "side_b") if name in found), *names[: len(missing)]]
    spare = names[len(missing) :]
    if len(sides) == 2 and all(count_repeated_sides(each, sides) or not resembles_sides(each, sides) for each in spare):
        for name, column in zip(missing, names, strict=False):
            columns.take(name, column)


def count_repeated_sides(column: ColumnProfile, sides: Sequence[ColumnProfile]) -> int:
    """Return how many of the sides a column repeats, if most of its cells repeat one of their own row's."""
    rows = [cells for _, cells in column.rows[:SAMPLE_SIZE] if cells[column.index]]
    found = [
        each
        for cells in rows
        for each in sides
        if comparison_key(cells[column.index]) == comparison_key(cells[each.index])
    ]
    return len(set(found)) if len(found) > len(rows) / 2 else 0


def resembles_sides(column: ColumnProfile, sides: Sequence[ColumnProfile]) -> bool:
    """Return whether a column's cells look like names of the kind that the sides have."""
    if not column.is_only(CellType.WORDS, CellType.WEEKDAY | CellType.YES_NO):
        return False
    if any(column.keys & each.keys for each in sides):
        return True
    if len(column.keys) == 1 < len(column.values):
        return False
    short = any(each.share(is_full_name) <= 0.5 for each in sides)
    return column.share(lambda cell: is_full_name(cell) or (short and is_single_name(cell))) > 0.5


def _seated(columns: Sequence[ColumnProfile]) -> dict[str, ColumnProfile]:
    """Return the field of each of these columns, which are in the sheet's order."""
    firsts = [each for each in columns if each.noun != "partner"]
    sides: dict[str, list[ColumnProfile]] = defaultdict(list)
    if len(firsts) == 4 and all(each.heading and each.heading.loose for each in firsts):
        sides |= {"a": firsts[:2], "b": firsts[2:]}
    elif not any(each.side for each in firsts):
        sides |= {side: [each] for side, each in zip("abcd", firsts, strict=False)}
    else:
        for each in firsts:
            unmarked = "b" if "a" in sides and not any(one.side == "b" for one in firsts) else "a"
            sides[each.side or unmarked].append(each)
        if (len(sides["a"]), len(sides["b"])) == (1, 3):
            # "Player 1, Player 2, Opponent 1, Opponent 2".
            sides["a"].append(sides["b"].pop(0))
    for each in (each for each in columns if each.noun == "partner"):
        before = [(own[0].index, side) for side, own in sides.items() if own and own[0].index < each.index]
        side = each.side or max(before, default=(0, "a"))[1]
        if sides[side]:
            sides[side].append(each)
    seats = {}
    for side, (first, *rest) in ((side, _in_order(own)) for side, own in sides.items() if own):
        seats[f"side_{side}"] = first
        if partner := next((each for each in rest if _is_a_partner(each, first)), None):
            seats[f"partner_{side}"] = partner
    return seats


def _in_order(columns: Sequence[ColumnProfile]) -> list[ColumnProfile]:
    """Sort one side's columns: the fullest and the plainest first, and numbered ones by their numbers."""
    return sorted(
        columns,
        key=lambda each: (
            each.noun == "partner",
            _share_filled(each) <= 0.5,
            each.noun == "team",
            comparison_key(each.text),
        ),
    )


def _is_a_partner(column: ColumnProfile, first: ColumnProfile) -> bool:
    """Return whether a second column for one side is a partner, and not some detail of the first, such as its club."""
    words = [comparison_key(each.text).rstrip("12") for each in (column, first)]
    return column.noun == "partner" or _is_numbered(column) or words[0] == words[1]


def _is_numbered(column: ColumnProfile) -> bool:
    return bool(column.heading and column.heading.numbered)


def _share_filled(column: ColumnProfile) -> float:
    rows = column.rows[:SAMPLE_SIZE]
    return sum(bool(cells[column.index]) for _, cells in rows) / len(rows)


def _pair_up(columns: ColumnAssignment, seats: dict[str, ColumnProfile]) -> None:
    """Ask whether four players are two pairs, unless each has a score of their own."""
    four = [seats[f"side_{side}"] for side in "abcd" if f"side_{side}" in seats]
    if len(four) < 4 or four[0].noun != "player" or columns.by_hand & {"side_a", "side_b", "side_c", "side_d"}:
        return
    scores = [each for each in columns.free if each.is_only(CellType.SCORE, CellType.DATE)]
    has_four_figures = any(each.share(_has_four_figures) for each in scores)
    if has_four_figures or any(each.side in ("c", "d") and CellType.NUMBER in each.looks for each in columns.free):
        return
    a, b, c, d = (quote(next(iter(each.values), each.text)) for each in four)
    options = [("12", f"{a} and {b} against {c} and {d}"), ("13", f"{a} and {c} against {b} and {d}")]
    options += [("none", "Nobody: each plays alone")] * ("side_c" in LABELS[columns.kind])
    answer = columns.report.ask("partners", "Each row has four players. Who are partners?", options)
    if answer != "none":
        for side in "abcd":
            columns.free += filter(None, [columns.found.pop(f"side_{side}", None)])
        middle = ("side_b", "partner_a") if answer == "13" else ("partner_a", "side_b")
        for name, column in zip(("side_a", *middle, "partner_b"), four, strict=True):
            columns.take(name, column)


def _has_four_figures(cell: str) -> bool:
    return CellType.SCORE in cell_types(cell) and len(read_score(cell).figures) == 4
