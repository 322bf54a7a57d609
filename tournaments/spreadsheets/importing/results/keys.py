"""Makes the key under which an imported row's result is stored.

A key is a hash of the row's content, with a count of the identical rows before it. So a row is still recognised after
its result is corrected or cleared, or its players are renamed. Keys are stored, so their format must never change.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import lru_cache
from hashlib import blake2b
from zoneinfo import ZoneInfo

from tournaments.models import Club
from tournaments.names import name_key
from tournaments.spreadsheets.reading.lines import SheetLine
from tournaments.spreadsheets.reading.matches.outcomes import RowOutcome
from tournaments.spreadsheets.reading.values.dates import RowTime

KEY_PREFIX = "import:"
_key_of = lru_cache(16384)(name_key)


@dataclass(slots=True, eq=False)
class ResultRow:
    line: SheetLine
    when: RowTime
    names: list[tuple[str, ...]]
    outcome: RowOutcome
    rated: bool
    key: str = ""

    @property
    def details(self) -> list[tuple[object, ...]]:
        """Return each side's points, hang jacks and rated flag, or [] if the row is rated and gives only games."""
        points, hang_jacks = self.outcome.points, self.outcome.hang_jacks
        if self.rated and not (points or hang_jacks):
            return []
        return [(points[side : side + 1], hang_jacks[side : side + 1], self.rated) for side in range(len(self.names))]


class ResultKeyMaker:
    """Makes the keys for one file. Give it all the rows in order, because it counts identical rows."""

    def __init__(self, club: Club) -> None:
        self._prefix, self._zone = f"{KEY_PREFIX}{club.pk}", ZoneInfo(club.time_zone)
        self._seen: dict[str, int] = {}
        self._times: dict[datetime, str] = {}

    def make_key(self, row: ResultRow, games: Sequence[int], details: Sequence[tuple[object, ...]] = ()) -> str:
        names = [sorted(map(_key_of, side)) for side in row.names]
        sides = sorted(zip(names, games, details, strict=True) if details else zip(names, games, strict=True))
        if (at := row.when.at) not in self._times:
            self._times[at] = at.astimezone(self._zone).replace(tzinfo=None).isoformat(timespec="minutes")
        # The key starts with the time, so that rows in date order are appended to the key's index.
        digest = f"{self._times[at]}:{blake2b(ascii(sides).encode(), digest_size=10).hexdigest()}"
        count = self._seen[digest] = self._seen.get(digest, 0) + 1
        return f"{self._prefix}:{digest}:{count}"
