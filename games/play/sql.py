"""Writes a batch of moves in plain SQL, because the ORM takes several times longer to build it than it takes to run.

Each change is written only if its table still has the revision before its own. Both databases get the same rows.
"""

from collections.abc import Sequence
from typing import Any

import psycopg
from django.db import connection
from pydantic_core import to_json

from games.models import Move, Seat, Table
from games.play.table_state import write_transaction

# One statement is one round trip and one transaction. It skips a locked table, so that it never waits or deadlocks.
_POSTGRESQL = """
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
_MOVE_FIELDS = ("seat", "text", "made_by", "user_id", "guest")


def write(changes: Sequence[tuple[Table, Move | Seat]]) -> set[int]:
    """Save each table with its new move, or with its seat that is now ready, and return the ids of the tables saved.

    No table may appear twice. Everything that is saved is committed together.
    """
    rows = [_as_row(table, cause) for table, cause in changes]
    connection.ensure_connection()
    with connection.wrap_database_errors:
        return _write_to_postgresql(rows) if connection.vendor == "postgresql" else _write_to_sqlite(rows)


def _as_row(table: Table, cause: Move | Seat) -> dict[str, Any]:
    row = {name: getattr(table, name) for name in _TABLE_FIELDS}
    if isinstance(cause, Seat):
        return row | {"ready_seat_id": cause.pk}
    return row | {name: getattr(cause, name) for name in _MOVE_FIELDS}


def _write_to_postgresql(rows: list[dict[str, Any]]) -> set[int]:
    # Django's cursor puts the values into the text, so PostgreSQL would have to plan the statement every time.
    with psycopg.Cursor(connection.connection) as cursor:
        return {table_id for (table_id,) in cursor.execute(_POSTGRESQL, [to_json(rows).decode()])}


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
