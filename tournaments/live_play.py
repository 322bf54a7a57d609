"""The one seam upward: what the record needs from live play. `settings.LIVE_PLAY` names who provides it."""

from functools import cache
from typing import NamedTuple, Protocol

from django.conf import settings
from django.utils.module_loading import import_string

from tournaments.models import Club, Competition, User


class TableLink(NamedTuple):
    url: str
    title: str
    #: Who is playing, such as "Ann Lee v Bo King".
    players: str
    match_id: int | None
    #: Whether the person who asked has a seat there.
    seated: bool


class LivePlay(Protocol):
    def align(self, match_id: int) -> None:
        """After the commit, open, continue or close a match's tables to suit it. Safe to repeat."""

    def play_links(self, user: User, club: Club | None = None) -> list[TableLink]:
        """The open tables at which a person has a seat."""

    def match_links(self, user: User | None, competition: Competition) -> list[TableLink]:
        """The open tables of a competition's matches."""


@cache
def live_play() -> LivePlay:
    provider: LivePlay = import_string(settings.LIVE_PLAY)()
    return provider
