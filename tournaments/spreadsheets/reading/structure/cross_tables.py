"""Reads a cross-table: a grid with the sides down its left edge and along its top. A row's side is at home."""

from collections.abc import Iterator, Sequence
from itertools import islice, takewhile
from typing import NamedTuple

from tournaments.spreadsheets.reading import limits
from tournaments.spreadsheets.reading.columns.profiles import CellType, cell_types
from tournaments.spreadsheets.reading.lines import SheetLayout, SheetLine, column_letter
from tournaments.spreadsheets.reading.report import ImportReport
from tournaments.spreadsheets.reading.values import marks
from tournaments.spreadsheets.reading.values.cells import RawRow, text_key
from tournaments.spreadsheets.reading.wording import quote

_TOP_ROWS, _EDGE_COLUMNS = 10, 3
_RESULT = CellType.SCORE | CellType.NUMBER | CellType.OUTCOME | CellType.DATE | CellType.TIME


class CrossTable(NamedTuple):
    top: RawRow
    #: The index of the column that holds the sides' names.
    edge: int
    rows: Sequence[RawRow]
    #: The name of the away side for each column of results, by column index.
    opponents: dict[int, str]


def find_cross_table(rows: Sequence[RawRow], *, insist: bool = False) -> CrossTable | None:
    """Return the first grid of results whose diagonal is empty, or None.

    With `insist`, the headings along the top need not match the names down the left edge.
    """
    for index, top in enumerate(rows[:_TOP_ROWS]):
        unheaded = [column for column, heading in enumerate(top[1][: limits.MAX_COLUMNS]) if not heading]
        for edge in dict.fromkeys([*range(_EDGE_COLUMNS), *unheaded[:1]]):
            below = islice(rows, index + 1, index + 2 + limits.MAX_COLUMNS)
            named = list(takewhile(lambda row, edge=edge: _is_name(_cell(row, edge)), below))  # type: ignore[misc]
            if 1 < len(named) <= len(top[1]) + 1:
                for opponents in _candidate_opponents(top, edge, [_cell(row, edge) for row in named], insist):
                    if _holds_results(table := CrossTable(top, edge, named, opponents)):
                        return table
    return None


def cross_table_lines(
    table: CrossTable, sheet: str, rows: Sequence[RawRow], report: ImportReport
) -> Iterator[SheetLine]:
    """Yield a line for each cell. A cell with only one side's figure is combined with the opposite cell."""
    (top, headings), edge = table.top, table.edge
    sheet_layout, used = SheetLayout(sheet, headings), {top, *(number for number, _ in table.rows)}
    for number, cells in rows:
        if number not in used:
            first = next(filter(None, cells))
            report.pass_over(sheet_layout.row_name(number), f"{quote(first)} is outside the cross-table.")
    for index in range(max(len(cells) for _, cells in table.rows)):
        if index != edge and index not in table.opponents and any(_cell(row, index) for row in table.rows):
            report.pass_over(sheet_layout.column_name(index).replace("c", "C", 1), "it is not one of the sides.")

    cells_of = {
        (text_key(_cell(row, edge)), text_key(name)): _cell(row, index)
        for row in table.rows
        for index, name in table.opponents.items()
    }
    layouts = {index: _cell_layout(sheet, edge, index, _cell(table.top, index)) for index in table.opponents}
    joined = set()
    for row in table.rows:
        for index, away in table.opponents.items():
            home, text = _cell(row, edge), _cell(row, index)
            pair = (text_key(home), text_key(away))
            if pair[0] == pair[1] or pair in joined:
                continue
            if _is_figure(text) and _is_figure(opposite := cells_of.get(pair[::-1], "")):
                text = f"{text}-{opposite}"
                joined.add(pair[::-1])
            yield SheetLine(layouts[index], row[0], [home, text, away], report)


def _cell_layout(sheet: str, edge: int, index: int, heading: str) -> SheetLayout:
    origins: dict[int, tuple[int, str] | None] = {0: (edge, ""), 1: (index, heading), 2: (index, heading)}
    columns = {"side_a": 0, "score": 1, "side_b": 2}
    return SheetLayout(sheet, ["home", "score", "away"], columns, origins=origins, may_repeat=True, is_cross_table=True)


def _candidate_opponents(top: RawRow, edge: int, names: Sequence[str], insist: bool) -> Iterator[dict[int, str]]:
    """Yield each possible mapping from column index to opponent.

    The top row may give the names in any order, or give numbers or abbreviations in the order of the rows.
    """
    headings, keys = top[1], {text_key(name): name for name in names}
    if len(keys) < len(names):
        return
    by_name = {index: keys[key] for index, key in enumerate(map(text_key, headings)) if index != edge and key in keys}
    if len(by_name) > 1:
        # A heading that matches no row is still a side, perhaps misspelt, if it lies among the other sides.
        first = min(edge + 1, *by_name)
        among = [index for index in range(first, max(first + len(names) - 1, *by_name) + 1) if index != edge]
        sides = [index for index in among if index in by_name or _is_name(_cell(top, index))]
        yield {index: by_name.get(index, headings[index]) for index in sides}
    for start in range(edge + 1, edge + 1 + _EDGE_COLUMNS):
        in_order = dict(enumerate(names, start))
        short = (_abbreviates(_cell(top, index), name, index - start) for index, name in in_order.items())
        if insist or (len(names) > 2 and sum(short) > len(names) / 2):
            yield in_order


def _abbreviates(heading: str, name: str, place: int) -> bool:
    short = text_key(heading)
    has_same_initial = bool(short) and short[0] == text_key(name)[:1]
    return has_same_initial or short in (str(place + 1), column_letter(place).lower())


def _holds_results(table: CrossTable) -> bool:
    filled = []
    for row in table.rows:
        for index, name in table.opponents.items():
            if (cell := _cell(row, index)) and text_key(name) != text_key(_cell(row, table.edge)):
                filled.append(cell)
            elif text_key(cell).strip("x"):
                return False
    readable = (cell_types(cell) & _RESULT or marks.is_blank(cell) or marks.parse_unplayed(cell) for cell in filled)
    return sum(map(bool, readable)) >= 0.7 * len(filled)


def _cell(row: RawRow, index: int) -> str:
    return row[1][index] if index < len(row[1]) else ""


def _is_name(text: str) -> bool:
    return CellType.WORDS in cell_types(text) and text_key(text) not in ("total", "totals")


def _is_figure(text: str) -> bool:
    return CellType.NUMBER in cell_types(text) or marks.normalize(text) in marks.HALF
