"""Runs Celery's workers and scheduler in threads of the web process, for `allfours serve`."""

import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from celery.beat import EmbeddedService
from celery.worker import WorkController, state
from django.conf import settings

from allfours.celery import app

#: A move releases the GIL at every query, and a thinking bot or a long job keeps it for one interval before handing it
#: back. Python's usual interval is 5 ms.
_SWITCH_INTERVAL_SECONDS = 0.0005


@app.task(name="allfours.wake")
def wake() -> None:
    """Do nothing. Receiving any task makes an idle worker check whether it should stop."""


@contextmanager
def run_workers_and_beat() -> Iterator[None]:
    """Run beat and one worker for each queue, so that a backlog in one queue never holds up another."""
    sys.setswitchinterval(_SWITCH_INTERVAL_SECONDS)
    app.loader.import_default_modules()
    threads = []
    for queue, concurrency in settings.TASK_QUEUES.items():
        worker = WorkController(
            app=app,
            hostname=f"{queue}@embedded",
            queues=[queue],
            pool_cls="threads",
            concurrency=concurrency,
            # Any limit stalls the in-memory transport for two seconds whenever it is reached.
            prefetch_multiplier=0,
            use_eventloop=False,
            without_heartbeat=True,
            without_mingle=True,
            without_gossip=True,
        )
        threads.append(threading.Thread(target=worker.start, name=f"worker-{queue}", daemon=True))
        threads[-1].start()
    beat: Any = EmbeddedService(app, thread=True, scheduler_cls=app.conf.beat_scheduler)
    beat.start()
    try:
        yield
    finally:
        beat.service.stop()
        state.should_stop = 0  # type: ignore[assignment]  # an exit code, and None to keep going
        if not settings.REDIS_URL:
            # Each worker gets two tasks, because after it sees the stop flag it still waits for one more.
            for queue in [*settings.TASK_QUEUES] * 2:
                wake.apply_async(queue=queue)
        for thread in threads:
            thread.join(timeout=5)
