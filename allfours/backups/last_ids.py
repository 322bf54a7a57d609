"""Reads and writes the highest id that each table has issued.

A private link or a calendar feed names a row by its id, so a deleted row's id must never be reused.
"""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from django.db import connection

_SEQUENCES = """
    SELECT owner.relname, sequence.oid::regclass::text, COALESCE(pg_sequence_last_value(sequence.oid), 0)
    FROM pg_class sequence
    JOIN pg_depend ON objid = sequence.oid AND classid = 'pg_class'::regclass AND deptype = 'i'
    JOIN pg_class owner ON owner.oid = refobjid
    WHERE sequence.relkind = 'S' AND pg_table_is_visible(owner.oid) AND pg_has_role(owner.relowner, 'USAGE')
"""


def read() -> dict[str, int]:
    """Return each table's highest issued id, leaving out the tables that have issued none."""
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            return {table: last for table, _, last in cursor.execute(_SEQUENCES).fetchall() if last}
        if not cursor.execute("SELECT 1 FROM sqlite_master WHERE name = 'sqlite_sequence'").fetchone():
            return {}
        return dict(cursor.execute("SELECT name, seq FROM sqlite_sequence WHERE seq > 0").fetchall())


def write(last_ids: Mapping[str, int]) -> None:
    """Set each table's highest issued id, skipping the tables whose key is not a number."""
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            for table, sequence, _ in cursor.execute(_SEQUENCES).fetchall():
                if table in last_ids:
                    cursor.execute("SELECT setval(%s, %s)", [sequence, last_ids[table]])
            return
        for (table,) in cursor.execute("SELECT name FROM sqlite_master WHERE instr(sql, 'AUTOINCREMENT')").fetchall():
            if table in last_ids:
                cursor.execute("DELETE FROM sqlite_sequence WHERE name = %s", [table])
                cursor.execute("INSERT INTO sqlite_sequence (name, seq) VALUES (%s, %s)", [table, last_ids[table]])


@contextmanager
def preserve() -> Iterator[None]:
    """Keep the last ids across migrations. SQLite alters a table by copying its rows, which forgets deleted ids."""
    before = read() if connection.vendor == "sqlite" else {}
    try:
        yield
    finally:
        if before:
            after = read()
            write({table: last for table, last in before.items() if last > after.get(table, 0)})
