"""Provides what an organiser can do with an import: upload it, answer its questions, confirm, drop and undo it."""

import zlib
from collections.abc import Mapping

from django.db import transaction

from core.after_commit import queue_task
from core.errors import Conflict, Refusal
from core.stale_pages import fingerprint, require_unchanged
from tournaments.clubs.audit_log import audit
from tournaments.clubs.job_leases import Lease, filter_unleased, require_no_running_import
from tournaments.clubs.locking import lock_club, lock_club_row
from tournaments.clubs.permissions import Access, Power, find, require
from tournaments.competitions.progress.processing import lock_and_process_results
from tournaments.models import Club, Competition, Import, Season, Upload, User
from tournaments.spreadsheets.importing import runner
from tournaments.spreadsheets.importing.fixtures.planning import check_can_be_filled
from tournaments.spreadsheets.importing.undo import undo_import
from tournaments.spreadsheets.reading.answers import SKIP_BAD_ROWS
from tournaments.spreadsheets.reading.report import ImportReport
from tournaments.spreadsheets.reading.table_reader import check_file
from tournaments.spreadsheets.reading.wording import shorten

State = Import.State

#: A file of up to this many bytes is read during the request. A worker reads a larger file.
_MAX_BYTES_IN_REQUEST = 50_000
_MAX_PREVIEWS = 10


def open_import(user: User, import_id: int) -> tuple[Access, Import]:
    job = find(Import.objects.select_related("club", "competition", "made_by").defer("changes"), pk=import_id)
    return require(user, job.club, Power.ORGANISE), job


def upload(
    actor: User, club: Club, kind: str, name: str, content: bytes, into: Competition | Season | None = None
) -> Import:
    """Store a file and read it for its preview. The club's oldest previews are dropped to make room."""
    require(actor, club, Power.ORGANISE)
    check_file(content)
    if isinstance(into, Competition):
        check_can_be_filled(into)
    owner = {"season" if isinstance(into, Season) else "competition": into}
    packed = zlib.compress(content, 1)
    with transaction.atomic():
        lock_club_row(club.pk)
        waiting = club.imports.filter(state__in=[State.READING, State.PREVIEW])
        waiting.filter(pk__in=list(waiting.values_list("pk", flat=True)[_MAX_PREVIEWS - 1 :])).delete()
        job = Import.objects.create(club=club, kind=kind, file_name=shorten(name), made_by=actor, **owner)
        Upload.objects.create(of=job, content=packed)
    _start_reading(job, len(content))
    return job


def preview_fingerprint(job: Import) -> str:
    """Return a preview's fingerprint, which its form sends back as `seen` so that a stale page is refused."""
    return fingerprint(job.report, job.answers)


def answer(actor: User, job: Import, answers: Mapping[str, str], seen: str | None = None) -> None:
    """Replace an import's answers, and read its file again."""
    require(actor, job.club, Power.ORGANISE)
    size = sum(len(zlib.decompress(upload.content)) for upload in Upload.objects.filter(of=job))
    with transaction.atomic():
        _leave_preview(_lock_preview(job, seen), State.READING, answers=dict(answers))
    _start_reading(job, size)


def confirm(actor: User, job: Import, seen: str | None = None, *, skip_bad_rows: bool = False) -> None:
    """Queue the saving of a previewed file. If saving would now do something else, the file is previewed again."""
    require(actor, job.club, Power.ORGANISE)
    with transaction.atomic():
        job = _lock_preview(job, seen)
        require_no_running_import(job.club)
        _leave_preview(job, State.SAVING, made_by=actor, answers=job.answers | (SKIP_BAD_ROWS if skip_bad_rows else {}))
        queue_task("imports.work", job.pk)


def drop(actor: User, job: Import) -> None:
    require(actor, job.club, Power.ORGANISE)
    with transaction.atomic():
        lock_club_row(job.club_id)
        if not Import.objects.filter(pk=job.pk, state__in=[State.READING, State.PREVIEW]).delete()[0]:
            raise Conflict("This file has been imported. Undo it instead.")


def undo(actor: User, job: Import) -> None:
    """Remove an import's results, even those corrected since, and restore what the import changed."""
    club = job.club
    require(actor, club, Power.ORGANISE)
    with lock_and_process_results(club):
        job = find(Import.objects.select_related("competition"), pk=job.pk)
        require_no_running_import(club)
        if job.state != State.DONE:
            raise Conflict("Only an import that has finished can be undone, and only once.")
        undo_import(actor, job)
        Import.objects.filter(pk=job.pk).update(state=State.UNDOING, progress=0)
        audit(club, actor, "import.undone", job, f"Undid the import of {job}")
        queue_task("imports.work", job.pk)


def import_now(job: Import, content: bytes, *, dry_run: bool = False) -> ImportReport:
    """Run an import at once, with no preview, as the command line does. Pass an unsaved `Import` as `job`."""
    if dry_run:
        report = runner.new_report(job)
        try:
            runner.preview(job, content, report)
        except Refusal as refusal:
            report.fault(refusal.message)
        return report
    for abandoned in filter_unleased(job.club.imports.filter(state__in=Import.WORKING)):
        runner.resume_import(abandoned.pk)
    with lock_club(job.club):
        require_no_running_import(job.club)
        job.state = State.SAVING
        job.save()
        lease = Lease.take(job)
    assert lease is not None
    return runner.run_import(job, lease, content)


def _start_reading(job: Import, size: int) -> None:
    if size <= _MAX_BYTES_IN_REQUEST:
        runner.resume_import(job.pk)
    else:
        queue_task("imports.work", job.pk)


def _lock_preview(job: Import, seen: str | None) -> Import:
    """Lock the club and return the import afresh. Refuse if it is no longer the preview that the user saw."""
    lock_club_row(job.club_id)
    job = find(Import.objects.select_related("club"), pk=job.pk)
    if job.state != State.PREVIEW:
        raise Conflict(f"This import is not waiting for an answer: it is {job.get_state_display().lower()}.")
    require_unchanged(seen, preview_fingerprint(job), "This preview")
    return job


def _leave_preview(job: Import, state: Import.State, **values: object) -> None:
    Import.objects.filter(pk=job.pk).update(state=state, progress=0, **values)
