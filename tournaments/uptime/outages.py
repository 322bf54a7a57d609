"""Whether the site was down, for whatever would make someone lose by a deadline.

A dead process can record nothing, so each web process writes a pulse while play works, and any break in a pulse is
an outage. The other web processes do not excuse it: the players of the silent one may have no way to reach them.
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
#: A pulse that is this late has been missed.
HEARTBEAT_TIMEOUT = timedelta(seconds=3 * HEARTBEAT_SECONDS)
#: A silent process is waited for until another starts, or for this long while others work.
DEAD_PROCESS_TIMEOUT = timedelta(minutes=2)
#: A page can take this long to find its connection dead and make another: a heartbeat, and the wait for its answer.
RECONNECT_TIME = timedelta(seconds=25)
_AT_LEAST = timedelta(hours=1)


@dataclass(frozen=True)
class Downtime:
    """The outages that reach past some moment. One that is still going on is taken to end now."""

    outages: Sequence[Outage]
    #: Every web process was working at this time or later. None if there has never been one.
    known_until: datetime | None

    def is_known_at(self, moment: datetime) -> bool:
        """Until every pulse has passed a moment, a process may have died just before it."""
        return self.known_until is None or self.known_until >= moment

    def extend_deadline(self, deadline: datetime, allowance: timedelta) -> datetime:
        """After an outage the allowance starts again. Of one of days, as much as the outage took or else an hour."""
        again = (each.ended_at + RECONNECT_TIME + min(allowance, max(_AT_LEAST, each.length)) for each in self.outages)
        return max([deadline, *again])

    def between(self, start: datetime, end: datetime) -> list[Outage]:
        return [each for each in self.outages if each.began_at < end and each.ended_at > start]


def downtime_since(moment: datetime) -> Downtime:
    # In this order, because a pulse that returns writes its outage in the same transaction.
    oldest, now = Pulse.objects.order_by("last_at").values_list("last_at", flat=True).first(), timezone.now()
    outages = list(Outage.objects.filter(ended_at__gt=moment - RECONNECT_TIME))
    if oldest and now - oldest > HEARTBEAT_TIMEOUT:
        outages.append(Outage(began_at=oldest, ended_at=now))
    return Downtime(outages, oldest)


def recent_outage() -> Outage | None:
    return Outage.objects.filter(ended_at__gt=timezone.now() - RECONNECT_TIME).order_by("ended_at").last()


def record_heartbeat(process: str, after_trouble: bool = False) -> None:
    """Note that play works through this process. `after_trouble` says that it has not, at some time since its last."""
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
    """An outage has just ended. It joins any that the players had no time to come back from."""
    now = timezone.now()
    with transaction.atomic():
        joined = Outage.objects.filter(ended_at__gte=began_at - RECONNECT_TIME)
        earlier = dict(joined.values_list("pk", "began_at"))
        Outage.objects.filter(pk__in=earlier).delete()
        Outage.objects.create(began_at=min([began_at, *earlier.values()]), ended_at=now)
    if (seconds := (now - began_at).total_seconds()) >= 1:
        # On a full disk the commit fails, and then the outage has not ended.
        message = "Play was interrupted for %.0f s. Deadlines allow for it."
        transaction.on_commit(lambda: logger.warning(message, seconds))
