"""Leases on long jobs, so that one worker runs a job at a time, in short batches that keep nobody waiting."""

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
from tournaments.models import Club, Import
from tournaments.models.jobs import Job

J = TypeVar("J", bound=Job)

#: A worker that has not renewed its lease for this long is presumed dead.
LEASE_TIMEOUT = timedelta(seconds=60)
_REPORT_EVERY_SECONDS = 0.5


class LeaseLost(Exception):  # noqa: N818 - it is a signal to stop, not a fault
    """Another worker has taken the job over, or the job has been deleted."""


def filter_unleased(jobs: QuerySet[J]) -> QuerySet[J]:
    """Return the jobs that no worker holds, or whose lease has timed out."""
    return jobs.filter(Q(worker="") | Q(heard_at__lt=timezone.now() - LEASE_TIMEOUT))


def require_no_running_import(club: Club) -> None:
    if club.imports.filter(state__in=[Import.State.SAVING, Import.State.UNDOING]).exists():
        raise Conflict("An import is being saved or undone. Wait for it to finish.")


def _pause_after(seconds_locked: float) -> float:
    """Return how long SQLite's lock must be left free, so that a writer that has been waiting for it gets its turn.

    That writer retries at least every 25 ms for its first 128 ms. After that, the gap is under half of its wait.
    """
    return 0.03 if seconds_locked < 0.125 else seconds_locked / 2


class Lease:
    """One worker's exclusive hold on one job."""

    def __init__(self, job: Job, worker: str) -> None:
        self._club_id, self._row = job.club_id, type(job)._default_manager.filter(pk=job.pk, worker=worker)
        self._reported_at = time.monotonic()
        self._pause_until = 0.0

    @classmethod
    def take(cls, job: Job, **conditions: Any) -> "Lease | None":
        """Take the job's lease. Return None if another worker holds it, or if the job does not match `conditions`."""
        worker, row = uuid.uuid4().hex, type(job)._default_manager.filter(pk=job.pk, **conditions)
        return cls(job, worker) if filter_unleased(row).update(worker=worker, heard_at=timezone.now()) else None

    def save(self, **values: Any) -> None:
        """Update the job's row and renew the lease, or raise `LeaseLost`."""
        if not self._row.update(heard_at=timezone.now(), **values):
            raise LeaseLost
        self._reported_at = time.monotonic()

    def report(self, progress: float) -> None:
        """Save the job's progress, at most twice a second."""
        if time.monotonic() - self._reported_at > _REPORT_EVERY_SECONDS:
            self.save(progress=progress)

    @contextmanager
    def batch(self, **values: Any) -> Iterator[None]:
        """Run the block in one short transaction under the club's lock, or raise `LeaseLost`."""
        time.sleep(max(0, self._pause_until - time.monotonic()))
        with transaction.atomic():
            lock_club_row(self._club_id)
            started = time.monotonic()
            self.save(**values)
            yield
        if connection.vendor == "sqlite":
            now = time.monotonic()
            self._pause_until = now + _pause_after(now - started)

    def give_up(self) -> None:
        self._row.update(worker="")
