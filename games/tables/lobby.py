"""Lists the tables that a person sits at, could join or could watch."""

from typing import NamedTuple

from django.db.models import Count, Exists, OuterRef, Prefetch, Q, QuerySet
from django.utils import timezone

import engine
from engine.text.commentary import side_name
from games.models import Game, Outing, Seat, Table
from games.play.participants import Person
from games.play.table_state import TableState, load_states, open_tables
from tournaments.clubs.permissions import joined_clubs, visible_clubs
from tournaments.models.accounts import Listing
from tournaments.pairing.clocks import HOUR

_MAX_LISTED = 30
_MAX_FINISHED = 10


class TableListing(NamedTuple):
    table: Table
    #: The line-up in words, such as "Ann Lee v Bo King".
    players: str
    seated_names: list[str]
    open_seats: int
    scores: tuple[int, ...]
    rules: engine.Rules
    #: Whether the viewer has a seat at the table.
    own: bool
    own_turn: bool

    @property
    def has_begun(self) -> bool:
        return self.table.state != Table.State.WAITING


class FinishedGame(NamedTuple):
    game: Game
    players: str
    #: None if the game ended level.
    won: bool | None


def describe_tables(viewer: Person, tables: QuerySet[Table]) -> list[TableListing]:
    return [_describe_table(viewer, state) for state in load_states(list(tables))]


def _describe_table(viewer: Person, state: TableState) -> TableListing:
    own_seat = next((seat for seat in state.seats if viewer.has_claim_to(seat)), None)
    return TableListing(
        state.table,
        players=_describe_sides(state.game.rules, state.names),
        seated_names=[str(seat) for seat in state.seats if seat.controller],
        open_seats=sum(seat.is_open for seat in state.seats),
        scores=state.game.scores,
        rules=state.game.rules,
        own=own_seat is not None,
        own_turn=own_seat is not None and own_seat == state.to_act,
    )


def by_urgency(listing: TableListing) -> tuple[bool, bool, bool, float]:
    """Return a key for sorting a person's tables: games in play come first, and of those any with a clock running."""
    clock_is_running = listing.own_turn and listing.table.deadline is not None
    return not listing.has_begun, not clock_is_running, not listing.own_turn, -listing.table.changed_at.timestamp()


def own_tables(person: Person) -> QuerySet[Table]:
    return open_tables().filter(_club_is_visible(person), pk__in=Seat.objects.filter(person.seats).values("table"))


def joinable_tables(person: Person) -> QuerySet[Table]:
    """Return listed tables with an open seat. Unless its game is slow, a table must be on someone's screen."""
    clubs = joined_clubs(person.user).values("pk") if person.user else []
    open_seat = Seat.objects.filter(table=OuterRef("pk"), controller="", player=None, user=None, guest="")
    attended = Q(watched_until__gt=timezone.now()) | Q(turn_seconds__gte=HOUR)
    tables = _listed_tables_of_others(person).filter(attended, Q(club=None) | Q(club__in=clubs), Exists(open_seat))
    return tables.filter(state=Table.State.WAITING).order_by("-pk")[:_MAX_LISTED]


def watchable_tables(person: Person) -> QuerySet[Table]:
    """Return the listed games in play, starting with featured accounts' and then those with the most people."""
    visible = Q(club=None) | Q(club__in=visible_clubs(person.user))
    tables = _listed_tables_of_others(person).filter(visible).exclude(state=Table.State.WAITING)
    featured = Exists(Seat.objects.filter(table=OuterRef("pk"), user__listing=Listing.FEATURED))
    ranked = tables.annotate(featured=featured, people=Count("seats", filter=Q(seats__bot="")))
    return ranked.order_by("-featured", "-people", "-pk")[:_MAX_LISTED]


def finished_games(person: Person) -> list[FinishedGame]:
    """Return a person's latest finished games, newest first."""
    everyone = Prefetch("game__outings", Outing.objects.select_related("player", "user"))
    outings = Outing.objects.filter(
        person.rows, _club_is_visible(person, "game__table__club"), game__table__deal_set=None
    )
    games = []
    for outing in outings.select_related("game__table").prefetch_related(everyone).order_by("-game")[:_MAX_FINISHED]:
        game, rules = outing.game, engine.Rules.from_dict(outing.game.start["rules"])
        players = _describe_sides(rules, list(map(str, game.outings.all())))
        won = None if game.winner is None else rules.side_of(outing.number) == game.winner
        games.append(FinishedGame(game, players, won))
    return games


def _club_is_visible(person: Person, club_field: str = "club") -> Q:
    """Return a filter that hides the tables of private clubs that the person cannot see, such as one they left."""
    linked = Q((club_field, person.linked.club_id)) if person.linked else Q()
    return Q((club_field, None)) | Q((f"{club_field}__in", visible_clubs(person.user))) | linked


def _listed_tables_of_others(person: Person) -> QuerySet[Table]:
    unwanted = Seat.objects.filter(Q(user__listing=Listing.HIDDEN) | Q(user__is_active=False), table=OuterRef("pk"))
    return open_tables().filter(~Exists(unwanted), listed=True).exclude(pk__in=own_tables(person))


def _describe_sides(rules: engine.Rules, names: list[str]) -> str:
    return " v ".join(side_name(rules, side, names) for side in range(rules.sides))
