"""Describes what a file of members or results would add to a club, and what it would change."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date, datetime
from typing import Any, NamedTuple

from tournaments.spreadsheets.importing.roster import Competitor


class NewSide(NamedTuple):
    players: list[Competitor]
    games: int
    points: int | None
    hang_jacks: int | None
    entry_id: int | None = None


class NewResult(NamedTuple):
    key: str
    #: For a result with no time, `played_on` is its date and `played_at` is the start of that day. Otherwise
    #: `played_on` is None.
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
    #: For each player's id, the fields that change, each with its old and new values.
    updates: dict[int, dict[str, tuple[Any, Any]]] = field(default_factory=dict)
    #: The ids of the players in this member list whom an earlier import created. Undoing that earlier import must not
    #: delete them.
    listed: list[int] = field(default_factory=list)
    #: The ids of the imports of earlier versions of this file.
    follows: list[int] = field(default_factory=list)
    undated: bool = False
