"""Builds the links to live tables that other pages show."""

from collections.abc import Iterable
from typing import NamedTuple

from django.db.models import Q, QuerySet

from games.models import Table
from games.play.participants import Person
from games.play.table_state import open_tables
from games.tables import lobby
from tournaments.competitions.matches import match_queries, online_matches
from tournaments.models import Club, Match, Player, Side, User


class TableLink(NamedTuple):
    url: str
    title: str
    #: The line-up in words, such as "Ann Lee v Bo King".
    players: str
    match_id: int | None
    #: Whether the viewer has a seat at the table.
    seated: bool = False
    own_turn: bool = False
    #: The place is set if the match has no table yet because the site is full. `url` is then the match's page.
    place_in_queue: int = 0


def user_links(user: User, club: Club | None = None) -> list[TableLink]:
    """Return links to a user's open tables, with their own turns first, and then to their queued matches."""
    tables, players = lobby.own_tables(Person(user)), user.players.all()
    if club:
        tables, players = tables.filter(club=club), players.filter(club=club)
    return sorted(_table_links(Person(user), tables), key=lambda link: not link.own_turn) + _queue_links(players)


def player_links(player: Player) -> list[TableLink]:
    """Return links to the open tables and queued matches of a player who has come by private link."""
    person = Person(linked=player)
    return _table_links(person, lobby.own_tables(person)) + _queue_links([player])


def match_links(viewer: User | None, matches: QuerySet[Match]) -> list[TableLink]:
    """Return links to the open tables of the given matches, leaving out any match that has ended."""
    return _table_links(Person(viewer), open_tables().filter(match__in=matches.filter(state__in=Match.OPEN)))


def _table_links(viewer: Person, tables: QuerySet[Table]) -> list[TableLink]:
    return [
        TableLink(row.table.get_absolute_url(), row.table.title, row.players, row.table.match_id, row.own, row.own_turn)
        for row in lobby.describe_tables(viewer, tables)
    ]


def _queue_links(players: Iterable[Player]) -> list[TableLink]:
    """Return a link to each of the players' matches that is waiting for a table because the site is full."""
    places = {pk: place for place, pk in enumerate(online_matches.queued_matches().values_list("pk", flat=True), 1)}
    if not places:
        return []
    sides = Side.objects.filter(Q(entry__players__in=players) | Q(partner__players__in=players))
    queued_ids = sides.filter(match__queued_at__isnull=False).values("match")
    return [
        TableLink(
            url=match.get_absolute_url(),
            title=f"{match.stage.competition} · {match.label}",
            players=" v ".join(map(str, match.sides.all())),
            match_id=match.pk,
            place_in_queue=places[match.pk],
        )
        for match in match_queries.matches_with_sides().filter(pk__in=queued_ids)
        if match.pk in places
    ]
