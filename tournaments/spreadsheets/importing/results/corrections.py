"""Rewrites imported results whose rows have changed, and restores them on undo. The caller holds the club's lock."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import UTC, date, datetime
from typing import Any

from core.errors import Conflict
from tournaments.clubs.audit_log import audit, mention
from tournaments.models import Import, Result, ResultSide, User
from tournaments.models.bulk import in_batches, update_rows
from tournaments.ratings import ledger
from tournaments.ratings.result_records import BATCH_SIZE, PlayPosition, iterate_records
from tournaments.spreadsheets.importing.plan import NewResult, NewSide, ResultChange
from tournaments.spreadsheets.importing.roster import Competitor
from tournaments.spreadsheets.importing.staging import result_columns, write_sides


def load_results(ids: Iterable[int], players: Mapping[int, Competitor]) -> dict[int, NewResult]:
    """Load these results by id, skipping any that are cleared or not yet confirmed. `players` are the club's, by id."""
    loaded = {}
    for batch in in_batches(sorted(ids), BATCH_SIZE):
        results = Result.objects.filter(pk__in=batch, status=Result.Status.STANDS)
        fields = {row[0]: row[1:] for row in results.values_list("pk", "key", "played_at", "played_on", "rated")}
        # A result that was confirmed between the two queries is skipped.
        for record in (record for record in iterate_records(results) if record.id in fields):
            line_ups = ([players.get(pk) or Competitor("", pk) for pk in side.players] for side in record.sides)
            sides = [NewSide(line_up, *side[1:4]) for line_up, side in zip(line_ups, record.sides, strict=True)]
            loaded[record.id] = NewResult(*fields[record.id], sides)
    return loaded


def apply_changes(job: Import, changes: Sequence[ResultChange]) -> tuple[list[Any], PlayPosition | None]:
    """Rewrite the results. Return the JSON that `undo_changes` needs, and the position to replay ratings from."""
    stored = load_results([change.result_id for change in changes], {})
    if any(pk not in stored or _serialize(stored[pk]) != _serialize(before) for pk, before, _ in changes):
        raise Conflict("A result that this file changes has just been corrected. Preview the file again.")
    position = _rewrite(job, job.made_by, {pk: after for pk, _, after in changes})
    return [[pk, _serialize(before), _serialize(after)] for pk, before, after in changes], position


def undo_changes(actor: User, job: Import) -> PlayPosition | None:
    """Restore the results that an import changed, and return the position from which to replay the ratings.

    A result is left alone if it has changed again, if one of its old players has been deleted, or if its old row has
    since been imported as another result.
    """
    changes = job.changes.get("results", [])
    stored = load_results([pk for pk, *_ in changes], {})
    players = set(job.club.players.values_list("pk", flat=True)) if changes else set()
    restored = {}
    for pk, before, after in changes:
        old = _deserialize(before)
        is_unchanged = pk in stored and _serialize(stored[pk]) == after
        has_players = all(player.pk in players for side in old.sides for player in side.players)
        if is_unchanged and has_players and not Result.objects.filter(key=old.key).exclude(pk=pk).exists():
            restored[pk] = old
    return _rewrite(job, actor, restored)


def _rewrite(job: Import, actor: User | None, results: Mapping[int, NewResult]) -> PlayPosition | None:
    """Overwrite and audit these results, and return the position from which to replay the ratings.

    Each result keeps its id, because the id decides its order among the results of its day.
    """
    positions = []
    for ids in in_batches(sorted(results), BATCH_SIZE):
        rows = Result.objects.filter(pk__in=ids)
        before = {result.pk: mention(result) for result in rows.prefetch_related("sides__line_up")}
        positions.append(ledger.earliest_position(rows))
        batch = [results[pk] for pk in ids]
        columns = result_columns(batch)
        update_rows(Result, list(columns), zip(*columns.values(), ids, strict=True))
        ResultSide.objects.filter(result__in=ids).delete()
        write_sides(ids, batch)
        positions.append(ledger.earliest_position(rows))
        for result in rows.prefetch_related("sides__line_up"):
            old, new = before[result.pk], mention(result)
            audit(job.club, actor, "result.corrected", result, "Changed an imported result", old, new)
    return min(filter(None, positions), default=None)


def _serialize(result: NewResult) -> list[Any]:
    """Return a result as JSON, with its players by id."""
    sides = [[sorted(player.pk or 0 for player in side.players), *side[1:4]] for side in result.sides]
    day = result.played_on and result.played_on.isoformat()
    return [result.key, result.played_at.timestamp(), day, result.rated, sides]


def _deserialize(values: list[Any]) -> NewResult:
    key, played_at, played_on, rated, sides = values
    line_ups = [NewSide([Competitor("", pk) for pk in ids], *figures) for ids, *figures in sides]
    day = played_on and date.fromisoformat(played_on)
    return NewResult(key, datetime.fromtimestamp(played_at, UTC), day, rated, line_ups)


def changed_player_ids(changes: Mapping[str, Any]) -> Iterator[int]:
    """Yield the ids of the players in the new version of each result that an import changed."""
    for _, _, after in changes.get("results", ()):
        yield from (player.pk for side in _deserialize(after).sides for player in side.players if player.pk)
