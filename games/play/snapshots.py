"""Packs a table's state into bytes that travel with each broadcast, so that the next move needs no read.

A snapshot may be out of date. That is safe, because a change made from one is saved only if the table still has the
snapshot's revision. So whatever changes a name at an open table must save that table too.
"""

from dataclasses import dataclass
from operator import itemgetter
from typing import Any, TypeVar

import msgpack  # type: ignore[import-untyped]

from games.models import Seat, Table
from games.play.positions import game_at
from games.play.table_state import TableState

M = TypeVar("M", Table, Seat)

_FIELDS = {model: [field.attname for field in model._meta.concrete_fields] for model in (Table, Seat)}
_table_values, _seat_values = itemgetter(*_FIELDS[Table]), itemgetter(*_FIELDS[Seat])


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
    table, seats = _table_values(vars(state.table)), [_seat_values(vars(seat)) for seat in state.seats]
    return bytes(msgpack.packb((table, seats, state.names, state.occupant_keys, ratings), datetime=True))


def unpack(snapshot: bytes) -> TableState:
    """Return a new copy of the packed state, which the caller is free to change or throw away."""
    table_values, seats_values, names, keys, ratings = msgpack.unpackb(snapshot, timestamp=3)
    table, seats = _detached(Table, table_values), [_detached(Seat, values) for values in seats_values]
    return UnpackedState(table, seats, game_at(table.pk, table.position), names, keys, ratings)


def _detached(model: type[M], values: list[Any]) -> M:
    """Return an instance that has its fields but cannot be saved. The constructor would add a tenth to a move."""
    instance = object.__new__(model)
    vars(instance).update(zip(_FIELDS[model], values, strict=True))
    return instance
