"""Reports the progress of a long import or export."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeAlias, TypeVar

T = TypeVar("T")

#: A progress callback is given the share of the work that is done, from 0 to 1.
Progress: TypeAlias = Callable[[float], None]


def scale_progress(progress: Progress, start: float, end: float) -> Progress:
    """Return a callback for a step that fills the progress bar from `start` to `end`."""
    return lambda done: progress(start + (end - start) * done)


def track_progress(items: Iterable[T], total: int, progress: Progress) -> Iterator[T]:
    """Yield the items, and report progress after every hundred. `total` may be an estimate."""
    for index, item in enumerate(items):
        if index % 100 == 0:
            progress(min(1, index / max(1, total)))
        yield item
