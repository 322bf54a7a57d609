"""A room is one set of numbered tables. Each event in it has a `Hall`, which repeats the number of tables."""

from collections import defaultdict
from collections.abc import Sequence

from core.errors import Conflict, Invalid
from tournaments.models import Competition, Entry, Hall


def halls_in_room(hall: Hall) -> list[Hall]:
    """Return this hall, and then those that share its tables. A finished event stays, as it may be reopened."""
    if hall.room is None:
        return [hall]
    return [hall, *Hall.objects.filter(room=hall.room).exclude(pk=hall.pk).select_related("competition").order_by("pk")]


def other_events(hall: Hall, halls: Sequence[Hall]) -> list[Competition]:
    """Return the unfinished events of a room's `halls`, other than this hall's own."""
    events = (other.competition for other in halls if other != hall)
    return [event for event in events if event.state != Competition.State.FINISHED]


def block_size(hall: Hall) -> int:
    """Return how many tables a match is called to. If the event has outgrown its room, a match gets them all."""
    return max(1, min(hall.competition.options.tables, hall.tables))


def overlapping_entries(halls: Sequence[Hall]) -> dict[int, set[int]]:
    """Return, by entry id, the entries of the room's other events that are the same team or share a player."""
    if len(halls) < 2:
        return {}
    entries = Entry.objects.filter(competition__in=[hall.pk for hall in halls], waiting=False)
    by_member, overlaps = defaultdict(set), defaultdict[int, set[int]](set)
    for entry, team, player in entries.values_list("pk", "team", "players"):
        for member in (("team", team), ("player", player)):
            if member[1]:
                by_member[member].add(entry)
    for sharing in by_member.values():
        for entry in sharing:
            overlaps[entry] |= sharing - {entry}
    return overlaps


def check_fits(competition: Competition, tables: int, field: str) -> None:
    """Refuse a room that is too small for one of the event's matches, or lacks the table of a pinned entry."""
    if tables < (needed := competition.options.tables):
        raise Invalid(
            f"A match in {competition} is played at {needed} tables, so the room needs at least {needed}.", field
        )
    if pinned := competition.entries.filter(pinned_table__gt=tables).first():
        raise Conflict(f"{pinned} is pinned to table {pinned.pinned_table}. Unpin them first.", field)


def resize(competition: Competition, tables: int) -> None:
    """Change the number of tables for every event in a competition's room. The caller holds the club's lock."""
    hall = Hall.objects.filter(competition=competition).first()
    halls = halls_in_room(hall) if hall else []
    for event in (competition, *(other_events(hall, halls) if hall else ())):
        check_fits(event, tables, "tables")
    Hall.objects.filter(pk__in=[each.pk for each in halls]).update(tables=tables)
