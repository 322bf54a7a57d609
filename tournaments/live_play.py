"""Declares what competitions and clubs need from live play.

`tournaments` cannot import `games`, so `settings.LIVE_PLAY` names the class that implements this interface.
"""

from collections.abc import Collection
from datetime import datetime
from functools import cache
from typing import Protocol

from django.conf import settings
from django.utils.module_loading import import_string

from engine.bots.coach.accuracy import Accuracy
from tournaments.models import Club, Match, Player, User


class LivePlay(Protocol):
    def open_tables(self, match_ids: Collection[int]) -> None:
        """After the commit, open tables in bulk for matches that have just been drawn."""

    def sync_tables(self, match_id: int) -> None:
        """After the commit, open, continue or close a match's tables to suit the match. Repeats are harmless."""

    def release_tables(self, match_ids: Collection[int]) -> None:
        """Close and detach the tables of matches that are about to be deleted. The caller holds the club's lock."""

    def arrival_times(self, match: Match) -> dict[int, datetime]:
        """Return, by entry id, when each entry first had a whole line-up seated at one of the match's tables."""

    def load_accuracies(self, player_ids: Collection[int], pool: str, before: datetime | None) -> dict[int, Accuracy]:
        """Return, by id, the accuracy of each player who has reviewed games, now or as it was at an earlier time."""

    def unseat_former_members(self, club: Club) -> None:
        """After the commit, take accounts that have left the club out of their seats at its open tables."""

    def show_new_name(self, person: Player | User) -> None:
        """After the commit, show a player's or an account's new name at the open tables where they sit."""


@cache
def live_play() -> LivePlay:
    provider: LivePlay = import_string(settings.LIVE_PLAY)()
    return provider
