"""What Celery's workers and beat need to ride out an outage, and to show that they are alive."""

import logging
import threading
import time
from datetime import timedelta
from typing import Any

from celery import beat, bootsteps, states
from celery.signals import task_postrun, task_prerun
from celery.worker import consumer, state
from django.db import connection
from django.utils import timezone

from allfours import vitals
from games.sitting import open_tables
from tournaments.realtime import outages, reach

logger = logging.getLogger(__name__)

_TRUSTED_SECONDS = 2
_thread = threading.local()


class Consumer(consumer.Consumer):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        kwargs["app"].steps["consumer"].add(SignOfLife)
        super().__init__(*args, **kwargs)

    def ensure_connected(self, conn: Any) -> Any:
        """Try every second. Celery's own waits grow to half a minute, all of it added to the outage."""
        return conn.ensure_connection(
            lambda error, _: reach.report(error), interval_start=1, interval_step=0, callback=state.maybe_shutdown
        )


class SignOfLife(bootsteps.StartStopStep):
    """Runs on the worker's own timer while it has its broker. A long task does not delay it, as it would a ping."""

    requires = ("celery.worker.consumer.tasks:Tasks",)
    timer: Any = None

    def start(self, parent: Any) -> None:
        queues = sorted(queue.name for queue in parent.task_consumer.queues)
        logger.info("Taking tasks from: %s.", ", ".join(queues))
        if "results" in queues or "bots" in queues:
            _allow_for_lost_broadcasts()
        sign = [vitals.worker(queue) for queue in queues], vitals.WORKER_SECONDS
        vitals.show(*sign)
        self.timer = parent.timer.call_repeatedly(vitals.WORKER_EVERY_SECONDS, vitals.show, sign)

    def stop(self, parent: Any) -> None:
        if self.timer:
            self.timer.cancel()

    shutdown = stop


def _allow_for_lost_broadcasts() -> None:
    """A worker or a Redis that died, however briefly, may have left someone unaware that it is their turn."""
    with reach.despite_absence():
        if open_tables().exclude(deadline=None).exists():
            outages.record(timezone.now())
    connection.close()


@task_prerun.connect
def _before_task(**_: object) -> None:
    """A worker keeps its connection from task to task. The database may have restarted while it was idle."""
    idle = time.monotonic() - getattr(_thread, "last_task_at", 0)
    if idle > _TRUSTED_SECONDS and connection.connection is not None and not connection.is_usable():
        connection.close()


@task_postrun.connect
def _after_task(task: Any, state: str | None = None, **_: object) -> None:
    _thread.last_task_at = time.monotonic()
    if state == states.SUCCESS:
        if task.name in vitals.sweeps():
            vitals.show([task.name], vitals.SWEEP_SECONDS)
    else:
        # It may be broken, and a busy worker would never look.
        connection.close()


class Scheduler(beat.Scheduler):
    def setup_schedule(self) -> None:
        """Sweep at once: a start is when there is most to find."""
        super().setup_schedule()
        for entry in self.schedule.values():
            entry.last_run_at = timezone.now() - timedelta(days=1)

    def _ensure_connected(self) -> Any:
        """Each sweep connects if it must, so there is no need to wait here."""
        return self.connection

    def apply_entry(self, entry: Any, producer: Any = None) -> None:
        try:
            self.apply_async(entry, producer=producer, advance=False)
        except beat.SchedulingError as error:
            if not reach.report(error.__context__ or error):
                logger.exception("%s could not be queued.", entry.task)
        else:
            vitals.show([vitals.BEAT], vitals.SWEEP_SECONDS)
