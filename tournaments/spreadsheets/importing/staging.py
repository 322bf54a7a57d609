"""Writes an import's players and results in hidden (staged) batches, and deletes staged rows."""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

from django.db import connection
from django.db.models import Max, Model
from django.utils import timezone

from tournaments.clubs.job_leases import Lease
from tournaments.models import Appearance, Import, Player, Result, ResultSide
from tournaments.models.bulk import adapt_datetime, in_batches, insert_rows, refresh_statistics, update_rows
from tournaments.ratings import ledger
from tournaments.ratings.result_records import PlayPosition
from tournaments.spreadsheets.importing.line_ups import LineUpWriter, staged_line_up_writer, write_line_ups
from tournaments.spreadsheets.importing.plan import ImportPlan, NewResult
from tournaments.spreadsheets.importing.roster import Competitor
from tournaments.spreadsheets.progress import Progress

_WRITE_BATCH, DELETE_BATCH = 4000, 200


def stage_plan(job: Import, plan: ImportPlan, lease: Lease, progress: Progress) -> None:
    total, done = len(plan.players) + len(plan.results), 0
    for players in in_batches(plan.players, _WRITE_BATCH):
        with lease.batch():
            write_players(job, players, staged=True)
        progress((done := done + len(players)) / total)
    batches = list(in_batches(plan.results, _WRITE_BATCH))
    with staged_line_up_writer(len(batches)) as writer:
        for results in batches:
            with lease.batch():
                write_results(job, results, Result.Status.STAGED, writer)
            progress((done := done + len(results)) / total)
    refresh_statistics(total, Player, Result, ResultSide, Appearance)


def write_players(job: Import, players: Sequence[Competitor], *, staged: bool) -> None:
    shared = {"club_id": job.club_id, "imported_by": job, "staged": staged}
    rows = [Player(name=player.name, **shared, **player.details) for player in players]
    for player, row in zip(players, Player.including_staged.bulk_create(rows), strict=True):
        player.pk = row.pk


def result_columns(results: Sequence[NewResult]) -> dict[str, list[Any]]:
    """Return the results' keys, times and rated flags by field, in the form that the `bulk` functions take."""
    adapt, adapt_date = cache(adapt_datetime), connection.ops.adapt_datefield_value
    return {
        "key": [result.key for result in results],
        "played_at": [adapt(result.played_at) for result in results],
        "played_on": [adapt_date(result.played_on) for result in results],
        "rated": [result.rated for result in results],
        "rated_as_of": [adapt(result.played_at) if result.rated else None for result in results],
    }


def write_results(
    job: Import, results: Sequence[NewResult], status: Result.Status, writer: LineUpWriter = write_line_ups
) -> None:
    """Insert results that are marked as processed. The caller must update the ledger and any matches."""
    shared: dict[str, object] = {"club": job.club_id, "imported_by": job.pk, "entered_by": job.made_by_id}
    shared |= {
        "entered_at": adapt_datetime(timezone.now()),
        "source": "paper",
        "status": status.value,
        "processed": True,
    }
    columns = result_columns(results) | {field: [value] * len(results) for field, value in shared.items()}
    columns["match"] = [result.match_id for result in results]
    columns["attempt"] = [result.attempt for result in results]
    before = Result.objects.aggregate(last=Max("pk", default=0))["last"]
    _insert_columns(Result, columns)
    write_sides(list(job.results.filter(pk__gt=before).order_by("pk").values_list("pk", flat=True)), results, writer)


def write_sides(ids: Sequence[int], results: Sequence[NewResult], writer: LineUpWriter = write_line_ups) -> None:
    """Insert the sides and line-ups of the results with these ids, which must have no sides yet."""
    sides = [side for result in results for side in result.sides]
    columns: dict[str, list[Any]] = {
        "result": [pk for pk, result in zip(ids, results, strict=True) for _ in result.sides],
        "position": [position for result in results for position in range(len(result.sides))],
        "entry": [side.entry_id for side in sides],
        "games": [side.games for side in sides],
        "points": [side.points for side in sides],
        "hang_jacks": [side.hang_jacks for side in sides],
    }
    before = ResultSide.objects.aggregate(last=Max("pk", default=0))["last"]
    _insert_columns(ResultSide, columns)

    # A live game that ends meanwhile may insert its own sides among these.
    ours, added = set(ids), ResultSide.objects.filter(pk__gt=before).order_by("pk").values_list("pk", "result")
    side_ids = [pk for pk, result_id in added if result_id in ours]
    writer([(pk, player.pk) for pk, side in zip(side_ids, sides, strict=True) for player in side.players])


def _insert_columns(model: type[Model], columns: Mapping[str, list[Any]]) -> None:
    """Insert rows that are given by field. A field with only nulls is left out, as both drivers send nulls slowly."""
    filled = {field: values for field, values in columns.items() if values.count(None) < len(values)}
    if filled:
        insert_rows(model, list(filled), zip(*filled.values(), strict=True), binary=True)


def update_players(updates: Mapping[int, Mapping[str, Any]]) -> PlayPosition | None:
    """Update players' fields, by player id. Return the position from which ratings must be replayed, if any."""
    for name in ("email", "phone", "number", "start_rating"):
        update_rows(Player, [name], [(values[name], pk) for pk, values in updates.items() if name in values])
    return ledger.BEGINNING if any("start_rating" in values for values in updates.values()) else None


def delete_staged(job: Import, lease: Lease, progress: Progress) -> None:
    ids = list(job.results.filter(status=Result.Status.STAGED).order_by("pk").values_list("pk", flat=True))
    for number, batch in enumerate(in_batches(ids, DELETE_BATCH)):
        with lease.batch():
            Result.objects.filter(pk__in=batch).only("pk").delete()
        progress(number * DELETE_BATCH / len(ids))
    staged = Player.including_staged.filter(imported_by=job, staged=True)
    for batch in in_batches(list(staged.values_list("pk", flat=True)), DELETE_BATCH):
        with lease.batch():
            staged.filter(pk__in=batch).delete()
