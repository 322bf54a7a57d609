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
    help = "Bring in a spreadsheet: CSV, TSV, XLSX or ODS. A file with any fault saves nothing, unless you say so."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("kind", choices=Import.Kind.values)
        parser.add_argument("file", help="- is standard input")
        parser.add_argument("--club", required=True, metavar="SLUG")
        into = parser.add_mutually_exclusive_group()
        into.add_argument("--competition", type=int, metavar="ID", help="the one that fixtures are for")
        into.add_argument("--season", type=int, metavar="ID", help="for fixtures of all its divisions")
        parser.add_argument("--dry-run", action="store_true", help="say what would be saved, and save nothing")
        parser.add_argument("--dates", choices=["dmy", "mdy"], help="whether the day or the month comes first")
        parser.add_argument("--answer", action="append", default=[], metavar="KEY=VALUE", help="answer a question")
        parser.add_argument("--skip-bad-rows", action="store_true", help="leave out rows with faults; save the rest")
        parser.add_argument("--bad-rows", type=Path, metavar="FILE", help="write the rows with faults here, to mend")

    def handle(self, *args: Any, kind: str, file: str, dry_run: bool, **options: Any) -> None:
        club = arguments.get_club(options["club"])
        season = _season(club, kind, options["season"])
        into = arguments.get_competition(
            club, options["competition"], needed=kind == Import.Kind.FIXTURES and not season
        )
        answers = {"dates": order, "scores": order, "score-order": "shown"} if (order := options["dates"]) else {}
        answers |= {key or value: value for key, _, value in (each.rpartition("=") for each in options["answer"])}
        answers |= SKIP_BAD_ROWS if options["skip_bad_rows"] else {}
        name = shorten(Path(file).name)
        job = Import(club=club, kind=kind, competition=into, season=season, file_name=name, answers=answers)
        try:
            check_answers(answers)
            report = import_jobs.import_now(job, _content(file), dry_run=dry_run)
        except Refusal as refusal:
            raise CommandError(refusal.message) from refusal
        written = _write_bad_rows(report, options["bad_rows"]) if options["bad_rows"] else []
        if not report.is_clear:
            raise CommandError("\n".join(["Nothing was saved.", *_problems(report), *written]))
        # A console that cannot show a name must not turn an import that was saved into an error.
        encoding = sys.stdout.encoding or "utf-8"
        text = "\n".join([*_account(report, dry_run), *written])
        self.stdout.write(text.encode(encoding, "backslashreplace").decode(encoding))


def _season(club: Club, kind: str, season_id: int | None) -> Season | None:
    if season_id is None:
        return None
    if kind != Import.Kind.FIXTURES:
        raise CommandError("Give --season ID only for fixtures.")
    if season := Season.objects.filter(league__club=club, pk=season_id).first():
        return season
    raise CommandError(f"{club} has no season {season_id}. The id is in the address of its page.")


def _content(file: str) -> bytes:
    try:
        with sys.stdin.buffer if file == "-" else Path(file).open("rb") as source:
            return source.read(limits.MAX_BYTES + 1)
    except OSError as error:
        raise CommandError(f"Cannot read {file}: {error.strerror}.") from error


def _write_bad_rows(report: ImportReport, path: Path) -> list[str]:
    """Return a line that says what was done. The import may have been saved, so a failure here is no error."""
    headings, *rows = report.bad_rows or [[]]
    try:
        path.write_bytes(write_csv(ExportTable("", headings, rows)))
    except OSError as error:
        return [f"Cannot write the bad rows to {path}: {error.strerror}."]
    return [f"Wrote the bad rows to {path}."] if rows else []


def _account(report: ImportReport, dry_run: bool) -> list[str]:
    """Return the lines that say what became of every column and row."""
    verb = "Would import" if dry_run else "Imported"
    lines = [f"{verb} {', '.join(report.additions)}." if report.additions else "There is nothing new to import."]
    lines += [f"The club already has {format_count(report.known, 'row')}."] if report.known else []
    lines += report.notes
    lines += [each.text for each in report.questions if each.key.startswith("like-") and each.answer == "new"]
    unused = [f"Column {column}: it is not used." for column in report.unused_columns]
    lines += _listed("Read as", report.read_back)
    lines += _listed("Changed", report.changes, report.change_count)
    lines += _listed("Passed over", [*unused, *report.passed_over], len(unused) + report.passed_over_count)
    return lines + _listed("Left out", report.faults, report.fault_count)


def _listed(title: str, shown: list[str], count: int = 0) -> list[str]:
    more = [f"And {count - len(shown):,} more."] * (count > len(shown))
    return [f"{title}:", *(f"  {line}" for line in [*shown, *more])] if shown else []


def _problems(report: ImportReport) -> list[str]:
    lines = list(report.faults)
    if more := report.fault_count - len(report.faults):
        lines.append(f"And {format_count(more, 'more fault')}.")
    if report.columns_at_fault:
        columns = (f"column-{each.index}={each.field or 'none'}  {each.heading}".strip() for each in report.columns)
        lines += _listed("Say what a column is with --answer. They were read as", list(columns))
    elif report.can_skip_bad_rows and report.additions:
        lines.append(
            f"To import the rest without {format_count(report.bad_row_count, 'bad row')}, add --skip-bad-rows."
        )
    return lines + [f"{question.text}\n{_ways_to_answer(question)}" for question in report.unanswered]


def _ways_to_answer(question: Question) -> str:
    flag = "--dates " if question.key in ("dates", "scores") else f"--answer {shlex.quote(question.key)}="
    if question.typed:
        return f"  {flag}{'YYYY-MM-DD' if question.typed == 'date' else question.typed.upper()}"
    return "\n".join(f"  {flag}{shlex.quote(value)}  {label}" for value, label in question.options)
