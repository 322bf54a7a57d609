"""One frozen value describes every variant. No code asks which preset it came from."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any, Literal

from engine.cards import RANKS, Card

#: The values that each field may take. A field not listed here is a count, or `kick_points`.
CHOICES: Mapping[str, tuple[object, ...]] = {
    "trumps_by": ("turn-up", "auction", "first-lead"),
    "scoring": ("all-fours", "pegging"),
    "hand_size": (6, 9),
    "players": (2, 3, 4),
    "partnerships": (True, False),
    "follow": ("strict", "or-trump"),
    "undertrump": (True, False),
    "take_turn_up": (True, False),
    "repeat_kicks_score": (True, False),
    "kick_last_card": (True, False),
    "stand_needs_trump": (True, False),
    "gift_needs_trump": (True, False),
    "gift_to": ("beggar", "opponents"),
    "after_run": ("discard", "keep"),
    "redeal_by": ("next", "same"),
    "low_to": ("holder", "capturer"),
    "game_tie": ("nobody", "non-dealer"),
    "don": (None, "second-highest", "high-after-run"),
    "min_bid": (1, 2),
    "dealer_may_match": ("never", "four", "any"),
    "stick_the_dealer": (True, False),
}
COUNTS = ("target", "hang_jack", "game_points")


@dataclass(frozen=True, slots=True, kw_only=True)
class Rules:
    """The full rules of a game. The defaults are All Fours for two; `engine.preset` makes the rest."""

    trumps_by: Literal["turn-up", "auction", "first-lead"] = "turn-up"
    scoring: Literal["all-fours", "pegging"] = "all-fours"
    hand_size: int = 6

    players: int = 2
    partnerships: bool = False
    target: int = 11
    follow: Literal["strict", "or-trump"] = "strict"
    undertrump: bool = True

    take_turn_up: bool = True
    kick_points: tuple[tuple[str, int], ...] = ()
    repeat_kicks_score: bool = False
    kick_last_card: bool = False
    stand_needs_trump: bool = False
    gift_needs_trump: bool = False
    gift_to: Literal["beggar", "opponents"] = "beggar"
    after_run: Literal["discard", "keep"] = "discard"
    redeal_by: Literal["next", "same"] = "next"

    low_to: Literal["holder", "capturer"] = "holder"
    hang_jack: int = 1
    game_points: int = 1
    game_tie: Literal["nobody", "non-dealer"] = "nobody"
    don: Literal["second-highest", "high-after-run"] | None = None

    min_bid: int = 1
    dealer_may_match: Literal["never", "four", "any"] = "never"
    stick_the_dealer: bool = False

    def __post_init__(self) -> None:
        for name, choices in CHOICES.items():
            value = getattr(self, name)
            # Types are compared too, because True == 1 and 2.0 == 2.
            if not any(type(value) is type(choice) and value == choice for choice in choices):
                raise ValueError(f"{name}: {value!r} is not one of {', '.join(map(repr, choices))}")
        for name in COUNTS:
            value = getattr(self, name)
            if type(value) is not int or value < 1:
                raise ValueError(f"{name}: {value!r} is not a whole number of 1 or more")
        object.__setattr__(self, "kick_points", _checked_kicks(self.kick_points))
        if self.partnerships and self.players != 4:
            raise ValueError("partnerships: these need four players")
        if self.don == "high-after-run" and self.trumps_by != "turn-up":
            raise ValueError("don: 'high-after-run' needs trumps to be made by a turn-up")

    @property
    def sides(self) -> int:
        return 2 if self.partnerships else self.players

    def side_of(self, seat: int) -> int:
        return seat % 2 if self.partnerships else seat

    def seats_of(self, side: int) -> range:
        return range(side, self.players, self.sides)

    def after(self, seat: int) -> int:
        """The next seat in the order of play. The seat after the dealer is eldest."""
        return (seat + 1) % self.players

    def kick_value(self, card: Card) -> int:
        return dict(self.kick_points).get(card[0], 0)

    def as_dict(self) -> dict[str, Any]:
        """Every field, as plain JSON values."""
        values = {field.name: getattr(self, field.name) for field in fields(self)}
        return values | {"kick_points": dict(self.kick_points)}

    @classmethod
    def from_dict(cls, values: Mapping[str, Any]) -> "Rules":
        """The inverse of `as_dict`. A missing field takes its default, so stored rules outlive new fields."""
        if not isinstance(values, Mapping):
            raise ValueError("rules: give a mapping of fields to values")
        for name in values:
            if name not in cls.__dataclass_fields__:
                raise ValueError(f"{name}: there is no such rule")
        return cls(**values)


def _checked_kicks(kicks: object) -> tuple[tuple[str, int], ...]:
    """Kick points as sorted pairs, which keeps `Rules` hashable."""
    if kicks is None:
        return ()
    if isinstance(kicks, Mapping):
        kicks = tuple(kicks.items())
    if not isinstance(kicks, tuple) or not all(isinstance(pair, tuple) and len(pair) == 2 for pair in kicks):
        raise ValueError("kick_points: give ranks and their points, such as {'J': 1}")
    for rank, points in kicks:
        if rank not in tuple(RANKS):
            raise ValueError(f"kick_points: {rank!r} is not one of the ranks {RANKS}")
        if type(points) is not int or points < 0:
            raise ValueError(f"kick_points: {points!r} is not a whole number of points")
    return tuple(sorted((rank, points) for rank, points in dict(kicks).items() if points))
