"""Games outside any competition."""

from collections.abc import Sequence
from typing import TypeAlias

import engine
from games import seating
from games.models import Controller, Seat, Table
from games.sitting import open_tables
from tournaments.clubs.changes import announce
from tournaments.clubs.permissions import Power, require
from tournaments.errors import Conflict, Invalid
from tournaments.models import Club, Player, User

#: Who is to have a seat: a player of the club, a bot by its level, or "open" for whoever follows the link.
Guest: TypeAlias = Player | str

MAX_OPEN_TABLES = 20


def host_table(
    host: User, preset: str, rules: engine.Rules, guests: Sequence[Guest], club: Club | None = None, rated: bool = False
) -> Table:
    """A table with the host in seat 0 and `guests` in the seats after it."""
    if club:
        require(host, club, Power.PLAY)
    if open_tables().filter(host=host).count() >= MAX_OPEN_TABLES:
        raise Conflict(f"You have {MAX_OPEN_TABLES} games open. Finish or end one first.")
    own = club.players.filter(user=host).first() if club else None
    seats = [Seat(player=own, controller=Controller.ACCOUNT, user=host), *map(_seat, guests)]
    players = [seat.player for seat in seats if seat.player]
    if len(set(players)) != len(players):
        raise Invalid("Nobody can have two seats.")
    if rated and (own is None or any(seat.bot for seat in seats)):
        raise Invalid("A game is rated only if every seat has a person on the club's list of players.", "rated")

    table = Table(title=engine.PRESETS[preset].title, club=club, host=host, preset=preset, rated=rated)
    seating.set_out(table, rules, seats)
    if club:
        announce(club.pk)
    return table


def _seat(guest: Guest) -> Seat:
    if isinstance(guest, Player):
        return seating.seat_for(guest)
    return Seat() if guest == "open" else Seat(controller=Controller.BOT, bot=guest)
