"""Lets two or more events, such as a main event and a consolation, share one room's tables."""

import uuid

from django.db.models import QuerySet
from django.utils import timezone

from core.errors import Conflict, Invalid
from tournaments.clubs.audit_log import audit
from tournaments.competitions.progress.advancement import call_to_tables
from tournaments.competitions.progress.processing import lock_as_organiser
from tournaments.competitions.setup import reload_competition
from tournaments.hall import desk, rooms, table_calls
from tournaments.models import Competition, Hall, User

MAX_EVENTS = 8


def events_to_share_with(competition: Competition) -> QuerySet[Competition]:
    """Return the club's other events that are run in a hall and have not finished."""
    others = competition.club.competitions.filter(hall__isnull=False).exclude(pk=competition.pk)
    return others.exclude(state=Competition.State.FINISHED)


def share_tables(actor: User, competition: Competition, host_id: int) -> None:
    """Move an event into the room of the event `host_id`, setting up its hall if it has none.

    A match whose tables or players are in use in that room goes back to the front of the queue.
    """
    with lock_as_organiser(actor, competition.club):
        reload_competition(competition)
        if (host := events_to_share_with(competition).filter(pk=host_id).first()) is None:
            raise Invalid("Choose another of this club’s events that is run in a hall and has not finished.", "event")
        host_hall, hall = desk.get_hall(host), Hall.objects.filter(competition=competition).first()
        halls = rooms.halls_in_room(host_hall)
        if hall in halls:
            return
        if len(rooms.other_events(host_hall, halls)) + 1 >= MAX_EVENTS:
            raise Conflict(f"At most {MAX_EVENTS} events can share a room.", "event")
        rooms.check_fits(competition, host_hall.tables, "event")
        hall = hall or desk.set_up_hall(actor, competition, host_hall.tables, None)
        _requeue_clashes(hall, halls)
        joined = Hall.objects.filter(pk__in=[hall.pk, host.pk])
        joined.update(room=host_hall.room or uuid.uuid4(), tables=host_hall.tables)
        audit(competition.club, actor, "hall.shared", competition, f"Let {competition} share tables with {host}")
        call_to_tables(competition)


def stop_sharing(actor: User, competition: Competition) -> None:
    """Give an event a room of its own, with the same number of tables. Its matches keep their table numbers."""
    with lock_as_organiser(actor, competition.club):
        hall = desk.get_hall(competition)
        if hall.room is None:
            return
        halls = rooms.halls_in_room(hall)
        Hall.objects.filter(pk__in=[each.pk for each in halls] if len(halls) == 2 else [hall.pk]).update(room=None)
        audit(competition.club, actor, "hall.unshared", competition, f"Gave {competition} tables of its own")
        for each in halls[:2]:
            call_to_tables(each.competition)


def _requeue_clashes(hall: Hall, others: list[Hall]) -> None:
    """End each of a hall's calls that the room of `others` cannot honour, so that the match is called again."""
    table_calls.free_tables([hall])
    table_calls.free_tables(others)
    room, overlaps = table_calls.load_room(others), rooms.overlapping_entries([hall, *others])
    busy = {entry for playing in room.playing for entry in overlaps.get(playing, ())}
    free = set(range(1, room.tables + 1)) - set(room.taken)
    clashing = [
        call.pk
        for call in table_calls.active_calls(hall).prefetch_related("match__sides__entry", "match__sides__partner")
        if not free.issuperset(call.block.tables)
        or busy & {entry.pk for entry in table_calls.match_entries(call.match)}
    ]
    hall.calls.filter(pk__in=clashing).update(ended_at=timezone.now())
