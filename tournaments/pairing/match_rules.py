"""When a match is over, and which scores are possible."""

from collections.abc import Sequence
from dataclasses import dataclass

from tournaments.errors import Invalid

MAX_LENGTH = 99


@dataclass(frozen=True, slots=True)
class MatchRule:
    #: "best-of" or "race-to".
    kind: str = "best-of"
    length: int = 1

    def __post_init__(self) -> None:
        field = self.kind.replace("-", "_")
        if not 1 <= self.length <= MAX_LENGTH:
            raise Invalid(f"Give a number of games from 1 to {MAX_LENGTH}.", field)
        if self.kind == "best-of" and self.length % 2 == 0:
            raise Invalid(f"The best of {self.length} could end level. Give an odd number.", field)

    def __str__(self) -> str:
        return "one game" if self.to_win == 1 else f"{self.kind.replace('-', ' ')} {self.length}"

    @property
    def to_win(self) -> int:
        return self.length // 2 + 1 if self.kind == "best-of" else self.length

    def is_over(self, games: Sequence[int]) -> bool:
        return max(games) >= self.to_win

    def check_final(self, games: Sequence[int]) -> None:
        """Refuse a score at which this match could not have ended."""
        if len(games) != 2 or min(games) < 0:
            raise Invalid("Give the games won by each of the two sides.", "games")
        if games[0] == games[1]:
            raise Invalid("This match cannot end drawn.", "games")
        if max(games) != self.to_win:
            won = "1 game" if self.to_win == 1 else f"{self.to_win} games"
            raise Invalid(f"{games[0]}–{games[1]} is not possible: the match ends when a side has won {won}.", "games")
