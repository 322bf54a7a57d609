"""Runs exports as stored jobs, so that a worker can write a long export without holding up a request."""

from contextlib import suppress
from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from core.after_commit import queue_task
from core.errors import Conflict, Invalid
from tournaments.clubs.job_leases import Lease, LeaseLost
from tournaments.clubs.locking import lock_club_row
from tournaments.clubs.permissions import Access, Power, find, require
from tournaments.models import Club, Competition, User
from tournaments.models.imports import Export
from tournaments.spreadsheets.exporting import export_tables
from tournaments.spreadsheets.exporting.file_formats import WRITERS
from tournaments.spreadsheets.progress import track_progress

#: An export with more rows than this is written by a worker.
MAX_ROWS_IN_REQUEST = 5000
#: An export file holds personal details, so it is deleted after this time.
KEPT_FOR = timedelta(hours=1)

What = Export.What
#: The member list holds e-mail addresses, so it is for organisers. Any member may start the other exports.
_POWERS = {What.MEMBERS.value: Power.ORGANISE}


def open_export(user: User, export_id: int) -> tuple[Access, Export]:
    job = find(Export.objects.select_related("club", "competition").defer("content"), pk=export_id)
    return require(user, job.club, _POWERS.get(job.what, Power.PLAY)), job


def estimate_rows(club: Club, what: str) -> int:
    """Return roughly how many rows an export has. A competition's export is always short, and counts as 0."""
    if what in export_tables.COMPETITION_TABLES:
        return 0
    return club.results.count() if what == What.RESULTS else club.players.count()


def start_export(actor: User, club: Club, what: str, ending: str, competition: Competition | None = None) -> Export:
    """Start an export, or return the same export if it is already being written. A short one is written at once."""
    require(actor, club, _POWERS.get(what, Power.PLAY))
    if (what in export_tables.COMPETITION_TABLES) != (competition is not None):
        raise Invalid("Give a competition for standings and fixtures, and only for those.", "competition")
    is_long = estimate_rows(club, what) > MAX_ROWS_IN_REQUEST
    with transaction.atomic():
        lock_club_row(club.pk)
        without_content = Export.objects.defer("content")
        job = without_content.get_or_create(club=club, what=what, ending=ending, competition=competition)[0]
        if job.state == Export.State.READY:
            club.exports.filter(pk=job.pk).update(state=Export.State.WRITING, progress=0, content=b"")
        club.exports.filter(pk=job.pk).update(asked_at=timezone.now())
        if is_long:
            queue_task("exports.write", job.pk)
    if not is_long:
        write_export(job.pk)
    return open_export(actor, job.pk)[1]


def write_export(export_id: int) -> None:
    job = Export.objects.select_related("club", "competition").defer("content").filter(pk=export_id).first()
    if job and (lease := Lease.take(job, state=Export.State.WRITING)):
        try:
            with suppress(LeaseLost):
                table = export_tables.build_table(job.what, job.club, job.competition)
                rows = track_progress(table.rows, estimate_rows(job.club, job.what), lease.report)
                content = WRITERS[job.ending](table._replace(rows=rows))
                lease.save(state=Export.State.READY, progress=1, content=content)
        finally:
            lease.give_up()


def load_content(job: Export) -> bytes:
    ready = Export.objects.filter(pk=job.pk, state=Export.State.READY).values_list("content", flat=True).first()
    if ready is None:
        raise Conflict("This export is still being written.")
    return bytes(ready)
