"""Seats people who want the same game.

A waiting page asks for news every two seconds. That shows that its person is still there, and is also when a table is
made, so no table is ever made for people who have all gone.
"""

from datetime import timedelta
from typing import NamedTuple

from django.conf import settings
from django.db import transaction
from django.db.models import Count, QuerySet
from django.utils import timezone

import engine
from core import retries
from core.errors import NotFound
from games.models import Seat, Seek, Table
from games.play import visits
from games.play.participants import Person
from games.play.table_state import lock_table
from games.tables import capacity, casual, seats
from tournaments.pairing.clocks import DEFAULT_CLOCK, Clock

#: Someone whose page has not asked for news in this long is passed over, but keeps their place.
PRESENT_FOR = timedelta(seconds=6)
#: A site whose pauses have been shortened also shortens this.
BOTS_OFFERED_AFTER = timedelta(seconds=15)
#: Someone who was seated, and has not come to the table in this long, loses the seat.
SEAT_KEPT_FOR = timedelta(minutes=1)
_FORGOTTEN_AFTER = timedelta(minutes=30)


class Progress(NamedTuple):
    preset: str
    #: How many people are waiting, including the one who asks, and how many the game needs.
    present: int
    needed: int
    offers_bots: bool
    table: Table | None = None


def start(person: Person, preset: str, origin: str = "") -> None:
    """Start a search for a game, in place of any other. Asking again for the same game keeps one's place."""
    casual.require_can_host(person, None)
    capacity.require_room_for_casual(origin, waiting=True)
    if (earlier := find_seek(person)) and (earlier.preset != preset or earlier.table or earlier.user != person.user):
        cancel(person)
    guest, name = ("", "") if person.user else (person.guest, person.guest_name)
    details = {"preset": preset, "guest_name": name, "seen_at": timezone.now()}
    Seek.objects.update_or_create(details, user=person.user, guest=guest)


def find_seek(person: Person) -> Seek | None:
    return Seek.objects.filter(person.rows).select_related("table").first()


def describe(seek: Seek) -> Progress:
    present = 1 + _present().filter(preset=seek.preset).exclude(pk=seek.pk).count()
    needed = engine.PRESETS[seek.preset].rules.players
    offers_bots = timezone.now() - seek.started_at >= BOTS_OFFERED_AFTER * min(settings.PACE, 1)
    return Progress(seek.preset, min(present, needed), needed, offers_bots, seek.table)


def check(person: Person, origin: str = "", with_bots: bool = False) -> Progress:
    """Note that a person is still waiting, and seat them once enough others are. `with_bots` seats them at once."""
    own = Seek.objects.filter(person.rows)
    seek = _require_seek(person)
    if seek.table and not _has_seat(person, seek.table):
        # They were slow to come and lost the seat, so they wait again.
        own.filter(table=seek.table).update(table=None)
    own.filter(table=None).update(seen_at=timezone.now())
    with transaction.atomic():
        # Everyone who asks locks these rows in the same order. Whoever is second no longer finds those just seated.
        waiting = list(_present().filter(preset=seek.preset).select_for_update())
        if seek in waiting:
            rules, others = engine.preset(seek.preset), [other for other in waiting if other != seek]
            if with_bots or len(waiting) >= rules.players:
                _seat_together(person, seek, others[: rules.players - 1], origin)
    return describe(_require_seek(person))


def step_away(person: Person) -> None:
    """Pass a person over from now on, because their page has been hidden or closed."""
    Seek.objects.filter(person.rows, table=None).update(seen_at=timezone.now() - PRESENT_FOR)


def cancel(person: Person) -> None:
    """End a person's search. If a table was found for them a moment ago, they give up its seat."""
    with transaction.atomic():
        seeks = list(Seek.objects.filter(person.rows).select_for_update())
        Seek.objects.filter(pk__in=[seek.pk for seek in seeks]).delete()
    for seek in seeks:
        _free_unused_seat(seek)


def count_waiting(viewer: Person) -> list[tuple[str, int]]:
    """Return each game that other people are waiting for, with their number."""
    others = _present().exclude(viewer.rows).order_by("preset")
    return list(others.values_list("preset").annotate(Count("pk")))


def clear_old_seeks() -> None:
    """Forget abandoned searches, and free the seats of people who never came to the table that was found for them."""

    def clear(seek: Seek) -> None:
        _free_unused_seat(seek)
        Seek.objects.filter(pk=seek.pk, table=seek.table_id).delete()

    now = timezone.now()
    retries.run_each(
        "games.clear_seek", Seek.objects.filter(table__isnull=False, seen_at__lt=now - SEAT_KEPT_FOR), clear
    )
    if (abandoned := Seek.objects.filter(table=None, seen_at__lt=now - _FORGOTTEN_AFTER)).exists():
        abandoned.delete()


def _present() -> QuerySet[Seek]:
    return Seek.objects.filter(table=None, seen_at__gt=timezone.now() - PRESENT_FOR)


def _require_seek(person: Person) -> Seek:
    if seek := find_seek(person):
        return seek
    raise NotFound("You are no longer looking for a game.")


def _person_of(seek: Seek) -> Person:
    return Person(seek.user, seek.guest, seek.guest_name)


def _has_seat(person: Person, table: Table) -> bool:
    return table.state != Table.State.CLOSED and table.seats.filter(person.rows).exists()


def _seat_together(person: Person, seek: Seek, others: list[Seek], origin: str) -> None:
    # They are all hosts, so that whoever comes can put a bot in the seat of anyone who does not.
    people = [_person_of(other).take(Seat(is_host=True)) for other in others]
    rules = engine.preset(seek.preset)
    bots = [seats.DEFAULT_BOT_LEVEL] * (rules.players - 1 - len(people))
    terms = casual.TableSettings(seek.preset, rules, [*people, *bots], clock=DEFAULT_CLOCK if people else Clock())
    table = casual.host_table(person, terms, origin)
    Seek.objects.filter(pk__in=[each.pk for each in (seek, *others)]).update(table=table, seen_at=timezone.now())


def _free_unused_seat(seek: Seek) -> None:
    if seek.table_id is None:
        return
    with lock_table(seek.table_id) as state:
        seat = state.seat_of(_person_of(seek))
        is_unused = seat and not visits.any_live(visit for visit in state.visits if visit.seat_id == seat.pk)
        if seat and is_unused and state.table.state == Table.State.WAITING:
            seats.give_up_seat(state, seat)
