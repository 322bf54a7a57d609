"""An import's long work: reading, saving, waiting for the ratings, and clearing up after an undo.

Each step can be begun again from nothing, so it does not matter if a run dies or two are queued.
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
from tournaments.models import Competition, Import, Player, Result, Role, Season, Upload, User
from tournaments.ratings import ledger, rebuilding
from tournaments.spreadsheets.importing import staging, undo
from tournaments.spreadsheets.importing.fixtures import saving, seasons
from tournaments.spreadsheets.importing.fixtures.dates import ask_about_clashes
from tournaments.spreadsheets.importing.fixtures.planning import FixturePlan, check_length, plan_fixtures
from tournaments.spreadsheets.importing.fixtures.rows import choose_division, read_matches
from tournaments.spreadsheets.importing.members.planning import plan_members
from tournaments.spreadsheets.importing.plan import ImportPlan, Progress, scale_progress
from tournaments.spreadsheets.importing.results import corrections
from tournaments.spreadsheets.importing.results.planning import plan_results
from tournaments.spreadsheets.reading.lines import SheetLine
from tournaments.spreadsheets.reading.report import ImportReport
from tournaments.spreadsheets.reading.table_reader import read_table

logger = logging.getLogger(__name__)
State, Kind = Import.State, Import.Kind

#: How much of the bar is filled when the file has been read again, and when its rows have been written.
_READ, _WRITTEN = 0.2, 0.6
#: How many of a club's latest imports of a kind are searched for answers about the same headings.
_REMEMBERED = 100


def resume_import(import_id: int) -> None:
    """Take an import as far as it can go without a person."""
    job = Import.objects.select_related("club").filter(pk=import_id).first()
    if job and (turn := Lease.take(job, state__in=Import.WORKING)):
        job.refresh_from_db()
        upload = Upload.objects.filter(of=job).first()
        run_import(job, turn, zlib.decompress(upload.content) if upload else None)


def new_report(job: Import) -> ImportReport:
    """Return an empty report that has this import's answers, and the club's answers about its earlier files."""
    earlier = job.club.imports.filter(kind=job.kind, state=State.DONE).exclude(answers={})[:_REMEMBERED]
    answers = dict(reversed(earlier.values_list("report__headings_digest", "answers")[::1]))
    if job.made_by_id is None:
        # A command shows no preview, so a wrong guess at the order of day and month would not be seen.
        answers = {digest: {key: each[key] for key in each if key != "dates"} for digest, each in answers.items()}
    return ImportReport(job.answers, {digest: each for digest, each in answers.items() if digest})


def run_import(job: Import, turn: Lease, content: bytes | None) -> ImportReport:
    report = new_report(job)
    try:
        with suppress(LeaseLost):
            if job.state in (State.READING, State.SAVING):
                _read_or_save(job, turn, content, report)
            if job.state == State.RATING:
                _process_results(job)
                rebuilding.catch_up(job.club, scale_progress(turn.report, _WRITTEN, 1))
                _move(job, turn, State.DONE)
            if job.state == State.UNDOING:
                _process_results(job)
                # The old ledger's rows go with their results, so it must first have been replaced.
                rebuilding.catch_up(job.club, scale_progress(turn.report, 0, 0.3))
                staging.delete_staged(job, turn, scale_progress(turn.report, 0.3, 1))
                undo.delete_unused_players(job, turn)
                counts = {name: job.report[name] for name in ("additions", "known")}
                _move(job, turn, State.UNDONE, changes={}, answers={}, report=counts)
    finally:
        turn.give_up()
    return report


def preview(job: Import, content: bytes, report: ImportReport, progress: Progress = lambda done: None) -> None:
    """Fill in the report, and change nothing."""
    lines = read_table(job.kind, content, report)
    if job.kind == Kind.FIXTURES:
        _fixture_plans(job, lines, report)
    else:
        _plan(job, lines, report, scale_progress(progress, 0.2, 1))


def _read_or_save(job: Import, turn: Lease, content: bytes | None, report: ImportReport) -> None:
    if content is not None:
        try:
            if job.state == State.READING:
                preview(job, content, report, turn.report)
            else:
                staging.delete_staged(job, turn, lambda done: None)
                _save(job, turn, content, report)
        except LeaseLost:
            raise
        except Refusal as refusal:
            report.fault(refusal.message)
        except Exception as error:
            if service_errors.failed_service(error):
                raise
            # Otherwise the sweep would try the same file again for ever.
            logger.exception("Import %s failed", job.pk)
            report.fault("Something went wrong, and nothing was saved. Try again.")
    job.refresh_from_db(fields=["state"])
    if job.state in (State.READING, State.SAVING):
        staging.delete_staged(job, turn, lambda done: None)
        _move(job, turn, State.PREVIEW, report=report.as_dict())
        if not Upload.objects.filter(of=job).exists():
            # It came from the command line, so there is nobody to show a preview to.
            Import.objects.filter(pk=job.pk).delete()


def _save(job: Import, turn: Lease, content: bytes, report: ImportReport) -> None:
    """The file is read and checked again, since the club may have changed since its preview."""
    club, lines = job.club, read_table(job.kind, content, report)
    plan = (
        ImportPlan()
        if job.kind == Kind.FIXTURES
        else _plan(job, lines, report, scale_progress(turn.report, 0.05, _READ))
    )
    if not report.is_clear:
        return
    staging.stage_plan(job, plan, turn, scale_progress(turn.report, _READ, _WRITTEN))
    with lock_and_process_results(club):
        turn.save()
        fixtures = _fixture_plans(job, lines, report) if job.kind == Kind.FIXTURES else {}
        if not (report.is_clear and report.additions and _is_as_previewed(job, report)):
            return
        changes = {"players": plan.updates, "listed": plan.listed, "follows": plan.follows, "undated": plan.undated}
        changes["competitions"] = {str(each.pk): _fill(job, each, fixtures[each]) for each in fixtures}
        Player.including_staged.filter(imported_by=job).update(staged=False)
        job.results.filter(status=Result.Status.STAGED).update(status=Result.Status.STANDS)
        changes["results"], changed_from = corrections.apply_changes(job, plan.changes)
        after = {pk: {name: new for name, (_, new) in each.items()} for pk, each in plan.updates.items()}
        places = (staging.update_players(after), ledger.earliest_position(job.results.all()), changed_from)
        ledger.replay_from(club, min(filter(None, places), default=None))
        kept = report.as_kept()
        _move(job, turn, State.RATING, report=kept, changes=changes, answers=report.lasting_answers, progress=_WRITTEN)
        Upload.objects.filter(of=job).delete()
        audit(club, job.made_by, "import.saved", job, f"Imported {job}: {', '.join(report.additions)}")


def _is_as_previewed(job: Import, report: ImportReport) -> bool:
    """Return whether saving would do what the preview said, if there was one."""
    shown = (job.report.get("additions"), job.report.get("bad_row_count", 0))
    if job.report and shown != (report.additions, report.bad_row_count):
        report.notes.insert(0, "The club has changed since the last preview, so nothing was saved. Check this one.")
        return False
    return True


def _fill(job: Import, competition: Competition, plan: FixturePlan) -> dict[str, Any]:
    changes = saving.save_fixtures(_actor(job), job, competition, plan)
    if competition.level:
        seasons.fill_in_venues(competition)
    return changes


def _process_results(job: Import) -> None:
    """Process the results that a file of fixtures corrected or moved. With a command there may be no worker to."""
    if job.kind == Kind.FIXTURES:
        with lock_and_process_results(job.club):
            pass


def _plan(job: Import, lines: Sequence[SheetLine], report: ImportReport, progress: Progress) -> ImportPlan:
    return (plan_members if job.kind == Kind.MEMBERS else plan_results)(job.club, lines, report, progress)


def _fixture_plans(job: Import, lines: Sequence[SheetLine], report: ImportReport) -> dict[Competition, FixturePlan]:
    season = Season.objects.filter(pk=job.season_id or 0).prefetch_related("competitions").first()
    competition = season.divisions[0] if season else job.competition
    if competition is None:
        raise Conflict("The event that this file was for has been deleted.")
    reload_competition(competition)
    check_length(lines := lines if season else choose_division(lines, report))
    meetings = read_matches(competition, lines, report)
    if season:
        plans = seasons.plan_season(season, meetings, report)
    else:
        plans = {competition: plan_fixtures(competition, meetings, report)}
    ask_about_clashes({each: [*plan.new, *plan.moved] for each, plan in plans.items()}, report)
    return plans


def _actor(job: Import) -> User:
    """Entries are made in somebody's name. For the command line, it is the club's first owner's."""
    return job.made_by or job.club.memberships.filter(role=Role.OWNER).earliest("pk").user


def _move(job: Import, turn: Lease, state: Import.State, **values: Any) -> None:
    """A job that comes to rest is let go in the same write, so that it is free for whatever is asked of it next."""
    turn.save(state=state, **values, **({} if state in Import.WORKING else {"worker": ""}))
    job.state = state
