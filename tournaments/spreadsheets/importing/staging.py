"""Writes an import's players and results in hidden (staged) batches, and deletes staged rows."""

from collections.abc import Mapping, Sequence
from typing import Any

from django.db.models import Max
from django.utils import timezone

from tournaments.clubs.job_leases import Lease
from tournaments.models import Appearance, Import, Player, Result, ResultSide
from tournaments.models.bulk import adapt_datetime, in_batches, insert_rows, refresh_statistics, update_rows
from tournaments.ratings import ledger
from tournaments.ratings.result_records import PlayPosition
from tournaments.spreadsheets.importing.plan import ImportPlan, NewResult
from tournaments.spreadsheets.importing.roster import Competitor
from tournaments.spreadsheets.progress import Progress

_WRITE_BATCH, DELETE_BATCH = 900, 200
RESULT_FIELDS = ("key", "played_at", "played_on", "rated", "rated_as_of")


def stage_plan(job: Import, plan: ImportPlan, lease: Lease, progress: Progress) -> None:
    total, done = len(plan.players) + len(plan.results), 0
    for players in in_batches(plan.players, _WRITE_BATCH):
        with lease.batch():
            write_players(job, players, staged=True)
        progress((done := done + len(players)) / total)
    for results in in_batches(plan.results, _WRITE_BATCH):
        with lease.batch():
            write_results(job, results, Result.Status.STAGED)
        progress((done := done + len(results)) / total)
    refresh_statistics(total, Player, Result, ResultSide, Appearance)


def write_players(job: Import, players: Sequence[Competitor], *, staged: bool) -> None:
    shared = {"club_id": job.club_id, "imported_by": job, "staged": staged}
    rows = [Player(name=player.name, **shared, **player.details) for player in players]
    for player, row in zip(players, Player.including_staged.bulk_create(rows), strict=True):
        player.pk = row.pk


def result_values(result: NewResult) -> tuple[object, ...]:
    """Return the values of `RESULT_FIELDS`, in the form that `insert_rows` and `update_rows` take."""
    moment, day = adapt_datetime(result.played_at), result.played_on and result.played_on.isoformat()
    return result.key, moment, day, result.rated, moment if result.rated else None


def write_results(job: Import, results: Sequence[NewResult], status: Result.Status) -> None:
    """Insert results that are marked as processed. The caller must update the ledger and any matches."""
    shared = (job.club_id, job.pk, job.made_by_id, adapt_datetime(timezone.now()), "paper", status.value, True)
    rows = [(*shared, *result_values(result), result.match_id, result.attempt) for result in results]
    before = Result.objects.aggregate(last=Max("pk", default=0))["last"]
    fields = ("club", "imported_by", "entered_by", "entered_at", "source", "status", "processed")
    insert_rows(Result, (*fields, *RESULT_FIELDS, "match", "attempt"), rows)
    write_sides(list(job.results.filter(pk__gt=before).order_by("pk").values_list("pk", flat=True)), results)


def write_sides(ids: Sequence[int], results: Sequence[NewResult]) -> None:
    """Insert the sides and line-ups of the results with these ids, which must have no sides yet."""
    before = ResultSide.objects.aggregate(last=Max("pk", default=0))["last"]
    sides = [(pk, at, side) for pk, result in zip(ids, results, strict=True) for at, side in enumerate(result.sides)]
    figures = [(pk, at, side.entry_id, side.games, side.points, side.hang_jacks) for pk, at, side in sides]
    insert_rows(ResultSide, ("result", "position", "entry", "games", "points", "hang_jacks"), figures)

    # A live game that ends meanwhile may insert its own sides among these.
    ours, added = set(ids), ResultSide.objects.filter(pk__gt=before).order_by("pk").values_list("pk", "result")
    side_ids = [pk for pk, result_id in added if result_id in ours]
    seats = [(pk, player.pk) for pk, (*_, side) in zip(side_ids, sides, strict=True) for player in side.players]
    insert_rows(Appearance, ("side", "player"), seats)


def update_players(updates: Mapping[int, Mapping[str, Any]]) -> PlayPosition | None:
    """Update players' fields, by player id. Return the position from which ratings must be replayed, if any."""
    for name in ("email", "number", "start_rating"):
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
