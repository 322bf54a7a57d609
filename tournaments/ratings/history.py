"""Reads players' rating changes from the chunks that store them."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import NamedTuple, TypeAlias

from django.db.models import Max, Q, QuerySet

from tournaments.models import Appearance, Player, Pool, RatingChunk, Result
from tournaments.ratings.changes import PackedChanges, RatingChange
from tournaments.ratings.result_records import PlayPosition, at_or_after

#: A player's id, and a pool.
RatingKey: TypeAlias = tuple[int, str]


class PlayerChange(NamedTuple):
    player: Player
    pool: str
    change: RatingChange


def load_changes(chunks: QuerySet[RatingChunk]) -> dict[RatingKey, PackedChanges]:
    """Join these chunks into one run of changes for each player and pool."""
    pieces = defaultdict(list)
    for player_id, pool, packed in chunks.order_by("pk").values_list("player", "pool", "changes"):
        pieces[player_id, pool].append(packed)
    return {key: PackedChanges(b"".join(packed)) for key, packed in pieces.items()}


def player_changes(player: Player, pool: str) -> PackedChanges:
    return load_changes(player.rating_chunks.filter(pool=pool)).get((player.pk, pool), PackedChanges())


def ending_from(position: PlayPosition) -> Q:
    """Match the chunks that hold any change at or after a position."""
    return at_or_after(position, "ends_at", "last_result")


def last_chunks_before(chunks: QuerySet[RatingChunk], position: PlayPosition) -> QuerySet[RatingChunk]:
    """Return each player's last chunk that ends before a position, and the chunks that may lie across the position."""
    earlier = chunks.exclude(ending_from(position)).values("player", "pool").annotate(last=Max("pk")).values("last")
    return chunks.filter(Q(pk__in=earlier) | Q(ending_from(position), starts_at__lte=position[0]))


def latest_changes(chunks: QuerySet[RatingChunk], before: PlayPosition) -> dict[RatingKey, PackedChanges]:
    """Return each player's last changes before a position: at least a chunk's worth, or else all of them."""
    loaded = load_changes(last_chunks_before(chunks, before))
    return {key: earlier for key, changes in loaded.items() if (earlier := changes.before(before))}


def changes_between(chunks: QuerySet[RatingChunk], since: datetime, until: datetime) -> dict[RatingKey, PackedChanges]:
    """Return each player's changes from the time `since` to just before the time `until`."""
    loaded = load_changes(chunks.filter(ends_at__gte=since, starts_at__lt=until))
    trimmed = {key: changes.since((since, 0)).before((until, 0)) for key, changes in loaded.items()}
    return {key: changes for key, changes in trimmed.items() if changes}


def ratings_before(pool: str, players: Sequence[Player], position: PlayPosition) -> dict[int, float]:
    """Return each player's rating by id as it was just before a position, or else their starting rating."""
    latest = latest_changes(RatingChunk.objects.filter(player__in=players, pool=pool), position)
    rated = {player_id: changes[-1].after for (player_id, _), changes in latest.items()}
    return {player.pk: rated.get(player.pk, player.start_rating) for player in players}


def changes_by_result(results: Iterable[Result]) -> dict[int, list[PlayerChange]]:
    """Return the changes that each of these results made, by its id, side by side. An unrated result is left out."""
    times = {result.pk: result.rated_as_of for result in results if result.rated_as_of}
    if not times:
        return {}
    appearances = Appearance.objects.filter(side__result__in=times).select_related("side", "player")
    appearances = appearances.order_by("side__position", "player_id")
    chunks = RatingChunk.objects.filter(player__in={each.player_id for each in appearances})
    loaded = load_changes(chunks.filter(ends_at__gte=min(times.values()), starts_at__lte=max(times.values())))
    found = defaultdict(list)
    for appearance in appearances:
        player, result_id = appearance.player, appearance.side.result_id
        for pool in Pool.values:
            later = loaded.get((player.pk, pool), PackedChanges()).since((times[result_id], result_id))
            if later and later[0].result_id == result_id:
                found[result_id].append(PlayerChange(player, pool, later[0]))
    return dict(found)
