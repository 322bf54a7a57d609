"""A player's page."""

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_safe

from games.history.player_stats import total_player_stats
from tournaments.accounts.requests import current_user
from tournaments.clubs.permissions import Power, require
from tournaments.clubs.players import find_player
from tournaments.clubs.views.rendering import render_club_page
from tournaments.models import Honour, Player, Pool
from tournaments.people.results_history import ResultsHistory
from tournaments.ratings import rebuilding
from tournaments.ratings.charts import draw_chart
from tournaments.ratings.leaderboards import Leaderboard, LeaderboardRow

_RESULTS_A_PAGE, _IN_BRIEF = 15, 6


@require_safe
def player(request: HttpRequest, player_id: int) -> HttpResponse:
    shown = find_player(player_id)
    access = require(current_user(request), shown.club, Power.SEE)
    standings = {pool: line for pool in Pool.values for line in _standing(shown, pool)}
    pool = request.GET.get("pool", "")
    if pool not in Pool.values:
        pool = max(standings, key=lambda each: standings[each].games, default=Pool.SINGLES.value)
    record = ResultsHistory(shown, pool)
    opponents, partners, history = record.opponents(), record.partners(), record.history()
    against = next((each for each in opponents if str(each.player.pk) == request.GET.get("against")), None)
    lines = record.against(against.player) if against else record.lines
    page = Paginator(lines[::-1], _RESULTS_A_PAGE).get_page(request.GET.get("page"))
    most = None if request.GET.get("show") == "all" else _IN_BRIEF
    figures = total_player_stats(shown)
    return render_club_page(
        request,
        access,
        "overview/players/profile.html",
        player=shown,
        pool=pool,
        pools=[(value, label, standings.get(value)) for value, label in Pool.choices],
        chart=draw_chart(history) if history else None,
        history=history,
        peak=max(history[1:], key=lambda point: point.rating, default=None),
        page=page,
        outings=record.outings(list(page)),
        against=against,
        opponents=opponents[:most],
        partners=partners[:most],
        more=most and max(len(opponents), len(partners)) > most,
        honours=Honour.objects.filter(entry__players=shown).select_related("entry__competition").reverse(),
        live_games=figures.games,
        rates=figures.rates(),
        replaying=rebuilding.progress(shown.club) is not None,
    )


def _standing(shown: Player, pool: str) -> list[LeaderboardRow]:
    board = Leaderboard(shown.club, pool, bots=bool(shown.bot))
    return board.lines([each for each in board.standings if each.player_id == shown.pk])
