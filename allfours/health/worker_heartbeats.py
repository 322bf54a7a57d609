"""Signs of life from the workers, beat and each sweep. They expire from the cache, so no two clocks need agree."""

from collections.abc import Iterable

from django.conf import settings
from django.core.cache import cache

#: How often a worker shows itself, and how long that counts for.
WORKER_INTERVAL_SECONDS, WORKER_TIMEOUT_SECONDS = 2, 10
SWEEP_TIMEOUT_SECONDS = 4 * settings.SWEEP_SECONDS
BEAT = "beat"


def worker_name(queue: str) -> str:
    return f"worker:{queue}"


def sweep_names() -> list[str]:
    """Each goes by its task's name."""
    return [str(entry["task"]) for entry in settings.CELERY_BEAT_SCHEDULE.values()]


def record(names: Iterable[str], seconds: int) -> None:
    cache.set_many({f"alive:{name}": True for name in names}, seconds)


def find_missing(names: Iterable[str]) -> list[str]:
    keys = {f"alive:{name}": name for name in names}
    found = cache.get_many(keys)
    return [name for key, name in keys.items() if key not in found]
