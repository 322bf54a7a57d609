"""Keeping the score of games played with real cards. The counting is `add_awards`, as at a live table."""

from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from engine.actions import MAX_BID
from engine.awards import Award, AwardKind, Contract, add_awards
from engine.cards import RANKS
from engine.rules import Rules
from engine.scoring import peg_value

WINNING_GIFT_REFUSAL = "The dealer may not give a point that would win the game."


@dataclass(frozen=True)
class Point:
    """Something that scores at once. A kick has the turned `rank`, and a peg its `points`."""

    kind: Literal["kick", "gift", "peg", "penalty"]
    side: int
    rank: str = ""
    points: int = 1


@dataclass(frozen=True)
class Count:
    """The end of a hand: the side that took each award, if any did."""

    high: int | None = None
    low: int | None = None
    jack: int | None = None
    hung: bool = False
    game: int | None = None
    don: int | None = None
    bidder: int | None = None
    bid: int | None = None


class Condition(NamedTuple):
    """A count that gives any of the fields in `when` must give `needs` too. With no `when`, it always must."""

    when: tuple[str, ...]
    needs: str
    reason: str

    def check(self, count: Count) -> None:
        given = {name for name, value in vars(count).items() if value is not None and value is not False}
        if self.needs not in given and (not self.when or given.intersection(self.when)):
            raise ValueError(self.reason)


class ScorepadGame(NamedTuple):
    scores: tuple[int, ...]
    winner: int
    hang_jacks: tuple[int, ...]


@dataclass(frozen=True)
class Scorepad:
    """Make one with `blank`. When a game is won, the next starts from nil."""

    rules: Rules
    scores: tuple[int, ...]
    hang_jacks: tuple[int, ...]
    games: tuple[ScorepadGame, ...] = ()
    #: What the last entry added, in the order that it was counted.
    added: tuple[Award, ...] = ()

    @classmethod
    def blank(cls, rules: Rules) -> "Scorepad":
        return cls(rules, (0,) * rules.sides, (0,) * rules.sides)

    def enter(self, entry: Point | Count) -> "Scorepad":
        """Return the pad after an entry. Raises ValueError, with a reason to show, for what could not have happened."""
        if isinstance(entry, Count):
            for condition in count_conditions(self.rules):
                condition.check(entry)
        return self.add(entry)

    def add(self, entry: Point | Count) -> "Scorepad":
        """Like `enter`, for a stored entry: a count is not held to the `count_conditions` again."""
        awards, contract = ([self._award(entry)], None) if isinstance(entry, Point) else self._count(entry)
        scores, winner, added = add_awards(self.rules, self.scores, awards, contract)
        if winner is not None and added[-1].kind == "gift":
            raise ValueError(WINNING_GIFT_REFUSAL)
        hung = [award.side for award in added if award.kind == "hang-jack"]
        hang_jacks = tuple(count + hung.count(side) for side, count in enumerate(self.hang_jacks))
        if winner is None:
            return replace(self, scores=scores, hang_jacks=hang_jacks, added=added)
        return replace(
            self.blank(self.rules), games=(*self.games, ScorepadGame(scores, winner, hang_jacks)), added=added
        )

    def _award(self, point: Point) -> Award:
        for each in immediate_points(self.rules):
            is_same = {"kick": each.rank == point.rank, "peg": each.points == point.points}.get(point.kind, True)
            if each.kind == point.kind and is_same:
                return Award(point.kind, point.side, each.points)
        raise ValueError(f"That {point.kind} does not score in this game.")

    def _count(self, count: Count) -> tuple[list[Award], Contract | None]:
        rules = self.rules
        taken = {
            name: side for name in ("high", "low", "jack", "game", "don") if (side := getattr(count, name)) is not None
        }
        if not set(taken) <= set(counted_awards(rules)):
            raise ValueError("That is not something that this hand can score.")
        awards = []
        for name, side in taken.items():
            kind, points = award_values(rules)["hung" if name == "jack" and count.hung else name]
            awards.append(Award(kind, side, points))
        if not possible_bids(rules):
            return awards, None
        if count.bidder is None or count.bid is None or count.bid not in possible_bids(rules):
            raise ValueError(f"Say who had the bid, and how much it was, from {rules.min_bid} to {MAX_BID}.")
        return awards, Contract(count.bidder, count.bid)


def counted_awards(rules: Rules) -> list[str]:
    """Return what is counted at the end of a hand, in order."""
    return ["game"] if rules.scoring == "pegging" else ["high", "low", "jack", "game", *["don"] * bool(rules.don)]


def award_values(rules: Rules) -> dict[str, tuple[AwardKind, int]]:
    """Return the award and the points for each field of a `Count`. With `hung`, its value replaces the Jack's."""
    return {
        "high": ("high", 1),
        "low": ("low", 1),
        "jack": ("jack", 1),
        "hung": ("hang-jack", rules.hang_jack),
        "game": ("game", rules.game_points),
        "don": ("don", 1),
    }


def count_conditions(rules: Rules) -> list[Condition]:
    """Return what every hand's count must meet under these rules."""
    found = [Condition(("hung",), "jack", "Say who hung the Jack.")]
    if rules.scoring == "pegging":
        return found
    if rules.trumps_by == "turn-up":
        found.append(Condition(("low", "jack", "don"), "high", "If any trump was dealt, somebody had High."))
    else:
        found.append(Condition((), "high", "The first card led is a trump, so somebody had High."))
    # A Low that goes to whoever captures it scores for nobody if it was discarded.
    if rules.low_to == "holder" or rules.trumps_by != "turn-up" or rules.after_run == "keep":
        found.append(Condition(("high",), "low", "If any trump was dealt, somebody had Low."))
    return found


def possible_bids(rules: Rules) -> range:
    """Return the bids that can win the auction. A game without one has none."""
    return range(rules.min_bid, MAX_BID + 1) if rules.trumps_by == "auction" else range(0)


def immediate_points(rules: Rules) -> list[Point]:
    """Return everything that can score before the count, with its value, as it would for side 0."""
    return [
        *(Point("kick", 0, rank, points) for rank, points in rules.kick_points),
        *[Point("gift", 0)] * (rules.trumps_by == "turn-up"),
        *(Point("peg", 0, points=points) for points in peg_values(rules)),
        Point("penalty", 0),
    ]


def peg_values(rules: Rules) -> list[int]:
    """Return what one card can peg."""
    values = {peg_value(rank + suit, "S") for rank in RANKS for suit in "SH"} - {0}
    return sorted(values) if rules.scoring == "pegging" else []
