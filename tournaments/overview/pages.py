from django.conf import settings
from django.core.paginator import Paginator
from django.db.models import Count, Prefetch, Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from tournaments.clubs.permissions import Access, Power, may_found_clubs, open_club
from tournaments.clubs.rendering import club_page
from tournaments.competitions.matches import with_sides
from tournaments.live_play import live_play
from tournaments.models import Club, Competition, Entry, Match, Pool, Result, Side, User
from tournaments.ratings.leaderboard import leaderboard
from tournaments.results import friendlies
from tournaments.web.forms import visitor


def home(request: HttpRequest) -> HttpResponse:
    user = visitor(request)
    clubs = Club.objects.annotate(player_count=Count("players", filter=Q(players__staged=False)))
    public = clubs.filter(is_public=True).order_by("-player_count", "name")
    if user is None:
        return render(request, "overview/welcome.html", {"public": public[:12], "open": settings.SIGNUP == "open"})
    own = list(clubs.filter(memberships__user=user).order_by("name"))
    context = {
        "clubs": own,
        "revision": sum(club.revision for club in own),
        "public": public.exclude(pk__in=[club.pk for club in own])[:12],
        "play_links": live_play().play_links(user),
        "on_paper": _next_on_paper(user),
        "friendlies": friendlies.waiting_for(user),
        "may_found": may_found_clubs(user),
    }
    return render(request, "overview/home.html", context)


def club(request: HttpRequest, slug: str) -> HttpResponse:
    user = visitor(request)
    access = open_club(user, slug)
    competitions = _competitions(access.club)
    boards = [(pool, label, leaderboard(access.club, pool, limit=5)) for pool, label in Pool.choices]
    return club_page(
        request,
        access,
        "overview/club.html",
        play_links=live_play().play_links(user, access.club) if user else [],
        current=competitions.exclude(state=Competition.State.FINISHED),
        finished=competitions.filter(state=Competition.State.FINISHED)[:3],
        boards=[board for board in boards if board[2]],
        results=_results(access.club)[:6],
        friendlies=_waiting(access),
        player_count=access.club.players.count(),
    )


def competitions(request: HttpRequest, slug: str) -> HttpResponse:
    access = open_club(visitor(request), slug)
    page = Paginator(_competitions(access.club), 30).get_page(request.GET.get("page"))
    return club_page(request, access, "overview/competitions.html", page=page)


def results(request: HttpRequest, slug: str) -> HttpResponse:
    access = open_club(visitor(request), slug)
    page = Paginator(_results(access.club), 30).get_page(request.GET.get("page"))
    return club_page(request, access, "overview/results.html", page=page, friendlies=_waiting(access))


def _waiting(access: Access) -> list[Result]:
    return (
        list(friendlies.waiting_for(access.user, access.club, scoring=access.has(Power.SCORE))) if access.user else []
    )


def _next_on_paper(user: User) -> list[Match]:
    """Each match with a report to look at, and the earliest unplayed one in each competition."""
    own = Side.objects.filter(Q(entry__players__user=user) | Q(partner__players__user=user)).values("match")
    matches = with_sides().filter(pk__in=own, state__in=Match.OPEN).order_by("round", "pk")
    firsts = {
        match.stage.competition_id: match for match in reversed(matches) if not match.online and match.state == "ready"
    }
    return [match for match in matches if match.state in ("reported", "disputed")] + list(firsts.values())


def _competitions(club: Club) -> QuerySet[Competition]:
    champions = Prefetch("champion", Entry.objects.prefetch_related("players"))
    return (
        club.competitions.annotate(entry_count=Count("entries", filter=Q(entries__waiting=False)))
        .prefetch_related(champions)
        .order_by("-pk")
    )


def _results(club: Club) -> QuerySet[Result]:
    standing = club.results.filter(status=Result.Status.STANDS).reverse()
    return standing.select_related("match__stage__competition").prefetch_related("sides__line_up", "sides__entry")
