"""Opens casual tables, which belong to no competition."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TypeAlias

import engine
from core.errors import Conflict, Forbidden, Invalid
from games.models import Controller, Seat, Table
from games.play import saving
from games.play.participants import Person
from games.play.table_state import lock_table, open_tables
from games.tables import capacity
from games.tables.seats import DEFAULT_BOT_LEVEL, create_table, reserve_seat
from tournaments.clubs.locking import broadcast_change
from tournaments.clubs.permissions import Power, require
from tournaments.models import Club, Player
from tournaments.pairing.clocks import Clock

#: A host fills each seat with a player of the club, a bot's level, "open" for whoever comes, or an unsaved seat.
SeatChoice: TypeAlias = Player | str | Seat

MAX_OPEN_TABLES = 20


@dataclass(frozen=True)
class TableSettings:
    """These are a host's choices for a new table. The host takes `host_seat`, and `other_seats` fills the rest."""

    preset: str
    rules: engine.Rules
    other_seats: Sequence[SeatChoice]
    club: Club | None = None
    rated: bool = False
    listed: bool = False
    clock: Clock = field(default_factory=Clock)
    #: This is None if the host does not play.
    host_seat: int | None = 0


def host_table(host: Person, settings: TableSettings, origin: str = "") -> Table:
    """Open a casual table. `origin` is the host's network, as hashed by `capacity.hash_network`."""
    require_can_host(host, settings.club)
    player = settings.club.players.filter(user=host.user).first() if settings.club else None
    seats = list(map(_new_seat, settings.other_seats))
    if settings.host_seat is not None:
        seats.insert(settings.host_seat, host.take(Seat(player=player, is_host=True)))
    players = [seat.player for seat in seats if seat.player]
    if len(set(players)) != len(players):
        raise Invalid("Nobody can have two seats.")
    if settings.rated and (player is None or any(seat.bot for seat in seats)):
        raise Invalid("A game is rated only if every seat has a person on the club's list of players.", "rated")
    require_clock_if_rated(settings.rated, settings.clock)

    _require_room(origin, seats)
    table = Table(
        title=engine.PRESETS[settings.preset].title, preset=settings.preset, club=settings.club, origin=origin
    )
    table.rated, table.listed = settings.rated, settings.listed
    table.turn_seconds, table.reserve_seconds = settings.clock.turn_seconds, settings.clock.reserve_seconds
    create_table(table, settings.rules, seats)
    if table.club_id:
        broadcast_change(table.club_id)
    return table


def require_clock_if_rated(rated: bool, clock: Clock) -> None:
    if rated and not clock:
        raise Invalid("A rated game needs a clock, or whoever was losing could just stop playing.", "clock")


def play_against_bots(person: Person, preset: str, origin: str = "") -> Table:
    """Open a table against bots with a preset's usual rules, or return the person's unfinished game of that kind."""
    rules = engine.preset(preset)
    unfinished = open_tables().filter(
        pk__in=_hosted_table_ids(person), preset=preset, club=None, state=Table.State.PLAYING
    )
    for table in unfinished.prefetch_related("seats"):
        if table.position["rules"] == rules.as_dict() and sum(not seat.bot for seat in table.seats.all()) == 1:
            return table
    return host_table(person, TableSettings(preset, rules, [DEFAULT_BOT_LEVEL] * (rules.players - 1)), origin)


def open_rematch(table_id: int, person: Person, origin: str = "") -> Table:
    """Return an open table with the same people in the same seats. The first person to ask becomes its host."""
    with lock_table(table_id) as state:
        old, own_seat = state.table, state.own_seat(person)
        if old.match_id or old.deal_set_id or old.state != Table.State.CLOSED:
            raise Conflict("Only a casual game that has ended can have a rematch.")
        if old.is_lesson:
            raise Conflict("A lesson has no rematch. Take it again, or start a game.")
        if existing := _find_open_rematch(old):
            return existing
        require_can_host(person, old.club, is_rematch=True)
        seats = [_copy_seat(seat) for seat in state.seats]
        person.take(seats[own_seat.number]).is_host = True
        _require_room(origin, seats)
        copied = ("title", "preset", "club", "rated", "listed", "turn_seconds", "reserve_seconds")
        new = Table(origin=origin, **{name: getattr(old, name) for name in copied})
        create_table(new, state.game.rules, seats)
        old.rematch = new
        saving.save_table(state)
    if new.club_id:
        broadcast_change(new.club_id)
    return new


def _find_open_rematch(table: Table) -> Table | None:
    """Follow a table's chain of rematches, and return the first that is still open."""
    later = table.rematch
    while later and later.state == Table.State.CLOSED:
        later = later.rematch
    return later


def _require_room(origin: str, seats: Sequence[Seat]) -> None:
    capacity.require_room_for_casual(origin, waiting=not all(seat.controller for seat in seats))


def _hosted_table_ids(person: Person) -> list[int]:
    hosting = Seat.objects.filter(person.rows, is_host=True).exclude(table__state=Table.State.CLOSED)
    return list(hosting.values_list("table", flat=True))


def require_can_host(host: Person, club: Club | None, is_rematch: bool = False) -> None:
    if club:
        require(host.user, club, Power.PLAY)
    if not (host and (host.may_host or is_rematch)):
        raise Forbidden("Sign in to start a game.")
    if len(_hosted_table_ids(host)) >= MAX_OPEN_TABLES:
        raise Conflict(f"You have {MAX_OPEN_TABLES} games open. Go to the lobby and finish or leave one first.")


def _new_seat(choice: SeatChoice) -> Seat:
    if isinstance(choice, Seat):
        return choice
    if isinstance(choice, Player):
        return reserve_seat(choice)
    return Seat() if choice == "open" else Seat(controller=Controller.BOT, bot=choice)


def _copy_seat(seat: Seat) -> Seat:
    occupant = {name: getattr(seat, name) for name in ("player", "user", "guest", "guest_name", "bot")}
    return Seat(controller=Controller.BOT if seat.bot else "", **occupant)
