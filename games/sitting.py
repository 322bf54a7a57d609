"""A table as loaded: its row, its seats and the engine's game."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from django.db import transaction
from django.db.models import QuerySet

import engine
from games.models import Seat, Table
from tournaments.clubs.permissions import Power, find, require
from tournaments.models import User


@dataclass
class Sitting:
    table: Table
    seats: list[Seat]
    game: engine.Game

    @property
    def names(self) -> list[str]:
        return [str(seat) for seat in self.seats]

    def seat_of(self, user: User | None) -> Seat | None:
        return next((seat for seat in self.seats if user and seat.user_id == user.pk), None)


def load(table: Table) -> Sitting:
    return Sitting(table, list(table.seats.select_related("player", "user")), engine.replay(table.position))


@contextmanager
def locked(table_id: int) -> Iterator[Sitting]:
    """One transaction under the table's lock. Never take the club's lock inside it."""
    with transaction.atomic():
        yield load(Table.objects.select_for_update(no_key=True).get(pk=table_id))


def open_table(user: User | None, code: str) -> Table:
    """A table that this person may watch: one outside any club, or in a club that they can see."""
    table = find(Table.objects.select_related("club"), code=code)
    if table.club and not (user and table.seats.filter(user=user).exists()):
        require(user, table.club, Power.SEE)
    return table


def open_tables() -> QuerySet[Table]:
    return Table.objects.exclude(state=Table.State.CLOSED)
