"""Checks the heartbeats of many table sockets together, in a fixed number of queries."""

from collections.abc import Sequence
from typing import NamedTuple

from core.sockets import threads
from core.sockets.batching import Batcher
from games.models import Table
from games.play import attendance
from tournaments.accounts import socket_access


class SocketHeartbeat(NamedTuple):
    table_id: int
    basis: socket_access.AccessBasis
    #: The key of the socket's visit, if that is due to be renewed.
    visit_key: str | None


def check_heartbeats(heartbeats: Sequence[SocketHeartbeat]) -> list[int | None]:
    """Renew the sockets' visits, and return each one's table's revision, or None if the socket needs a full check."""
    unchanged = socket_access.are_unchanged([heartbeat.basis for heartbeat in heartbeats])
    tables = Table.objects.filter(pk__in={heartbeat.table_id for heartbeat in heartbeats})
    revisions = dict(tables.order_by().values_list("pk", "revision"))
    keys = {each.visit_key for each, is_valid in zip(heartbeats, unchanged, strict=True) if each.visit_key and is_valid}
    expired = attendance.renew_visits(keys) if keys else set()
    return [
        revisions.get(heartbeat.table_id) if is_valid and heartbeat.visit_key not in expired else None
        for heartbeat, is_valid in zip(heartbeats, unchanged, strict=True)
    ]


#: The interval must let a heartbeat be checked before `socket_access.TRUST_SECONDS` have passed since the one before.
batcher = Batcher(check_heartbeats, threads.HEARTBEATS, interval=3)
