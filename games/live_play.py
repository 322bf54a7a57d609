"""Implements `tournaments.live_play.LivePlay`, the interface through which `tournaments` reaches live play."""

from collections.abc import Collection
from datetime import datetime
from functools import partial

from django.db import transaction
from django.http import HttpRequest, HttpResponse

from core.after_commit import queue_task
from engine.bots.coach.accuracy import Accuracy
from games.coach import accuracy
from games.duplicate import competitions, views
from games.history import player_data
from games.tables import former_members, match_tables
from tournaments.live_play import DuplicatePlace, LivePlay
from tournaments.models import Club, Competition, Match, Player, User


class LiveTables(LivePlay):
    def open_tables(self, match_ids: Collection[int]) -> None:
        if match_ids:
            queue_task("games.open_tables", *match_ids)

    def sync_tables(self, match_id: int) -> None:
        queue_task("games.sync_tables", match_id)

    def release_tables(self, match_ids: Collection[int]) -> None:
        match_tables.release_tables(match_ids)

    def arrival_times(self, match: Match) -> dict[int, datetime]:
        return match_tables.arrival_times(match)

    def load_accuracies(self, player_ids: Collection[int], pool: str, before: datetime | None) -> dict[int, Accuracy]:
        return accuracy.load_accuracies(player_ids, pool, before)

    def unseat_former_members(self, club: Club) -> None:
        transaction.on_commit(partial(former_members.unseat_former_members, club), robust=True)

    def show_new_name(self, person: Player | User) -> None:
        player_data.show_new_name(person)

    def sync_duplicate(self, competition: Competition) -> None:
        competitions.sync_set(competition)

    def discard_duplicate(self, competition: Competition) -> None:
        competitions.discard_set(competition)

    def entries_at_duplicate_tables(self, competition: Competition) -> dict[int, bool]:
        return competitions.entries_at_tables(competition)

    def rank_duplicate(self, competition: Competition, viewer: User | None = None) -> list[DuplicatePlace]:
        return competitions.list_places(competition, viewer)

    def show_duplicate(self, request: HttpRequest, competition: Competition) -> HttpResponse:
        return views.show_set(request, competition.deal_set.code)
