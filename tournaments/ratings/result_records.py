"""Many results at once, as plain values."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import NamedTuple, TypeAlias

from django.db.models import OuterRef, QuerySet, Subquery

from tournaments.models import Appearance, Result, ResultSide
from tournaments.models.bulk import in_batches

#: Where a result comes in the order of play: its time, and then its id.
PlayPosition: TypeAlias = tuple[datetime, int]

BATCH_SIZE = 900


class SideRecord(NamedTuple):
    players: list[int]
    games: int
    points: int | None
    hang_jacks: int | None
    entry_id: int | None


class ResultRecord(NamedTuple):
    played_at: datetime
    id: int
    sides: list[SideRecord]


def play_positions(results: QuerySet[Result]) -> QuerySet[Result, PlayPosition]:
    return results.order_by("played_at", "pk").values_list("played_at", "pk")


def load_records(places: Sequence[PlayPosition]) -> list[ResultRecord]:
    """One query, so give it no more than a batch."""
    lines = {result_id: ResultRecord(played_at, result_id, []) for played_at, result_id in places}
    # A line-up is at most two. Given a join instead, PostgreSQL reads every appearance for each batch.
    line_up = Appearance.objects.filter(side=OuterRef("pk")).order_by("player_id").values("player")
    rows = ResultSide.objects.filter(result__in=list(lines)).values_list(
        "result", Subquery(line_up[:1]), Subquery(line_up[1:2]), "games", "points", "hang_jacks", "entry"
    )
    for result_id, one, other, games, points, hang_jacks, entry_id in rows:
        players = [one, other] if other else [one] if one else []
        lines[result_id].sides.append(SideRecord(players, games, points, hang_jacks, entry_id))
    return list(lines.values())


def iterate_records(results: QuerySet[Result]) -> Iterator[ResultRecord]:
    """In the order of play."""
    for batch in in_batches(list(play_positions(results)), BATCH_SIZE):
        yield from load_records(batch)
