"""Rewrites imported results whose rows have changed, and puts them back. The caller holds the club's lock."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import UTC, date, datetime
from typing import Any

from core.errors import Conflict
from tournaments.clubs.audit_log import audit, mention
from tournaments.models import Import, Result, ResultSide, User
from tournaments.models.bulk import adapt_datetime, in_batches, update_rows
from tournaments.ratings import ledger
from tournaments.ratings.result_records import BATCH_SIZE, PlayPosition, iterate_records
from tournaments.spreadsheets.importing.plan import NewResult, NewSide, ResultChange
from tournaments.spreadsheets.importing.roster import Competitor
from tournaments.spreadsheets.importing.staging import write_sides


def load_results(ids: Iterable[int], players: Mapping[int, Competitor]) -> dict[int, NewResult]:
    """Return those of these results that stand, by id. `players` are the club's, by id."""
    found: dict[int, NewResult] = {}
    for batch in in_batches(sorted(ids), BATCH_SIZE):
        standing = Result.objects.filter(pk__in=batch, status=Result.Status.STANDS)
        own = {row[0]: row[1:] for row in standing.values_list("pk", "key", "played_at", "played_on", "rated")}
        for line in iterate_records(standing):
            sides = [
                NewSide([players.get(pk) or Competitor("", pk) for pk in side.players], *side[1:4])
                for side in line.sides
            ]
            # One that was entered between the two queries is left for the next reading.
            found |= {line.id: NewResult(*own[line.id], sides)} if line.id in own else {}
    return found


def apply_changes(job: Import, changes: Sequence[ResultChange]) -> tuple[list[Any], PlayPosition | None]:
    """Return what `undo_changes` will need, and the place from which the ratings must be replayed."""
    now = load_results([each.result_id for each in changes], {})
    if any(each.result_id not in now or _plain(now[each.result_id]) != _plain(each.before) for each in changes):
        raise Conflict("A result that this file changes has just been corrected. Preview the file again.")
    place = _rewrite(job, job.made_by, {each.result_id: each.after for each in changes})
    return [[each.result_id, _plain(each.before), _plain(each.after)] for each in changes], place


def undo_changes(actor: User, job: Import) -> PlayPosition | None:
    """Put back each changed result, unless it has changed again, a player has gone, or its old row is back."""
    changes = job.changes.get("results", [])
    now = load_results([pk for pk, *_ in changes], {})
    players = set(job.club.players.values_list("pk", flat=True)) if changes else set()
    restored = {}
    for pk, before, after in changes:
        had = _from_plain(before)
        intact = (
            pk in now
            and _plain(now[pk]) == after
            and all(each.pk in players for side in had.sides for each in side.players)
        )
        if intact and not Result.objects.filter(key=had.key).exclude(pk=pk).exists():
            restored[pk] = had
    return _rewrite(job, actor, restored)


def _rewrite(job: Import, actor: User | None, results: Mapping[int, NewResult]) -> PlayPosition | None:
    """Each result keeps its id, and so its place among those of its day."""
    places = []
    for ids in in_batches(sorted(results), BATCH_SIZE):
        rows = Result.objects.filter(pk__in=ids)
        before = {each.pk: mention(each) for each in rows.prefetch_related("sides__line_up")}
        places.append(ledger.earliest_position(rows))
        values = []
        for pk, each in ((pk, results[pk]) for pk in ids):
            at = adapt_datetime(each.played_at)
            values.append(
                (
                    each.key,
                    at,
                    each.played_on and each.played_on.isoformat(),
                    each.rated,
                    at if each.rated else None,
                    pk,
                )
            )
        update_rows(Result, ("key", "played_at", "played_on", "rated", "rated_as_of"), values)
        ResultSide.objects.filter(result__in=ids).delete()
        write_sides(ids, [results[pk] for pk in ids])
        places.append(ledger.earliest_position(rows))
        for result in rows.prefetch_related("sides__line_up"):
            audit(
                job.club,
                actor,
                "result.corrected",
                result,
                "Changed an imported result",
                before[result.pk],
                mention(result),
            )
    return min(filter(None, places), default=None)


def _plain(result: NewResult) -> list[Any]:
    """Return a result as JSON, with its players by id."""
    sides = [[sorted(each.pk or 0 for each in side.players), *side[1:4]] for side in result.sides]
    return [
        result.key,
        result.played_at.timestamp(),
        result.played_on and result.played_on.isoformat(),
        result.rated,
        sides,
    ]


def _from_plain(values: list[Any]) -> NewResult:
    key, played_at, played_on, rated, sides = values
    line_ups = [NewSide([Competitor("", pk) for pk in ids], *figures) for ids, *figures in sides]
    return NewResult(
        key, datetime.fromtimestamp(played_at, UTC), played_on and date.fromisoformat(played_on), rated, line_ups
    )


def changed_player_ids(changes: Mapping[str, Any]) -> Iterator[int]:
    """Yield the ids of the players in the results that an import changed, as they are after it."""
    for _, _, after in changes.get("results", ()):
        yield from (each.pk for side in _from_plain(after).sides for each in side.players if each.pk)
