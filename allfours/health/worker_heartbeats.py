"""Heartbeats from the workers, beat and each sweep. They are cache entries that expire, so clocks need not agree."""

from collections.abc import Iterable

from django.conf import settings
from django.core.cache import cache

#: How often a worker sends a heartbeat, and how long the heartbeat lasts.
WORKER_INTERVAL_SECONDS, WORKER_TIMEOUT_SECONDS = 2, 10
SWEEP_TIMEOUT_SECONDS = 4 * settings.SWEEP_SECONDS
BEAT = "beat"


def worker_name(queue: str) -> str:
    return f"worker:{queue}"


def sweep_names() -> list[str]:
    """Return the task name of each sweep, which is also the name of its heartbeat."""
    return [str(entry["task"]) for entry in settings.CELERY_BEAT_SCHEDULE.values()]


def record(names: Iterable[str], seconds: int) -> None:
    """Record a heartbeat under each name, to last for `seconds`."""
    cache.set_many({f"alive:{name}": True for name in names}, seconds)


def find_missing(names: Iterable[str]) -> list[str]:
    """Return the names that have no current heartbeat."""
    keys = {f"alive:{name}": name for name in names}
    found = cache.get_many(keys)
    return [name for key, name in keys.items() if key not in found]
