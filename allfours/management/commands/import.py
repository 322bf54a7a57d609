import shlex
import sys
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError

from allfours import lookup
from tournaments.errors import Refusal
from tournaments.models import Import
from tournaments.spreadsheets import imports
from tournaments.spreadsheets.reading import limits
from tournaments.spreadsheets.reading.report import Question, Report, counted, shortened


class Command(BaseCommand):
    help = "Bring in a spreadsheet: CSV, TSV, XLSX or ODS. A file with any fault saves nothing."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("kind", choices=Import.Kind.values)
        parser.add_argument("file", help="- is standard input")
        parser.add_argument("--club", required=True, metavar="SLUG")
        parser.add_argument("--competition", type=int, metavar="ID", help="the one that fixtures are for")
        parser.add_argument("--dry-run", action="store_true", help="say what would be saved, and save nothing")
        parser.add_argument("--dates", choices=["dmy", "mdy"], help="whether the day or the month comes first")
        parser.add_argument("--answer", action="append", default=[], metavar="KEY=VALUE", help="answer a question")

    def handle(self, *args: Any, kind: str, file: str, dry_run: bool, **options: Any) -> None:
        club = lookup.club(options["club"])
        into = lookup.competition(club, options["competition"], needed=kind == Import.Kind.FIXTURES)
        answers = {"dates": order, "scores": order, "score-order": "shown"} if (order := options["dates"]) else {}
        answers |= {key: value for key, _, value in (each.rpartition("=") for each in options["answer"])}
        job = Import(club=club, kind=kind, competition=into, file_name=shortened(Path(file).name), answers=answers)
        try:
            report = imports.import_now(job, _content(file), dry_run=dry_run)
        except Refusal as refusal:
            raise CommandError(refusal.message) from refusal
        if not report.is_clear:
            raise CommandError("\n".join(["Nothing was saved.", *_problems(report)]))
        verb = "Would import" if dry_run else "Imported"
        lines = [f"{verb} {', '.join(report.additions)}." if report.additions else "There is nothing new to import."]
        lines += [f"The club already has {counted(report.known, 'row')}."] if report.known else []
        lines += report.notes
        lines += [each.text for each in report.questions if each.key.startswith("like-") and each.answer == "new"]
        # A console that cannot show a name must not turn an import that was saved into an error.
        encoding = sys.stdout.encoding or "utf-8"
        self.stdout.write("\n".join(lines).encode(encoding, "backslashreplace").decode(encoding))


def _content(file: str) -> bytes:
    try:
        with sys.stdin.buffer if file == "-" else Path(file).open("rb") as source:
            return source.read(limits.MAX_BYTES + 1)
    except OSError as error:
        raise CommandError(f"Cannot read {file}: {error.strerror}.") from error


def _problems(report: Report) -> list[str]:
    lines = list(report.faults)
    if more := report.fault_count - len(report.faults):
        lines.append(f"And {counted(more, 'more fault')}.")
    if report.columns_at_fault:
        lines.append(f"The headings found are: {', '.join(column.heading or '(none)' for column in report.columns)}.")
    return lines + [f"{question.text}\n{_ways_to_answer(question)}" for question in report.unanswered]


def _ways_to_answer(question: Question) -> str:
    flag = "--dates " if question.key in ("dates", "scores") else f"--answer {shlex.quote(question.key)}="
    return "\n".join(f"  {flag}{shlex.quote(value)}  {label}" for value, label in question.options)
