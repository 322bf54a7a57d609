"""Writing an import's players and results where nobody sees them, and deleting them again."""

from collections.abc import Mapping, Sequence
from typing import Any

from django.db.models import Max
from django.utils import timezone

from tournaments.clubs.job_leases import Lease
from tournaments.models import Appearance, Import, Player, Result, ResultSide
from tournaments.models.bulk import adapt_datetime, in_batches, insert_rows, refresh_statistics, update_rows
from tournaments.ratings import ledger
from tournaments.ratings.result_records import PlayPosition
from tournaments.spreadsheets.importing.plan import ImportPlan, NewResult, Progress
from tournaments.spreadsheets.importing.roster import Competitor

_WRITTEN_AT_A_TIME, _DELETED_AT_A_TIME = 900, 200


def stage_plan(job: Import, plan: ImportPlan, turn: Lease, progress: Progress) -> None:
    total, done = len(plan.players) + len(plan.results), 0
    for players in in_batches(plan.players, _WRITTEN_AT_A_TIME):
        with turn.batch():
            write_players(job, players, staged=True)
        progress((done := done + len(players)) / total)
    for results in in_batches(plan.results, _WRITTEN_AT_A_TIME):
        with turn.batch():
            write_results(job, results, Result.Status.STAGED)
        progress((done := done + len(results)) / total)
    refresh_statistics(total, Player, Result, ResultSide, Appearance)


def write_players(job: Import, players: Sequence[Competitor], *, staged: bool) -> None:
    rows = [
        Player(club_id=job.club_id, name=each.name, imported_by=job, staged=staged, **each.details) for each in players
    ]
    for named, row in zip(players, Player.including_staged.bulk_create(rows), strict=True):
        named.pk = row.pk


def write_results(job: Import, results: Sequence[NewResult], status: Result.Status) -> None:
    """Write results as already processed, so the caller must see to the ledger and to any matches."""
    shared = (job.club_id, job.pk, job.made_by_id, adapt_datetime(timezone.now()), "paper", status.value, True)
    rows = []
    for each in results:
        when = adapt_datetime(each.played_at)
        times = (when, each.played_on and each.played_on.isoformat(), when if each.rated else None)
        rows.append((*shared, each.key, *times, each.rated, each.match_id, each.attempt))
    before = Result.objects.aggregate(last=Max("pk", default=0))["last"]
    fields = ("club", "imported_by", "entered_by", "entered_at", "source", "status", "processed")
    insert_rows(Result, (*fields, "key", "played_at", "played_on", "rated_as_of", "rated", "match", "attempt"), rows)
    write_sides(list(job.results.filter(pk__gt=before).order_by("pk").values_list("pk", flat=True)), results)


def write_sides(ids: Sequence[int], results: Sequence[NewResult]) -> None:
    """Write the sides and line-ups of the results with these ids, which have none."""
    before = ResultSide.objects.aggregate(last=Max("pk", default=0))["last"]
    sides = [(pk, at, side) for pk, each in zip(ids, results, strict=True) for at, side in enumerate(each.sides)]
    figures = [(pk, at, side.entry_id, side.games, side.points, side.hang_jacks) for pk, at, side in sides]
    insert_rows(ResultSide, ("result", "position", "entry", "games", "points", "hang_jacks"), figures)

    # A live game may have added its own sides among these.
    ours, added = set(ids), ResultSide.objects.filter(pk__gt=before).order_by("pk").values_list("pk", "result")
    side_ids = [pk for pk, result_id in added if result_id in ours]
    seats = [(pk, player.pk) for pk, (*_, side) in zip(side_ids, sides, strict=True) for player in side.players]
    insert_rows(Appearance, ("side", "player"), seats)


def update_players(updates: Mapping[int, Mapping[str, Any]]) -> PlayPosition | None:
    """Change players' fields, by id. Return the place from which the ratings must then be replayed."""
    for name in ("email", "number", "start_rating"):
        update_rows(Player, [name], [(values[name], pk) for pk, values in updates.items() if name in values])
    return ledger.BEGINNING if any("start_rating" in values for values in updates.values()) else None


def delete_staged(job: Import, turn: Lease, progress: Progress) -> None:
    ids = list(job.results.filter(status=Result.Status.STAGED).order_by("pk").values_list("pk", flat=True))
    for number, batch in enumerate(in_batches(ids, _DELETED_AT_A_TIME)):
        with turn.batch():
            Result.objects.filter(pk__in=batch).only("pk").delete()
        progress(number * _DELETED_AT_A_TIME / len(ids))
    staged = Player.including_staged.filter(imported_by=job, staged=True)
    for batch in in_batches(list(staged.values_list("pk", flat=True)), _DELETED_AT_A_TIME):
        with turn.batch():
            staged.filter(pk__in=batch).delete()
