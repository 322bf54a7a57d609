"""Taking turns at long work, so that a lost or repeated task does not matter and nobody else is kept waiting."""

import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import Any, TypeVar

from django.db import connection, transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from core.errors import Conflict
from tournaments.clubs.locking import lock_club_row
from tournaments.idempotency.cleanup import erase_from_answers
from tournaments.models import Club, Import, Player
from tournaments.models.jobs import Job

J = TypeVar("J", bound=Job)

#: A run that is silent for this long is taken to have died.
LEASE_TIMEOUT = timedelta(seconds=60)
_REPORT_EVERY_SECONDS = 0.5
#: A writer that waits for SQLite's lock tries again every 25 ms, and later at up to half the time that it has waited.
#: After a batch the lock is left free for that long, so that such a writer is sure to get it.
_LEAST_REST_SECONDS, _REST = 0.03, 0.5


class LeaseLost(Exception):  # noqa: N818 - it is a signal to stop, not a fault
    """The job is no longer this run's."""


def filter_unleased(jobs: QuerySet[J]) -> QuerySet[J]:
    return jobs.filter(Q(worker="") | Q(heard_at__lt=timezone.now() - LEASE_TIMEOUT))


def require_no_running_import(club: Club) -> None:
    if club.imports.filter(state__in=[Import.State.SAVING, Import.State.UNDOING]).exists():
        raise Conflict("An import is being saved or undone. Wait for it to finish.")


def erase_from_imports(player: Player) -> None:
    """Erase what the club's imports hold about a player. The caller holds the club's lock.

    A file may spell a name in any way, so every waiting preview, left-out row and stored export is dropped.
    """
    imports = player.club.imports
    player.club.exports.all().delete()
    # Only the API's answers about imports have this field.
    erase_from_answers("passed_over_count")
    for job in imports.filter(report__bad_row_count__gt=0).only("report"):
        imports.filter(pk=job.pk).update(report=job.report | {"bad_rows": []})
    imports.filter(state__in=[Import.State.READING, Import.State.PREVIEW]).delete()
    for job in imports.filter(changes__players__has_key=str(player.pk)):
        del job.changes["players"][str(player.pk)]
        job.save(update_fields=["changes"])


class Lease:
    """One run's hold on one job."""

    def __init__(self, job: Job, worker: str) -> None:
        self._club_id, self._row = job.club_id, type(job)._default_manager.filter(pk=job.pk, worker=worker)
        self._reported_at = time.monotonic()
        self._rested_at = 0.0

    @classmethod
    def take(cls, job: Job, **conditions: Any) -> "Lease | None":
        """None if a run that is still alive has it, or its row does not meet the conditions."""
        worker, row = uuid.uuid4().hex, type(job)._default_manager.filter(pk=job.pk, **conditions)
        return cls(job, worker) if filter_unleased(row).update(worker=worker, heard_at=timezone.now()) else None

    def save(self, **values: Any) -> None:
        """Change the job's row, if the job is still this run's."""
        if not self._row.update(heard_at=timezone.now(), **values):
            raise LeaseLost
        self._reported_at = time.monotonic()

    def report(self, progress: float) -> None:
        """Cheap enough to call often."""
        if time.monotonic() - self._reported_at > _REPORT_EVERY_SECONDS:
            self.save(progress=progress)

    @contextmanager
    def batch(self, **values: Any) -> Iterator[None]:
        """One short transaction, which a run that has been taken over cannot enter."""
        time.sleep(max(0, self._rested_at - time.monotonic()))
        with transaction.atomic():
            lock_club_row(self._club_id)
            started = time.monotonic()
            self.save(**values)
            yield
        if connection.vendor == "sqlite":
            self._rested_at = time.monotonic() + max(_LEAST_REST_SECONDS, _REST * (time.monotonic() - started))

    def give_up(self) -> None:
        self._row.update(worker="")
