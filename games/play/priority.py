"""Who goes first when moves and searches share a process, and so one interpreter lock, as they do when embedded.

A person's move goes before a bot's thinking, and both before a review. In a worker of its own, a search never waits.
"""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

#: A search lets go of the interpreter this often. Otherwise it would hold on for 5 ms at each of a move's queries.
_SLICE = 0.001
#: It goes on after this long regardless, so that a steady stream of moves slows it and never stops it.
_LONGEST_WAIT = 0.02


class Activity:
    def __init__(self) -> None:
        self._users, self._changed = 0, threading.Condition()

    @contextmanager
    def in_use(self) -> Iterator[None]:
        with self._changed:
            self._users += 1
        try:
            yield
        finally:
            with self._changed:
                self._users -= 1
                self._changed.notify_all()

    def wait_until_clear(self) -> None:
        with self._changed:
            self._changed.wait_for(lambda: not self._users, _LONGEST_WAIT)


PEOPLE, BOTS = Activity(), Activity()


def yielding_clock(*lanes: Activity) -> Callable[[], float]:
    """A clock for a search to consult often. Before it answers, it lets these lanes go first."""
    slice_ends = 0.0

    def clock() -> float:
        nonlocal slice_ends
        if time.perf_counter() > slice_ends:
            time.sleep(0)
            for lane in lanes:
                lane.wait_until_clear()
            slice_ends = time.perf_counter() + _SLICE
        return time.perf_counter()

    return clock
