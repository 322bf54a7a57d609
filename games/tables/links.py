"""Builds the links to live tables that other pages show."""

from collections.abc import Iterable
from typing import NamedTuple

from django.db.models import OuterRef, Q, QuerySet, Subquery

import engine
from games.matchmaking import challenges
from games.models import Contender, DealSet, Seat, Table
from games.play.participants import Person
from games.play.table_state import open_tables
from games.tables import lobby
from tournaments.competitions.matches import match_queries, online_matches
from tournaments.models import Club, Competition, Match, Player, Side, User
from tournaments.models.hosting import club_is_open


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
    #: The words on the button that follows the link.
    action: str = "Play"


def user_links(user: User, club: Club | None = None) -> list[TableLink]:
    """Return links to a user's open tables, with their own turns first, and to their challenges and queued matches."""
    tables, players = lobby.own_tables(Person(user)), user.players.all()
    if club:
        tables, players = tables.filter(club=club), players.filter(club=club)
    own = sorted(_table_links(Person(user), tables), key=lambda link: not link.own_turn)
    return own + challenge_links(user, club) + _deal_links(players) + _queue_links(players)


def link_to_continue(person: Person) -> TableLink | None:
    """Return a link to the most pressing of a person's games in play, if they have any."""
    begun = lobby.own_tables(person).exclude(state=Table.State.WAITING) if person else Table.objects.none()
    listing = min(lobby.describe_tables(person, begun), key=lobby.by_urgency, default=None)
    return link_to(listing) if listing else None


def challenge_links(user: User, club: Club | None = None) -> list[TableLink]:
    """Return links to the open challenges that a user has received or made."""

    def name_of(party: str) -> Subquery:
        players = Player.objects.filter(club=OuterRef(f"{party}__club"), user=OuterRef(f"{party}__user"))
        return Subquery(players.values("name")[:1])

    rows = challenges.open_challenges(user).filter(Q(challenger__club=club) if club else Q())
    links = []
    for row in rows.annotate(sender=name_of("challenger"), receiver=name_of("opponent")):
        if row.challenger.user == user:
            words, action = f"You have challenged {row.receiver or row.opponent.user}", "View"
        else:
            words, action = f"{row.sender or row.challenger.user} challenges you", "Answer"
        links.append(TableLink(row.get_absolute_url(), engine.PRESETS[row.preset].title, words, None, action=action))
    return links


def link_to(row: lobby.TableListing) -> TableLink:
    table, action = row.table, "Continue" if row.has_begun else "Play"
    url = table.get_absolute_url()
    return TableLink(url, table.title, row.players, table.match_id, row.own, row.own_turn, action=action)


def player_links(player: Player) -> list[TableLink]:
    """Return links to the open tables and queued matches of a player who has come by private link."""
    person = Person(linked=player)
    return _table_links(person, lobby.own_tables(person)) + _deal_links([player]) + _queue_links([player])


def match_links(viewer: User | None, matches: QuerySet[Match]) -> list[TableLink]:
    """Return links to the open tables of the given matches, leaving out any match that has ended."""
    return _table_links(Person(viewer), open_tables().filter(match__in=matches.filter(state__in=Match.OPEN)))


def own_competition_links(user: User, competition: Competition) -> list[TableLink]:
    """Return links to a competition's open tables at which a user, who may see the competition, has a seat."""
    person = Person(user)
    own = Seat.objects.filter(person.seats).values("table")
    tables = open_tables().filter(pk__in=own, match__stage__competition=competition, match__state__in=Match.OPEN)
    return [link for link in _table_links(person, tables) if link.seated]


def _table_links(viewer: Person, tables: QuerySet[Table]) -> list[TableLink]:
    return [link_to(row) for row in lobby.describe_tables(viewer, tables)]


def _deal_links(players: Iterable[Player]) -> list[TableLink]:
    """Return a link to each duplicate against bots that one of the players has entered and not yet begun."""
    entered = Contender.objects.filter(entry__players__in=players, ranked=True, deal_set__state=DealSet.State.OPEN)
    not_begun = entered.filter(club_is_open("deal_set__club")).exclude(results__table__isnull=False)
    return [
        TableLink(each.deal_set.get_absolute_url(), each.deal_set.title, "Your deals are waiting", None)
        for each in not_begun.select_related("deal_set")
        if not each.deal_set.movement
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
