"""Does an import's slow work: reading, saving, updating the ratings, and clearing up after an undo.

Every step can be restarted from the beginning, so it does not matter if a run dies or if two runs are queued.
"""

import logging
import zlib
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from core import service_errors
from core.errors import Conflict, Refusal
from tournaments.clubs.audit_log import audit
from tournaments.clubs.job_leases import Lease, LeaseLost
from tournaments.competitions.progress.processing import lock_and_process_results
from tournaments.competitions.setup import reload_competition
from tournaments.models import Competition, Import, Player, Result, Role, Season, Upload
from tournaments.ratings import ledger, rebuilding
from tournaments.spreadsheets.importing import staging, undo
from tournaments.spreadsheets.importing.fixtures import saving, seasons
from tournaments.spreadsheets.importing.fixtures.dates import ask_about_clashes
from tournaments.spreadsheets.importing.fixtures.planning import FixturePlan, check_length, plan_fixtures
from tournaments.spreadsheets.importing.fixtures.rows import choose_division, read_matches
from tournaments.spreadsheets.importing.members.planning import plan_members
from tournaments.spreadsheets.importing.plan import ImportPlan
from tournaments.spreadsheets.importing.results import corrections
from tournaments.spreadsheets.importing.results.planning import plan_results
from tournaments.spreadsheets.progress import Progress, scale_progress
from tournaments.spreadsheets.reading.lines import SheetLine
from tournaments.spreadsheets.reading.report import ImportReport
from tournaments.spreadsheets.reading.table_reader import read_table

logger = logging.getLogger(__name__)
State, Kind = Import.State, Import.Kind

#: While a file is saved, the progress bar reaches these points after planning and after writing the rows.
_READ, _WRITTEN = 0.2, 0.6
#: This many of a club's latest imports are searched for answers about a file with the same headings.
_REMEMBERED = 100


def resume_import(import_id: int) -> None:
    """Run an import until it is finished or is waiting for the organiser, unless another worker has it."""
    job = Import.objects.select_related("club").filter(pk=import_id).first()
    if job and (lease := Lease.take(job, state__in=Import.WORKING)):
        job.refresh_from_db()
        upload = Upload.objects.filter(of=job).first()
        run_import(job, lease, zlib.decompress(upload.content) if upload else None)


def new_report(job: Import) -> ImportReport:
    """Return an empty report that has this import's answers, and the club's answers about its earlier files."""
    earlier = job.club.imports.filter(kind=job.kind, state=State.DONE).exclude(answers={})[:_REMEMBERED]
    by_digest = dict(reversed(list(earlier.values_list("report__headings_digest", "answers"))))
    if job.made_by_id is None:
        # The command line shows no preview, so a wrongly remembered order of day and month would go unnoticed.
        for answers in by_digest.values():
            answers.pop("dates", None)
    return ImportReport(job.answers, {digest: answers for digest, answers in by_digest.items() if digest})


def run_import(job: Import, lease: Lease, content: bytes | None) -> ImportReport:
    report = new_report(job)
    try:
        with suppress(LeaseLost):
            if job.state in (State.READING, State.SAVING):
                _read_or_save(job, lease, content, report)
            if job.state == State.RATING:
                _process_results(job)
                rebuilding.catch_up(job.club, scale_progress(lease.report, _WRITTEN, 1))
                _set_state(job, lease, State.DONE)
            if job.state == State.UNDOING:
                _process_results(job)
                # Deleting results also deletes their rows in the old ledger, so the new ledger must be published first.
                rebuilding.catch_up(job.club, scale_progress(lease.report, 0, 0.3))
                staging.delete_staged(job, lease, scale_progress(lease.report, 0.3, 1))
                undo.delete_unused_players(job, lease)
                counts = {name: job.report[name] for name in ("additions", "known")}
                _set_state(job, lease, State.UNDONE, changes={}, answers={}, report=counts)
    finally:
        lease.give_up()
    return report


def preview(job: Import, content: bytes, report: ImportReport, progress: Progress = lambda done: None) -> None:
    """Fill in the report with what saving the file would do, without changing the club's data."""
    lines = read_table(job.kind, content, report)
    if job.kind == Kind.FIXTURES:
        _plan_competitions(job, lines, report)
    else:
        _plan_rows(job, lines, report, scale_progress(progress, 0.2, 1))


def _read_or_save(job: Import, lease: Lease, content: bytes | None, report: ImportReport) -> None:
    if content is not None:
        try:
            if job.state == State.READING:
                preview(job, content, report, lease.report)
            else:
                staging.delete_staged(job, lease, lambda done: None)
                _save(job, lease, content, report)
        except LeaseLost:
            raise
        except Refusal as refusal:
            report.fault(refusal.message)
        except Exception as error:
            if service_errors.failed_service(error):
                raise
            # The error is not raised again, or the sweep would retry the same file for ever.
            logger.exception("Import %s failed", job.pk)
            report.fault("Something went wrong, and nothing was saved. Try again.")
    job.refresh_from_db(fields=["state"])
    if job.state in (State.READING, State.SAVING):
        staging.delete_staged(job, lease, lambda done: None)
        _set_state(job, lease, State.PREVIEW, report=report.as_dict())
        if not Upload.objects.filter(of=job).exists():
            # An import with no stored upload came from the command line, so nobody will open its preview.
            Import.objects.filter(pk=job.pk).delete()


def _save(job: Import, lease: Lease, content: bytes, report: ImportReport) -> None:
    """Plan the file again, as the club may have changed since the preview. Then stage its rows and publish them."""
    club, lines = job.club, read_table(job.kind, content, report)
    plan = _plan_rows(job, lines, report, scale_progress(lease.report, 0.05, _READ))
    if not report.can_be_saved:
        return
    staging.stage_plan(job, plan, lease, scale_progress(lease.report, _READ, _WRITTEN))
    with lock_and_process_results(club):
        lease.save()
        fixtures = _plan_competitions(job, lines, report) if job.kind == Kind.FIXTURES else {}
        if not (report.can_be_saved and report.additions and _is_as_previewed(job, report)):
            return
        changes = {"players": plan.updates, "listed": plan.listed, "follows": plan.follows, "undated": plan.undated}
        changes["competitions"] = {str(event.pk): _save_fixtures(job, event, fixtures[event]) for event in fixtures}
        Player.including_staged.filter(imported_by=job).update(staged=False)
        job.results.filter(status=Result.Status.STAGED).update(status=Result.Status.STANDS)
        changes["results"], changed_from = corrections.apply_changes(job, plan.changes)
        after = {pk: {name: new for name, (_, new) in fields.items()} for pk, fields in plan.updates.items()}
        positions = (staging.update_players(after), ledger.earliest_position(job.results.all()), changed_from)
        ledger.replay_from(club, min(filter(None, positions), default=None))
        summary, answers = report.as_summary(), report.answers_to_remember
        _set_state(job, lease, State.RATING, report=summary, changes=changes, answers=answers, progress=_WRITTEN)
        Upload.objects.filter(of=job).delete()
        audit(club, job.made_by, "import.saved", job, f"Imported {job}: {', '.join(report.additions)}")


def _is_as_previewed(job: Import, report: ImportReport) -> bool:
    """Return whether saving would do what the preview said. An import with no preview always passes."""
    previewed = (job.report.get("additions"), job.report.get("bad_row_count", 0))
    if job.report and previewed != (report.additions, report.bad_row_count):
        report.notes.insert(0, "The club has changed since the last preview, so nothing was saved. Check it again.")
        return False
    return True


def _save_fixtures(job: Import, competition: Competition, plan: FixturePlan) -> dict[str, Any]:
    # Entries are made in a user's name. For the command line, the club's first owner stands in.
    actor = job.made_by or job.club.memberships.filter(role=Role.OWNER).earliest("pk").user
    changes = saving.save_fixtures(actor, job, competition, plan)
    if competition.level:
        seasons.fill_in_venues(competition)
    return changes


def _process_results(job: Import) -> None:
    """Process any results that a fixtures file corrected or moved, since a command may have no worker to do so."""
    if job.kind == Kind.FIXTURES:
        with lock_and_process_results(job.club):
            pass


def _plan_rows(job: Import, lines: Sequence[SheetLine], report: ImportReport, progress: Progress) -> ImportPlan:
    if job.kind == Kind.FIXTURES:
        return ImportPlan()
    return (plan_members if job.kind == Kind.MEMBERS else plan_results)(job.club, lines, report, progress)


def _plan_competitions(job: Import, lines: Sequence[SheetLine], report: ImportReport) -> dict[Competition, FixturePlan]:
    season = Season.objects.filter(pk=job.season_id or 0).prefetch_related("competitions").first()
    competition = season.divisions[0] if season else job.competition
    if competition is None:
        raise Conflict("The event that this file was for has been deleted.")
    reload_competition(competition)
    check_length(lines := lines if season else choose_division(lines, report))
    matches = read_matches(competition, lines, report)
    if season:
        plans = seasons.plan_season(season, matches, report)
    else:
        plans = {competition: plan_fixtures(competition, matches, report)}
    ask_about_clashes(job.club, {division: [*plan.new, *plan.moved] for division, plan in plans.items()}, report)
    return plans


def _set_state(job: Import, lease: Lease, state: Import.State, **values: Any) -> None:
    """Save an import's new state. If no work remains, the same write frees the lease for a later confirm or undo."""
    lease.save(state=state, **values, **({} if state in Import.WORKING else {"worker": ""}))
    job.state = state
