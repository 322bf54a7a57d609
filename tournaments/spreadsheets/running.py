"""An import's long work: reading, saving, waiting for the ratings, and clearing up after an undo.

Each step can be begun again from nothing, so it does not matter if a run dies or two are queued.
"""

import logging
import zlib
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict
from typing import Any

from tournaments.clubs.changes import audit
from tournaments.clubs.jobs import TakenOver, Turn
from tournaments.competitions.processing import up_to_date
from tournaments.competitions.setup import reload
from tournaments.errors import Conflict, Refusal
from tournaments.models import Competition, Import, Player, Result, Role, Season, Upload, User
from tournaments.models.bulk import update_rows
from tournaments.ratings import ledger, rebuilding
from tournaments.ratings.score_lines import Place
from tournaments.spreadsheets import fixture_saving, season_plan, staging
from tournaments.spreadsheets.fixture_plan import FixturePlan, plan_fixtures
from tournaments.spreadsheets.member_rows import plan_members
from tournaments.spreadsheets.plan import Plan, Progress, part_of
from tournaments.spreadsheets.reading.report import Report
from tournaments.spreadsheets.reading.tables import Line, read_table
from tournaments.spreadsheets.result_rows import plan_results

logger = logging.getLogger(__name__)
State, Kind = Import.State, Import.Kind

#: How much of the bar is filled when the file has been read again, and when its rows have been written.
_READ, _WRITTEN = 0.2, 0.6


def work(import_id: int) -> None:
    """Take an import as far as it can go without a person."""
    job = Import.objects.select_related("club").filter(pk=import_id).first()
    if job and (turn := Turn.take(job, state__in=Import.WORKING)):
        job.refresh_from_db()
        upload = Upload.objects.filter(of=job).first()
        run(job, turn, zlib.decompress(upload.content) if upload else None)


def run(job: Import, turn: Turn, content: bytes | None) -> Report:
    report = Report(job.answers)
    try:
        with suppress(TakenOver):
            if job.state in (State.READING, State.SAVING):
                _read_or_save(job, turn, content, report)
            if job.state == State.RATING:
                rebuilding.catch_up(job.club, part_of(turn.report, _WRITTEN, 1))
                _move(job, turn, State.DONE)
            if job.state == State.UNDOING:
                # The old ledger's rows go with their results, so it must first have been replaced.
                rebuilding.catch_up(job.club, part_of(turn.report, 0, 0.3))
                staging.delete_staged(job, turn, part_of(turn.report, 0.3, 1))
                staging.delete_unused_players(job, turn)
                _move(job, turn, State.UNDONE, changes={})
    finally:
        turn.give_up()
    return report


def preview(job: Import, content: bytes, report: Report, progress: Progress = lambda done: None) -> None:
    """Fill in the report, and change nothing."""
    lines = read_table(job.kind, content, report)
    if job.kind == Kind.FIXTURES:
        _fixture_plans(job, lines, report)
    else:
        _plan(job, lines, report, part_of(progress, 0.2, 1))


def set_details(updates: Mapping[int, Mapping[str, Any]]) -> Place | None:
    """Change players' fields, by id. Gives the place from which the ratings must then be replayed."""
    for name in ("email", "number", "start_rating"):
        update_rows(Player, [name], [(values[name], pk) for pk, values in updates.items() if name in values])
    return ledger.BEGINNING if any("start_rating" in values for values in updates.values()) else None


def _read_or_save(job: Import, turn: Turn, content: bytes | None, report: Report) -> None:
    if content is not None:
        try:
            if job.state == State.READING:
                preview(job, content, report, turn.report)
            else:
                staging.delete_staged(job, turn, lambda done: None)
                _save(job, turn, content, report)
        except TakenOver:
            raise
        except Refusal as refusal:
            report.fault(refusal.message)
        except Exception:
            # Otherwise the sweep would try the same file again for ever.
            logger.exception("Import %s failed", job.pk)
            report.fault("Something went wrong, and nothing was saved. Try again.")
    job.refresh_from_db(fields=["state"])
    if job.state in (State.READING, State.SAVING):
        staging.delete_staged(job, turn, lambda done: None)
        _move(job, turn, State.PREVIEW, report=asdict(report) | {"answers": {}})
        if not Upload.objects.filter(of=job).exists():
            # It came from the command line, so there is nobody to show a preview to.
            Import.objects.filter(pk=job.pk).delete()


def _save(job: Import, turn: Turn, content: bytes, report: Report) -> None:
    """The file is read and checked again, since the club may have changed since its preview."""
    club, lines = job.club, read_table(job.kind, content, report)
    plan = Plan() if job.kind == Kind.FIXTURES else _plan(job, lines, report, part_of(turn.report, 0.05, _READ))
    if not report.is_clear:
        return
    staging.stage(job, plan, turn, part_of(turn.report, _READ, _WRITTEN))
    with up_to_date(club):
        turn.save()
        fixtures = _fixture_plans(job, lines, report) if job.kind == Kind.FIXTURES else {}
        if not (report.is_clear and report.additions):
            return
        changes: dict[str, Any] = {"players": plan.updates, "competitions": {}}
        for competition, each in fixtures.items():
            changes["competitions"][str(competition.pk)] = fixture_saving.fill(_actor(job), job, competition, each)
            if competition.level:
                season_plan.share_venues(competition)
        Player.even_staged.filter(imported_by=job).update(staged=False)
        job.results.filter(status=Result.Status.STAGED).update(status=Result.Status.STANDS)
        after = {pk: {name: new for name, (_, new) in each.items()} for pk, each in plan.updates.items()}
        ledger.replay_from(club, set_details(after) or ledger.first_place(job.results.all()))
        counts = {"additions": report.additions, "known": report.known}
        _move(job, turn, State.RATING, report=counts, changes=changes, answers={}, progress=_WRITTEN)
        Upload.objects.filter(of=job).delete()
        audit(club, job.made_by, "import.saved", job, f"Imported {job}: {', '.join(report.additions)}")


def _plan(job: Import, lines: Sequence[Line], report: Report, progress: Progress) -> Plan:
    return (plan_members if job.kind == Kind.MEMBERS else plan_results)(job.club, lines, report, progress)


def _fixture_plans(job: Import, lines: Sequence[Line], report: Report) -> dict[Competition, FixturePlan]:
    if season := Season.objects.filter(pk=job.season_id or 0).prefetch_related("competitions").first():
        return season_plan.plan_season(season, lines, report)
    if job.competition is None:
        raise Conflict("The event that this file was for has been deleted.")
    reload(job.competition)
    return {job.competition: plan_fixtures(job.competition, lines, report)}


def _actor(job: Import) -> User:
    """Entries are made in somebody's name. For the command line, it is the club's first owner's."""
    return job.made_by or job.club.memberships.filter(role=Role.OWNER).earliest("pk").user


def _move(job: Import, turn: Turn, state: Import.State, **values: Any) -> None:
    """A job that comes to rest is let go in the same write, so that it is free for whatever is asked of it next."""
    turn.save(state=state, **values, **({} if state in Import.WORKING else {"worker": ""}))
    job.state = state
