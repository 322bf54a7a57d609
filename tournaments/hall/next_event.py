"""Sets up the next event of a regular night as a copy of the last one, for the “Same as last time” button."""

from dataclasses import replace

from django.utils import timezone

from tournaments.clubs.locking import lock_club
from tournaments.clubs.permissions import Power, require
from tournaments.competitions import setup
from tournaments.competitions.entries import registration
from tournaments.hall import desk
from tournaments.hall.event_names import next_day, next_name
from tournaments.models import Competition, Entry, Hall, Player, Single, User
from tournaments.money.terms import copy_terms
from tournaments.names import name_key


def upcoming_event(hall: Hall) -> Competition | None:
    """Return the event that was copied from this hall's event, if its draw has not been made yet."""
    return hall.next_event if hall.next_event and hall.next_event.state == Competition.State.DRAFT else None


def repeat_event(actor: User, old: Competition) -> Competition:
    """Return a copy of an event with its settings, tables and entries, reusing any copy that is not yet drawn."""
    require(actor, old.club, Power.ORGANISE)
    with lock_club(old.club):
        hall = desk.get_hall(old)
        if existing := upcoming_event(hall):
            return existing
        new = setup.create_competition(actor, old.club, _settings_after(old))
        _copy_entries(actor, hall, desk.set_up_hall(actor, new, hall.tables, hall.minutes, hall.check_in_open))
        copy_terms(old, new)
        new.series.set(old.series.all())
        Hall.objects.filter(pk=hall.pk).update(next_event=new)
    return new


def _copy_entries(actor: User, old: Hall, new: Hall) -> None:
    """Copy the last event's entries. The waiting list is copied last, so that it cannot take the others' places.

    Players who had no partner, or whose partner was drawn at random, become a `Single` again.
    """
    alone: list[Player] = [single.player for single in desk.unpaired_singles(old)]
    for entry in old.competition.entries.order_by("waiting", "pk").prefetch_related("players"):
        people = [] if entry.team else list(entry.players.all())
        if entry.blind_draw or any(player.anonymous for player in people):
            alone += people
        else:
            copy = registration.enter(actor, new.competition, people, title=entry.title, team=entry.team)
            Entry.objects.filter(pk=copy.pk).update(pinned_table=entry.pinned_table)
    Single.objects.bulk_create(
        Single(hall=new, player=player, checked_in=False) for player in alone if not player.anonymous
    )


def _settings_after(old: Competition) -> setup.CompetitionSettings:
    """Return an event's settings with the next name, and with its times moved to the same hours of the next date."""
    taken = {name_key(name) for name in old.club.competitions.values_list("name", flat=True)}
    held_on = timezone.localdate(old.starts_at or old.started_at or old.created_at, old.zone)
    today = timezone.localdate(timezone=old.zone)
    name = next_name(old.name, held_on, today, lambda name: name_key(name) in taken)
    later = next_day(old.name, name, held_on, today) - held_on
    # Days are added to local times, so that a change of the clocks does not move the hour.
    starts_at, closes_at = (
        time and time.astimezone(old.zone) + later for time in (old.starts_at, old.entries_close_at)
    )
    if starts_at and closes_at:
        # The start may have been brought forward after the draw, when the closing time no longer mattered.
        closes_at = min(closes_at, starts_at)
    return replace(setup.current_settings(old), name=name, starts_at=starts_at, entries_close_at=closes_at)
