"""Leagues as the public sees them. None of it needs JavaScript."""

from typing import Any

from csp.decorators import csp_replace
from django.db.models import Prefetch, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils import timezone
from django.utils.html import escape
from django.views.decorators.clickjacking import xframe_options_exempt

from core.errors import NotFound
from tournaments.accounts.requests import current_user
from tournaments.clubs.permissions import Access, open_club
from tournaments.clubs.views.rendering import absolute_url, render_club_page
from tournaments.competitions.setup import open_competition
from tournaments.leagues import closing, feeds, seasons
from tournaments.leagues.division_summary import DivisionSummary
from tournaments.models import Entry, Match, Season, User
from tournaments.models.collation import by_name

VIEWS = ("table", "fixtures", "results", "averages")


def league_list(request: HttpRequest, slug: str) -> HttpResponse:
    access = open_club(current_user(request), slug)
    champions = Prefetch("competitions__champion", Entry.objects.prefetch_related("players"))
    with_champions = Prefetch("seasons", seasons.with_competitions().prefetch_related(champions))
    listed = by_name(access.club.leagues.prefetch_related(with_champions))
    return render_club_page(
        request, access, "tournaments/leagues/leagues.html", leagues=listed, all_series=access.club.series.all()
    )


def season_detail(request: HttpRequest, season_id: int) -> HttpResponse:
    access, shown = seasons.open_season(current_user(request), season_id)
    own = Match.objects.filter(stage__competition__season=shown)
    undated_knockout = Q(stage__format="knockout", online=False, starts_at=None)
    return render_club_page(
        request,
        access,
        "tournaments/leagues/season.html",
        season=shown,
        boards=[DivisionSummary(shown, division) for division in shown.divisions],
        has_fixtures=seasons.has_fixtures(shown),
        all_finished=not closing.unfinished_competitions(shown),
        to_settle=own.filter(state="disputed").prefetch_related("sides__entry__players"),
        undated=own.filter(Q(postponed=True) | undated_knockout, state="ready").prefetch_related(
            "sides__entry__players"
        ),
        warnings=closing.promotion_warnings(shown),
        following=Season.objects.filter(previous=shown).first(),
    )


def division_detail(request: HttpRequest, competition_id: int) -> HttpResponse:
    access, context = _division(request, current_user(request), competition_id)
    board, entry = context["board"], context["entry"]
    team = Entry.objects.get(pk=entry.id).team if entry else None
    query = {"view": context["view"]} | ({"entry": entry.id} if entry else {})
    embed = escape(absolute_url(request, reverse("leagues:embed", args=[competition_id], query=query)))
    context |= {
        "feed_of": team or board.competition,
        "feed": absolute_url(request, feeds.feed_path(team or board.competition, access.user)),
        "embed_code": f'<iframe src="{embed}" title="League {context["view"]}" width="100%" height="520"></iframe>',
    }
    return render_club_page(request, access, "tournaments/leagues/division.html", **context)


@xframe_options_exempt
@csp_replace({"frame-ancestors": ["*"]})  # type: ignore[arg-type]  # its types allow a view no arguments
def embed(request: HttpRequest, competition_id: int) -> HttpResponse:
    """As a visitor sees it, whoever is signed in, and with nothing to press: any site may frame it."""
    _, context = _division(request, current_user(request), competition_id)
    if not context["season"].club.is_public:
        raise NotFound("A private club’s tables cannot be embedded.")
    with timezone.override(context["season"].zone):
        return render(request, "tournaments/leagues/embed.html", context | {"user": None})


def calendar_feed(request: HttpRequest, token: str) -> HttpResponse:
    content = feeds.render_calendar(feeds.parse_token(token), lambda path: absolute_url(request, path))
    return HttpResponse(content, content_type="text/calendar; charset=utf-8", headers={"X-Robots-Tag": "noindex"})


def _division(request: HttpRequest, user: User | None, competition_id: int) -> tuple[Access, dict[str, Any]]:
    access, competition = open_competition(user, competition_id)
    if competition.season is None:
        raise NotFound("This event is not part of a season.")
    board = DivisionSummary(seasons.reload_season(competition.season), competition)
    views = VIEWS if competition.level else VIEWS[1:]
    view = next((each for each in views if each == request.GET.get("view")), views[0])
    entry = next((each for each in board.sheet.entries.values() if str(each.id) == request.GET.get("entry")), None)
    entry = entry if view in ("fixtures", "results") else None
    weeks = board.weeks(view == "results", entry.id if entry else None)
    return access, {
        "season": board.season,
        "board": board,
        "views": views,
        "view": view,
        "entry": entry,
        "weeks": weeks,
    }
