"""A rating change, and the packed form in which a `RatingChunk` stores a run of them.

The packed form is in users' databases and backups, so any change to it needs a migration.
"""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from decimal import Decimal
from itertools import pairwise
from struct import Struct
from typing import Any, NamedTuple, overload

from tournaments.models.ratings import round_rating, rounded_change
from tournaments.ratings.result_records import PlayPosition

#: The fields of a `RatingChange` in order, with the time as microseconds since 1970 and the outcome as its index.
PACKED_CHANGE = Struct("<qqIBddIddd")
OUTCOMES = ("won", "drew", "lost")
_EPOCH, _MICROSECOND = datetime(1970, 1, 1, tzinfo=UTC), timedelta(microseconds=1)


class RatingChange(NamedTuple):
    """One result's change to one player's rating, where after = before + k * (won - expected)."""

    played_at: datetime
    result_id: int
    games: int
    outcome: str
    before: float
    after: float
    games_before: int
    #: A drawn game counts as a half.
    won: float
    expected: float
    k: float

    @property
    def games_after(self) -> int:
        return self.games_before + self.games

    @property
    def change(self) -> int:
        return rounded_change(self.before, self.after)

    @property
    def change_in_tenths(self) -> Decimal:
        return round_rating(self.after, 1) - round_rating(self.before, 1)


@dataclass(frozen=True)
class PackedChanges(Sequence[RatingChange]):
    """One player's rating changes in order of play. A change is unpacked only when it is read."""

    packed: bytes | bytearray = b""

    def __len__(self) -> int:
        return len(self.packed) // PACKED_CHANGE.size

    @overload
    def __getitem__(self, index: int) -> RatingChange: ...
    @overload
    def __getitem__(self, index: slice) -> list[RatingChange]: ...
    def __getitem__(self, index: int | slice) -> RatingChange | list[RatingChange]:
        if isinstance(index, slice):
            return [self[each] for each in range(len(self))[index]]
        time, result_id, games, outcome, *step = self._unpack(range(len(self))[index])
        return RatingChange(_EPOCH + time * _MICROSECOND, result_id, games, OUTCOMES[outcome], *step)

    def before(self, position: PlayPosition) -> "PackedChanges":
        return PackedChanges(self.packed[: self._offset(position)])

    def since(self, position: PlayPosition) -> "PackedChanges":
        """Return the changes at and after a position."""
        return PackedChanges(self.packed[self._offset(position) :])

    def split(self, count: int) -> list["PackedChanges"]:
        """Split into runs of `count` changes, the last of which also takes those left over."""
        starts = [run * count * PACKED_CHANGE.size for run in range(max(len(self) // count, 1))]
        return [PackedChanges(self.packed[start:end]) for start, end in pairwise([*starts, len(self.packed)])]

    def _offset(self, position: PlayPosition) -> int:
        wanted = (to_microseconds(position[0]), position[1])
        return bisect_left(range(len(self)), wanted, key=self._unpack) * PACKED_CHANGE.size

    def _unpack(self, index: int) -> tuple[Any, ...]:
        return PACKED_CHANGE.unpack_from(self.packed, index * PACKED_CHANGE.size)


def to_microseconds(moment: datetime) -> int:
    return (moment - _EPOCH) // _MICROSECOND
