from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_safe

from games.coach.accuracy import report_accuracy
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

_RESULTS_PER_PAGE = 15
#: Only this many opponents and partners are listed, until the viewer asks for everyone.
_SHORT_LIST_LENGTH = 6


@require_safe
def player_profile(request: HttpRequest, player_id: int) -> HttpResponse:
    player = find_player(player_id)
    access = require(current_user(request), player.club, Power.SEE)
    ratings = {pool: row for pool in Pool.values for row in _leaderboard_rows(player, pool)}
    pool = request.GET.get("pool", "")
    if pool not in Pool.values:
        pool = max(ratings, key=lambda pool: ratings[pool].games, default=Pool.SINGLES.value)
    accuracy = {pool: report_accuracy(player, pool) for pool in Pool.values}
    results = ResultsHistory(player, pool)
    opponents, partners, history = results.opponents(), results.partners(), results.rating_history()
    against = next((tally for tally in opponents if str(tally.player.pk) == request.GET.get("against")), None)
    records = results.records_against(against.player) if against else results.records
    page = Paginator(records[::-1], _RESULTS_PER_PAGE).get_page(request.GET.get("page"))
    limit = None if request.GET.get("show") == "all" else _SHORT_LIST_LENGTH
    return render_club_page(
        request,
        access,
        "overview/players/profile.html",
        player=player,
        pool=pool,
        pools=[(value, label, ratings.get(value), accuracy[value]) for value, label in Pool.choices],
        chart=draw_chart(history) if history else None,
        history=history,
        peak=max(history[1:], key=lambda point: point.rating, default=None),
        page=page,
        result_rows=results.build_rows(list(page)),
        against=against,
        opponents=opponents[:limit],
        partners=partners[:limit],
        is_shortened=limit and max(len(opponents), len(partners)) > limit,
        honours=Honour.objects.filter(entry__players=player).select_related("entry__competition").reverse(),
        accuracy=accuracy[pool],
        live_stats=total_player_stats(player),
        replaying=rebuilding.progress(player.club) is not None,
    )


def _leaderboard_rows(player: Player, pool: str) -> list[LeaderboardRow]:
    """Return the player's row of a pool's leaderboard, in a list that is empty if they have no rating there."""
    board = Leaderboard(player.club, pool, bots=bool(player.bot))
    return board.lines([standing for standing in board.standings if standing.player_id == player.pk])
