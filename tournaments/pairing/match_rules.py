"""When a match is over, and which final scores are possible."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from core.errors import Invalid

MAX_LENGTH = 99
#: The most games that one table could play in a session. A race to 22 has at most 43.
MAX_PLAUSIBLE_GAMES = 60
MATCH_KINDS = {
    "best-of": "Best of",
    "race-to": "Race to",
    "games": "A set number of games",
    "hands": "A set number of hands",
    "timed": "Timed",
}


@dataclass(frozen=True, slots=True)
class MatchRule:
    kind: str = "best-of"
    #: The number of games, or of hands in a match of hands. A timed match ignores it.
    length: int = 1

    def __post_init__(self) -> None:
        field = self.kind.replace("-", "_")
        if not 1 <= self.length <= MAX_LENGTH:
            raise Invalid(f"Give a number of {'hands' if self.is_hands else 'games'} from 1 to {MAX_LENGTH}.", field)
        if self.kind == "best-of" and self.length % 2 == 0:
            raise Invalid(f"The best of {self.length} could end level. Give an odd number.", field)

    def __str__(self) -> str:
        if self.kind == "timed":
            return "timed"
        if self.is_hands:
            return "one hand" if self.length == 1 else f"{self.length} hands"
        if self.length == 1:
            return "one game"
        return f"{self.length} games" if self.kind == "games" else f"{self.kind.replace('-', ' ')} {self.length}"

    @property
    def is_race(self) -> bool:
        """Whether the match ends as soon as one side has won enough games."""
        return self.kind in ("best-of", "race-to")

    @property
    def is_hands(self) -> bool:
        """Whether the match is one game of a set number of hands, with no target. Its score is each side's points."""
        return self.kind == "hands"

    @property
    def is_one_game(self) -> bool:
        return self.is_hands or (self.length == 1 and self.kind != "timed")

    @property
    def full_score(self) -> int:
        """The most games that one side can win, which is also what a walkover is worth."""
        if self.is_hands:
            return 1
        return self.length // 2 + 1 if self.kind == "best-of" else self.length

    def has_a_game(self, games: Iterable[int]) -> bool:
        """Return whether a result holds a game to rate. A timed match may end before its first game does."""
        return self.is_hands or any(games)

    def is_over(self, games: Sequence[int], may_draw: bool = True) -> bool:
        """Return whether the results so far, of which there is at least one, end the match."""
        if self.is_race:
            return max(games) >= self.full_score
        return (self.kind != "games" or sum(games) >= self.length) and (may_draw or not _is_tied(games))

    def games_left(self, games: Sequence[int]) -> int | None:
        """Return how many more games an unfinished match needs, or None if that depends on who wins them."""
        if self.is_hands:
            return 1
        return max(1, self.length - sum(games)) if self.kind == "games" else None

    def check_final(self, games: Sequence[int], sides: int = 2, may_draw: bool = True) -> None:
        """Refuse a score at which this match could not have ended."""
        if len(games) != sides or min(games) < 0:
            raise Invalid(f"Give the games won by each of the {sides} sides.", "games")
        score = "–".join(map(str, games))
        if _is_tied(games) and (self.is_race or not may_draw):
            hint = "" if self.is_race else " Play a decider, and count it in."
            raise Invalid(f"This match cannot end drawn.{hint}", "games")
        if max(games) > MAX_LENGTH:
            raise Invalid(f"{score} is not possible: a side wins at most {MAX_LENGTH} games in a match.", "games")
        if self.is_race and max(games) != self.full_score:
            target = _format_games(self.full_score)
            raise Invalid(f"{score} is not possible: the match ends when a side has won {target}.", "games")
        # A knockout match of an even number of games goes to a decider when it ends level.
        decider = not may_draw and sum(games) == self.length + 1 and max(games) - min(games) == 1
        if self.kind == "games" and sum(games) != self.length and not decider:
            raise Invalid(f"{score} is not possible: the match is {_format_games(self.length)}.", "games")


def is_plausible_game_count(games: Sequence[int]) -> bool:
    """Return whether one table could have played this many games. If not, they are probably one game's points."""
    return sum(games) <= MAX_PLAUSIBLE_GAMES


def leader(games: Sequence[int]) -> int | None:
    """Return the position of the side that is ahead, or None if the lead is shared."""
    return None if _is_tied(games) else games.index(max(games))


def games_from_points(points: Sequence[int]) -> list[int]:
    """Return the games won in one game that ended with these points. If it ended level, nobody won it."""
    ahead = leader(points)
    return [int(side == ahead) for side in range(len(points))]


def drawn_game_shares(points: Sequence[int | None]) -> list[float] | None:
    """Return each side's share of a game that ended level, or None if the points are unknown or show a winner."""
    known = [each for each in points if each is not None]
    if len(known) < len(points) or not known or not _is_tied(known):
        return None
    return [(each == max(known)) / known.count(max(known)) for each in known]


def format_score(figures: Iterable[int]) -> str:
    """Return text such as "3–1", or "11 to −3" where a dash would run into a minus sign."""
    texts = [str(figure).replace("-", "−") for figure in figures]
    return (" to " if any("−" in text for text in texts) else "–").join(texts)


def _is_tied(games: Sequence[int]) -> bool:
    return games.count(max(games)) > 1


def _format_games(count: int) -> str:
    return "1 game" if count == 1 else f"{count} games"
