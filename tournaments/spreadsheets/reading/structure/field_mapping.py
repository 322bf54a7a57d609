"""Turns a list-shaped table into lines whose cells can be read by field."""

from collections.abc import Sequence

from tournaments.spreadsheets.reading import limits
from tournaments.spreadsheets.reading.columns.assignment import ColumnAssignment
from tournaments.spreadsheets.reading.columns.headings import read_heading
from tournaments.spreadsheets.reading.columns.match_columns import assign_match_columns
from tournaments.spreadsheets.reading.columns.member_columns import assign_member_columns
from tournaments.spreadsheets.reading.columns.profiles import ColumnProfile
from tournaments.spreadsheets.reading.fields import ONE_GAME, describe_missing_fields
from tournaments.spreadsheets.reading.lines import SheetLayout, SheetLine, column_letter
from tournaments.spreadsheets.reading.report import ImportReport, ReportColumn
from tournaments.spreadsheets.reading.structure import derived_columns
from tournaments.spreadsheets.reading.values.cells import RawRow, text_key
from tournaments.spreadsheets.reading.wording import quote, shorten

_AS_SIDES = {"winner": "side_a", "loser": "side_b", "score_w": "score"} | {
    f"{name}_{outcome}": f"{name}_{side}"
    for name in ("partner", "games", "points", "hang_jacks")
    for outcome, side in ("wa", "lb")
}


def map_fields(
    kind: str, layout: SheetLayout, body: Sequence[RawRow], top: int, report: ImportReport
) -> list[SheetLine]:
    """Fill in the layout's fields and return the lines. If a field is missing, report that and return []."""
    if kind != "members":
        derived_columns.join_dates(layout, body)
    headings = layout.headings[: limits.MAX_COLUMNS]
    profiles = [ColumnProfile(index, text, read_heading(kind, text), body) for index, text in enumerate(headings)]
    columns = ColumnAssignment(kind, profiles, report)
    (assign_member_columns if kind == "members" else assign_match_columns)(columns)
    _report_columns(layout, profiles, columns)
    layout.columns = {name: column.index for name, column in columns.assigned.items()}
    layout.game_columns = sorted(column.index for column in columns.game_columns)
    has_only_opponents = "side_b" in layout.columns and "opp" in text_key(layout.heading("side_b"))
    layout.may_repeat = has_only_opponents and "side_a" in layout.columns
    own_side = has_only_opponents and not layout.columns.keys() & {"side_a", "winner"}

    present = [*layout.columns, *[ONE_GAME] * bool(layout.game_columns), *["side_a"] * own_side]
    if missing := describe_missing_fields(kind, present):
        columns.problems.append(f"no column was found for {' or for '.join(missing)}.")
    if "match" in present and {"side_a", "side_b"} & set(present):
        columns.problems.append("the sides are either in one column or in a column each, and cannot be in both.")
    for problem in columns.problems:
        report.fault(f"{layout.row_name(top or 1)}: {problem}")
    if columns.problems:
        report.columns_at_fault = True
        return []

    lines = [SheetLine(layout, number, cells, report) for number, cells in body]
    if own_side:
        derived_columns.add_own_side(layout, lines, report)
    if "match" in layout.columns:
        lines = derived_columns.split_matches(layout, lines)
    if kind != "members":
        _normalize_sides(layout, columns)
        _ask_about_score_order(layout, report)
        derived_columns.join_pairs(lines, report)
    return lines


def _normalize_sides(layout: SheetLayout, columns: ColumnAssignment) -> None:
    """Treat the winner and the loser as sides A and B if the sheet names no other sides."""
    first = columns.assigned.get("side_a")
    layout.by_winner = not {"side_a", "side_b"} <= layout.columns.keys() or bool(first and first.side == "w")
    if "side_a" in layout.columns and "side_b" not in layout.columns:
        layout.columns["side_b"] = layout.columns.pop("loser")
    elif layout.by_winner:
        renamed = {name: new for name, new in _AS_SIDES.items() if new not in layout.columns}
        layout.columns = {renamed.get(name, name): index for name, index in layout.columns.items()}
    scores = (columns.assigned.get(name) for name in ("games_a", "games_w", "score"))
    layout.counts_games = any(column.noun in ("games", "sets") for column in scores if column)


def _ask_about_score_order(layout: SheetLayout, report: ImportReport) -> None:
    """Ask whose figure comes first in the score, if side B's column is to the left of side A's."""
    a, b, score = (layout.columns.get(name) for name in ("side_a", "side_b", "score"))
    if a is None or b is None or score is None or a < b or layout.by_winner or a in layout.origins:
        return
    options = [("a", f"That of {layout.column_name(a)}"), ("b", f"That of {layout.column_name(b)}")]
    text = f"In {layout.column_name(score)}, whose figure comes first?"
    layout.b_scores_first = report.ask("first-figure", text, options, "a") == "b"
    first = layout.column_name(b if layout.b_scores_first else a)
    report.notes.append(f"The first figure of each score is taken to be that of {first}.")


def _report_columns(layout: SheetLayout, profiles: Sequence[ColumnProfile], columns: ColumnAssignment) -> None:
    """List the first sheet's columns in the report. For later sheets, list only the columns that are not used."""
    report, described = columns.report, []
    fields = {column: name for name, column in columns.assigned.items()} | dict.fromkeys(columns.game_columns, ONE_GAME)
    for profile in profiles:
        if profile.text or profile.filled:
            letter, heading = column_letter(profile.index), shorten(profile.text, 40)
            examples = [shorten(cell, 24) for cell in list(dict.fromkeys(profile.filled))[:3]]
            described.append(ReportColumn(profile.index, letter, heading, fields.get(profile, ""), examples))
    if not report.columns:
        report.columns = described
    else:
        listed = {column.heading for column in report.unused_columns}
        for column in described:
            if column.examples and not column.field and column.heading not in listed:
                report.pass_over(f"Sheet {quote(layout.sheet)}, column {column}", "it is not used.")
    if len(layout.headings) > limits.MAX_COLUMNS:
        report.pass_over(f"Columns after {column_letter(limits.MAX_COLUMNS - 1)}", "an import reads no further.")
