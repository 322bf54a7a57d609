"""Saves results. Every score is stored through this module, and a worker then rates it and advances the draw."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from django.db import transaction
from django.utils import timezone

from core import retries
from core.after_commit import queue_task
from tournaments.models import Appearance, Result, ResultSide
from tournaments.models.results import PROCESSING_JOB

_SIDE_FIELDS = ("games", "entry_id", "points", "hang_jacks", "other_hang_jacks")


@dataclass(frozen=True, kw_only=True)
class SideScore:
    line_up: Sequence[int]
    games: int
    entry_id: int | None = None
    points: int | None = None
    hang_jacks: int | None = None
    other_hang_jacks: int | None = None


def store_result(result: Result, sides: Sequence[SideScore] | None = None) -> Result:
    """Save a new or corrected result, with new sides if they are given, and queue its processing."""
    result.processed = False
    result.save()
    if sides is not None:
        result.sides.all().delete()
        for position, side in enumerate(sides):
            fields = {name: getattr(side, name) for name in _SIDE_FIELDS}
            row = ResultSide.objects.create(result=result, position=position, **fields)
            Appearance.objects.bulk_create(Appearance(side=row, player_id=player) for player in side.line_up)
    retries.clear_failures(PROCESSING_JOB, result)
    queue_task("results.process", result.club_id)
    return result


def read_sides(result: Result) -> list[SideScore]:
    """Return a stored result's sides in the form that `store_result` takes, with each line-up sorted by id."""
    sides = []
    for side in result.sides.all():
        line_up = sorted(player.pk for player in side.line_up.all())
        sides.append(SideScore(line_up=line_up, **{name: getattr(side, name) for name in _SIDE_FIELDS}))
    return sides


def clear_results(results: Iterable[Result]) -> None:
    """Mark results as cleared. The rows are kept, but are no longer rated or counted."""
    for result in results:
        result.status = Result.Status.CLEARED
        store_result(result)


@transaction.atomic
def store_live_game(
    key: str, club_id: int, sides: Sequence[SideScore], *, rated: bool, match_id: int | None, attempt: int | None
) -> Result:
    """Store a finished live game, or return the result that is already stored under this `key`.

    This does not take the club's lock, so it can run in the same transaction as the game's last move.
    """
    if stored := Result.objects.filter(key=key).first():
        return stored
    result = Result(key=key, club_id=club_id, match_id=match_id, attempt=attempt, rated=rated, played_at=timezone.now())
    result.source, result.status = Result.Source.LIVE, Result.Status.OFFERED
    return store_result(result, sides)
