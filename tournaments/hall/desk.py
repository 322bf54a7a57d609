"""Before the draw: who is here, who has paid, and who needs a partner."""

import random
import re
from collections.abc import Sequence
from dataclasses import replace

from django.db.models import QuerySet

from tournaments.clubs import players
from tournaments.clubs.changes import audit, changing
from tournaments.clubs.names import name_key
from tournaments.clubs.permissions import Actor, Power, acts_for, require, require_actor
from tournaments.competitions import draws, entries, setup
from tournaments.errors import Conflict, Invalid
from tournaments.hall.tables import queue_calls
from tournaments.models import Competition, Entrant, Entry, Hall, Player, Single, User

MAX_TABLES, MAX_MINUTES = 512, 600
Kind = Competition.EntryKind


def hall_of(competition: Competition) -> Hall:
    hall = Hall.objects.filter(competition=competition).first()
    if hall is None:
        raise Conflict(f"{competition} is not being run in a hall.")
    hall.competition = competition
    return hall


def set_up(actor: User, competition: Competition, tables: int, minutes: int | None, check_in_open: bool = True) -> Hall:
    """With fewer tables than before, a match at one that has gone plays on there."""
    require(actor, competition.club, Power.ORGANISE)
    for field, value, most in (("tables", tables, MAX_TABLES), ("minutes", minutes, MAX_MINUTES)):
        if value is not None and not 1 <= value <= most:
            raise Invalid(f"Give a number from 1 to {most}.", field)
    with changing(competition.club):
        if competition.season_id:
            raise Conflict("A season’s matches have their own nights and venues.")
        if pinned := competition.entries.filter(pinned_table__gt=tables).first():
            raise Conflict(f"{pinned} is pinned to table {pinned.pinned_table}. Unpin them first.", "tables")
        values = {"tables": tables, "minutes": minutes, "check_in_open": check_in_open}
        hall, _ = Hall.objects.update_or_create(competition=competition, defaults=values)
        audit(competition.club, actor, "hall.set-up", competition, f"Set {competition} up on {tables} tables")
        queue_calls(competition.pk)
    return hall


def mark(actor: User, entry: Entry, **marks: bool) -> None:
    """Set `checked_in`, `paid`, or both."""
    club = entry.competition.club
    require(actor, club, Power.SCORE)
    with changing(club):
        Entry.objects.filter(pk=entry.pk).update(**marks)


def check_self_in(actor: Actor, entry: Entry) -> None:
    club = entry.competition.club
    require_actor(actor, club)
    with changing(club):
        setup.require_draft(entry.competition)
        if not (acts_for(actor, entry) and hall_of(entry.competition).check_in_open):
            raise Conflict("Check in at the desk.")
        Entry.objects.filter(pk=entry.pk).update(checked_in=True)


def walk_in(actor: User, competition: Competition, text: str, paid: bool = False) -> Entry | Single:
    """Enter and check in whoever is named, adding them to the club if need be. Half a pair waits for a partner."""
    club = competition.club
    require(actor, club, Power.ORGANISE)
    with changing(club):
        hall = hall_of(competition)
        if competition.entry_kind == Kind.TEAM:
            return _enter(actor, competition, [], paid, title=text)
        people = [players.named(actor, club, name, "names") for name in re.split(r"&|\+| and ", text) if name.strip()]
        if not people or len(people) > 2:
            raise Invalid("Give one name, or two with & between them.", "names")
        own = {entrant.entry for entrant in Entrant.objects.filter(competition=competition, player__in=people)}
        if len(own) == 1 and set(people) <= set((entry := own.pop()).players.all()):
            mark(actor, entry, checked_in=True, paid=paid or entry.paid)
            return entry
        if competition.entry_kind == Kind.PAIR and len(people) == 1:
            if competition.state != Competition.State.DRAFT:
                raise Invalid("The draw has been made, so a late entry needs both its names.", "names")
            return Single.objects.update_or_create(
                hall=hall, player=people[0], defaults={"paid": True} if paid else {}
            )[0]
        return _enter(actor, competition, people, paid)


def singles(hall: Hall) -> QuerySet[Single]:
    """Leaving out any who have found a partner for themselves."""
    entered = Entrant.objects.filter(competition=hall.pk).values("player")
    return hall.singles.exclude(player__in=entered).select_related("player")


def remove_single(actor: User, competition: Competition, single_id: int) -> None:
    require(actor, competition.club, Power.ORGANISE)
    with changing(competition.club):
        hall_of(competition).singles.filter(pk=single_id).delete()


def draw_partners(actor: User, competition: Competition) -> list[Entry]:
    """At random. Of an odd number, the last to arrive goes on waiting."""
    require(actor, competition.club, Power.ORGANISE)
    with changing(competition.club):
        alone = list(singles(hall_of(competition)))
        mixed = random.SystemRandom().sample(alone[: len(alone) // 2 * 2], len(alone) // 2 * 2)
        if not mixed:
            raise Conflict("It takes two who have come alone to make a pair.")
        pairs = zip(mixed[::2], mixed[1::2], strict=True)
        return [_enter(actor, competition, [one.player, other.player], paid=False) for one, other in pairs]


def close_desk(actor: User, competition: Competition) -> None:
    """Drop whoever has not checked in, fill their places from the waiting list, and draft the draw."""
    require(actor, competition.club, Power.ORGANISE)
    with changing(competition.club):
        setup.require_draft(competition)
        # Those on the waiting list first, so that nobody who is absent moves up from it.
        for entry in competition.entries.filter(checked_in=False).order_by("-waiting"):
            entries.remove_entry(actor, entry)
        draws.make_draft(actor, competition)


def same_again(actor: User, old: Competition) -> Competition:
    """A new event with the same settings, tables and entries, and its check-in open."""
    require(actor, old.club, Power.ORGANISE)
    with changing(old.club):
        hall = hall_of(old)
        plan = replace(setup.plan_of(old), name=_next_name(old))
        new = setup.create_competition(actor, old.club, plan)
        set_up(actor, new, hall.tables, hall.minutes)
        for entry in old.entries.filter(blind_draw=False).exclude(players__anonymous=True):
            copy = entries.enter(
                actor, new, [] if entry.team else list(entry.players.all()), title=entry.title, team=entry.team
            )
            Entry.objects.filter(pk=copy.pk).update(pinned_table=entry.pinned_table)
        new.series.set(old.series.all())
    return new


def _enter(actor: User, competition: Competition, people: Sequence[Player], paid: bool, title: str = "") -> Entry:
    alone = Single.objects.filter(hall=competition.pk, player__in=people)
    entry = entries.enter(actor, competition, people, title=title)
    entry.checked_in, entry.blind_draw = True, alone.count() == 2
    entry.paid = paid or alone.filter(paid=True).count() == 2
    entry.save(update_fields=["checked_in", "paid", "blind_draw"])
    # Half a pair who has paid is remembered, so that the desk asks only the other.
    alone.filter(paid=False).delete()
    return entry


def _next_name(old: Competition) -> str:
    """Club Night leads to Club Night 2, and that to Club Night 3."""
    taken = {name_key(name) for name in old.club.competitions.values_list("name", flat=True)}
    found = re.fullmatch(r"(.*?)\s+(\d{1,4})", old.name)
    stem, number = (found[1], int(found[2])) if found else (old.name, 1)
    while name_key(name := f"{stem[:74]} {number + 1}") in taken:
        number += 1
    return name
