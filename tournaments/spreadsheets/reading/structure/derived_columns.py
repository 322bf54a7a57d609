"""Adds columns that are derived from others, such as two sides from one cell, or a date from three cells."""

import re
from collections.abc import Sequence

from core.errors import Invalid
from tournaments.spreadsheets.reading.columns.profiles import BOTH_SIDES, SAMPLE_SIZE
from tournaments.spreadsheets.reading.lines import SheetLayout, SheetLine
from tournaments.spreadsheets.reading.report import ImportReport
from tournaments.spreadsheets.reading.values import marks
from tournaments.spreadsheets.reading.values.cells import RawRow, text_key
from tournaments.spreadsheets.reading.wording import quote, shorten

_TWO_FULL_NAMES = re.compile(r"([^,;]+ [^,;]+?) *[,;] *([^,; ][^,;]* [^,;]+)")


def join_dates(layout: SheetLayout, body: Sequence[RawRow]) -> None:
    """Add a column of dates to a table that has only a year, a month and a day."""
    indexes = {text_key(heading): index for index, heading in enumerate(layout.headings)}
    if "date" not in indexes and {"year", "month", "day"} <= indexes.keys():
        layout.add_column("date", indexes["day"])
        for _, cells in body:
            parts = [cells[indexes[name]] for name in ("year", "month", "day")]
            cells.append("-".join(parts) if any(parts) else "")


def add_own_side(layout: SheetLayout, lines: Sequence[SheetLine], report: ImportReport) -> None:
    """Add side A to a sheet that names only the opponents, by asking whose matches the sheet lists."""
    name = report.ask_typed("side-a", "The file names only the opponents. Whose matches are these?", "name", shorten)
    layout.columns["side_a"] = layout.add_column("side a")
    for line in lines:
        line.cells.append(name or "This side")


def split_matches(layout: SheetLayout, lines: Sequence[SheetLine]) -> list[SheetLine]:
    """Split cells like "Crown v Swan" and "Crown 3-1 Swan" into columns. Return the lines that could be split."""
    for line in (line for line in lines if not line["match"]):
        line.fault("match", "nobody is named.")
    split = {line: parts for line in lines if (parts := line.read("match", _both_sides))}
    # If the sheet also has a score column, the score between the names is checked against that column.
    for index, name in enumerate(("side_a", "score_between" if "score" in layout.columns else "score", "side_b")):
        layout.columns[name] = layout.add_column(name.replace("_", " "), layout.columns["match"])
        for line, parts in split.items():
            line.cells.append(parts[index])
    return list(split)


def join_pairs(lines: Sequence[SheetLine], report: ImportReport) -> None:
    """Ask whether sides that are all written like "Ann Lee, Bo King" are pairs, and if so write them with "&"."""
    cells = [line[name] for line in lines[:SAMPLE_SIZE] for name in ("side_a", "side_b")]
    cells = [cell for cell in cells if not marks.is_bye(cell)]
    if not cells or not all(_TWO_FULL_NAMES.fullmatch(cell[:200]) for cell in cells):
        return
    options = [("pair", "A pair"), ("one", "One name")]
    if report.ask("commas", f"{lines[0].where('side_a')}: what is {quote(cells[0])}?", options) == "pair":
        for line in lines:
            for name in ("side_a", "side_b"):
                line[name] = re.sub(" *[,;] *", " & ", line[name])


def _both_sides(text: str) -> tuple[str, ...]:
    if parts := BOTH_SIDES.fullmatch(text[:500]):
        return parts.groups("")
    raise Invalid(f"{quote(text)} does not name two sides, as “Crown v Swan” does.")
