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
    """Return the number of known headings in a row, minus the number of cells that can only be values."""
    filled = [cell for cell in cells[: limits.MAX_COLUMNS] if cell]
    known = sum(is_known_heading(kind, cell) for cell in filled)
    return max(0, known - _count_values(filled)) if known else 0


def find_recognised_row(kind: str, rows: Sequence[RawRow]) -> RawRow | None:
    """Return the row with the most known headings, or None if no row has enough.

    If consecutive rows have one known heading each, the last is taken, because a title such as "Members" also looks
    like a heading.
    """
    top = rows[: limits.TOP_ROWS]
    counts = [count_headings(kind, cells) for _, cells in top]
    best = counts.index(max(counts))
    while counts[best : best + 2] == [1, 1] or (counts[best + 1 : best + 2] > [1] and _spans_sides(kind, top[best][1])):
        best += 1
    return rows[best] if counts[best] >= (1 if kind == "members" else 2) else None


def choose_heading_row(kind: str, rows: Sequence[RawRow], report: ImportReport) -> int:
    """Return the number of the heading row, or 0 if the table has no headings. Ask if that is unclear."""
    if answer := report.answers.get("heading-row"):
        return int(answer)
    if recognised := find_recognised_row(kind, rows):
        return recognised[0]
    top = rows[: limits.TOP_ROWS]
    width = Counter(_count_filled(cells) for _, cells in top).most_common(1)[0][0]
    index = next(index for index, (_, cells) in enumerate(top) if _count_filled(cells) >= min(width, 2))
    number, cells = top[index]
    if _count_values(cells):
        return 0
    below = [cell for _, row in top[index + 1 : index + 2] for cell, above in zip(row, cells, strict=False) if above]
    if _count_values(below):
        return number
    text = f"Does row {number}, {quote(', '.join(filter(None, cells)))}, hold the headings?"
    return 0 if report.ask("headed", text, [("yes", "Yes"), ("no", "No, there are none")]) == "no" else number


def read_headings(kind: str, rows: Sequence[RawRow], number: int) -> tuple[list[str], int]:
    """Return the headings in row `number`, and the number of the row in which they start.

    If the row above names the sides, as "Home, , Away" does, it is merged in to give headings such as "Home score".
    """
    near = {other: cells for other, cells in rows[: number + 1] if number - 1 <= other <= number}
    headings, above = near.get(number, []), near.get(number - 1, [])
    if not _spans_sides(kind, above):
        return list(headings), number
    joined, over = [], ""
    for index, heading in enumerate([*headings, *[""] * (len(above) - len(headings))]):
        own = "".join(above[index : index + 1])
        over = own or over
        both = f"{over} {heading}".strip()
        joined.append(both if (own or heading) and read_heading(kind, both) else heading or own)
    return joined, number - 1


def _spans_sides(kind: str, cells: Sequence[str]) -> bool:
    """Return whether a row is an upper heading row that names two sides, each spanning several columns."""
    sides = [index for index, cell in enumerate(cells) if cell and (head := read_heading(kind, cell)) and head.side]
    return len(sides) == 2 and not cells[sides[0] + 1] and not _count_values(cells) and _count_filled(cells) < 5


def _count_filled(cells: Sequence[str]) -> int:
    return len(cells) - cells.count("")


def _count_values(cells: Sequence[str]) -> int:
    return sum(bool(cell_types(cell) & VALUE_TYPES) for cell in cells[: limits.MAX_COLUMNS] if cell)
