"""Parses a file without the database, and summarises what was understood as short text."""

from datetime import UTC

from tournaments.pairing.match_rules import MatchRule
from tournaments.spreadsheets.reading.answers import check_answers
from tournaments.spreadsheets.reading.matches import match_parser
from tournaments.spreadsheets.reading.report import ImportReport
from tournaments.spreadsheets.reading.table_reader import read_table


def read_matches(content, kind="results", **answers):
    """Return the report and the parsed matches. Write an answer's key with "_" in place of "-"."""
    report = ImportReport({key.replace("_", "-"): value for key, value in answers.items()})
    lines = read_table(kind, content.encode() if isinstance(content, str) else content, report)
    matches = match_parser.parse_matches(lines, report, MatchRule("timed") if kind == "fixtures" else None)
    match_parser.set_dates(matches, report, UTC)
    # The command and the API must accept an answer to every question that is asked.
    check_answers({question.key: question.options[0][0] for question in report.questions if question.options})
    return report, [match for match in matches if not match.line.at_fault]


def obstacles(report):
    return " ".join([*report.faults, *(f"Asks: {question.key}" for question in report.unanswered)])


def understood(content, kind="results", **answers):
    """Return each match as text like "Ann v Bo 1-0 (121-87)", joined by " | ", or else the faults and questions."""
    report, matches = read_matches(content, kind, **answers)
    return obstacles(report) or " | ".join(map(_summarise, matches))


def _summarise(match):
    line, (games, points, _, unplayed, absent, _) = match.line, match.outcome
    sides = " v ".join("+".join(filter(None, [line[f"side_{s}"], line[f"partner_{s}"]])) for s in match.sides)
    away = "".join(side for side, missed in zip("ab", absent, strict=False) if missed)
    parts = [sides, "-".join(map(str, games)), points and f"({'-'.join(map(str, points))})"]
    return " ".join(filter(None, [*parts, unplayed and unplayed.name.lower(), away and f"by {away}"]))
