"""Writing results down. Every score passes through here, and a worker does the rest."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from django.db import transaction
from django.utils import timezone

from core import retries
from core.after_commit import queue_task
from tournaments.models import Appearance, Result, ResultSide
from tournaments.models.results import PROCESSING_JOB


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
            row = ResultSide.objects.create(
                result=result,
                position=position,
                entry_id=side.entry_id,
                games=side.games,
                points=side.points,
                hang_jacks=side.hang_jacks,
                other_hang_jacks=side.other_hang_jacks,
            )
            Appearance.objects.bulk_create(Appearance(side=row, player_id=player) for player in side.line_up)
    retries.clear_failures(PROCESSING_JOB, result)
    queue_task("results.process", result.club_id)
    return result


def read_sides(result: Result) -> list[SideScore]:
    """Return a stored result's sides in the form that `store_result` takes, with each line-up in the order of
    its ids."""
    return [
        SideScore(
            line_up=sorted(player.pk for player in side.line_up.all()),
            games=side.games,
            entry_id=side.entry_id,
            points=side.points,
            hang_jacks=side.hang_jacks,
            other_hang_jacks=side.other_hang_jacks,
        )
        for side in result.sides.all()
    ]


def clear_results(results: Iterable[Result]) -> None:
    """Say that results never happened. The rows stay, unrated, so that nothing is lost."""
    for result in results:
        result.status = Result.Status.CLEARED
        store_result(result)


@transaction.atomic
def store_live_game(
    key: str, club_id: int, sides: Sequence[SideScore], *, rated: bool, match_id: int | None, attempt: int | None
) -> Result:
    """Store a finished game, once. It takes no club lock, so the game's last move can commit with it."""
    return Result.objects.filter(key=key).first() or store_result(
        Result(
            key=key,
            club_id=club_id,
            match_id=match_id,
            attempt=attempt,
            source=Result.Source.LIVE,
            status=Result.Status.OFFERED,
            rated=rated,
            played_at=timezone.now(),
        ),
        sides,
    )
