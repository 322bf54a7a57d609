"""What someone says happened in a match, and whether that is possible."""

from collections.abc import Iterable, Sequence
from typing import Annotated

from pydantic import Field

from tournaments.competitions import teams
from tournaments.errors import Invalid
from tournaments.models import Competition, Match, Report, Side
from tournaments.pairing.match_rules import leader
from tournaments.results.store import SideScore
from tournaments.web.api import Body, Count, Id

Points = Annotated[int, Field(strict=True, ge=-9999, le=99_999)]


class GameScore(Body):
    points: list[Points] = Field(description="Each side's score in the game.")
    line_ups: list[list[Id]] | None = Field(default=None, description="For teams. Without them the game is not rated.")
    hang_jacks: list[Count] | None = None


class Score(Body):
    """Give `games`, `by_game` or `absent`. Every list is in the order of the match's entries."""

    games: list[Count] | None = Field(default=None, description="Games won, as totals.")
    points: list[Points] | None = Field(default=None, description="With totals: the points scored in all the games.")
    hang_jacks: list[Count] | None = None
    by_game: list[GameScore] | None = Field(
        default=None, max_length=300, description="Each game, in the order they finished."
    )
    absent: list[Id] | None = Field(
        default=None, description="Entries that did not turn up: a walkover, or a double forfeit."
    )

    def total(self, name: str) -> list[int] | None:
        """`games`, `points` or `hang_jacks` for each side, however the score was given."""
        if not self.by_game:
            given: list[int] | None = getattr(self, name)
            return given
        rows = [_won(game) if name == "games" else getattr(game, name) for game in self.by_game]
        return [sum(column) for column in zip(*filter(None, rows), strict=True)] or None

    def agrees_with(self, other: "Score") -> bool:
        """Two reports agree unless both give some figure, and differ in it."""
        figures = [(self.total(name), other.total(name)) for name in ("games", "points", "hang_jacks")]
        same_absence = set(self.absent or ()) == set(other.absent or ())
        return same_absence and all(ours == theirs for ours, theirs in figures if ours and theirs)

    def verdict(self, match: Match) -> str:
        """Who won, where someone did."""
        ahead = leader(games) if (games := self.total("games")) else None
        return "" if ahead is None else f"{match.sides.all()[ahead]} won"

    def card(self, match: Match) -> list[str]:
        """All that it says, a line a game, for whoever is asked to confirm it."""
        sides = list(match.sides.all())
        names = {player.pk: player.name for side in sides for player in side.players}

        def line(figures: Sequence[int], line_ups: Sequence[Sequence[int]] | None = None) -> str:
            who = [" & ".join(names.get(pk, "?") for pk in each) for each in line_ups] if line_ups else sides
            return ", ".join(f"{name} {figure}" for name, figure in zip(who, figures, strict=True))

        games = [f"Game {at}: {line(game.points, game.line_ups)}" for at, game in enumerate(self.by_game or (), 1)]
        return games or ([line(self.games)] if self.games else [])

    def in_words(self, match: Match, winner_first: bool = False) -> str:
        if self.absent:
            return f"{' and '.join(str(side) for side in match.sides.all() if side.entry_id in self.absent)} absent"
        games = self.total("games") or ()
        order = sorted(range(len(games)), key=lambda side: -games[side] * winner_first)
        words = dashed(games[side] for side in order)
        for name in ("points", "hang_jacks"):
            if figures := self.total(name):
                words += f", {name.replace('_', ' ')} {dashed(figures[side] for side in order)}"
        return words


def score_of(report: Report) -> Score:
    return Score.model_validate(report.score)


def present_score(match: Match) -> Score | None:
    sides = match.sides.all()
    if match.games:
        totals = {name: [getattr(side, name) for side in sides] for name in ("games", "points", "hang_jacks")}
        return Score.model_construct(None, **{name: None if None in row else row for name, row in totals.items()})
    absent = [side.entry_id for side in sides if side.absence and side.entry_id]
    return Score(absent=absent) if absent else None


def checked_results(match: Match, score: Score) -> list[list[SideScore]]:
    """The results to store for a score, each one rating step. A walkover has none."""
    competition, sides = match.stage.competition, list(match.sides.all())
    if sum(map(bool, (score.games, score.by_game, score.absent))) != 1:
        raise Invalid("Give the games won, or each game's score, or who was absent.", "games")
    if (score.points or score.hang_jacks) and not score.games:
        raise Invalid("Total points and hang jacks go with total games.", "games")
    if score.absent:
        if not set(score.absent) <= {side.entry_id for side in sides}:
            raise Invalid("Those are not this match's entries.", "absent")
        return []

    rule, may_draw = competition.match_rule, not match.stage.is_knockout
    if not score.by_game:
        check_totals(competition, len(sides), score.games or [], score.points, may_draw)
        return [_step(competition, sides, score.games or [], score.points, score.hang_jacks, None)]

    steps, so_far = [], [0] * len(sides)
    for number, game in enumerate(score.by_game, 1):
        try:
            if rule.kind != "timed" and rule.is_over(so_far, may_draw):
                raise Invalid(f"The match was already over, at {dashed(so_far)}.")
            if sum(points >= competition.rules["target"] for points in game.points) != 1:
                raise Invalid(f"Exactly one side must reach {competition.rules['target']}.")
            steps.append(_step(competition, sides, _won(game), game.points, game.hang_jacks, game.line_ups))
        except Invalid as refusal:
            raise Invalid(f"Game {number}: {refusal.message}", "by_game") from refusal
        so_far = [total + won for total, won in zip(so_far, _won(game), strict=True)]
    rule.check_final(so_far, len(sides), may_draw)
    return steps


def check_totals(
    competition: Competition, sides: int, games: Sequence[int], points: Sequence[int] | None, may_draw: bool
) -> None:
    """Refuse totals at which a match could not have ended, or that leave out what its table needs."""
    competition.match_rule.check_final(games, sides, may_draw)
    if competition.scheme.aggregate_bonus and may_draw and not points:
        raise Invalid("Give each side's points in all the games too: the table has a bonus for them.", "points")


def check_figures(
    competition: Competition,
    sides: Sequence[object],
    games: Sequence[int],
    points: Sequence[int] | None,
    hang_jacks: Sequence[int] | None,
) -> None:
    """Refuse points or hang jacks that these games could not have had. `sides` are only named."""
    target = competition.rules["target"]
    if hang_jacks and max(hang_jacks) > target * sum(games):
        raise Invalid(f"{max(hang_jacks)} hang jacks would have scored more than these games could hold.", "hang_jacks")
    # Only a lost bid can take points away.
    if points and competition.rules["trumps_by"] != "auction":
        for side, won, scored in zip(sides, games, points, strict=True):
            if scored < target * won:
                raise Invalid(f"{side} must have scored at least {target * won} points.", "points")


def _step(
    competition: Competition,
    sides: Sequence[Side],
    games: Sequence[int],
    points: Sequence[int] | None,
    hang_jacks: Sequence[int] | None,
    line_ups: Sequence[Sequence[int]] | None,
) -> list[SideScore]:
    for name, values in (("points", points), ("hang_jacks", hang_jacks), ("line_ups", line_ups)):
        if values is not None and len(values) != len(sides):
            raise Invalid(f"Give {name.replace('_', ' ')} for each of the {len(sides)} sides.", name)
    check_figures(competition, sides, games, points, hang_jacks)
    return [
        SideScore(
            entry_id=side.entry_id,
            line_up=_line_up(competition, side, line_ups[side.position] if line_ups else None),
            games=games[side.position],
            points=points[side.position] if points else None,
            hang_jacks=hang_jacks[side.position] if hang_jacks else None,
        )
        for side in sides
    ]


def _line_up(competition: Competition, side: Side, named: Sequence[int] | None) -> list[int]:
    squad = {player.pk: player for player in side.players}
    if named is None:
        return [] if competition.entry_kind == Competition.EntryKind.TEAM else list(squad)
    if not set(named) <= squad.keys():
        raise Invalid(f"Someone in that line-up does not play for {side}.")
    teams.check_line_ups(competition, side, [[squad[player] for player in named]], "line_ups")
    return list(named)


def _won(game: GameScore) -> list[int]:
    return [int(points == max(game.points)) for points in game.points]


def dashed(figures: Iterable[int]) -> str:
    """3–1, or 11 to −3, where a dash would run into the minus sign."""
    shown = [str(figure).replace("-", "−") for figure in figures]
    return (" to " if any("−" in each for each in shown) else "–").join(shown)
