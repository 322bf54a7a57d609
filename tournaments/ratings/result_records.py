"""Loads many results at once as plain tuples, which is much faster than loading model instances."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import NamedTuple, TypeAlias

from django.db.models import OuterRef, Q, QuerySet, Subquery
from django.db.models.expressions import RawSQL

from tournaments.models import Appearance, Result, ResultSide
from tournaments.models.bulk import in_batches

#: A result's position in the order of play: the time it was played, and then its id.
PlayPosition: TypeAlias = tuple[datetime, int]

BATCH_SIZE = 2000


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


def at_or_after(position: PlayPosition, time_field: str = "played_at", id_field: str = "pk") -> Q:
    time, result_id = position
    later = Q(**{f"{time_field}__gt": time}) | Q(**{f"{id_field}__gte": result_id})
    return Q(later, **{f"{time_field}__gte": time})


def load_records(positions: Sequence[PlayPosition]) -> list[ResultRecord]:
    """Load the results at these positions in one query."""
    if not positions:
        return []
    sides: dict[int, list[SideRecord]] = {result_id: [] for _, result_id in positions}
    # The ORM would take longer to prepare the ids as parameters than the database takes to run the query.
    ids = RawSQL(",".join(f"{result_id:d}" for result_id in sides), [])
    # A line-up has at most two players. With a join in place of subqueries, PostgreSQL would scan every appearance.
    line_up = Appearance.objects.filter(side=OuterRef("pk")).values("player")
    first, last = (Subquery(line_up.order_by(order)[:1]) for order in ("player_id", "-player_id"))
    rows = ResultSide.objects.filter(result__in=ids).values_list(
        "result", first, last, "games", "points", "hang_jacks", "entry"
    )
    for result_id, one, other, games, points, hang_jacks, entry_id in rows:
        players = [one, other] if one != other else [one] if one else []
        sides[result_id].append(SideRecord(players, games, points, hang_jacks, entry_id))
    return [ResultRecord(played_at, result_id, sides[result_id]) for played_at, result_id in positions]


def iterate_records(results: QuerySet[Result]) -> Iterator[ResultRecord]:
    """Yield the results in order of play, loading a batch at a time."""
    for batch in in_batches(list(play_positions(results)), BATCH_SIZE):
        yield from load_records(batch)
