"""The page of today's deals, and of a club's weekly deals. Opening one stores nothing."""

from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

import engine
from core.errors import Invalid
from games.daily import playing, results, streaks
from games.daily.schedules import Schedule
from games.duplicate import secrecy, standings
from games.play import participants
from games.play.participants import Person
from games.views.admission import admit_person, origin_of, require_host
from tournaments.accounts.requests import SignedInRequest, current_user
from tournaments.clubs.permissions import Power, open_club
from tournaments.clubs.views.rendering import render_club_page

_EARLIER_SHOWN = 7


@never_cache
def show_today(request: HttpRequest) -> HttpResponse:
    person = participants.from_request(request)
    if request.method == "POST":
        require_host(request)
        return _play(request, Schedule())
    if not person.may_host:
        return redirect_to_login(request.path)
    context = _describe(Schedule(), person) | {"base": "core/base.html", "may_play": True}
    return render(request, "games/daily/page.html", context)


@never_cache
def show_week(request: HttpRequest, slug: str) -> HttpResponse:
    access = open_club(current_user(request), slug, Power.PLAY if request.method == "POST" else Power.SEE)
    if request.method == "POST":
        return _play(request, Schedule(access.club))
    # A guest has no part in a club's deals, and visitors who are not signed in may be sent one shared page.
    context = _describe(Schedule(access.club), Person(access.user))
    context |= {"base": "tournaments/clubs/base.html", "may_play": access.has(Power.PLAY)}
    return render_club_page(request, access, "games/daily/page.html", **context)


@login_required
@require_POST
def switch_weekly_deals(request: SignedInRequest, slug: str) -> HttpResponse:
    club = open_club(request.user, slug, Power.ORGANISE).club
    if (choice := request.POST.get("switch")) not in ("on", "off"):
        raise Invalid("Say whether the weekly deals are to be on or off.", "switch")
    playing.switch_weekly_deals(request.user, club, choice == "on")
    if choice == "on":
        messages.success(request, "The weekly deals are on. Members will find them on the club’s page.")
    else:
        messages.success(request, "The weekly deals are off. If this week’s have begun, they run to their end.")
    return redirect(Schedule(club).get_absolute_url())


def _play(request: HttpRequest, schedule: Schedule) -> HttpResponse:
    """Send someone to their table or, if they have finished, to their result."""
    person = admit_person(request)
    attempt = results.find_attempt(schedule.find_set(schedule.current_day()), person)
    if attempt and attempt.is_finished:
        return redirect(schedule.get_absolute_url())
    return redirect(playing.play(schedule, person, origin_of(request)))


def _describe(schedule: Schedule, person: Person) -> dict[str, Any]:
    day = schedule.current_day()
    deal_set, earlier = schedule.find_set(day), list(schedule.sets.filter(day__lt=day).reverse()[:_EARLIER_SHOWN])
    attempt, own = results.find_attempt(deal_set, person), None
    if attempt and attempt.is_finished:
        contender = secrecy.find_contender(attempt.deal_set, person)
        own = next(row for row in standings.rank_set(attempt.deal_set) if row.contender == contender)
    finished = streaks.finished_days(schedule, person.user) if person.user else set()
    return {
        "schedule": schedule,
        "day": day,
        "deal_set": deal_set,
        "preset": engine.PRESETS[deal_set.preset if deal_set else schedule.choose_game()[0]],
        "attempt": attempt,
        "own": own,
        "last_attempt": results.find_attempt(earlier[0].deal_set, person) if earlier else None,
        "streak": streaks.count_streak(schedule, person.user) if person.user else 0,
        "ends_at": schedule.span(day)[1],
        "earlier": [(each.deal_set, each.day in finished) for each in earlier],
    }
