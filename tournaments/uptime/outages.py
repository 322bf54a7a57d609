"""Detects outages from the web processes' heartbeats, and extends deadlines to allow for them.

A dead process can record nothing, so each web process writes a heartbeat (a `Pulse` row) for as long as online play is
working, and any gap is an outage. A gap counts even if other web processes are up, because the silent process's players
may be unable to reach the others.
"""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from django.db import transaction
from django.utils import timezone

from tournaments.models import Outage, Pulse

logger = logging.getLogger(__name__)

HEARTBEAT_SECONDS = 2
#: A gap of this length between heartbeats is an outage.
HEARTBEAT_TIMEOUT = timedelta(seconds=3 * HEARTBEAT_SECONDS)
#: A running process treats another as dead once it has been silent for this long. A process that started after the
#: silence began waits only `HEARTBEAT_TIMEOUT`.
DEAD_PROCESS_TIMEOUT = timedelta(minutes=2)
#: A page can take this long after an outage to notice that its socket is dead, and to reconnect.
RECONNECT_TIME = timedelta(seconds=25)
_MIN_EXTENSION = timedelta(hours=1)


@dataclass(frozen=True)
class Downtime:
    """The outages since some moment. An outage that is still going on is taken to end now."""

    outages: Sequence[Outage]
    #: The time of the oldest heartbeat, up to which all outages are known. None if no process has written one.
    known_until: datetime | None

    def is_known_at(self, moment: datetime) -> bool:
        """Return whether every web process has written a heartbeat since `moment`. If not, one may have just died."""
        return self.known_until is None or self.known_until >= moment

    def extend_deadline(self, deadline: datetime, allowance: timedelta) -> datetime:
        """Return a deadline extended for outages. `allowance` is the time that the player was given.

        Once players can reconnect, they get the outage's length or an hour, whichever is more, but never more than
        `allowance`. The deadline never moves earlier.
        """
        again = (
            each.ended_at + RECONNECT_TIME + min(allowance, max(_MIN_EXTENSION, each.length)) for each in self.outages
        )
        return max([deadline, *again])

    def between(self, start: datetime, end: datetime) -> list[Outage]:
        return [each for each in self.outages if each.began_at < end and each.ended_at > start]


def downtime_since(moment: datetime) -> Downtime:
    # Read the heartbeats first. A returning process writes its heartbeat and its outage in one transaction, so in this
    # order no outage is missed.
    oldest, now = Pulse.objects.order_by("last_at").values_list("last_at", flat=True).first(), timezone.now()
    outages = list(Outage.objects.filter(ended_at__gt=moment - RECONNECT_TIME))
    if oldest and now - oldest > HEARTBEAT_TIMEOUT:
        outages.append(Outage(began_at=oldest, ended_at=now))
    return Downtime(outages, oldest)


def recent_outage() -> Outage | None:
    """Return the latest outage that ended so recently that players may still be reconnecting."""
    return Outage.objects.filter(ended_at__gt=timezone.now() - RECONNECT_TIME).order_by("ended_at").last()


def record_heartbeat(process: str, after_trouble: bool = False) -> None:
    """Save a process's heartbeat, and record an outage for any gap in the heartbeats.

    `after_trouble` means that play has failed at some time since the process's last heartbeat.
    """
    with transaction.atomic():
        pulses, now = list(Pulse.objects.select_for_update().order_by("pk")), timezone.now()
        own = next((each for each in pulses if each.process == process), None)
        if own is None:
            own = Pulse(process=process, first_at=now)
        elif after_trouble or now - own.last_at > HEARTBEAT_TIMEOUT:
            record_outage(own.last_at)
        own.last_at = now
        own.save()
        for other in pulses:
            if now - other.last_at > (HEARTBEAT_TIMEOUT if other.last_at < own.first_at else DEAD_PROCESS_TIMEOUT):
                record_outage(other.last_at)
                other.delete()


def record_outage(began_at: datetime) -> None:
    """Record an outage that ends now. Merge it with any that ended too shortly before it for players to reconnect."""
    now = timezone.now()
    with transaction.atomic():
        joined = Outage.objects.filter(ended_at__gte=began_at - RECONNECT_TIME)
        earlier = dict(joined.values_list("pk", "began_at"))
        Outage.objects.filter(pk__in=earlier).delete()
        Outage.objects.create(began_at=min([began_at, *earlier.values()]), ended_at=now)
    if (seconds := (now - began_at).total_seconds()) >= 1:
        # Log only after the commit. On a full disk the commit fails, and then the outage has not ended.
        message = "Play was interrupted for %.0f s. Deadlines allow for it."
        transaction.on_commit(lambda: logger.warning(message, seconds))
