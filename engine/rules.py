"""`Rules` describes any variant of the game as one frozen value. No code asks which preset the rules came from."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from typing import Any, Literal, get_args, get_origin

from engine.cards import JOKERS, PACK, PACK_WITH_JOKERS, RANKS, Card, Suit
from engine.counters import OFF, PointsTable, validate_table, value_cards
from engine.ranking import Ranking, rank_cards

#: The fields of `Rules` that take any whole number of 1 or more.
COUNTS = ("target", "hang_jack", "game_points")
#: The fields of `Rules` that make any game a set number of hands long.
LENGTH_RULES = ("hands", "extra_hands")
MAX_HANDS = 99
#: The fields of `Rules` that are tables of points, and the ranks that each may list.
TABLES = {"kick_points": tuple(RANKS), "trump_counters": (*RANKS, OFF, *JOKERS), "plain_counters": tuple(RANKS)}
#: How many cards each seat draws up to, or discards down to, in a draw.
_CARDS_AFTER_DRAW = 6
#: No score ever reaches this.
_OUT_OF_REACH = 2**30 - 1


@dataclass(frozen=True, slots=True, kw_only=True)
class Rules:
    """The fields are a game's full rules, and default to All Fours for two. See docs/rules.md for the house rules."""

    trumps_by: Literal["turn-up", "auction", "first-lead"] = "turn-up"
    #: `pegging` scores the counters as each trick is won, and `counters` scores them after the last trick.
    scoring: Literal["all-fours", "pegging", "counters"] = "all-fours"
    hand_size: Literal[6, 9, 13] = 6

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
    kick_points: PointsTable = ()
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

    min_bid: int = 1
    dealer_may_match: Literal["never", "four", "any"] = "never"
    stick_the_dealer: bool = False

    max_bid: Literal[4, 10, 14] = 4
    #: Whether the high bidder names trumps, instead of making them with the first lead.
    name_trumps: bool = False
    #: Whether the pack has two Jokers, which are trumps.
    jokers: bool = False
    #: The rank whose card in the other suit of the same colour is a trump.
    off_rank: Literal[None, "5", "J"] = None
    #: If set, there is a draw once trumps are named, and this player takes the trumps that are left in the stock.
    robber: Literal[None, "dealer", "bidder"] = None
    #: Whether only trumps are played, and a seat that has none is passed over.
    only_trumps: bool = False
    #: What each card scores, unless `scoring` is `all-fours`. Stored rules that lack these are Nine Card Don's.
    trump_counters: PointsTable = (("5", 10), ("9", 9), ("A", 4), ("J", 1), ("K", 3), ("Q", 2))
    plain_counters: PointsTable = (("5", 5),)
    #: Whether the side with most pips scores Game.
    has_game: bool = True
    #: Whether a Game that nobody wins is added to the next hand's. Such a Game is called the muck.
    carry_game: bool = False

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
        for name, ranks in TABLES.items():
            object.__setattr__(self, name, validate_table(name, getattr(self, name), ranks))
        if type(self.min_bid) is not int or self.min_bid not in self.min_bid_choices:
            raise ValueError(f"min_bid: {self.min_bid!r} is not a whole number from 1 to {self.min_bid_choices[-1]}")
        self._check_combination()

    def _check_combination(self) -> None:
        if self.partnerships and self.players != 4:
            raise ValueError("partnerships: these need four players")
        if self.don == "high-after-run" and self.trumps_by != "turn-up":
            raise ValueError("don: 'high-after-run' needs trumps to be made by a turn-up")
        if self.trumps_by == "turn-up" and self.hand_size * self.players >= len(self.pack):
            raise ValueError("hand_size: this leaves no card to turn up")
        if self.name_trumps and self.trumps_by != "auction":
            raise ValueError("name_trumps: this needs an auction")
        for name in ("jokers", "off_rank", "robber"):
            if getattr(self, name) and not self.name_trumps:
                raise ValueError(f"{name}: this needs trumps to be named")
        if self.only_trumps and not self.robber:
            raise ValueError("only_trumps: this needs a draw")

    @property
    def pack(self) -> tuple[Card, ...]:
        """Return the cards that these rules deal."""
        return PACK_WITH_JOKERS if self.jokers else PACK

    @property
    def cards_kept(self) -> int:
        """Return the number of cards that a seat must discard down to."""
        return _CARDS_AFTER_DRAW if self.robber else self.hand_size

    @property
    def bids(self) -> range:
        """Return the bids that can win the auction. The range is empty if the game has no auction."""
        return range(self.min_bid, self.max_bid + 1) if self.trumps_by == "auction" else range(0)

    @property
    def min_bid_choices(self) -> range:
        """Return the values that `min_bid` may take, which go up to half of the highest bid."""
        return range(1, self.max_bid // 2 + 1)

    def ranking(self, trumps: Suit | None) -> Ranking:
        return rank_cards(trumps, self.off_rank, self.jokers)

    def counters(self, trumps: Suit | None) -> Mapping[Card, int]:
        """Return each card that is pegged or counted and its points, from the highest trump down."""
        if self.scoring == "all-fours":
            return {}
        return value_cards(self.ranking(trumps), self.trump_counters, self.plain_counters)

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
        """Return the fields as plain JSON values. Those that few games use are left out while at their defaults."""
        values = {name: getattr(self, name) for name in (_USUAL_FIELDS + LENGTH_RULES if self.hands else _USUAL_FIELDS)}
        values |= {name: value for name, usual in _RARE_FIELDS.items() if (value := getattr(self, name)) != usual}
        return values | {name: dict(values[name]) for name in TABLES if name in values}

    @classmethod
    def from_dict(cls, values: Mapping[str, Any]) -> "Rules":
        """Rebuild rules from `as_dict`. A missing field takes its default, so older stored rules still load."""
        if not isinstance(values, Mapping):
            raise ValueError("rules: give a mapping of fields to values")
        for name in values:
            if name not in cls.__dataclass_fields__:
                raise ValueError(f"{name}: there is no such rule")
        return cls(**values)


_NAMES = tuple(field.name for field in fields(Rules))
#: Every field from `max_bid` on, with its default.
_RARE_FIELDS = {field.name: field.default for field in fields(Rules)[_NAMES.index("max_bid") :]}
_USUAL_FIELDS = tuple(name for name in _NAMES if name not in (*LENGTH_RULES, *_RARE_FIELDS))
#: The values that each `bool` or `Literal` field of `Rules` may take.
CHOICES: Mapping[str, tuple[object, ...]] = {
    field.name: get_args(field.type) or (True, False)
    for field in fields(Rules)
    if field.type is bool or get_origin(field.type) is Literal
}
