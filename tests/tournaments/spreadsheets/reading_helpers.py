"""Reads a file with the pure layer alone, and gives what it understood as short text."""

from datetime import UTC

from tournaments.spreadsheets.reading.matches import match_parser
from tournaments.spreadsheets.reading.report import ImportReport
from tournaments.spreadsheets.reading.table_reader import read_table


def read_matches(content, kind="results", **answers):
    """Return the report and the meetings. An answer's key is written with "_" for "-"."""
    report = ImportReport({key.replace("_", "-"): value for key, value in answers.items()})
    lines = read_table(kind, content.encode() if isinstance(content, str) else content, report)
    found = match_parser.parse_matches(lines, report, 99 if kind == "fixtures" else None)
    match_parser.set_dates(found, report, UTC)
    return report, [each for each in found if not each.line.at_fault]


def obstacles(report):
    return " ".join([*report.faults, *(f"Asks: {question.key}" for question in report.unanswered)])


def understood(content, kind="results", **answers):
    """Return a line such as "Ann v Bo 1-0 (121-87)" for each match, joined by " | ", or else what is in the way."""
    report, found = read_matches(content, kind, **answers)
    return obstacles(report) or " | ".join(map(_in_short, found))


def _in_short(meeting):
    line, (games, points, _, unplayed, absent, _) = meeting.line, meeting.outcome
    sides = " v ".join("+".join(filter(None, [line[f"side_{s}"], line[f"partner_{s}"]])) for s in meeting.sides)
    away = "".join(side for side, missed in zip("ab", absent, strict=False) if missed)
    parts = [sides, "-".join(map(str, games)), points and f"({'-'.join(map(str, points))})"]
    return " ".join(filter(None, [*parts, unplayed and unplayed.name.lower(), away and f"by {away}"]))
