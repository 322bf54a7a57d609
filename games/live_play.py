"""Live play as the record sees it: `tournaments.live_play.LivePlay`."""

from collections.abc import Collection, Iterable
from datetime import datetime
from functools import partial
from typing import Any

from django.db import transaction
from django.db.models import Q, QuerySet
from django.urls import reverse

from core.after_commit import queue_task
from games.history import player_data, player_stats
from games.models import Table
from games.play.participants import Person
from games.play.table_state import open_tables
from games.tables import flags, former_members, lobby, match_tables, reminders
from tournaments.competitions.matches import match_queries, online_matches
from tournaments.live_play import FlagLink, LivePlay, PlayerStats, SlowTurn, TableLink
from tournaments.models import Club, Competition, Match, Player, Side, User


class LiveTables(LivePlay):
    def align(self, match_id: int) -> None:
        queue_task("games.align", match_id)

    def play_links(self, user: User, club: Club | None = None) -> list[TableLink]:
        tables = lobby.own_tables(Person(user))
        links = _links(Person(user), tables.filter(club=club) if club else tables)
        players = user.players.filter(club=club) if club else user.players.all()
        return sorted(links, key=lambda link: not link.own_turn) + _in_queue(players)

    def links_of(self, player: Player) -> list[TableLink]:
        return _links(Person(linked=player), lobby.own_tables(Person(linked=player))) + _in_queue([player])

    def match_links(self, user: User | None, competition: Competition) -> list[TableLink]:
        return _links(
            Person(user), open_tables().filter(match__stage__competition=competition, match__state__in=Match.OPEN)
        )

    def flag_links(self, user: User, club: Club | None = None) -> list[FlagLink]:
        raised = flags.unsettled_flags(user).select_related("table", "raised_by")
        return [
            FlagLink(
                reverse("games:referee", args=[flag.table.code]), flag.table.title, str(flag.raised_by or "A player")
            )
            for flag in (raised.filter(table__club=club) if club else raised)
        ]

    def arrivals(self, match: Match) -> dict[int, datetime]:
        return match_tables.arrival_times(match)

    def release(self, match_ids: Collection[int]) -> None:
        match_tables.release_tables(match_ids)

    def unseat_former_members(self, club: Club) -> None:
        transaction.on_commit(partial(former_members.unseat_former_members, club), robust=True)

    def slow_turns(self, since: datetime) -> list[SlowTurn]:
        return reminders.slow_turns(since)

    def figures(self, player: Player) -> PlayerStats:
        return player_stats.total_player_stats(player)

    def games_of(self, player: Player) -> list[dict[str, Any]]:
        return player_data.export_games(player)

    def merge_players(self, kept: Player, gone: Player) -> None:
        player_data.merge_players(kept, gone)

    def forget(self, player: Player) -> None:
        player_data.erase_player(player)


def _in_queue(players: Iterable[Player]) -> list[TableLink]:
    places = {pk: place for place, pk in enumerate(online_matches.queued_matches().values_list("pk", flat=True), 1)}
    if not places:
        return []
    theirs = Q(entry__players__in=players) | Q(partner__players__in=players)
    own = Side.objects.filter(theirs, match__queued_at__isnull=False).values("match")
    return [
        TableLink(
            match.get_absolute_url(),
            f"{match.stage.competition} · {match.label}",
            " v ".join(map(str, match.sides.all())),
            match.pk,
            seated=False,
            own_turn=False,
            place_in_queue=places[match.pk],
        )
        for match in match_queries.matches_with_sides().filter(pk__in=own)
        if match.pk in places
    ]


def _links(person: Person, tables: QuerySet[Table]) -> list[TableLink]:
    return [
        TableLink(
            each.table.get_absolute_url(), each.table.title, each.players, each.table.match_id, each.own, each.own_turn
        )
        for each in lobby.describe_tables(person, tables)
    ]
