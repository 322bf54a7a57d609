"""A cross-table, which has the sides down its edge and along its top. A row's side is at home."""

from collections.abc import Iterator, Sequence
from itertools import islice, takewhile
from typing import NamedTuple

from tournaments.spreadsheets.reading import limits
from tournaments.spreadsheets.reading.columns.profiles import CellType, cell_types
from tournaments.spreadsheets.reading.lines import SheetLayout, SheetLine, column_letter
from tournaments.spreadsheets.reading.report import ImportReport
from tournaments.spreadsheets.reading.values import marks
from tournaments.spreadsheets.reading.values.cells import RawRow, comparison_key
from tournaments.spreadsheets.reading.wording import quote

_TOP_ROWS, _EDGE_COLUMNS = 10, 3
_RESULT = CellType.SCORE | CellType.NUMBER | CellType.OUTCOME | CellType.DATE | CellType.TIME


class CrossTable(NamedTuple):
    top: RawRow
    #: The column of the sides' names, and the rows that have one.
    edge: int
    rows: Sequence[RawRow]
    #: The side that each column of results stands for.
    opponents: dict[int, str]


def find_cross_table(rows: Sequence[RawRow], *, insist: bool = False) -> CrossTable | None:
    """Return a grid in which no side meets itself. With `insist`, its top need not look like its edge."""
    for at, top in enumerate(rows[:_TOP_ROWS]):
        unheaded = [column for column, heading in enumerate(top[1][: limits.MAX_COLUMNS]) if not heading]
        for edge in dict.fromkeys([*range(_EDGE_COLUMNS), *unheaded[:1]]):
            below = islice(rows, at + 1, at + 2 + limits.MAX_COLUMNS)
            named = list(takewhile(lambda row, edge=edge: _is_a_name(_cell(row, edge)), below))  # type: ignore[misc]
            if 1 < len(named) <= len(top[1]) + 1:
                for opponents in _ways_to_read(top, edge, [_cell(row, edge) for row in named], insist):
                    if _holds_results(table := CrossTable(top, edge, named, opponents)):
                        return table
    return None


def cross_table_lines(
    table: CrossTable, sheet: str, rows: Sequence[RawRow], report: ImportReport
) -> Iterator[SheetLine]:
    """Yield a line for each cell. Where a cell has only its own side's figure, it is joined to the opposite one."""
    (top, headings), edge = table.top, table.edge
    whole, used = SheetLayout(sheet, headings), {top, *(number for number, _ in table.rows)}
    for number, cells in rows:
        if number not in used:
            report.pass_over(whole.row_name(number), f"{quote(next(filter(None, cells)))} is outside the cross-table.")
    for at in range(max(len(cells) for _, cells in table.rows)):
        if at != edge and at not in table.opponents and any(_cell(row, at) for row in table.rows):
            report.pass_over(whole.column_name(at).replace("c", "C", 1), "it is not one of the sides.")

    cells_of = {
        (comparison_key(_cell(row, edge)), comparison_key(name)): _cell(row, at)
        for row in table.rows
        for at, name in table.opponents.items()
    }
    layouts = {at: _layout(sheet, edge, at, "".join(headings[at : at + 1])) for at in table.opponents}
    joined = set()
    for row in table.rows:
        for at, away in table.opponents.items():
            home, text = _cell(row, edge), _cell(row, at)
            pair = (comparison_key(home), comparison_key(away))
            if pair[0] == pair[1] or pair in joined:
                continue
            if _is_a_figure(text) and _is_a_figure(opposite := cells_of.get(pair[::-1], "")):
                text = f"{text}-{opposite}"
                joined.add(pair[::-1])
            yield SheetLine(layouts[at], row[0], [home, text, away], report)


def _layout(sheet: str, edge: int, at: int, heading: str) -> SheetLayout:
    origins: dict[int, tuple[int, str] | None] = {0: (edge, ""), 1: (at, heading), 2: (at, heading)}
    columns = {"side_a": 0, "score": 1, "side_b": 2}
    return SheetLayout(sheet, ["home", "score", "away"], columns, origins=origins, may_repeat=True, is_cross_table=True)


def _ways_to_read(top: RawRow, edge: int, names: Sequence[str], insist: bool) -> Iterator[dict[int, str]]:
    """The top may give the names in any order, or else numbers or abbreviations in the order of the rows."""
    headings, keys = top[1], {comparison_key(name): name for name in names}
    if len(keys) < len(names):
        return
    by_name = {
        at: keys[comparison_key(each)]
        for at, each in enumerate(headings)
        if at != edge and comparison_key(each) in keys
    }
    if len(by_name) > 1:
        # A name that is spelt another way, or that has no row, is still a side if it stands among the others.
        first = min(edge + 1, *by_name)
        among = [at for at in range(first, max(first + len(names) - 1, *by_name) + 1) if at != edge]
        yield {at: by_name.get(at, headings[at]) for at in among if at in by_name or _is_a_name(_cell(top, at))}
    for start in range(edge + 1, edge + 1 + _EDGE_COLUMNS):
        in_order = dict(enumerate(names, start))
        short = (_stands_for(_cell(top, at), name, at - start) for at, name in in_order.items())
        if insist or (len(names) > 2 and sum(short) > len(names) / 2):
            yield in_order


def _stands_for(heading: str, name: str, place: int) -> bool:
    short = comparison_key(heading)
    return short in (str(place + 1), column_letter(place).lower()) or bool(
        short and short[0] == comparison_key(name)[:1]
    )


def _holds_results(table: CrossTable) -> bool:
    filled = []
    for row in table.rows:
        for at, name in table.opponents.items():
            if (cell := _cell(row, at)) and comparison_key(name) != comparison_key(_cell(row, table.edge)):
                filled.append(cell)
            elif comparison_key(cell).strip("x"):
                return False
    readable = sum(
        bool(cell_types(cell) & _RESULT or marks.is_blank(cell) or marks.parse_unplayed(cell)) for cell in filled
    )
    return readable >= 0.7 * len(filled)


def _cell(row: RawRow, at: int) -> str:
    return row[1][at] if at < len(row[1]) else ""


def _is_a_name(text: str) -> bool:
    return CellType.WORDS in cell_types(text) and comparison_key(text) not in ("total", "totals")


def _is_a_figure(text: str) -> bool:
    return CellType.NUMBER in cell_types(text) or marks.normalize_mark(text) in marks.HALF
