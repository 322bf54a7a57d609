from django.conf import settings
from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.db.models import Count, Prefetch, Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone

from core.forms import SignedInRequest, current_user
from overview.agenda import build_agenda
from tournaments.clubs.permissions import Access, Power, can_found_clubs, open_club
from tournaments.clubs.views.rendering import absolute_url, render_club_page
from tournaments.leagues import feeds
from tournaments.live_play import live_play
from tournaments.models import Club, Competition, Entry, Notice, Pool, Result, Season
from tournaments.ratings.leaderboards import load_leaderboard
from tournaments.results import friendlies


def home(request: HttpRequest) -> HttpResponse:
    user = current_user(request)
    clubs = Club.objects.annotate(player_count=Count("players", filter=Q(players__staged=False)))
    public = clubs.filter(is_public=True).order_by("-player_count", "sort_key")
    if user is None:
        return render(request, "overview/welcome.html", {"public": public[:12], "open": settings.SIGNUP == "open"})
    own = list(clubs.filter(memberships__user=user).order_by("sort_key"))
    context = {
        "clubs": own,
        "revision": sum(club.revision for club in own),
        "public": public.exclude(pk__in=[club.pk for club in own])[:12],
        "play_links": live_play().play_links(user),
        "flag_links": live_play().flag_links(user),
        "agenda": sorted(build_agenda(user), key=lambda item: not item.task)[:4],
        "friendlies": friendlies.list_unconfirmed(user),
        "may_found": can_found_clubs(user),
    }
    return render(request, "overview/home.html", context)


@login_required
def my_matches(request: SignedInRequest) -> HttpResponse:
    user = request.user
    if request.method == "POST":
        # A notice that came after the page was shown stays unread.
        newest = request.POST.get("newest", "")[:18]
        shown = user.notices.filter(pk__lte=int(newest)) if newest.isdecimal() else user.notices.all()
        shown.filter(read_at=None).update(read_at=timezone.now())
        return redirect("my-matches")
    items, clubs = build_agenda(user), list(Club.objects.filter(memberships__user=user))
    players = user.players.select_related("club")
    context = {
        "clubs": clubs,
        "revision": sum(club.revision for club in clubs),
        "play_links": live_play().play_links(user),
        "flag_links": live_play().flag_links(user),
        "friendlies": friendlies.list_unconfirmed(user),
        "to_do": [item for item in items if item.task],
        "coming": [item for item in items if not item.task],
        "notices": user.notices.exclude(kind=Notice.Kind.ADDRESS)[:30],
        "unread": user.notices.filter(read_at=None).exists(),
        "mail_is_on": settings.MAIL_IS_ON,
        "feeds": [(f"{each} at {each.club}", absolute_url(request, feeds.feed_path(each))) for each in players],
    }
    return render(request, "overview/my_matches.html", context)


def club(request: HttpRequest, slug: str) -> HttpResponse:
    user = current_user(request)
    access = open_club(user, slug)
    competitions = _competitions(access.club)
    boards = [(pool, label, load_leaderboard(access.club, pool, limit=5)) for pool, label in Pool.choices]
    return render_club_page(
        request,
        access,
        "overview/club.html",
        play_links=live_play().play_links(user, access.club) if user else [],
        flag_links=live_play().flag_links(user, access.club) if user else [],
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
