"""Declares what competitions and clubs need from live play.

`tournaments` cannot import `games`, so `settings.LIVE_PLAY` names the class that implements this interface.
"""

from collections.abc import Collection
from datetime import datetime
from functools import cache
from typing import NamedTuple, Protocol

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.utils.module_loading import import_string

from engine.bots.coach.accuracy import Accuracy
from tournaments.models import Club, Competition, Match, Player, User


class DuplicatePlace(NamedTuple):
    entry_id: int
    place: int
    #: How many deals the entry has finished.
    played: int
    matchpoints: float
    possible: int
    #: This is from 0 to 1, or None if there is nobody to compare with.
    share: float | None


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

    def sync_duplicate(self, competition: Competition) -> None:
        """Shuffle a duplicate's deals, or bring them into step with its entries, its closing time and its end.

        The caller holds the club's lock. This refuses an unfair change, such as a late entry after the end.
        """

    def discard_duplicate(self, competition: Competition) -> None:
        """Delete a duplicate's deals, and close its tables. The caller holds the club's lock."""

    def entries_at_duplicate_tables(self, competition: Competition) -> dict[int, bool]:
        """Return, for each entry that has had a table in a duplicate, whether it has been dealt any cards."""

    def rank_duplicate(self, competition: Competition, viewer: User | None = None) -> list[DuplicatePlace]:
        """Return a duplicate's places, best first, on the deals that the viewer may see."""

    def show_duplicate(self, request: HttpRequest, competition: Competition) -> HttpResponse:
        """Render the page of a duplicate that has started."""


@cache
def live_play() -> LivePlay:
    provider: LivePlay = import_string(settings.LIVE_PLAY)()
    return provider
