"""Processing stored results, so that competitions and ratings agree with them."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager

from django.db import transaction

from core import retries
from tournaments.clubs.locking import lock_club
from tournaments.clubs.permissions import Power, require
from tournaments.competitions.draw.next_round import continue_automatically
from tournaments.competitions.progress.advancement import advance
from tournaments.models import Club, Match, Result, User
from tournaments.models.results import PROCESSING_JOB
from tournaments.ratings import ledger


@contextmanager
def lock_and_process_results(club: Club) -> Iterator[None]:
    """Take the club's lock and process its pending results, before a change that depends on results."""
    with lock_club(club):
        ledger.rate_results(club, retries.run_each(PROCESSING_JOB, _pending_results(club), _process_result))
        yield


def lock_as_organiser(actor: User, club: Club) -> AbstractContextManager[None]:
    """Refuse anyone who is not an organiser of the club. Otherwise this is the same as `lock_and_process_results`."""
    require(actor, club, Power.ORGANISE)
    return lock_and_process_results(club)


@contextmanager
def dry_run(club: Club) -> Iterator[None]:
    """Run a change under `lock_and_process_results` and then roll it back, so that it can be previewed."""
    process_pending(club)
    with transaction.atomic():
        with lock_and_process_results(club):
            yield
        transaction.set_rollback(True)


def process_pending(club: Club) -> None:
    if _pending_results(club):
        with lock_and_process_results(club):
            pass


def _pending_results(club: Club) -> list[Result]:
    """Return the results to process. A result that failed is skipped for a while, so that it blocks no others."""
    return retries.filter_due(PROCESSING_JOB, club.results.filter(processed=False).order_by("pk"))


def _process_result(result: Result) -> None:
    match = Match.objects.select_related("stage__competition").filter(results=result).first()
    if result.status == Result.Status.OFFERED:
        wanted = match is None or (match.is_open and match.attempt == result.attempt)
        result.status = Result.Status.STANDS if wanted else Result.Status.RECORD_ONLY
    result.processed = True
    result.save(update_fields=["status", "processed"])
    if match:
        advance(match.stage.competition, [match])
        continue_automatically(match.stage.competition, [match])
