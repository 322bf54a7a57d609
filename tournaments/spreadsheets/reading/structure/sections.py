"""The rows of a table that are not records: totals, notes, and titles such as "LADIES" or "Week 3"."""

import re
from collections.abc import Sequence

from tournaments.spreadsheets.reading.columns.profiles import CellType, cell_types, is_full_name
from tournaments.spreadsheets.reading.lines import SheetLayout, SheetLine
from tournaments.spreadsheets.reading.report import ImportReport
from tournaments.spreadsheets.reading.values.cells import RawRow, comparison_key
from tournaments.spreadsheets.reading.values.rounds import is_round_title
from tournaments.spreadsheets.reading.wording import quote

#: A row of dashes or the like only divides the table.
_NOT_A_RULE = re.compile(r"[^-–—_=*`~.:\s]")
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
#: A row with these in one cell is a record whose separator differs from the file's.
_RUN_TOGETHER = re.compile(r"([;\t|]|,(?! )).*\1|\w \d{1,3} ?[-–] ?\d{1,3}( |$)")


def extract_records(
    kind: str, layout: SheetLayout, rows: Sequence[RawRow], first_heading_row: int, top: int, report: ImportReport
) -> list[RawRow]:
    """Return the rows below the headings that may be records, each with a cell for every heading.

    A date, a round or a division that stands alone in a row holds for the rows below it. Each becomes a column.
    """
    width, same_headings = len(layout.headings), [comparison_key(each) for each in layout.headings if each]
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
        elif not _NOT_A_RULE.search(first) and not any(map(_NOT_A_RULE.search, cells)):
            continue
        elif (
            same_headings[:1] == [comparison_key(first)]
            and [comparison_key(each) for each in cells if each] == same_headings
        ):
            report.pass_over(layout.row_name(number), "the headings are repeated.")
        elif _is_a_total(first) and (_only_figures_follow(cells) or (kind == "members" and "total" in first.lower())):
            report.pass_over(layout.row_name(number), f"{quote(first)} is a total.")
        elif any(cells[width:]):
            cause = "there is no heading for this cell. Put a name with a comma in double quotes."
            SheetLine(layout, number, cells, report).fault(width, cause)
        else:
            body.append(row if len(cells) == width else (number, (cells + [""] * width)[:width]))
    _apply_titles(layout, body, titles, top, report)
    return body


def drop_group_titles(lines: Sequence[SheetLine], report: ImportReport) -> list[SheetLine]:
    """Pass over the rows of a member list that only head a group of members."""
    names = [line["name"] for line in lines[:500]]
    in_full = sum(is_full_name(name) and not name.isupper() for name in names) * 2 >= len(names)
    kept = []
    for line in lines:
        used = [line[name] for name in line.layout.columns if line[name]]
        text = used[0] if len(used) == 1 else ""
        is_alone = line.cells.count("") == len(line.cells) - 1
        in_capitals = is_alone and text.isupper() and len(text) > 3 and (in_full or line.has("last_name"))
        plainly = bool(_GROUP_OF_MEMBERS.fullmatch(text)) and (len(text) > 1 or (in_full and is_alone))
        if plainly or in_capitals:
            options = [("title", "A title, to pass over"), ("player", "A player")]
            usual = "title" if plainly or " " not in text else "player"
            if (
                report.ask(f"title-{comparison_key(text)}", f"{line.where()}: what is {quote(text)}?", options, usual)
                != "player"
            ):
                line.pass_over(f"{quote(text)} is a title.")
                continue
        kept.append(line)
    return kept


def _is_a_total(text: str) -> bool:
    return text[0] in "TtGgSsCcAa0123456789" and bool(_TOTAL.fullmatch(text))


def _only_figures_follow(cells: Sequence[str]) -> bool:
    return not any(CellType.WORDS in cell_types(cell) for cell in list(filter(None, cells))[1:])


def _apply_titles(
    layout: SheetLayout, body: list[RawRow], titles: Sequence[tuple[int, RawRow, str]], top: int, report: ImportReport
) -> None:
    fields = {number: _field_of(text) for _, (number, _), text in titles}
    # A title above the headings is the sheet's own, unless more of its kind follow.
    used = [name for name in ("date", "round", "division") if any(at > top for at in fields if fields[at] == name)]
    for _, (number, _), text in titles:
        if fields[number] not in used and _NOT_A_RULE.search(text):
            report.pass_over(layout.row_name(number), f"{quote(text)} stands alone, as a title or a note does.")
    for name in used:
        starts = {at: text for at, (number, _), text in titles if fields[number] == name}
        own = next((at for at, each in enumerate(layout.headings) if comparison_key(each) == name), None)
        if own is None:
            layout.add_column(name)
        current = ""
        for at, (_, cells) in enumerate(body):
            current = starts.get(at, current)
            if own is None:
                cells.append(current)
            elif not cells[own]:
                cells[own] = current


def _field_of(title: str) -> str:
    if cell_types(title) & CellType.DATE and not cell_types(title) & CellType.SCORE:
        return "date"
    return "round" if is_round_title(title) else "division" if _DIVISION.fullmatch(title) else ""
