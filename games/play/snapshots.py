"""Packs a table's state into bytes that travel with each broadcast, so that the next move needs no read.

A snapshot may be out of date. That is safe, because a change made from one is saved only if the table still has the
snapshot's revision. So whatever changes a name at an open table must save that table too.
"""

from dataclasses import dataclass
from operator import attrgetter
from typing import Any

import msgpack  # type: ignore[import-untyped]

from games.models import Seat, Table
from games.play.positions import game_at
from games.play.table_state import TableState

_table_values = attrgetter(*(field.attname for field in Table._meta.concrete_fields))
_seat_values = attrgetter(*(field.attname for field in Seat._meta.concrete_fields))


@dataclass
class UnpackedState(TableState):
    """A state whose seats have no players or users loaded, so it carries all that a frame would read."""

    packed_names: list[str]
    packed_keys: list[str | None]
    #: The `ratings` field of the frame that went with the snapshot.
    ratings: dict[str, Any] | None

    @property
    def names(self) -> list[str]:
        return self.packed_names

    @property
    def occupant_keys(self) -> list[str | None]:
        return self.packed_keys


def pack(state: TableState, ratings: dict[str, Any] | None = None) -> bytes:
    parts = _table_values(state.table), list(map(_seat_values, state.seats)), state.names, state.occupant_keys
    return bytes(msgpack.packb((*parts, ratings), datetime=True))


def unpack(snapshot: bytes) -> TableState:
    """Return a new copy of the packed state, which the caller is free to change or throw away."""
    table_values, seats_values, names, keys, ratings = msgpack.unpackb(snapshot, timestamp=3)
    table, seats = Table(*table_values), [Seat(*values) for values in seats_values]
    return UnpackedState(table, seats, game_at(table.pk, table.position), names, keys, ratings)
