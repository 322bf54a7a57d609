from django.core.paginator import Paginator
from django.db.models import Count, Prefetch, Q, QuerySet
from django.http import HttpRequest, HttpResponse

from games.tables import flags, links
from tournaments.accounts.requests import current_user
from tournaments.clubs.permissions import Access, Power, open_club
from tournaments.clubs.views.rendering import render_club_page
from tournaments.models import Club, Competition, Entry, Pool, Result, Season
from tournaments.ratings.leaderboards import load_leaderboard
from tournaments.results import friendlies


def club(request: HttpRequest, slug: str) -> HttpResponse:
    user = current_user(request)
    access = open_club(user, slug)
    competitions = _competitions(access.club)
    boards = [(pool, label, load_leaderboard(access.club, pool, limit=5)) for pool, label in Pool.choices]
    return render_club_page(
        request,
        access,
        "overview/club.html",
        play_links=links.user_links(user, access.club) if user else [],
        flags=flags.unsettled_flags(user, access.club) if user else [],
        seasons=Season.objects.filter(league__club=access.club, closed_at=None).select_related("league"),
        current=competitions.exclude(state=Competition.State.FINISHED),
        finished=competitions.filter(state=Competition.State.FINISHED)[:3],
        boards=[board for board in boards if board[2]],
        results=_results(access.club)[:6],
        friendlies=_waiting(access),
        player_count=access.club.players.count(),
    )


def competitions(request: HttpRequest, slug: str) -> HttpResponse:
    access = open_club(current_user(request), slug)
    page = Paginator(_competitions(access.club), 30).get_page(request.GET.get("page"))
    return render_club_page(request, access, "overview/competitions.html", page=page)


def results(request: HttpRequest, slug: str) -> HttpResponse:
    access = open_club(current_user(request), slug)
    page = Paginator(_results(access.club), 30).get_page(request.GET.get("page"))
    return render_club_page(request, access, "overview/results.html", page=page, friendlies=_waiting(access))


def _waiting(access: Access) -> list[Result]:
    return (
        list(friendlies.list_unconfirmed(access.user, access.club, scoring=access.has(Power.SCORE)))
        if access.user
        else []
    )


def _competitions(club: Club) -> QuerySet[Competition]:
    champions = Prefetch("champion", Entry.objects.prefetch_related("players"))
    return (
        club.competitions.filter(season=None)
        .annotate(entry_count=Count("entries", filter=Q(entries__waiting=False)))
        .prefetch_related(champions)
        .order_by("-pk")
    )


def _results(club: Club) -> QuerySet[Result]:
    standing = club.results.filter(status=Result.Status.STANDS).reverse()
    return standing.select_related("match__stage__competition").prefetch_related("sides__line_up", "sides__entry")
