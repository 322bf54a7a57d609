from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse

from tournaments.clubs.permissions import Power, open_club, require
from tournaments.clubs.players import find_player
from tournaments.clubs.rendering import club_page
from tournaments.models import Pool, Rating
from tournaments.ratings.leaderboard import leaderboard
from tournaments.web.forms import visitor


def ratings(request: HttpRequest, slug: str) -> HttpResponse:
    access = open_club(visitor(request), slug)
    rated = Rating.objects.filter(player__club=access.club)
    pool = request.GET.get("pool", "")
    if pool not in Pool.values:
        pool = rated.order_by("-pool").values_list("pool", flat=True).first() or Pool.SINGLES
    bots = request.GET.get("bots") == "shown"
    return club_page(
        request,
        access,
        "ratings/ratings.html",
        pool=pool,
        pools=Pool.choices,
        lines=leaderboard(access.club, pool, bots=bots),
        bots=bots,
        has_bots=rated.filter(pool=pool).exclude(player__bot="").exists(),
    )


def player(request: HttpRequest, player_id: int) -> HttpResponse:
    shown = find_player(player_id)
    access = require(visitor(request), shown.club, Power.SEE)
    standings = [
        (label, line)
        for pool, label in Pool.choices
        for line in leaderboard(shown.club, pool, bots=bool(shown.bot))
        if line.player == shown
    ]
    changes = (
        shown.rating_changes.reverse()
        .select_related("result__match__stage__competition")
        .prefetch_related("result__sides__line_up")
    )
    page = Paginator(changes, 25).get_page(request.GET.get("page"))
    return club_page(request, access, "ratings/player.html", player=shown, standings=standings, page=page)
