"""Turns a table's rows into lines that are read by field, whichever way its columns were laid out."""

from collections.abc import Sequence

from tournaments.spreadsheets.reading import limits
from tournaments.spreadsheets.reading.columns.assignment import ColumnAssignment
from tournaments.spreadsheets.reading.columns.match_columns import assign_match_columns
from tournaments.spreadsheets.reading.columns.member_columns import assign_member_columns
from tournaments.spreadsheets.reading.columns.profiles import ColumnProfile, profile_columns
from tournaments.spreadsheets.reading.fields import ONE_GAME, describe_missing_fields
from tournaments.spreadsheets.reading.lines import SheetLayout, SheetLine, column_letter
from tournaments.spreadsheets.reading.report import ImportReport, ReportColumn
from tournaments.spreadsheets.reading.structure import derived_columns
from tournaments.spreadsheets.reading.values.cells import RawRow, comparison_key
from tournaments.spreadsheets.reading.wording import quote, shorten

_AS_SIDES = {"winner": "side_a", "loser": "side_b", "score_w": "score"} | {
    f"{name}_{outcome}": f"{name}_{side}"
    for name in ("partner", "games", "points", "hang_jacks")
    for outcome, side in ("wa", "lb")
}


def map_fields(
    kind: str, layout: SheetLayout, body: Sequence[RawRow], top: int, report: ImportReport
) -> list[SheetLine]:
    """Fill in which column is which. If that cannot be settled there are no lines, and the report says why."""
    if kind != "members":
        derived_columns.join_dates(layout, body)
    profiles = profile_columns(kind, layout.headings[: limits.MAX_COLUMNS], body)
    columns = ColumnAssignment(kind, profiles, report)
    (assign_member_columns if kind == "members" else assign_match_columns)(columns)
    _describe(layout, profiles, columns, report)
    layout.columns = {name: each.index for name, each in columns.found.items()}
    layout.game_columns = sorted(each.index for each in columns.game_columns)
    has_only_opponents = "side_b" in layout.columns and "opp" in comparison_key(layout.heading("side_b"))
    layout.may_repeat = has_only_opponents and "side_a" in layout.columns
    own_side = has_only_opponents and not layout.columns.keys() & {"side_a", "winner"}

    found = [*layout.columns, *[ONE_GAME] * bool(layout.game_columns), *["side_a"] * own_side]
    if missing := describe_missing_fields(kind, found):
        columns.problems.append(f"no column was found for {' or for '.join(missing)}.")
    if "match" in found and {"side_a", "side_b"} & set(found):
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
        _settle_sides(layout, columns)
        _settle_score_order(layout, report)
        derived_columns.join_pairs(lines, report)
    return lines


def _settle_sides(layout: SheetLayout, columns: ColumnAssignment) -> None:
    """Where the winner and the loser are the only sides named, they become sides A and B."""
    first = columns.found.get("side_a")
    layout.by_winner = not {"side_a", "side_b"} <= layout.columns.keys() or bool(first and first.side == "w")
    if "side_a" in layout.columns and "side_b" not in layout.columns:
        layout.columns["side_b"] = layout.columns.pop("loser")
    elif layout.by_winner:
        renamed = {name: new for name, new in _AS_SIDES.items() if new not in layout.columns}
        layout.columns = {renamed.get(name, name): index for name, index in layout.columns.items()}
    scores = (columns.found.get(name) for name in ("games_a", "games_w", "score"))
    layout.counts_games = any(each.noun in ("games", "sets") for each in scores if each)


def _settle_score_order(layout: SheetLayout, report: ImportReport) -> None:
    """Where side B's column comes first, so may its figure in the score."""
    a, b, score = (layout.columns.get(name) for name in ("side_a", "side_b", "score"))
    if a is None or b is None or score is None or a < b or layout.by_winner or a in layout.origins:
        return
    options = [("a", f"That of {layout.column_name(a)}"), ("b", f"That of {layout.column_name(b)}")]
    text = f"In {layout.column_name(score)}, whose figure comes first?"
    layout.b_scores_first = report.ask("first-figure", text, options, "a") == "b"
    first = layout.column_name(b if layout.b_scores_first else a)
    report.notes.append(f"The first figure of each score is taken to be that of {first}.")


def _describe(
    layout: SheetLayout, profiles: Sequence[ColumnProfile], columns: ColumnAssignment, report: ImportReport
) -> None:
    """Put the first sheet's columns in the report. Those of later sheets are listed only if they are passed over."""
    read_as = {each.index: name for name, each in columns.found.items()}
    read_as |= {each.index: ONE_GAME for each in columns.game_columns}
    described = [
        ReportColumn(
            each.index,
            column_letter(each.index),
            shorten(each.text, 40),
            read_as.get(each.index, ""),
            [shorten(cell, 24) for cell in list(dict.fromkeys(each.filled))[:3]],
        )
        for each in profiles
        if each.text or each.filled
    ]
    if not report.columns:
        report.columns = described
    else:
        listed = {column.heading for column in report.unused_columns}
        for column in (each for each in described if each.examples and not each.field and each.heading not in listed):
            report.pass_over(f"Sheet {quote(layout.sheet)}, column {column}", "it is not used.")
    if len(layout.headings) > limits.MAX_COLUMNS:
        report.pass_over(
            f"Columns after {column_letter(limits.MAX_COLUMNS - 1)}", "they are too far across to be read."
        )
