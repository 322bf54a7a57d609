"""Formats the messages and errors of the backup, restore and migrate commands."""

import signal
from collections.abc import Iterator
from contextlib import contextmanager

from django.core.management import CommandError
from django.db import DatabaseError
from django.template.defaultfilters import pluralize

from allfours.backups.archive import Manifest


def describe_contents(manifest: Manifest) -> str:
    """Return the numbers of clubs, accounts, players and results, by which a person can recognise a backup."""
    rows = {table.name: table.rows for table in manifest.tables}
    clubs, accounts, players, results = (
        f"{(count := rows.get(f'tournaments_{table}', 0)):,} {noun}{pluralize(count)}"
        for table, noun in (("club", "club"), ("user", "account"), ("player", "player"), ("result", "result"))
    )
    return f"{clubs}, {accounts}, {players} and {results}"


@contextmanager
def as_command_error(consequence: str) -> Iterator[None]:
    """Turn a full disk, a lost connection or SIGTERM into a one-line error that begins with `consequence`."""
    usual = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        yield
    except (OSError, DatabaseError) as error:
        raise CommandError(f"{consequence}: {error}") from error
    except KeyboardInterrupt as error:
        raise CommandError(f"{consequence}: the command was interrupted.") from error
    finally:
        signal.signal(signal.SIGTERM, usual)
