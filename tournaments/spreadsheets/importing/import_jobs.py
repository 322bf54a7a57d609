"""What an organiser can do with a spreadsheet: upload it, answer for it, confirm it, drop it and undo it."""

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
from tournaments.spreadsheets.importing import undo as undoing
from tournaments.spreadsheets.importing.fixtures.planning import check_can_be_filled
from tournaments.spreadsheets.reading.answers import SKIP_BAD_ROWS
from tournaments.spreadsheets.reading.report import ImportReport
from tournaments.spreadsheets.reading.table_reader import check_file
from tournaments.spreadsheets.reading.wording import shorten

State = Import.State

#: Up to this many bytes, a file is read while its sender waits.
_SMALL = 50_000
MAX_WAITING = 10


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
        waiting.filter(pk__in=list(waiting.values_list("pk", flat=True)[MAX_WAITING - 1 :])).delete()
        job = Import.objects.create(club=club, kind=kind, file_name=shorten(name), made_by=actor, **owner)
        Upload.objects.create(of=job, content=packed)
    _read(job, len(content))
    return job


def preview_fingerprint(job: Import) -> str:
    """Return the fingerprint of an import's preview, which an answer or a confirmation sends back as `seen`."""
    return fingerprint(job.report, job.answers)


def answer(actor: User, job: Import, answers: Mapping[str, str], seen: str | None = None) -> None:
    """Read the file again, with these answers in place of any that it had."""
    require(actor, job.club, Power.ORGANISE)
    size = sum(len(zlib.decompress(each.content)) for each in Upload.objects.filter(of=job))
    with transaction.atomic():
        _leave_preview(_locked_preview(job, seen), State.READING, answers=dict(answers))
    _read(job, size)


def confirm(actor: User, job: Import, seen: str | None = None, *, skip_bad_rows: bool = False) -> None:
    """Save what the preview showed. If the file or the club no longer allows just that, it is previewed again."""
    require(actor, job.club, Power.ORGANISE)
    with transaction.atomic():
        job = _locked_preview(job, seen)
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
    """Remove an import's results, corrected or not, and put back what it changed."""
    club = job.club
    require(actor, club, Power.ORGANISE)
    with lock_and_process_results(club):
        job = find(Import.objects.select_related("competition"), pk=job.pk)
        require_no_running_import(club)
        if job.state != State.DONE:
            raise Conflict("Only an import that has finished can be undone, and only once.")
        undoing.undo_import(actor, job)
        Import.objects.filter(pk=job.pk).update(state=State.UNDOING, progress=0)
        audit(club, actor, "import.undone", job, f"Undid the import of {job}")
        queue_task("imports.work", job.pk)


def import_now(job: Import, content: bytes, *, dry_run: bool = False) -> ImportReport:
    """Import a file for the command line, which has no preview to wait for. `job` is not yet saved."""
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
        turn = Lease.take(job)
    assert turn is not None
    return runner.run_import(job, turn, content)


def _read(job: Import, size: int) -> None:
    if size <= _SMALL:
        runner.resume_import(job.pk)
    else:
        queue_task("imports.work", job.pk)


def _locked_preview(job: Import, seen: str | None) -> Import:
    """Take the club's lock, and return the import as it is now, if it is still the preview that was seen."""
    lock_club_row(job.club_id)
    job = find(Import.objects.select_related("club"), pk=job.pk)
    if job.state != State.PREVIEW:
        raise Conflict(f"This import is not waiting for an answer: it is {job.get_state_display().lower()}.")
    require_unchanged(seen, preview_fingerprint(job), "This preview")
    return job


def _leave_preview(job: Import, state: Import.State, **values: object) -> None:
    Import.objects.filter(pk=job.pk).update(state=state, progress=0, **values)
