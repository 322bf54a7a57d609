"""Views of leagues, seasons and divisions that anyone who can see the club may read. They need no JavaScript."""

from typing import Any

from csp.decorators import csp_replace
from django.db.models import Prefetch, prefetch_related_objects
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils.html import escape
from django.utils.safestring import SafeString
from django.views.decorators.clickjacking import xframe_options_exempt

from core.errors import NotFound
from tournaments.accounts.requests import current_user
from tournaments.clubs.permissions import Access, Power, open_club
from tournaments.clubs.views import shared_parts
from tournaments.clubs.views.rendering import absolute_url, render_club_page
from tournaments.competitions.setup import open_competition
from tournaments.leagues import closing, feeds, seasons
from tournaments.leagues.division_summary import DivisionSummary
from tournaments.leagues.late_results import outstanding
from tournaments.models import Entry, Season
from tournaments.models.collation import by_name

_TABS = ("table", "fixtures", "results", "averages")


def league_list(request: HttpRequest, slug: str) -> HttpResponse:
    access = open_club(current_user(request), slug)
    champions = Prefetch("competitions__champion", Entry.objects.prefetch_related("players"))
    with_champions = Prefetch("seasons", seasons.with_competitions().prefetch_related(champions))
    leagues, series = by_name(access.club.leagues.prefetch_related(with_champions)), access.club.series.all()
    return render_club_page(request, access, "tournaments/leagues/leagues.html", leagues=leagues, all_series=series)


def season_detail(request: HttpRequest, season_id: int) -> HttpResponse:
    access, season = seasons.open_season(current_user(request), season_id)
    prefetch_related_objects(list(season.competitions.all()), "champion__players")
    return render_club_page(
        request,
        access,
        "tournaments/leagues/season.html",
        season=season,
        summaries=DivisionSummary.for_season(season),
        has_fixtures=seasons.has_fixtures(season),
        all_finished=not closing.unfinished_competitions(season),
        outstanding=outstanding.outstanding_matches(season).count() if access.has(Power.SCORE) else 0,
        warnings=closing.promotion_warnings(season),
        following=Season.objects.filter(previous=season).first(),
    )


def division_detail(request: HttpRequest, competition_id: int) -> HttpResponse:
    access, context = _division_context(request, competition_id, in_own_zone=True)
    competition, entry = context["competition"], context["entry"]
    team = entry.team if entry else None
    query = {"view": context["tab"]} | ({"entry": entry.id} if entry else {})
    embed = escape(absolute_url(request, reverse("leagues:embed", args=[competition_id], query=query)))
    context |= {
        "feed_of": team or competition,
        "feed": absolute_url(request, feeds.feed_path(team or competition, access.user)),
        "embed_code": f'<iframe src="{embed}" title="League {context["tab"]}" width="100%" height="520"></iframe>',
    }
    return render_club_page(request, access, "tournaments/leagues/division.html", **context)


@xframe_options_exempt
@csp_replace({"frame-ancestors": ["*"]})  # type: ignore[arg-type]  # its types allow a view no arguments
def embed(request: HttpRequest, competition_id: int) -> HttpResponse:
    """Render a division for any site to frame. The page shows no user and no controls, whoever is signed in."""
    _, context = _division_context(request, competition_id, in_own_zone=False)
    if not context["competition"].club.is_public:
        raise NotFound("A private club’s tables cannot be embedded.")
    return render(request, "tournaments/leagues/embed.html", context)


def calendar_feed(request: HttpRequest, token: str) -> HttpResponse:
    from tournaments.leagues.calendars import render_calendar  # icalendar is slow to load, and is needed only here.

    content = render_calendar(feeds.parse_token(token), lambda path: absolute_url(request, path))
    return HttpResponse(content, content_type="text/calendar; charset=utf-8", headers={"X-Robots-Tag": "noindex"})


def _division_context(request: HttpRequest, competition_id: int, *, in_own_zone: bool) -> tuple[Access, dict[str, Any]]:
    access, competition = open_competition(current_user(request), competition_id)
    if (season := competition.season) is None:
        raise NotFound("This event is not part of a season.")
    tabs = _TABS if competition.level else _TABS[1:]
    tab = request.GET["view"] if request.GET.get("view") in tabs else tabs[0]
    wanted = request.GET.get("entry") if tab in ("fixtures", "results") else None
    entries = competition.entries.filter(waiting=False) if wanted else ()
    entry = next((entry for entry in entries if str(entry.pk) == wanted), None)
    zone, entry_id = access.user.time_zone if access.user and in_own_zone else "", entry.pk if entry else None

    def render_tab() -> SafeString:
        summary = DivisionSummary(seasons.reload_season(season), competition)
        context = {"summary": summary, "tab": tab, "weeks": summary.weeks(tab == "results", entry_id)}
        return shared_parts.render_part("tournaments/leagues/division_tab.html", competition, context, reader_zone=zone)

    content = shared_parts.get_or_build(competition, ("division", tab, entry_id, zone), render_tab)
    context = {"season": season, "competition": competition, "tabs": tabs, "tab": tab, "entry": entry}
    return access, context | {"content": content}
