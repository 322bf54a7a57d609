from typing import Any

from django.core.paginator import Paginator
from django.db.models import Count, Prefetch, Q, QuerySet
from django.http import HttpRequest, HttpResponse

from games.tables import flags, links
from overview import next_up
from tournaments.accounts.requests import current_user
from tournaments.clubs.join_requests import takes_requests
from tournaments.clubs.permissions import Access, Power, open_club
from tournaments.clubs.views.rendering import render_club_page
from tournaments.models import Club, Competition, Entry, Pool, Result, Season
from tournaments.ratings.leaderboards import load_leaderboard
from tournaments.results import friendlies


def club_home(request: HttpRequest, slug: str) -> HttpResponse:
    user = current_user(request)
    access = open_club(user, slug)
    competitions = _competitions(access.club)
    leaderboards = [(pool, label, load_leaderboard(access.club, pool, limit=5)) for pool, label in Pool.choices]
    return render_club_page(
        request,
        access,
        "overview/club.html",
        **_what_is_on(access),
        posts=access.club.news.all()[:2],
        play_links=links.user_links(user, access.club) if user else [],
        flags=flags.unsettled_flags(user, access.club) if user else [],
        finished=competitions.filter(state=Competition.State.FINISHED)[:3],
        leaderboards=[(pool, label, rows) for pool, label, rows in leaderboards if rows],
        results=_results(access.club)[:6],
        friendlies=_unconfirmed_friendlies(access),
        player_count=access.club.players.count(),
    )


def competition_list(request: HttpRequest, slug: str) -> HttpResponse:
    access = open_club(current_user(request), slug)
    page = Paginator(_competitions(access.club), 30).get_page(request.GET.get("page"))
    return render_club_page(request, access, "overview/competitions.html", page=page)


def result_list(request: HttpRequest, slug: str) -> HttpResponse:
    access = open_club(current_user(request), slug)
    page = Paginator(_results(access.club), 30).get_page(request.GET.get("page"))
    return render_club_page(
        request, access, "overview/results.html", page=page, friendlies=_unconfirmed_friendlies(access)
    )


def _what_is_on(access: Access) -> dict[str, Any]:
    """Return the next occasion, which leads the page, and the other open seasons and events, with dated ones first."""
    club = access.club
    events = list(_competitions(club).exclude(state=Competition.State.FINISHED))
    seasons = list(Season.objects.filter(league__club=club, closed_at=None).select_related("league"))
    occasions = next_up.find_occasions(club, events, seasons)
    dated, first = {occasion.subject for occasion in occasions}, next(iter(occasions), None)
    event = first.subject if first and isinstance(first.subject, Competition) else None
    own_entries = event.entries.filter(players__user=access.user, absent=False) if event and access.user else []
    own_entry, may_ask = next(iter(own_entries), None), access.has(Power.PLAY) or takes_requests(club)
    return {
        "next": first,
        "next_event": event,
        "fixtures": next_up.list_fixtures(club, first) if first and first.is_fixture else None,
        "own_entry": own_entry,
        "can_enter": event and event.takes_entries and may_ask and not own_entry,
        "later": occasions[1:],
        "seasons": [season for season in seasons if season not in dated],
        "current": [event for event in events if event not in dated],
    }


def _unconfirmed_friendlies(access: Access) -> list[Result]:
    if access.user is None:
        return []
    return list(friendlies.list_unconfirmed(access.user, access.club, scoring=access.has(Power.SCORE)))


def _competitions(club: Club) -> QuerySet[Competition]:
    champions = Prefetch("champion", Entry.objects.prefetch_related("players"))
    return (
        club.competitions.filter(season=None)
        .annotate(entry_count=Count("entries", filter=Q(entries__waiting=False)))
        .prefetch_related(champions)
        .order_by("-pk")
    )


def _results(club: Club) -> QuerySet[Result]:
    results = club.results.filter(status=Result.Status.STANDS).reverse()
    return results.select_related("match__stage__competition").prefetch_related("sides__line_up", "sides__entry")
