"""Separates a table's records from its totals, notes, and titles such as "LADIES" or "Week 3"."""

import re
from collections.abc import Sequence

from tournaments.spreadsheets.reading.columns.profiles import CellType, cell_types
from tournaments.spreadsheets.reading.lines import SheetLayout, SheetLine
from tournaments.spreadsheets.reading.report import ImportReport
from tournaments.spreadsheets.reading.values.cells import RawRow, is_full_name, text_key
from tournaments.spreadsheets.reading.values.rounds import is_round_title
from tournaments.spreadsheets.reading.wording import quote

#: A row with none of these characters is only a ruled line, such as a row of dashes.
_CONTENT = re.compile(r"[^-–—_=*`~.:\s]")
_TOTAL = re.compile(
    r"((grand |sub-?)?totals?|sum|count|average)( (of )?(members|players|games|matches))?\W*(\d+( \w+)?)?"
    r"|\d+ (members|players)",
    re.IGNORECASE,
)
_GROUP_OF_MEMBERS = re.compile(
    r"(\S+ ){0,2}(ladies|women|womens|men|mens|gents|gentlemen|juniors|seniors|veterans|members|players|committee"
    r"|officers|reserves|guests|section)|(division|div|team|group|section) \w{1,3}|.*:|[#*] .*|\w",
    re.IGNORECASE,
)
_DIVISION = re.compile(r"(division|div\.?) \w+|\w+ division", re.IGNORECASE)
#: A lone cell that matches this is not a title, but a record that was typed with the wrong separator.
_RUN_TOGETHER = re.compile(r"([;\t|]|,(?! )).*\1|\w \d{1,3} ?[-–] ?\d{1,3}( |$)")


def extract_records(
    kind: str, layout: SheetLayout, rows: Sequence[RawRow], first_heading_row: int, top: int, report: ImportReport
) -> list[RawRow]:
    """Return the rows below the headings that may be records, each with a cell for every heading.

    A date, a round or a division that is alone in its row applies to the rows below, and becomes a column.
    """
    width, headings = len(layout.headings), [text_key(heading) for heading in layout.headings if heading]
    body: list[RawRow] = []
    titles: list[tuple[int, RawRow, str]] = []
    for row in rows:
        number, cells = row
        filled = len(cells) - cells.count("")
        first = cells[0] or next(filter(None, cells))
        if first_heading_row <= number <= top:
            continue
        if filled == 1 and kind != "members" and (number < top or not _RUN_TOGETHER.search(first)):
            titles.append((len(body), row, first))
        elif number < top:
            report.pass_over(layout.row_name(number), f"{quote(first)} is above the headings.")
        elif not _CONTENT.search(first) and not any(map(_CONTENT.search, cells)):
            continue
        elif headings[:1] == [text_key(first)] and [text_key(cell) for cell in cells if cell] == headings:
            report.pass_over(layout.row_name(number), "the headings are repeated.")
        elif _is_total(first) and (_only_figures_follow(cells) or (kind == "members" and "total" in first.lower())):
            report.pass_over(layout.row_name(number), f"{quote(first)} is a total.")
        elif any(cells[width:]):
            cause = "there is no heading for this cell. Put a name with a comma in double quotes."
            SheetLine(layout, number, cells, report).fault(width, cause)
        else:
            body.append(row if len(cells) == width else (number, (cells + [""] * width)[:width]))
    _apply_titles(layout, body, titles, top, report)
    return body


def drop_group_titles(lines: Sequence[SheetLine], report: ImportReport) -> list[SheetLine]:
    """Return a member list's lines without the titles, such as "LADIES", that head groups of members."""
    names = [line["name"] for line in lines[:500]]
    in_full = sum(is_full_name(name) and not name.isupper() for name in names) * 2 >= len(names)
    kept = []
    for line in lines:
        used = [line[name] for name in line.layout.columns if line[name]]
        text = used[0] if len(used) == 1 else ""
        is_alone = line.cells.count("") == len(line.cells) - 1
        in_capitals = is_alone and text.isupper() and len(text) > 3 and (in_full or line.has("last_name"))
        is_clear_title = bool(_GROUP_OF_MEMBERS.fullmatch(text)) and (len(text) > 1 or (in_full and is_alone))
        if is_clear_title or in_capitals:
            options = [("title", "A title, to pass over"), ("player", "A player")]
            default = "title" if is_clear_title or " " not in text else "player"
            question = f"{line.where()}: what is {quote(text)}?"
            if report.ask(f"title-{text_key(text)}", question, options, default) != "player":
                line.pass_over(f"{quote(text)} is a title.")
                continue
        kept.append(line)
    return kept


def _is_total(text: str) -> bool:
    return text[0] in "TtGgSsCcAa0123456789" and bool(_TOTAL.fullmatch(text))


def _only_figures_follow(cells: Sequence[str]) -> bool:
    return not any(CellType.WORDS in cell_types(cell) for cell in list(filter(None, cells))[1:])


def _apply_titles(
    layout: SheetLayout, body: list[RawRow], titles: Sequence[tuple[int, RawRow, str]], top: int, report: ImportReport
) -> None:
    fields = {number: _title_field(text) for _, (number, _), text in titles}
    # A title above the headings names the whole sheet, unless more titles of the same kind come below.
    used = [name for name in ("date", "round", "division") if any(row > top for row in fields if fields[row] == name)]
    for _, (number, _), text in titles:
        if fields[number] not in used and _CONTENT.search(text):
            report.pass_over(layout.row_name(number), f"{quote(text)} stands alone, as a title or a note does.")
    for name in used:
        starts = {index: text for index, (number, _), text in titles if fields[number] == name}
        own = next((index for index, heading in enumerate(layout.headings) if text_key(heading) == name), None)
        if own is None:
            layout.add_column(name)
        current = ""
        for index, (_, cells) in enumerate(body):
            current = starts.get(index, current)
            if own is None:
                cells.append(current)
            elif not cells[own]:
                cells[own] = current


def _title_field(title: str) -> str:
    if cell_types(title) & CellType.DATE and not cell_types(title) & CellType.SCORE:
        return "date"
    return "round" if is_round_title(title) else "division" if _DIVISION.fullmatch(title) else ""
