"""Making the bracket and the ratings agree with the stored results."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import transaction

from tournaments.clubs.changes import changing
from tournaments.competitions.advancement import settle
from tournaments.competitions.next_round import carry_on
from tournaments.models import Club, Match, Result
from tournaments.ratings import ledger


@contextmanager
def up_to_date(club: Club) -> Iterator[None]:
    """The club's lock, taken for a change that depends on results: those still pending are processed first."""
    with changing(club):
        _process(club, list(club.results.filter(processed=False).order_by("pk")))
        yield


@contextmanager
def rehearsing(club: Club) -> Iterator[None]:
    """The same lock, for a change that is made only to be looked at. It is rolled back, and no page hears of it."""
    process_pending(club)
    with transaction.atomic():
        with up_to_date(club):
            yield
        transaction.set_rollback(True)


def process_pending(club: Club) -> None:
    if club.results.filter(processed=False).exists():
        with up_to_date(club):
            pass


def _process(club: Club, results: list[Result]) -> None:
    for result in results:
        match = Match.objects.select_related("stage__competition").filter(results=result).first()
        if result.status == Result.Status.OFFERED:
            wanted = match is None or (match.is_open and match.attempt == result.attempt)
            result.status = Result.Status.STANDS if wanted else Result.Status.RECORD_ONLY
        result.processed = True
        result.save(update_fields=["status", "processed"])
        if match:
            settle(match.stage.competition, [match])
            carry_on(match.stage.competition)
    ledger.bring_up_to_date(club, results)
