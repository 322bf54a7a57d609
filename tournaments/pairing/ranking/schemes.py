"""How a table is scored and ranked, with three ready-made schemes from real competitions."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from core.errors import Invalid
from tournaments.pairing.match_rules import MatchRule
from tournaments.pairing.ranking.tie_breaks import BY_GAME_POINTS, CRITERIA, DEFAULT_ORDER, Criterion

MAX_POINTS = 999


@dataclass(frozen=True, kw_only=True)
class Scheme:
    """How a table is scored and ranked. A field left as None gets its default from `fill_scheme_defaults`."""

    # Table points for a match won, drawn or lost, and for each game won.
    win: int = 2
    draw: int = 1
    loss: int = 0
    per_game: int = 0
    #: Table points for the side that scores more points over all a match's games. Equal totals share them.
    aggregate_bonus: int = 0

    rank_by: tuple[str, ...] | None = None

    # Games for and against, in matches that were not played.
    bye_games: tuple[int, int] | None = None
    walkover_games: tuple[int, int] | None = None
    double_forfeit_games: tuple[int, int] = (0, 0)
    #: "win", "draw" or "loss".
    bye_counts_as: str | None = None
    #: Whether a bye's games against and hang jacks are the entry's own averages, rounded down.
    bye_averages: bool = False
    #: Game points for and against, in a bye and for the winner of a walkover. Left as None, they are its own averages.
    bye_points: tuple[int, int] | None = None
    walkover_points: tuple[int, int] | None = None

    def __post_init__(self) -> None:
        for name in ("win", "draw", "loss", "per_game", "aggregate_bonus"):
            if not 0 <= getattr(self, name) <= MAX_POINTS:
                raise Invalid(f"Give from 0 to {MAX_POINTS} points.", name)
        for name in ("bye_points", "walkover_points"):
            if not all(-MAX_POINTS <= points <= MAX_POINTS for points in getattr(self, name) or ()):
                raise Invalid(f"Give from −{MAX_POINTS} to {MAX_POINTS} points.", name)
        for criterion in self.rank_by or ():
            if criterion not in CRITERIA:
                raise Invalid(f"{criterion!r} is not one of {', '.join(CRITERIA)}.", "rank_by")
        if self.rank_by is not None and not 0 < len(self.rank_by) == len(set(self.rank_by)):
            raise Invalid("Give at least one criterion, and none twice.", "rank_by")

    @property
    def scores_byes(self) -> bool:
        """Whether the scheme sets any value for a bye."""
        return bool(self.bye_counts_as or self.bye_games or self.bye_averages or self.bye_points)

    @property
    def needs_game_points(self) -> bool:
        """Whether the table cannot be worked out without the points of every match."""
        return bool(self.aggregate_bonus) or not BY_GAME_POINTS.isdisjoint(self.rank_by or ())

    @property
    def first_criterion(self) -> Criterion:
        return CRITERIA[(self.rank_by or DEFAULT_ORDER)[0]]

    def deduction(self, count: int | None = None) -> str:
        """Return words for a deduction, such as "3 points deducted" or, with no count, "points deducted"."""
        unit, effect = self.first_criterion.deduction
        return f"{count or ''} {unit}{'' if count == 1 else 's'} {effect}".strip()

    @classmethod
    def from_dict(cls, values: Mapping[str, Any]) -> "Scheme":
        fields: dict[str, Any] = {name: tuple(v) if isinstance(v, list) else v for name, v in values.items()}
        return cls(**fields)


class ReadyMadeScheme(NamedTuple):
    title: str
    preset: str
    target: int
    match_rule: MatchRule
    scheme: Scheme


READY_MADE = {
    # As played at Unity Sports Club, Boston.
    "caribbean": ReadyMadeScheme(
        "Caribbean round robin",
        "trinidad-tournament",
        14,
        MatchRule("race-to", 17),
        Scheme(
            rank_by=("games_for", "games_against", "wins", "hang_jacks_for", "hang_jacks_against"),
            bye_counts_as="win",
            bye_averages=True,
        ),
    ),
    # As played in Heckmondwike.
    "yorkshire": ReadyMadeScheme(
        "Yorkshire league", "yorkshire", 15, MatchRule("games", 4), Scheme(win=0, draw=0, per_game=2, aggregate_bonus=2)
    ),
    # As played in Walton-le-Dale.
    "don": ReadyMadeScheme(
        "Nine Card Don league", "nine-card-don", 121, MatchRule("games", 5), Scheme(win=2, draw=1, per_game=1)
    ),
}
