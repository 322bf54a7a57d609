"""Starts someone on the present day's or week's deals, and turns a club's weekly deals on and off."""

from datetime import date
from typing import Any

from core.errors import Conflict, Forbidden
from games.daily import field
from games.daily.schedules import GRACE, Schedule
from games.duplicate import sets, tables
from games.models import DealSet, ScheduledSet, Table
from games.play.participants import Person
from tournaments.clubs.audit_log import audit
from tournaments.clubs.locking import lock_club
from tournaments.clubs.permissions import Power, require
from tournaments.models import Club, User


def play(schedule: Schedule, person: Person, origin: str = "") -> Table:
    """Return a person's table for the present period. The first person to ask causes its deals to be shuffled."""
    if schedule.club:
        require(person.user, schedule.club, Power.PLAY)
    elif not (person and person.may_host):
        raise Forbidden("Sign in to play today’s deals.")
    if not schedule.is_on:
        raise Conflict(f"{schedule.club} has no weekly deals at the moment.")
    day = schedule.current_day()
    # Django makes the set in the same transaction as its row, so whoever loses a race leaves no set behind.
    defaults: dict[str, Any] = {"deal_set": lambda: _create_set(schedule, day)}
    scheduled, _ = ScheduledSet.objects.get_or_create(defaults, club=schedule.club, day=day)
    return tables.play_set(scheduled.deal_set, person, origin)


def switch_weekly_deals(actor: User, club: Club, is_on: bool) -> None:
    """Turn a club's weekly deals on or off. A week that has begun runs to its end, so that nobody loses a score."""
    require(actor, club, Power.ORGANISE)
    with lock_club(club):
        if club.has_weekly_deals != is_on:
            club.has_weekly_deals = is_on
            club.save(update_fields=["has_weekly_deals"])
            audit(club, actor, "club.weekly-deals", club, f"Turned the weekly deals {'on' if is_on else 'off'}")


def _create_set(schedule: Schedule, day: date) -> DealSet:
    preset, rules = schedule.choose_game()
    closes_at = schedule.span(day)[1] + GRACE
    deal_set = sets.create_set(schedule.title(day), preset, rules, schedule.deal_count, schedule.club, closes_at)
    field.add_bots(deal_set)
    return deal_set
