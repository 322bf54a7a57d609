from argparse import ArgumentParser
from typing import Any

from django.core.management import BaseCommand

from allfours.management import arguments
from tournaments.competitions.progress.processing import process_pending
from tournaments.ratings import ledger, rebuilding


class Command(BaseCommand):
    help = "Recalculate a club's ratings from all of its results. The site can stay up."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--club", required=True, metavar="SLUG")

    def handle(self, *args: Any, **options: Any) -> None:
        club = arguments.get_club(options["club"])
        process_pending(club)
        rebuilding.rebuild(club)
        self.stdout.write(f"Replayed {ledger.rated_results(club).count():,} results.")
