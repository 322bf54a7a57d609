from collections.abc import Sequence
from typing import Any

from django.conf import settings
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone

from games.tables import flags, links
from overview import directory
from overview.agenda import build_agenda, list_entered_events
from tournaments.accounts.requests import SignedInRequest, current_user
from tournaments.accounts.withholding import notice_is_deliverable
from tournaments.clubs.permissions import can_found_clubs, joined_clubs
from tournaments.clubs.views.rendering import absolute_url
from tournaments.leagues import feeds
from tournaments.models import Club, Notice, User
from tournaments.models.hosting import club_is_open
from tournaments.results import friendlies

_MAX_PUBLIC_CLUBS = 12


def home(request: HttpRequest) -> HttpResponse:
    user, featured = current_user(request), directory.featured_clubs()
    if user is None:
        context = {"public_clubs": featured[:_MAX_PUBLIC_CLUBS], "signup_is_open": settings.SIGNUP == "open"}
        return render(request, "overview/welcome.html", context)
    own = list(directory.with_player_counts(joined_clubs(user)))
    closed = user.memberships.exclude(club_is_open("club")).select_related("club").order_by("club__sort_key")
    context = _shared_context(user, own) | {
        "public_clubs": featured.exclude(pk__in=[club.pk for club in own])[:_MAX_PUBLIC_CLUBS],
        "closed_memberships": closed,
        "agenda": sorted(build_agenda(user), key=lambda item: not item.task)[:4],
        "may_found": can_found_clubs(user),
    }
    return render(request, "overview/home.html", context)


@login_required
def my_matches(request: SignedInRequest) -> HttpResponse:
    user = request.user
    if request.method == "POST":
        # A notice that came after the page was shown stays unread.
        newest = request.POST.get("newest", "")[:18]
        notices = user.notices.filter(pk__lte=int(newest)) if newest.isdecimal() else user.notices.all()
        notices.filter(read_at=None).update(read_at=timezone.now())
        return redirect("overview:my-matches")
    items, players = build_agenda(user), user.players.filter(club_is_open("club")).select_related("club")
    shown = user.notices.filter(notice_is_deliverable()).exclude(kind__in=[Notice.Kind.ADDRESS, Notice.Kind.RESET])
    context = _shared_context(user, list(joined_clubs(user))) | {
        "to_do": [item for item in items if item.task],
        "coming": [item for item in items if not item.task],
        "notices": shown[:30],
        "unread": shown.filter(read_at=None).exists(),
        "mail_is_on": settings.MAIL_IS_ON,
        "feeds": [(f"{player} at {player.club}", absolute_url(request, feeds.feed_path(player))) for player in players],
    }
    return render(request, "overview/my_matches.html", context)


def _shared_context(user: User, clubs: Sequence[Club]) -> dict[str, Any]:
    """Return the context for `home` and `my_matches`. Its `revision` makes them refresh when any club changes."""
    return {
        "clubs": clubs,
        "revision": sum(club.revision for club in clubs),
        "entered": list_entered_events(user),
        "play_links": links.user_links(user),
        "flags": flags.unsettled_flags(user),
        "friendlies": friendlies.list_unconfirmed(user),
    }
