"""Keeping the score of games played with real cards. The counting is `add_awards`, as at a live table."""

from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from engine.actions import MAX_BID
from engine.awards import Award, AwardKind, Contract, add_awards
from engine.cards import RANKS
from engine.rules import Rules
from engine.scoring import peg_value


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


class Finished(NamedTuple):
    scores: tuple[int, ...]
    winner: int
    hang_jacks: tuple[int, ...]


@dataclass(frozen=True)
class Scorepad:
    """Make one with `blank`. When a game is won, the next starts from nil."""

    rules: Rules
    scores: tuple[int, ...]
    hang_jacks: tuple[int, ...]
    games: tuple[Finished, ...] = ()
    #: What the last entry added, in the order that it was counted.
    added: tuple[Award, ...] = ()

    @classmethod
    def blank(cls, rules: Rules) -> "Scorepad":
        return cls(rules, (0,) * rules.sides, (0,) * rules.sides)

    def enter(self, entry: Point | Count) -> "Scorepad":
        """Raises ValueError, with a reason fit to show, for what could not have happened."""
        awards, contract = ([self._award(entry)], None) if isinstance(entry, Point) else self._count(entry)
        scores, winner, added = add_awards(self.rules, self.scores, awards, contract)
        if winner is not None and added[-1].kind == "gift":
            raise ValueError("The dealer may not give a point that would win the game.")
        hung = [award.side for award in added if award.kind == "hang-jack"]
        hang_jacks = tuple(count + hung.count(side) for side, count in enumerate(self.hang_jacks))
        if winner is None:
            return replace(self, scores=scores, hang_jacks=hang_jacks, added=added)
        return replace(self.blank(self.rules), games=(*self.games, Finished(scores, winner, hang_jacks)), added=added)

    def _award(self, point: Point) -> Award:
        points = {"kick": self.rules.kick_value(point.rank or "?"), "peg": point.points}.get(point.kind, 1)
        possible = {
            "kick": points > 0,
            "gift": self.rules.trumps_by == "turn-up",
            "peg": points in peg_values(self.rules),
        }
        if not possible.get(point.kind, True):
            raise ValueError(f"That {point.kind} does not score in this game.")
        return Award(point.kind, point.side, points)

    def _count(self, count: Count) -> tuple[list[Award], Contract | None]:
        rules = self.rules
        taken = {
            name: side for name in ("high", "low", "jack", "game", "don") if (side := getattr(count, name)) is not None
        }
        if not set(taken) <= set(counted(rules)) or (count.hung and "jack" not in taken):
            raise ValueError("That is not something that this hand can score.")
        if "high" not in taken and set(taken) - {"game"}:
            raise ValueError("If any trump was dealt, somebody had High.")
        if "high" in taken and "low" not in taken and rules.low_to == "holder":
            raise ValueError("If any trump was dealt, somebody had Low.")
        kinds: dict[str, tuple[AwardKind, int]] = {
            "high": ("high", 1),
            "low": ("low", 1),
            "jack": ("hang-jack", rules.hang_jack) if count.hung else ("jack", 1),
            "game": ("game", rules.game_points),
            "don": ("don", 1),
        }
        awards = [Award(kinds[name][0], side, kinds[name][1]) for name, side in taken.items()]
        if rules.trumps_by != "auction":
            return awards, None
        if count.bidder is None or count.bid is None or not rules.min_bid <= count.bid <= MAX_BID:
            raise ValueError(f"Say who had the bid, and how much it was, from {rules.min_bid} to {MAX_BID}.")
        return awards, Contract(count.bidder, count.bid)


def counted(rules: Rules) -> list[str]:
    """What is counted at the end of a hand, in order."""
    return ["game"] if rules.scoring == "pegging" else ["high", "low", "jack", "game", *["don"] * bool(rules.don)]


def peg_values(rules: Rules) -> list[int]:
    """What one card can peg."""
    values = {peg_value(rank + suit, "S") for rank in RANKS for suit in "SH"} - {0}
    return sorted(values) if rules.scoring == "pegging" else []
