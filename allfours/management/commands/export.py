import sys
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError

from allfours.management import arguments
from tournaments.spreadsheets.exporting import export_tables
from tournaments.spreadsheets.exporting.file_formats import WRITERS


class Command(BaseCommand):
    help = "Write a club's records to standard output, or to a file."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("what", choices=[*export_tables.CLUB_TABLES, *export_tables.COMPETITION_TABLES])
        parser.add_argument("--club", required=True, metavar="SLUG")
        parser.add_argument("--competition", type=int, metavar="ID", help="for standings and fixtures")
        parser.add_argument("--format", choices=WRITERS, help="default: csv, or the ending of --output")
        parser.add_argument("--output", type=Path, metavar="FILE", help="write this file, and not standard output")

    def handle(self, *args: Any, what: str, **options: Any) -> None:
        club = arguments.get_club(options["club"])
        competition = arguments.get_competition(
            club, options["competition"], needed=what in export_tables.COMPETITION_TABLES
        )
        table = export_tables.build_table(what, club, competition)
        output: Path | None = options["output"]
        ending = options["format"] or (output.suffix.lower()[1:] if output else "")
        content = WRITERS[ending if ending in WRITERS else "csv"](table)
        try:
            if output:
                output.write_bytes(content)
            else:
                # The content is written as bytes, so that the console's encoding and line endings cannot alter it.
                sys.stdout.buffer.write(content)
                sys.stdout.buffer.flush()
        except OSError as error:
            raise CommandError(f"Cannot write {output or 'the export'}: {error.strerror}.") from error
