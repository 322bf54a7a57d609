"""Exports that are written by a worker and kept for a while, so that a long one holds no request up."""

from collections.abc import Callable, Iterator, Sequence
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
from tournaments.spreadsheets.exporting.file_formats import WRITERS, CellValue, ExportTable

#: With more rows than this, an export is not written while its request waits.
MAX_ROWS_IN_REQUEST = 5000
#: A file holds people's details, so it is not kept for long.
KEPT_FOR = timedelta(hours=1)

What = Export.What
#: The members have e-mail addresses. The rest are shown on the club's pages, but storing a file is for members.
_POWERS = {What.MEMBERS.value: Power.ORGANISE}


def open_export(user: User, export_id: int) -> tuple[Access, Export]:
    job = find(Export.objects.select_related("club", "competition").defer("content"), pk=export_id)
    return require(user, job.club, _POWERS.get(job.what, Power.PLAY)), job


def estimate_rows(club: Club, what: str) -> int:
    """Return about how many rows an export of the whole club has. An event's are always few enough."""
    return (
        club.results.count()
        if what == What.RESULTS
        else club.players.count()
        if what in export_tables.CLUB_TABLES
        else 0
    )


def start_export(actor: User, club: Club, what: str, ending: str, competition: Competition | None = None) -> Export:
    """Write an export afresh, or join the same one if it is being written. A short one is ready on return."""
    require(actor, club, _POWERS.get(what, Power.PLAY))
    if (what in export_tables.COMPETITION_TABLES) != (competition is not None):
        raise Invalid("Give a competition for standings and fixtures, and only for those.", "competition")
    is_long = estimate_rows(club, what) > MAX_ROWS_IN_REQUEST
    with transaction.atomic():
        lock_club_row(club.pk)
        job = Export.objects.defer("content").get_or_create(
            club=club, what=what, ending=ending, competition=competition
        )[0]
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
    if job and (turn := Lease.take(job, state=Export.State.WRITING)):
        try:
            with suppress(LeaseLost):
                table = export_tables.build_table(job.what, job.club, job.competition)
                rows = _watched(table, estimate_rows(job.club, job.what), turn.report)
                content = WRITERS[job.ending](table._replace(rows=rows))
                turn.save(state=Export.State.READY, progress=1, content=content)
        finally:
            turn.give_up()


def load_content(job: Export) -> bytes:
    ready = Export.objects.filter(pk=job.pk, state=Export.State.READY).values_list("content", flat=True).first()
    if ready is None:
        raise Conflict("This export is still being written.")
    return bytes(ready)


def _watched(table: ExportTable, total: int, progress: Callable[[float], None]) -> Iterator[Sequence[CellValue]]:
    for done, row in enumerate(table.rows):
        if done % 200 == 0:
            progress(min(1, done / max(1, total)))
        yield row
