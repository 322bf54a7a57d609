"""Games outside any competition."""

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
from games.tables import seats as seating
from tournaments.clubs.locking import broadcast_change
from tournaments.clubs.permissions import Power, require
from tournaments.models import Club, Player
from tournaments.pairing.clocks import Clock

#: Who is to have a seat: a player of the club, a bot by its level, or "open" for whoever comes.
SeatChoice: TypeAlias = Player | str

MAX_OPEN_TABLES = 20


@dataclass(frozen=True)
class TableSettings:
    """What a host chooses. The host has seat 0, and `company` the seats after it."""

    preset: str
    rules: engine.Rules
    company: Sequence[SeatChoice]
    club: Club | None = None
    rated: bool = False
    listed: bool = False
    clock: Clock = field(default_factory=Clock)


def host_table(host: Person, terms: TableSettings, origin: str = "") -> Table:
    """Open a casual table. `origin` is from `capacity.hash_network`."""
    _check_host(host, terms.club)
    own = terms.club.players.filter(user=host.user).first() if terms.club else None
    seats = [host.take(Seat(player=own, is_host=True)), *map(_seat, terms.company)]
    players = [seat.player for seat in seats if seat.player]
    if len(set(players)) != len(players):
        raise Invalid("Nobody can have two seats.")
    if terms.rated and (own is None or any(seat.bot for seat in seats)):
        raise Invalid("A game is rated only if every seat has a person on the club's list of players.", "rated")
    if terms.rated and not terms.clock:
        raise Invalid("A rated game needs a clock, or whoever was losing could just stop playing.", "clock")

    _require_room(origin, seats)
    table = Table(title=engine.PRESETS[terms.preset].title, preset=terms.preset, club=terms.club, origin=origin)
    table.rated, table.listed = terms.rated, terms.listed
    table.turn_seconds, table.reserve_seconds = terms.clock.turn_seconds, terms.clock.reserve_seconds
    seating.create_table(table, terms.rules, seats)
    if table.club_id:
        broadcast_change(table.club_id)
    return table


def play_against_bots(person: Person, preset: str, origin: str = "") -> Table:
    """The preset as it is usually played. A game like it that the person left unfinished is taken up again."""
    rules = engine.preset(preset)
    own = open_tables().filter(pk__in=_hosted(person), preset=preset, club=None, state=Table.State.PLAYING)
    for table in own.prefetch_related("seats"):
        if table.position["rules"] == rules.as_dict() and sum(not seat.bot for seat in table.seats.all()) == 1:
            return table
    return host_table(person, TableSettings(preset, rules, [seating.DEFAULT_BOT_LEVEL] * (rules.players - 1)), origin)


def open_rematch(table_id: int, person: Person, origin: str = "") -> Table:
    """Return an open table with the same people in the same seats. Whoever asks first is its host."""
    with lock_table(table_id) as sitting:
        old, own = sitting.table, sitting.own_seat(person)
        if old.match_id or old.state != Table.State.CLOSED:
            raise Conflict("Only a casual game that has ended can have a rematch.")
        if asked_for := _open_rematch(old):
            return asked_for
        _check_host(person, old.club, invited=True)
        seats = [_again(seat) for seat in sitting.seats]
        person.take(seats[own.number]).is_host = True
        _require_room(origin, seats)
        same = ("title", "preset", "club", "rated", "listed", "turn_seconds", "reserve_seconds")
        old.rematch = new = Table(origin=origin, **{name: getattr(old, name) for name in same})
        seating.create_table(new, sitting.game.rules, seats)
        saving.save_table(sitting)
    if new.club_id:
        broadcast_change(new.club_id)
    return new


def _open_rematch(table: Table) -> Table | None:
    """Return the table's rematch, or that one's rematch and so on, if it is still open."""
    later = table.rematch
    while later and later.state == Table.State.CLOSED:
        later = later.rematch
    return later


def _require_room(origin: str, seats: Sequence[Seat]) -> None:
    capacity.require_room_for_casual(origin, waiting=not all(seat.controller for seat in seats))


def _hosted(person: Person) -> list[int]:
    hosting = Seat.objects.filter(person.rows, is_host=True).exclude(table__state=Table.State.CLOSED)
    return list(hosting.values_list("table", flat=True))


def _check_host(host: Person, club: Club | None, invited: bool = False) -> None:
    if club:
        require(host.user, club, Power.PLAY)
    if not (host and (host.may_host or invited)):
        raise Forbidden("Sign in to start a game.")
    if len(_hosted(host)) >= MAX_OPEN_TABLES:
        raise Conflict(f"You have {MAX_OPEN_TABLES} games open. Finish or leave one first: they are in the lobby.")


def _seat(company: SeatChoice) -> Seat:
    if isinstance(company, Player):
        return seating.reserve_seat(company)
    return Seat() if company == "open" else Seat(controller=Controller.BOT, bot=company)


def _again(seat: Seat) -> Seat:
    kept = {name: getattr(seat, name) for name in ("player", "user", "guest", "guest_name", "bot")}
    return Seat(controller=Controller.BOT if seat.bot else "", **kept)
