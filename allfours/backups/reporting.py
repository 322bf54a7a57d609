"""What the commands say of a backup, and of a failure."""

import signal
from collections.abc import Iterator
from contextlib import contextmanager

from django.core.management import CommandError
from django.db import DatabaseError
from django.template.defaultfilters import pluralize

from allfours.backups.archive import Manifest


def describe_contents(manifest: Manifest) -> str:
    """Enough to tell one site from another, and from an empty one."""
    rows = {table.name: table.rows for table in manifest.tables}
    clubs, accounts, players, results = (
        f"{(count := rows.get(f'tournaments_{table}', 0)):,} {noun}{pluralize(count)}"
        for table, noun in (("club", "club"), ("user", "account"), ("player", "player"), ("result", "result"))
    )
    return f"{clubs}, {accounts}, {players} and {results}"


@contextmanager
def as_command_error(consequence: str) -> Iterator[None]:
    """A full disk, a lost connection or a request to stop ends in a sentence, with the drafts cleared away."""
    usual = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        yield
    except (OSError, DatabaseError) as error:
        raise CommandError(f"{consequence}: {error}") from error
    except KeyboardInterrupt as error:
        raise CommandError(f"{consequence}: it was told to stop.") from error
    finally:
        signal.signal(signal.SIGTERM, usual)
