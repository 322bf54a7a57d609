"""The one seam upward: what the record needs from live play. `settings.LIVE_PLAY` names who provides it."""

from collections.abc import Collection
from datetime import datetime
from functools import cache
from typing import Any, NamedTuple, Protocol

from django.conf import settings
from django.utils.module_loading import import_string

from tournaments.models import Club, Competition, Match, Player, User


class TableLink(NamedTuple):
    url: str
    title: str
    #: Who is playing, such as "Ann Lee v Bo King".
    players: str
    match_id: int | None
    #: Whether the person who asked has a seat there.
    seated: bool
    own_turn: bool
    #: Set if the match has no table yet because the site is full. `url` is then the match's page.
    place_in_queue: int = 0


class FlagLink(NamedTuple):
    url: str
    title: str
    raised_by: str


class SlowTurn(NamedTuple):
    user: User
    #: The same for as long as this turn keeps its deadline.
    key: str
    url: str
    title: str
    club_id: int | None
    deadline: datetime
    time_zone: str


class PlayerStats(NamedTuple):
    """Totals over a player's finished live games."""

    games: int
    #: Hands played out for High, Low, Jack and Game, and in how many the player took each.
    hands: int
    high: int
    low: int
    jack: int
    game_won: int
    hang_jacks: int
    chances_to_beg: int
    begs: int
    #: Auctions won, and how many of those bids were made.
    bids: int
    bids_made: int


class LivePlay(Protocol):
    def align(self, match_id: int) -> None:
        """After the commit, open, continue or close a match's tables to suit it. Safe to repeat."""

    def play_links(self, user: User, club: Club | None = None) -> list[TableLink]:
        """The open tables at which a person has a seat, and their matches that are waiting for one."""

    def links_of(self, player: Player) -> list[TableLink]:
        """The same for a player who has come by their private link."""

    def match_links(self, user: User | None, competition: Competition) -> list[TableLink]:
        """The open tables of a competition's matches."""

    def flag_links(self, user: User, club: Club | None = None) -> list[FlagLink]:
        """The flagged games that wait for this person, as an organiser."""

    def arrivals(self, match: Match) -> dict[int, datetime]:
        """Return when each entry first had a whole line-up sit down at one of the match's tables."""

    def release(self, match_ids: Collection[int]) -> None:
        """Detach and close the tables of matches that are about to be deleted. Call it under the club's lock."""

    def unseat_former_members(self, club: Club) -> None:
        """After the commit, take away the seats at the club's open tables of accounts that are no longer members."""

    def slow_turns(self, since: datetime) -> list[SlowTurn]:
        """The turns in slow games that have been waiting since before then."""

    def figures(self, player: Player) -> PlayerStats: ...

    def games_of(self, player: Player) -> list[dict[str, Any]]:
        """A player's finished games as plain values: when, which seat was theirs, and the record."""

    def merge_players(self, kept: Player, gone: Player) -> None:
        """Give one player's seats and games to another. Refuses if the two ever shared a table."""

    def forget(self, player: Player) -> None:
        """Cut every tie between a player's games and their account. Call it while the player still has one."""


@cache
def live_play() -> LivePlay:
    provider: LivePlay = import_string(settings.LIVE_PLAY)()
    return provider
