"""Live play as the record sees it: `tournaments.live_play.LivePlay`."""

from typing import Any

from django.db.models import Prefetch, Q, QuerySet

import engine
from engine.commentary import side_name
from games import figures, identities
from games.models import Seat, Table
from games.sitting import open_tables
from tournaments.live_play import Figures, LivePlay, TableLink
from tournaments.models import Club, Competition, Match, Player, User
from tournaments.realtime.after_commit import queue


class Tables(LivePlay):
    def align(self, match_id: int) -> None:
        queue("games.align", match_id)

    def play_links(self, user: User, club: Club | None = None) -> list[TableLink]:
        own = Seat.objects.filter(Q(user=user) | Q(controller="", player__user=user))
        tables = open_tables().filter(pk__in=own.values("table"))
        return _links(user, tables.filter(club=club) if club else tables)

    def match_links(self, user: User | None, competition: Competition) -> list[TableLink]:
        return _links(user, open_tables().filter(match__stage__competition=competition, match__state__in=Match.OPEN))

    def figures(self, player: Player) -> Figures:
        return figures.of_player(player)

    def games_of(self, player: Player) -> list[dict[str, Any]]:
        return identities.games_of(player)

    def merge_players(self, kept: Player, gone: Player) -> None:
        identities.merge_players(kept, gone)

    def forget(self, player: Player) -> None:
        identities.forget(player)


def _links(user: User | None, tables: QuerySet[Table]) -> list[TableLink]:
    links = []
    for table in tables.prefetch_related(Prefetch("seats", Seat.objects.select_related("player", "user"))):
        seats, rules = table.seats.all(), engine.Rules.from_dict(table.position["rules"])
        sides = (side_name(rules, side, [str(seat) for seat in seats]) for side in range(rules.sides))
        holders = {seat.user_id if seat.controller else seat.player and seat.player.user_id for seat in seats}
        seated = user is not None and user.pk in holders
        links.append(TableLink(table.get_absolute_url(), table.title, " v ".join(sides), table.match_id, seated))
    return links
