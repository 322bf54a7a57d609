"""What a file would add to a club, and change in it."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime
from typing import Any, NamedTuple, TypeAlias, TypeVar

from tournaments.spreadsheets.importing.roster import Competitor

T = TypeVar("T")

#: Is told how much of some work is done, from 0 to 1.
Progress: TypeAlias = Callable[[float], None]


class NewSide(NamedTuple):
    players: Sequence[Competitor]
    games: int
    points: int | None
    hang_jacks: int | None
    entry_id: int | None = None


class NewResult(NamedTuple):
    key: str
    #: These two are as on a `Result`.
    played_at: datetime
    played_on: date | None
    rated: bool
    sides: Sequence[NewSide]
    match_id: int | None = None
    attempt: int | None = None


class ResultChange(NamedTuple):
    result_id: int
    before: NewResult
    after: NewResult


@dataclass
class ImportPlan:
    players: list[Competitor] = field(default_factory=list)
    results: list[NewResult] = field(default_factory=list)
    changes: list[ResultChange] = field(default_factory=list)
    #: For a player's id, each field that changes, with its value before and after.
    updates: dict[int, dict[str, tuple[Any, Any]]] = field(default_factory=dict)
    #: The ids of players whom a member list names, and whom an earlier import made.
    listed: list[int] = field(default_factory=list)
    #: The ids of the imports that were earlier editions of this file.
    follows: list[int] = field(default_factory=list)
    undated: bool = False


def scale_progress(progress: Progress, start: float, end: float) -> Progress:
    return lambda done: progress(start + (end - start) * done)


def track_progress(items: Sequence[T], progress: Progress) -> Iterator[T]:
    for index, item in enumerate(items):
        if index % 100 == 0:
            progress(index / len(items))
        yield item
