"""Broadcasts and tasks, sent only once the transaction has committed.

Either may be lost. That is logged and never fails the caller: pages ask again on their heartbeat,
and the sweep finds work that no task came for.
"""

from celery import current_app
from django.db import transaction

from core import service_errors
from core.sockets import layers


def queue_task(task: str, *arguments: object, countdown: float = 0) -> None:
    """Tasks go by name, because each imports the logic that queues it."""

    def send() -> None:
        if not service_errors.should_skip_redis():
            with service_errors.suppress_service_errors():
                current_app.send_task(task, arguments, countdown=countdown or None, ignore_result=True)

    transaction.on_commit(send, robust=True)


def broadcast(group: str, message: layers.Message) -> None:
    def send() -> None:
        if not service_errors.should_skip_redis():
            with service_errors.suppress_service_errors():
                layers.get_layer().publish(group, message)

    transaction.on_commit(send, robust=True)
