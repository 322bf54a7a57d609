"""Sends broadcasts and queues tasks, only after the current transaction has committed.

Either may be lost if Redis is down. That is logged and never fails the caller, because pages catch up at their next
heartbeat and the sweeps find work whose task was lost.
"""

from collections.abc import Callable, Sequence

from celery import current_app
from django.db import transaction

from core import service_errors
from core.sockets import layers


def queue_task(task: str, *arguments: object, countdown: float = 0) -> None:
    """Queue a Celery task. It is given by name, because a task's module imports the code that queues it."""
    _send_on_commit(lambda: current_app.send_task(task, arguments, countdown=countdown or None, ignore_result=True))


def broadcast(group: str, message: layers.Message) -> None:
    """Send a message to every socket in a group, in every web process."""
    broadcast_all([(group, message)])


def broadcast_all(broadcasts: Sequence[layers.Broadcast]) -> None:
    """Send several broadcasts in one trip to Redis."""
    _send_on_commit(lambda: layers.get_layer().publish(broadcasts))


def _send_on_commit(send: Callable[[], object]) -> None:
    def try_to_send() -> None:
        if not service_errors.should_skip_redis():
            with service_errors.suppress_service_errors():
                send()

    transaction.on_commit(try_to_send, robust=True)
