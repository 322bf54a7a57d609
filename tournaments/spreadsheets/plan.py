"""What a file would add to a club."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, NamedTuple, TypeAlias, TypeVar

from tournaments.spreadsheets.roster import Named

T = TypeVar("T")

#: Is told how much of some work is done, from 0 to 1.
Progress: TypeAlias = Callable[[float], None]


class NewSide(NamedTuple):
    players: Sequence[Named]
    games: int
    points: int | None
    hang_jacks: int | None
    entry_id: int | None = None


class NewResult(NamedTuple):
    key: str
    played_at: datetime
    rated: bool
    sides: Sequence[NewSide]
    match_id: int | None = None
    attempt: int | None = None


@dataclass
class Plan:
    players: list[Named] = field(default_factory=list)
    results: list[NewResult] = field(default_factory=list)
    #: For a player's id, each field that changes, with its value before and after.
    updates: dict[int, dict[str, tuple[Any, Any]]] = field(default_factory=dict)


def part_of(progress: Progress, start: float, end: float) -> Progress:
    return lambda done: progress(start + (end - start) * done)


def watched(items: Sequence[T], progress: Progress) -> Iterator[T]:
    for index, item in enumerate(items):
        if index % 100 == 0:
            progress(index / len(items))
        yield item
