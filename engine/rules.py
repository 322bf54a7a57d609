"""`Rules` describes any variant of the game as one frozen value. No code asks which preset the rules came from."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from typing import Any, Literal, get_args, get_origin

from engine.cards import RANKS, Card

#: The fields of `Rules` that take any whole number of 1 or more.
COUNTS = ("target", "hang_jack", "game_points")
#: The fields of `Rules` that make any game a set number of hands long.
LENGTH_RULES = ("hands", "extra_hands")
MAX_HANDS = 99
#: No score ever reaches this.
_OUT_OF_REACH = 2**30 - 1


@dataclass(frozen=True, slots=True, kw_only=True)
class Rules:
    """The fields are a game's full rules, and default to All Fours for two. See docs/rules.md for the house rules."""

    trumps_by: Literal["turn-up", "auction", "first-lead"] = "turn-up"
    scoring: Literal["all-fours", "pegging"] = "all-fours"
    hand_size: Literal[6, 9] = 6

    players: Literal[2, 3, 4] = 2
    partnerships: bool = False
    target: int = 11
    #: If set, the game is this many deals, `target` is ignored, and the side with most points wins.
    hands: int | None = None
    #: Whether a game of `hands` that is level goes on, a hand at a time, until one side is ahead.
    extra_hands: bool = False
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
    don: Literal[None, "second-highest", "high-after-run"] = None

    min_bid: Literal[1, 2] = 1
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
        if self.hands is not None and (type(self.hands) is not int or not 1 <= self.hands <= MAX_HANDS):
            raise ValueError(f"hands: {self.hands!r} is not a whole number from 1 to {MAX_HANDS}")
        if self.extra_hands and not self.hands:
            raise ValueError("extra_hands: these follow only a set number of hands")
        object.__setattr__(self, "kick_points", _validate_kicks(self.kick_points))
        if self.partnerships and self.players != 4:
            raise ValueError("partnerships: these need four players")
        if self.don == "high-after-run" and self.trumps_by != "turn-up":
            raise ValueError("don: 'high-after-run' needs trumps to be made by a turn-up")

    @property
    def sides(self) -> int:
        return 2 if self.partnerships else self.players

    @property
    def winning_score(self) -> int:
        """Return the score that wins at once. In a game of a set number of hands, no side can reach it."""
        return _OUT_OF_REACH if self.hands else self.target

    @property
    def has_hang_jacks(self) -> bool:
        """Return whether capturing the Jack scores more than winning it in any other way."""
        return self.scoring == "all-fours" and self.hang_jack > 1

    def is_played_out(self, hands_played: int, scores: Sequence[int]) -> bool:
        """Return whether a game of a set number of hands is over, after this many hands and with these scores."""
        if self.hands is None or hands_played < self.hands:
            return False
        return not self.extra_hands or scores.count(max(scores)) == 1

    def side_of(self, seat: int) -> int:
        return seat % 2 if self.partnerships else seat

    def seats_of(self, side: int) -> range:
        return range(side, self.players, self.sides)

    def after(self, seat: int) -> int:
        """Return the next seat in the order of play. The seat after the dealer is eldest."""
        return (seat + 1) % self.players

    def kick_value(self, card: Card) -> int:
        return dict(self.kick_points).get(card[0], 0)

    def as_dict(self) -> dict[str, Any]:
        """Return the fields as plain JSON values. A game to a target has no `hands` or `extra_hands`."""
        values = {name: getattr(self, name) for name in (_ALL_FIELDS if self.hands else _TARGET_FIELDS)}
        return values | {"kick_points": dict(self.kick_points)}

    @classmethod
    def from_dict(cls, values: Mapping[str, Any]) -> "Rules":
        """Rebuild rules from `as_dict`. A missing field takes its default, so older stored rules still load."""
        if not isinstance(values, Mapping):
            raise ValueError("rules: give a mapping of fields to values")
        for name in values:
            if name not in cls.__dataclass_fields__:
                raise ValueError(f"{name}: there is no such rule")
        return cls(**values)


_ALL_FIELDS = tuple(field.name for field in fields(Rules))
_TARGET_FIELDS = tuple(name for name in _ALL_FIELDS if name not in LENGTH_RULES)
#: The values that each `bool` or `Literal` field of `Rules` may take.
CHOICES: Mapping[str, tuple[object, ...]] = {
    field.name: get_args(field.type) or (True, False)
    for field in fields(Rules)
    if field.type is bool or get_origin(field.type) is Literal
}


def _validate_kicks(kicks: object) -> tuple[tuple[str, int], ...]:
    """Return kick points as sorted (rank, points) pairs, which keeps `Rules` hashable."""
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
