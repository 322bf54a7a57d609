import shlex
import sys
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError

from allfours.management import arguments
from core.errors import Refusal
from tournaments.models import Club, Import, Season
from tournaments.spreadsheets.exporting.file_formats import ExportTable, write_csv
from tournaments.spreadsheets.importing import import_jobs
from tournaments.spreadsheets.reading import limits
from tournaments.spreadsheets.reading.answers import SKIP_BAD_ROWS, check_answers
from tournaments.spreadsheets.reading.report import ImportReport, Question
from tournaments.spreadsheets.reading.wording import format_count, shorten


class Command(BaseCommand):
    help = "Import a CSV, TSV, XLSX, XLS or ODS file. If it has a fault nothing is saved, unless you skip the bad rows."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("kind", choices=Import.Kind.values)
        parser.add_argument("file", help="the file to import, or - for standard input")
        parser.add_argument("--club", required=True, metavar="SLUG")
        into = parser.add_mutually_exclusive_group()
        into.add_argument("--competition", type=int, metavar="ID", help="the competition that the fixtures are for")
        into.add_argument("--season", type=int, metavar="ID", help="the season, for fixtures of all its divisions")
        parser.add_argument("--dry-run", action="store_true", help="say what would be saved, and save nothing")
        parser.add_argument("--dates", choices=["dmy", "mdy"], help="whether the day or the month comes first")
        parser.add_argument("--answer", action="append", default=[], metavar="KEY=VALUE", help="answer a question")
        parser.add_argument("--skip-bad-rows", action="store_true", help="leave out rows with faults; save the rest")
        parser.add_argument("--bad-rows", type=Path, metavar="FILE", help="write the rows with faults here, to mend")

    def handle(self, *args: Any, kind: str, file: str, dry_run: bool, **options: Any) -> None:
        club = arguments.get_club(options["club"])
        season = _find_season(club, kind, options["season"])
        into = arguments.get_competition(
            club, options["competition"], needed=kind == Import.Kind.FIXTURES and not season
        )
        answers = {"dates": order, "scores": order, "score-order": "shown"} if (order := options["dates"]) else {}
        answers |= {key or value: value for key, _, value in (answer.rpartition("=") for answer in options["answer"])}
        answers |= SKIP_BAD_ROWS if options["skip_bad_rows"] else {}
        name = shorten(Path(file).name)
        job = Import(club=club, kind=kind, competition=into, season=season, file_name=name, answers=answers)
        try:
            check_answers(answers)
            report = import_jobs.import_now(job, _read_file(file), dry_run=dry_run)
        except Refusal as refusal:
            raise CommandError(refusal.message) from refusal
        written = _write_bad_rows(report, options["bad_rows"]) if options["bad_rows"] else []
        if not report.can_be_saved:
            raise CommandError("\n".join(["Nothing was saved.", *_describe_problems(report), *written]))
        # Characters that the console cannot show are escaped, so that a saved import does not end in an error.
        encoding = sys.stdout.encoding or "utf-8"
        text = "\n".join([*_describe_import(report, dry_run), *written])
        self.stdout.write(text.encode(encoding, "backslashreplace").decode(encoding))


def _find_season(club: Club, kind: str, season_id: int | None) -> Season | None:
    if season_id is None:
        return None
    if kind != Import.Kind.FIXTURES:
        raise CommandError("Give --season ID only for fixtures.")
    if season := Season.objects.filter(league__club=club, pk=season_id).first():
        return season
    raise CommandError(f"{club} has no season {season_id}. The id is in the address of its page.")


def _read_file(file: str) -> bytes:
    try:
        with sys.stdin.buffer if file == "-" else Path(file).open("rb") as source:
            return source.read(limits.MAX_BYTES + 1)
    except OSError as error:
        raise CommandError(f"Cannot read {file}: {error.strerror}.") from error


def _write_bad_rows(report: ImportReport, path: Path) -> list[str]:
    """Write the bad rows to `path`, and return the lines to print about that.

    A failure to write is reported in those lines and is not raised, because the import may already have been saved.
    """
    headings, *rows = report.bad_rows or [[]]
    try:
        path.write_bytes(write_csv(ExportTable("", headings, rows)))
    except OSError as error:
        return [f"Cannot write the bad rows to {path}: {error.strerror}."]
    return [f"Wrote the bad rows to {path}."] if rows else []


def _describe_import(report: ImportReport, dry_run: bool) -> list[str]:
    """Return the lines that tell the user what was imported, changed, passed over and left out."""
    verb = "Would import" if dry_run else "Imported"
    lines = [f"{verb} {', '.join(report.additions)}." if report.additions else "There is nothing new to import."]
    lines += [f"The club already has {format_count(report.known, 'row')}."] if report.known else []
    lines += report.notes
    lines += [asked.text for asked in report.questions if asked.key.startswith("like-") and asked.answer == "new"]
    unused = [f"Column {column}: it is not used." for column in report.unused_columns]
    lines += _format_list("Read as", report.read_back)
    lines += _format_list("Changed", report.changes, report.change_count)
    lines += _format_list("Passed over", [*unused, *report.passed_over], len(unused) + report.passed_over_count)
    return lines + _format_list("Left out", report.faults, report.fault_count)


def _format_list(title: str, shown: list[str], count: int = 0) -> list[str]:
    more = [f"And {count - len(shown):,} more."] * (count > len(shown))
    return [f"{title}:", *(f"  {line}" for line in [*shown, *more])] if shown else []


def _describe_problems(report: ImportReport) -> list[str]:
    lines = list(report.faults)
    if more := report.fault_count - len(report.faults):
        lines.append(f"And {format_count(more, 'more fault')}.")
    if report.columns_at_fault:
        columns = [f"column-{col.index}={col.field or 'none'}  {col.heading}".strip() for col in report.columns]
        lines += _format_list("Say what a column is with --answer. They were read as", columns)
    elif report.can_skip_bad_rows and report.additions:
        lines.append(
            f"To import the rest without {format_count(report.bad_row_count, 'bad row')}, add --skip-bad-rows."
        )
    return lines + [f"{question.text}\n{_answer_flags(question)}" for question in report.unanswered]


def _answer_flags(question: Question) -> str:
    flag = "--dates " if question.key in ("dates", "scores") else f"--answer {shlex.quote(question.key)}="
    if question.typed:
        return f"  {flag}{'YYYY-MM-DD' if question.typed == 'date' else question.typed.upper()}"
    return "\n".join(f"  {flag}{shlex.quote(value)}  {label}" for value, label in question.options)
