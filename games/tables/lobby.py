"""Which tables a person is shown: their own, those they could join, and those they could watch."""

from typing import NamedTuple

from django.db.models import Count, Exists, OuterRef, Prefetch, Q, QuerySet
from django.utils import timezone

import engine
from engine.text.commentary import side_name
from games.models import Game, Outing, Seat, Table
from games.play.participants import Person
from games.play.table_state import TableState, open_tables
from tournaments.clubs.permissions import visible_clubs
from tournaments.models import Membership
from tournaments.pairing.clocks import HOUR

MOST_SHOWN = 30


class TableListing(NamedTuple):
    table: Table
    #: Such as "Ann Lee v Bo King".
    players: str
    #: Those who have sat down, and how many seats are open.
    seated: list[str]
    free: int
    scores: tuple[int, ...]
    rules: engine.Rules
    own: bool
    own_turn: bool


class FinishedGame(NamedTuple):
    game: Game
    players: str
    won: bool


def describe_tables(person: Person, tables: QuerySet[Table]) -> list[TableListing]:
    seats = Prefetch("seats", Seat.objects.select_related("player", "user"))
    found = []
    for table in tables.prefetch_related(seats, "club"):
        sitting = TableState(table, list(table.seats.all()), engine.replay(table.position))
        own = next((seat for seat in sitting.seats if person.has_claim_to(seat)), None)
        found.append(
            TableListing(
                table,
                players=_versus(sitting.game.rules, sitting.names),
                seated=[str(seat) for seat in sitting.seats if seat.controller],
                free=sum(seat.is_open for seat in sitting.seats),
                scores=sitting.game.scores,
                rules=sitting.game.rules,
                own=own is not None,
                own_turn=own is not None and own == sitting.to_act,
            )
        )
    return found


def own_tables(person: Person) -> QuerySet[Table]:
    return open_tables().filter(_in_sight(person), pk__in=Seat.objects.filter(person.seats).values("table"))


def joinable_tables(person: Person) -> QuerySet[Table]:
    """Those where someone is there to play, unless the game is a slow one."""
    clubs = Membership.objects.filter(user=person.user).values("club") if person.user else []
    open_seat = Seat.objects.filter(table=OuterRef("pk"), controller="", player=None, user=None, guest="")
    attended = Q(watched_until__gt=timezone.now()) | Q(turn_seconds__gte=HOUR)
    tables = _others(person).filter(attended, Q(club=None) | Q(club__in=clubs), Exists(open_seat))
    return tables.filter(state=Table.State.WAITING).order_by("-pk")[:MOST_SHOWN]


def watchable_tables(person: Person) -> QuerySet[Table]:
    """The tables with most people at them come first."""
    visible = Q(club=None) | Q(club__in=visible_clubs(person.user))
    tables = _others(person).filter(visible).exclude(state=Table.State.WAITING)
    return tables.annotate(people=Count("seats", filter=Q(seats__bot=""))).order_by("-people", "-pk")[:MOST_SHOWN]


def finished_games(person: Person, most: int = 10) -> list[FinishedGame]:
    everyone = Prefetch("game__outings", Outing.objects.select_related("player", "user"))
    own = Outing.objects.filter(person.rows, _in_sight(person, "game__table__club"))
    own = own.select_related("game__table").prefetch_related(everyone)
    found = []
    for outing in own.order_by("-game")[:most]:
        game, rules = outing.game, engine.Rules.from_dict(outing.game.start["rules"])
        players = _versus(rules, [str(each) for each in game.outings.all()])
        found.append(FinishedGame(game, players, rules.side_of(outing.number) == game.winner))
    return found


def _in_sight(person: Person, club: str = "club") -> Q:
    """Not in a private club that they have left."""
    linked = Q((club, person.linked.club_id)) if person.linked else Q()
    return Q((club, None)) | Q((f"{club}__in", visible_clubs(person.user))) | linked


def _others(person: Person) -> QuerySet[Table]:
    return open_tables().filter(listed=True).exclude(pk__in=own_tables(person))


def _versus(rules: engine.Rules, names: list[str]) -> str:
    return " v ".join(side_name(rules, side, names) for side in range(rules.sides))
