"""A match's score as someone submits it: totals, a card of games, or who was absent."""

from collections.abc import Callable
from typing import Annotated, Any

from pydantic import Field

from core.api import Body, Count, Id
from engine.text.words import join_with_and
from tournaments.models import Match, Report
from tournaments.pairing.match_rules import format_score as format_score
from tournaments.pairing.match_rules import games_from_points, leader

MAX_SIDES = 4
MAX_GAMES = 300

Points = Annotated[int, Field(strict=True, ge=-9999, le=99_999)]
LineUp = Annotated[list[Id], Field(max_length=2)]


class GameScore(Body):
    points: list[Points] = Field(max_length=MAX_SIDES, description="Each side's score in the game.")
    line_ups: list[LineUp] | None = Field(
        default=None,
        max_length=MAX_SIDES,
        description="For teams: each side's players, if known. The game is rated only if all its players are named.",
    )
    hang_jacks: list[Count] | None = Field(default=None, max_length=MAX_SIDES)

    @property
    def won(self) -> list[int]:
        return games_from_points(self.points) if self.points else []


class Score(Body):
    """Give `games`, `by_game` or `absent` or, for a match of hands, `points`. Lists are in the order of the entries.

    If a correction leaves the games won unchanged, any field that it omits is kept. Send null to remove a figure.
    """

    games: list[Count] | None = Field(default=None, max_length=MAX_SIDES, description="Games won, as totals.")
    points: list[Points] | None = Field(
        default=None,
        max_length=MAX_SIDES,
        description="With `games`, the points in all the games. Alone, the score of a match of hands or of one game.",
    )
    hang_jacks: list[Count] | None = Field(default=None, max_length=MAX_SIDES, description="Totals for the match.")
    by_game: list[GameScore] | None = Field(
        default=None, max_length=MAX_GAMES, description="Each game, in the order they finished."
    )
    absent: list[Id] | None = Field(
        default=None, max_length=MAX_SIDES, description="Entries that did not turn up: a walkover, or a double forfeit."
    )

    @property
    def is_points_only(self) -> bool:
        return bool(self.points) and not (self.games or self.by_game or self.absent)

    def with_games(self, match: Match) -> "Score":
        """Return the score with its games filled in, if it gives only the points of a match that is one game long."""
        if self.is_points_only and match.stage.competition.match_rule.is_one_game:
            return self.model_copy(update={"games": self.total("games")})
        return self

    def total(self, name: str) -> list[int] | None:
        """Return `games`, `points` or `hang_jacks` for each side, however the score was given."""
        given: list[int] | None = getattr(self, name)
        if name == "games" and self.is_points_only:
            return games_from_points(self.points or ())
        if given or not self.by_game:
            return given
        rows = [getattr(game, "won" if name == "games" else name) for game in self.by_game]
        return [sum(column) for column in zip(*filter(None, rows), strict=False)] or None

    def agrees_with(self, other: "Score") -> bool:
        """Return whether the two scores match in every figure that both give. Line-ups are not compared."""
        figures = [(self.total(name), other.total(name)) for name in ("games", "points", "hang_jacks")]
        with_hang_jacks = all(any(game.hang_jacks for game in score.by_game or ()) for score in (self, other))
        cards = (self._sorted_games(with_hang_jacks), other._sorted_games(with_hang_jacks))
        same_absence = set(self.absent or ()) == set(other.absent or ())
        return same_absence and all(ours == theirs for ours, theirs in (*figures, cards) if ours and theirs)

    def verdict(self, match: Match) -> str:
        """Return text such as "Ann won", or an empty string if nobody is ahead."""
        ahead = leader(games) if (games := self.total("games")) else None
        return "" if ahead is None else f"{match.sides.all()[ahead]} won"

    def headline(self, match: Match) -> str:
        """Return text such as "Ann won: 3–1", with the winner's figures first."""
        return ": ".join(filter(None, [self.verdict(match), self.in_words(match, winner_first=True)]))

    def in_words(self, match: Match, winner_first: bool = False, name: Callable[[Any], str] = str) -> str:
        if self.absent:
            absent = [entry for side in match.sides.all() for entry in side.entries if entry.pk in self.absent]
            return f"{join_with_and(map(name, absent))} absent"
        games = self.total("games") or ()
        order = sorted(range(len(games)), key=lambda side: -games[side] * winner_first)
        by_points = match.stage.competition.match_rule.is_hands
        headline = (by_points and self.total("points")) or games
        words = format_score(headline[side] for side in order)
        for figure in ("hang_jacks",) if by_points else ("points", "hang_jacks"):
            if figures := self.total(figure):
                words += f", {figure.replace('_', ' ')} {format_score(figures[side] for side in order)}"
        return words

    def _sorted_games(self, with_hang_jacks: bool) -> list[tuple[list[int], list[int]]]:
        """Return each game's figures, sorted, since two captains may list the games in different orders."""
        return sorted(
            (game.points, (game.hang_jacks or [0] * len(game.points)) if with_hang_jacks else [])
            for game in self.by_game or ()
        )


def parse_report(report: Report) -> Score:
    return Score.model_validate(report.score)


def current_score(match: Match) -> Score | None:
    """Return the match's stored totals or absent entries, or None if it has neither."""
    sides = match.sides.all()
    if match.games:
        totals = {name: [getattr(side, name) for side in sides] for name in ("games", "points", "hang_jacks")}
        return Score.model_construct(None, **{name: None if None in row else row for name, row in totals.items()})
    absent = [entry_id for side in sides for entry_id in side.absentees]
    return Score(absent=absent) if absent else None
