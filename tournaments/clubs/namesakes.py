"""Tells apart players who share a name, in every list that picks one.

A label holds only what anyone who can see the club may know, so it is the same for every viewer and on every page.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import TypeVar
from zoneinfo import ZoneInfo

from django.db.models import Count, OuterRef, Subquery

from tournaments.models import Entry, Player, Rating, Team

T = TypeVar("T")


def labels(rows: Iterable[object]) -> list[str]:
    """Return a label for each row. A player with a namesake in the club is "Ann Lee (2, Red Lion A)".

    An entry that is named after its players joins their labels. Any other row is labelled with its `str`.
    """
    rows = list(rows)
    people = [_players_naming(row) for row in rows]
    _add_hints([player for players in people for player in players if player.namesake_hint is None])
    return [" & ".join(map(_label, players)) or str(row) for row, players in zip(rows, people, strict=True)]


def with_labels(rows: Iterable[T]) -> list[tuple[T, str]]:
    """Return each row with its label, for a template's loop."""
    rows = list(rows)
    return list(zip(rows, labels(rows), strict=True))


def _players_naming(row: object) -> list[Player]:
    if isinstance(row, Entry) and not row.title:
        return list(row.players.all())
    return [row] if isinstance(row, Player) else []


def _label(player: Player) -> str:
    return f"{player} ({player.namesake_hint})" if player.namesake_hint else player.name


def _add_hints(players: Sequence[Player]) -> None:
    """Set `namesake_hint` on these players, so that a form with many lists of them asks the database only once."""
    hints: dict[int, str] = {}
    for club_id in {player.club_id for player in players}:
        hints |= _load_hints(club_id)
    for player in players:
        player.namesake_hint = hints.get(player.pk, "")


def _load_hints(club_id: int) -> dict[int, str]:
    """Return a hint such as "2, Red Lion A" for each player who shares a name with another in the club, by id.

    Namesakes are numbered in order of joining. Then comes the player's team, or else the date of their last rated game.
    """
    everyone = Player.objects.filter(club=club_id)
    shared = everyone.order_by().values("sort_key").annotate(count=Count("pk")).filter(count__gt=1).values("sort_key")
    namesakes = everyone.filter(sort_key__in=shared).values_list(
        "pk",
        "sort_key",
        "club__time_zone",
        Subquery(Team.objects.filter(squad=OuterRef("pk")).values("name")[:1]),
        Subquery(Rating.objects.filter(player=OuterRef("pk")).order_by("-last_played_at").values("last_played_at")[:1]),
    )
    hints, numbers = {}, Counter[str]()
    for pk, key, zone, team, last_played in namesakes:
        numbers[key] += 1
        day = last_played and last_played.astimezone(ZoneInfo(zone))
        detail = team or (f"last played {day.day} {day:%b %Y}" if day else "no rated games")
        hints[pk] = f"{numbers[key]}, {detail}"
    return hints
