"""Extends Celery's workers and beat so that they recover quickly from an outage, and send heartbeats."""

import logging
import threading
import time
from typing import Any

from celery import beat, bootsteps, states
from celery.signals import task_postrun, task_prerun
from celery.worker import consumer, state
from django.conf import settings
from django.db import connection
from django.utils import timezone

from allfours.health import worker_heartbeats
from core import service_errors
from games.play.table_state import open_tables
from tournaments.uptime import outages

logger = logging.getLogger(__name__)

_IDLE_CHECK_SECONDS = 2
_thread = threading.local()


class Consumer(consumer.Consumer):
    connection_errors: tuple[type[Exception], ...]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        kwargs["app"].steps["consumer"].update([OwnQueuesStep, HeartbeatStep])
        super().__init__(*args, **kwargs)
        self.connection_errors += service_errors.redis_errors()

    def ensure_connected(self, conn: Any) -> Any:
        """Retry the broker every second. Celery's own back-off grows to half a minute, which lengthens the outage."""
        return conn.ensure_connection(
            lambda error, _: service_errors.log_if_service_error(error),
            interval_start=1,
            interval_step=0,
            callback=state.maybe_shutdown,
        )


class OwnQueuesStep(bootsteps.StartStopStep):
    """Gives a worker the queues that it was started with, each time that it connects.

    Celery keeps the choice of queues on the app, which the embedded workers share. After a lost connection they would
    all take the queues of the one that started last.
    """

    requires = ("celery.worker.consumer.tasks:Tasks",)

    def __init__(self, parent: Any, **options: Any) -> None:
        super().__init__(parent, **options)
        self.queues = list(parent.app.amqp.queues.consume_from.values())

    def start(self, parent: Any) -> None:
        parent.task_consumer.queues = []
        for queue in self.queues:
            parent.task_consumer.add_queue(queue)


class HeartbeatStep(bootsteps.StartStopStep):
    """Sends a heartbeat for each of a worker's queues, while the worker is connected and is not stuck."""

    requires = (OwnQueuesStep,)
    timer: Any = None

    def __init__(self, parent: Any, **options: Any) -> None:
        super().__init__(parent, **options)
        #: When each unfinished task was first seen here, by the monotonic clock.
        self.held_since: dict[str, float] = {}

    def start(self, parent: Any) -> None:
        queues = sorted(queue.name for queue in parent.task_consumer.queues)
        logger.info("Taking tasks from: %s.", ", ".join(queues))
        if "results" in queues or "bots" in queues:
            _record_restart_as_outage()
        self.beat(queues, parent.pool.limit)
        self.timer = parent.timer.call_repeatedly(
            worker_heartbeats.WORKER_INTERVAL_SECONDS, self.beat, (queues, parent.pool.limit)
        )

    def beat(self, queues: list[str], slots: int) -> None:
        now = time.monotonic()
        # The set of reserved tasks changes in other threads, so it is searched and never iterated.
        reserved = (each for each in state.requests.copy().values() if each in state.reserved_requests)
        held = [each.id for each in reserved if each.delivery_info["routing_key"] in queues]
        self.held_since = {task: self.held_since.get(task, now) for task in held}
        oldest = sorted(self.held_since.values())[:slots]
        stuck_for = now - oldest[-1] if len(oldest) == slots else 0
        working = [queue for queue in queues if stuck_for < settings.TASK_PATIENCE_SECONDS[queue]]
        worker_heartbeats.record(map(worker_heartbeats.worker_name, working), worker_heartbeats.WORKER_TIMEOUT_SECONDS)

    def stop(self, parent: Any) -> None:
        if self.timer:
            self.timer.cancel()

    shutdown = stop


def _record_restart_as_outage() -> None:
    """Extend running clocks, since a broadcast lost in a restart can leave a player unaware that it is their turn."""
    with service_errors.suppress_service_errors():
        if open_tables().exclude(deadline=None).exists():
            outages.record_outage(timezone.now())
    connection.close()


@task_prerun.connect
def _before_task(**_: object) -> None:
    """Close the worker's database connection if it broke while idle, for example because the database restarted."""
    idle = time.monotonic() - getattr(_thread, "last_task_at", 0)
    if idle > _IDLE_CHECK_SECONDS and connection.connection is not None and not connection.is_usable():
        connection.close()


@task_postrun.connect
def _after_task(task: Any, state: str | None = None, **_: object) -> None:
    _thread.last_task_at = time.monotonic()
    if state == states.SUCCESS:
        if task.name in worker_heartbeats.sweep_names():
            worker_heartbeats.record([task.name], worker_heartbeats.SWEEP_TIMEOUT_SECONDS)
    else:
        # The failure may have broken the connection, and a busy worker is never idle long enough to check it.
        connection.close()


class Scheduler(beat.Scheduler):
    """Queues every sweep at start-up, when there is most lost work to find, and then at each interval.

    It uses the monotonic clock. Celery's own scheduler uses the time of day, and stalls if the clock is set back.
    """

    due_at = 0.0

    def tick(self, *args: Any, **kwargs: Any) -> float:
        if time.monotonic() >= self.due_at:
            self.due_at = time.monotonic() + settings.SWEEP_SECONDS
            for name in worker_heartbeats.sweep_names():
                self.apply_entry(self.schedule[name], self.producer)
        return max(0, self.due_at - time.monotonic())

    def _ensure_connected(self) -> Any:
        """Return the connection without waiting for the broker, since queueing a sweep connects if it must."""
        return self.connection

    def apply_entry(self, entry: Any, producer: Any = None) -> None:
        try:
            self.apply_async(entry, producer=producer, advance=False)
        except beat.SchedulingError as error:
            if not service_errors.log_if_service_error(error.__context__ or error):
                logger.exception("%s could not be queued.", entry.task)
        else:
            worker_heartbeats.record([worker_heartbeats.BEAT], worker_heartbeats.SWEEP_TIMEOUT_SECONDS)
