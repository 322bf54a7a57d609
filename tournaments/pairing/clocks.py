"""The time allowed for a move in a live game."""

from dataclasses import dataclass

from core.errors import Invalid

MINUTE, HOUR, DAY = 60, 3600, 86400
#: The sweep must find a deadline before it passes, so a turn is never shorter than the time between sweeps.
SHORTEST_TURN = 5
LONGEST_TURN = 14 * DAY


@dataclass(frozen=True)
class Clock:
    """A player has `turn_seconds` for each turn, or no limit if that is 0.

    Any time over that comes out of `reserve_seconds`, which must last the whole game.
    """

    turn_seconds: int = 0
    reserve_seconds: int = 0

    def __post_init__(self) -> None:
        if self.turn_seconds and not SHORTEST_TURN <= self.turn_seconds <= LONGEST_TURN:
            raise Invalid(f"Give 0 for no clock, or from {SHORTEST_TURN} to {LONGEST_TURN}.", "turn_seconds")
        if not 0 <= self.reserve_seconds <= LONGEST_TURN:
            raise Invalid(f"Give a number from 0 to {LONGEST_TURN}.", "reserve_seconds")

    def __bool__(self) -> bool:
        return self.turn_seconds > 0

    def __str__(self) -> str:
        if not self:
            return "no clock"
        reserve = f", {_format_duration(self.reserve_seconds)} in reserve" if self.reserve_seconds else ""
        return f"{_format_duration(self.turn_seconds)} a {'move' if self.is_slow else 'turn'}{reserve}"

    @property
    def is_slow(self) -> bool:
        """Whether turns are so long that the players need not be at the table at the same time."""
        return self.turn_seconds >= HOUR


def _format_duration(seconds: int) -> str:
    for size, unit in ((DAY, "day"), (HOUR, "hour")):
        if seconds % size == 0:
            return f"{seconds // size} {unit}{'s' * (seconds > size)}"
    return f"{seconds} s" if seconds % MINUTE else f"{seconds // MINUTE} min"


DEFAULT_CLOCK = Clock(30, 2 * MINUTE)
CLOCK_CHOICES = (
    Clock(),
    Clock(10, 30),
    DEFAULT_CLOCK,
    Clock(MINUTE, 5 * MINUTE),
    Clock(DAY),
    Clock(3 * DAY),
    Clock(7 * DAY),
)
