"""Finds a table's headings, below any titles."""

from collections import Counter
from collections.abc import Sequence

from tournaments.spreadsheets.reading import limits
from tournaments.spreadsheets.reading.columns.headings import is_known_heading, read_heading
from tournaments.spreadsheets.reading.columns.profiles import VALUE_TYPES, cell_types
from tournaments.spreadsheets.reading.report import ImportReport
from tournaments.spreadsheets.reading.values.cells import RawRow
from tournaments.spreadsheets.reading.wording import quote


def count_headings(kind: str, cells: Sequence[str]) -> int:
    """Return how many of a row's cells are headings that are understood, less those that could only be values."""
    filled = [cell for cell in cells[: limits.MAX_COLUMNS] if cell]
    known = sum(is_known_heading(kind, cell) for cell in filled)
    return max(0, known - _count_values(filled)) if known else 0


def find_recognised_row(kind: str, rows: Sequence[RawRow]) -> RawRow | None:
    """Return the row that looks most like headings. Of a run, it is the last, since a title may be just "Members"."""
    top = rows[: limits.TOP_ROWS]
    counts = [count_headings(kind, cells) for _, cells in top]
    best = counts.index(max(counts))
    while counts[best : best + 2] == [1, 1] or (counts[best + 1 : best + 2] > [1] and _spans(kind, top[best][1])):
        best += 1
    return rows[best] if counts[best] >= (1 if kind == "members" else 2) else None


def choose_heading_row(kind: str, rows: Sequence[RawRow], report: ImportReport) -> int:
    """Return the number of the row of headings, or 0 if there is none."""
    if told := report.answers.get("heading-row"):
        return int(told)
    if found := find_recognised_row(kind, rows):
        return found[0]
    top = rows[: limits.TOP_ROWS]
    width = Counter(_filled(cells) for _, cells in top).most_common(1)[0][0]
    at = next(at for at, (_, cells) in enumerate(top) if _filled(cells) >= min(width, 2))
    number, cells = top[at]
    if _count_values(cells):
        return 0
    below = [cell for _, others in top[at + 1 : at + 2] for cell, above in zip(others, cells, strict=False) if above]
    if _count_values(below):
        return number
    text = f"Does row {number}, {quote(', '.join(filter(None, cells)))}, hold the headings?"
    return 0 if report.ask("headed", text, [("yes", "Yes"), ("no", "No, there are none")]) == "no" else number


def read_headings(kind: str, rows: Sequence[RawRow], number: int) -> tuple[list[str], int]:
    """Return the headings and the first row that they take up. A row above such as "Home, , Away" is joined on."""
    near = {at: cells for at, cells in rows[: number + 1] if number - 1 <= at <= number}
    headings, above = near.get(number, []), near.get(number - 1, [])
    if not _spans(kind, above):
        return list(headings), number
    joined, over = [], ""
    for at, heading in enumerate([*headings, *[""] * (len(above) - len(headings))]):
        own = "".join(above[at : at + 1])
        over = own or over
        both = f"{over} {heading}".strip()
        joined.append(both if (own or heading) and read_heading(kind, both) else heading or own)
    return joined, number - 1


def _spans(kind: str, cells: Sequence[str]) -> bool:
    """Return whether a row names two sides, each over more than one column."""
    sides = [at for at, cell in enumerate(cells) if cell and (each := read_heading(kind, cell)) and each.side]
    return len(sides) == 2 and not cells[sides[0] + 1] and not _count_values(cells) and _filled(cells) < 5


def _filled(cells: Sequence[str]) -> int:
    return len(cells) - cells.count("")


def _count_values(cells: Sequence[str]) -> int:
    return sum(bool(cell_types(cell) & VALUE_TYPES) for cell in cells[: limits.MAX_COLUMNS] if cell)
