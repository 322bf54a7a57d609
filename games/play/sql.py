"""The plain SQL of live play, for the statements that run at every move or connection.

The ORM takes several times longer to build each of these than the database takes to run it.
"""

import threading
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from typing import Any, TypeVar

from django.db import DEFAULT_DB_ALIAS, connection, connections, transaction
from django.db.models import Model
from pydantic_core import to_json

from games.models import Seat, Table, Visit
from tournaments.models import Player, User
from tournaments.models.bulk import update_rows

M = TypeVar("M", bound=Model)

#: SQLite makes a writer poll for its lock, sleeping longer each time. A thread that queues here wakes as it is freed.
_sqlite_writer = threading.RLock()

_SEATS = """
    SELECT seat.*, player.name AS player_name, player.user_id AS player_user_id, player.private_link_version,
        account.name AS user_name, account.username
    FROM games_seat AS seat
    LEFT JOIN tournaments_player AS player ON player.id = seat.player_id
    LEFT JOIN tournaments_user AS account ON account.id = seat.user_id
    WHERE seat.table_id IN (%s) ORDER BY seat.number
"""
_WITH_CHAT = "SELECT DISTINCT table_id FROM games_chatline WHERE table_id IN (%s)"

# One statement is one round trip and one transaction. It skips a locked table, so that it never waits or deadlocks.
_POSTGRESQL_CHANGES = """
    WITH change AS (
        SELECT * FROM json_to_recordset(%s::json) AS change (
            id bigint, revision int, move_number int, position jsonb, due_at timestamptz, deadline timestamptz,
            changed_at timestamptz, game_id bigint, ready_seat_id bigint,
            seat smallint, text text, made_by text, user_id bigint, guest text
        )
    ), saved AS (
        UPDATE games_table
        SET revision = change.revision, move_number = change.move_number, position = change.position,
            due_at = change.due_at, deadline = change.deadline, changed_at = change.changed_at
        FROM change, LATERAL (
            SELECT id FROM games_table WHERE id = change.id AND revision = change.revision - 1
            FOR NO KEY UPDATE SKIP LOCKED
        ) AS unchanged
        WHERE games_table.id = unchanged.id AND games_table.id = ANY (ARRAY(SELECT id FROM change))
        RETURNING change.*
    ), moved AS (
        INSERT INTO games_move (game_id, number, seat, text, made_by, user_id, guest, made_at)
        SELECT game_id, move_number, seat, text, made_by, user_id, guest, changed_at FROM saved WHERE text IS NOT NULL
    ), readied AS (
        UPDATE games_seat SET ready_at_move = saved.move_number FROM saved
        WHERE games_seat.id = saved.ready_seat_id AND games_seat.id = ANY (ARRAY(SELECT ready_seat_id FROM saved))
    )
    SELECT id FROM saved
"""
_SQLITE_TABLE = """
    UPDATE games_table
    SET revision = :revision, move_number = :move_number, position = :position,
        due_at = :due_at, deadline = :deadline, changed_at = :changed_at
    WHERE id = :id AND revision = :revision - 1
"""
_SQLITE_MOVE = """
    INSERT INTO games_move (game_id, number, seat, text, made_by, user_id, guest, made_at)
    VALUES (:game_id, :move_number, :seat, :text, :made_by, :user_id, :guest, :changed_at)
"""
_SQLITE_READY = "UPDATE games_seat SET ready_at_move = :move_number WHERE id = :ready_seat_id"

_TIMES = ("due_at", "deadline", "changed_at")
_TABLE_FIELDS = ("id", "revision", "move_number", "position", "game_id", *_TIMES)


@dataclass
class NewMove:
    """The fields of a `Move` that its table does not give. Making a model would add a twentieth to a move's cost."""

    seat: int
    text: str
    made_by: str
    user_id: int | None = None
    guest: str = ""


@contextmanager
def write_transaction() -> Iterator[None]:
    """Open a transaction. On SQLite, first wait for this process's other threads to finish theirs."""
    queueing = connection.vendor == "sqlite" and not connection.in_atomic_block
    with _sqlite_writer if queueing else nullcontext(), transaction.atomic():
        yield


def select_tables(table_ids: Collection[int], lock: bool = False) -> list[Table]:
    """Return tables, and with `lock` keep their rows locked until the commit. SQLite's transactions lock everything."""
    # Locking in the order of the ids means that two callers cannot deadlock.
    locking = "ORDER BY id FOR NO KEY UPDATE" if lock and connection.vendor == "postgresql" else ""
    return _select(Table, f"SELECT * FROM games_table WHERE id IN (%s) {locking}", table_ids)


def select_seats(table_ids: Collection[int]) -> list[Seat]:
    """Return tables' seats in order, loading only the player and user fields needed to name and authorise them."""
    seats: list[Any] = _select(Seat, _SEATS, table_ids)
    for seat in seats:
        if seat.player_id:
            fields = {"user_id": seat.player_user_id, "private_link_version": seat.private_link_version}
            seat.player = _with_other_fields_deferred(Player, id=seat.player_id, name=seat.player_name, **fields)
        if seat.user_id:
            seat.user = _with_other_fields_deferred(User, id=seat.user_id, name=seat.user_name, username=seat.username)
    return seats


def select_visits(seat_ids: Collection[int]) -> list[Visit]:
    return _select(Visit, "SELECT * FROM games_visit WHERE seat_id IN (%s)", seat_ids)


def tables_with_chat(table_ids: Collection[int]) -> set[int]:
    with connection.cursor() as cursor:
        cursor.execute(_with_placeholders(_WITH_CHAT, table_ids), list(table_ids))
        return {table_id for (table_id,) in cursor.fetchall()}


def update_tables(tables: Sequence[Table]) -> None:
    """Save every field of some locked tables."""
    fields = [field for field in Table._meta.concrete_fields if not field.primary_key]
    database = connections[DEFAULT_DB_ALIAS]  # Each use of `connection` would look this up again.
    rows = [
        [*(field.get_db_prep_save(getattr(table, field.attname), database) for field in fields), table.pk]
        for table in tables
    ]
    if rows:
        update_rows(Table, [field.name for field in fields], rows)


def write_changes(changes: Sequence[tuple[Table, NewMove | Seat]]) -> set[int]:
    """Save each table with its new move, or with its seat that is now ready, and return the ids of the tables saved.

    A table is saved only if its stored revision is the one before its own. No table may appear twice. Everything that
    is saved is committed together.
    """
    rows = [_as_row(table, cause) for table, cause in changes]
    connection.ensure_connection()
    with connection.wrap_database_errors:
        return _write_to_postgresql(rows) if connection.vendor == "postgresql" else _write_to_sqlite(rows)


def _select(model: type[M], query: str, ids: Collection[int]) -> list[M]:
    """Run a query whose one placeholder stands for a list of ids."""
    return list(model._default_manager.raw(_with_placeholders(query, ids), list(ids))) if ids else []


def _with_placeholders(query: str, ids: Collection[int]) -> str:
    return query % ", ".join(["%s"] * len(ids))


def _with_other_fields_deferred(model: type[M], **values: object) -> M:
    names = [field.attname for field in model._meta.concrete_fields if field.attname in values]
    return model.from_db(DEFAULT_DB_ALIAS, names, [values[name] for name in names])


def _as_row(table: Table, cause: NewMove | Seat) -> dict[str, Any]:
    row = {name: getattr(table, name) for name in _TABLE_FIELDS}
    return row | ({"ready_seat_id": cause.pk} if isinstance(cause, Seat) else vars(cause))


def _write_to_postgresql(rows: list[dict[str, Any]]) -> set[int]:
    import psycopg  # Importing the driver any earlier would slow the start of every site on SQLite.

    # Django's cursor puts the values into the text, so PostgreSQL would have to plan the statement every time.
    with psycopg.Cursor(connection.connection) as cursor:
        return {table_id for (table_id,) in cursor.execute(_POSTGRESQL_CHANGES, [to_json(rows).decode()])}


def _write_to_sqlite(rows: list[dict[str, Any]]) -> set[int]:
    saved = set()
    with write_transaction():
        for row in rows:
            row |= {name: connection.ops.adapt_datetimefield_value(row[name]) for name in _TIMES}
            row["position"] = to_json(row["position"]).decode()
            if connection.connection.execute(_SQLITE_TABLE, row).rowcount:
                connection.connection.execute(_SQLITE_MOVE if "text" in row else _SQLITE_READY, row)
                saved.add(row["id"])
    return saved
