"""Keeps the score of games that are played with real cards. It counts with `add_awards`, as a live game does."""

from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from engine.awards import Award, AwardKind, Contract, add_awards
from engine.counters import table_key
from engine.rules import Rules
from engine.scoring import carried_after
from engine.text.words import counter_title, rank_name

WINNING_GIFT_REFUSAL = "The dealer may not give a point that would win the game."
MISSING_COUNTER_REFUSAL = "Say who took each card that scores."
SPENT_PEG_REFUSAL = "That card has already been pegged in this hand."
_COUNTED = ("high", "low", "jack", "game", "don")


@dataclass(frozen=True)
class Point:
    """A point is scored at once, during a hand. A kick sets `rank` to the rank turned up, and a peg sets `points`."""

    kind: Literal["kick", "gift", "peg", "penalty"]
    side: int
    rank: str = ""
    points: int = 1


@dataclass(frozen=True)
class Count:
    """A count ends a hand. It names the side that took each award, or None where no side did."""

    high: int | None = None
    low: int | None = None
    jack: int | None = None
    hung: bool = False
    game: int | None = None
    don: int | None = None
    bidder: int | None = None
    bid: int | None = None
    #: The side that took each counter, by the counter's `key`. A discarded counter is left out.
    counters: dict[str, int] | None = None


class Counter(NamedTuple):
    """A counter is a card that is scored after the last trick. The pad does not need to know which suit was trumps."""

    key: str
    title: str
    points: int
    #: Whether the card can have been discarded, and so score for nobody.
    may_be_lost: bool


class Condition(NamedTuple):
    """A condition is a check on a `Count`: if any field named in `when` is set, the field `needs` must be set too.

    A counter's key counts as a field. If `when` is empty, `needs` must always be set. `reason` is the message for a
    count that fails.
    """

    when: tuple[str, ...]
    needs: str
    reason: str

    def check(self, count: Count) -> None:
        given = {name for name, value in vars(count).items() if value is not None and value is not False}
        given.update(count.counters or ())
        if self.needs not in given and (not self.when or given.intersection(self.when)):
            raise ValueError(self.reason)


@dataclass(frozen=True)
class ThrownIn:
    """A hand was dealt but not played, as when everyone passes. It counts towards a set number of hands."""


class ScorepadGame(NamedTuple):
    scores: tuple[int, ...]
    #: None if a game of a set number of hands ended level.
    winner: int | None
    hang_jacks: tuple[int, ...]


@dataclass(frozen=True)
class Scorepad:
    """A scorepad holds a series of games, each starting from nil. Create a scorepad with `blank`."""

    rules: Rules
    scores: tuple[int, ...]
    hang_jacks: tuple[int, ...]
    games: tuple[ScorepadGame, ...] = ()
    #: The awards that the latest `Point` or `Count` added, in the order in which they were counted.
    added: tuple[Award, ...] = ()
    #: How many hands of the present game have been finished.
    hands_played: int = 0
    #: The points that tied mucks have added to the next.
    carried: int = 0
    #: The points of each card that has been pegged in the present hand.
    pegged: tuple[int, ...] = ()

    @classmethod
    def blank(cls, rules: Rules) -> "Scorepad":
        return cls(rules, (0,) * rules.sides, (0,) * rules.sides)

    def enter(self, mark: Point | Count | ThrownIn) -> "Scorepad":
        """Return the scorepad with a new point or count added.

        Raises ValueError, with a reason for the user, if the point or count is impossible.
        """
        if isinstance(mark, Count):
            for condition in count_conditions(self.rules):
                condition.check(mark)
            if len(mark.counters or ()) < fewest_counters(self.rules):
                raise ValueError(MISSING_COUNTER_REFUSAL)
        elif isinstance(mark, Point) and mark.kind == "peg" and self._has_pegged_all(mark.points):
            raise ValueError(SPENT_PEG_REFUSAL)
        return self.add(mark)

    def add(self, mark: Point | Count | ThrownIn) -> "Scorepad":
        """Return the scorepad with a stored point or count added. Unlike `enter`, this does not check the hand."""
        scores, winner, added = add_awards(self.rules, self.scores, *self._awards_for(mark))
        if winner is not None and added[-1].kind == "gift":
            raise ValueError(WINNING_GIFT_REFUSAL)
        hung = [award.side for award in added if award.kind == "hang-jack"]
        hang_jacks = tuple(count + hung.count(side) for side, count in enumerate(self.hang_jacks))
        ends_hand = not isinstance(mark, Point)
        played = self.hands_played + ends_hand
        if ends_hand and self.rules.is_played_out(played, scores):
            winner = scores.index(max(scores)) if scores.count(max(scores)) == 1 else None
        elif winner is None:
            carried = carried_after(self.rules, self.carried, added) if isinstance(mark, Count) else self.carried
            pegged = () if ends_hand else (*self.pegged, *(award.points for award in added if award.kind == "peg"))
            return Scorepad(self.rules, scores, hang_jacks, self.games, added, played, carried, pegged)
        return replace(
            self.blank(self.rules), games=(*self.games, ScorepadGame(scores, winner, hang_jacks)), added=added
        )

    def _has_pegged_all(self, points: int) -> bool:
        """Return whether every card that is worth these points has been pegged in the present hand."""
        return 0 < peg_values(self.rules).count(points) <= self.pegged.count(points)

    def _awards_for(self, mark: Point | Count | ThrownIn) -> tuple[list[Award], Contract | None]:
        if isinstance(mark, Count):
            return self._awards_for_count(mark)
        if isinstance(mark, Point):
            return [self._award_for_point(mark)], None
        if not can_throw_in(self.rules):
            raise ValueError("A hand that is thrown in does not count in this game.")
        return [], None

    def _award_for_point(self, point: Point) -> Award:
        for allowed in immediate_points(self.rules):
            is_same = {"kick": allowed.rank == point.rank, "peg": allowed.points == point.points}.get(point.kind, True)
            if allowed.kind == point.kind and is_same:
                return Award(point.kind, point.side, allowed.points)
        raise ValueError(f"That {point.kind} does not score in this game.")

    def _awards_for_count(self, count: Count) -> tuple[list[Award], Contract | None]:
        rules = self.rules
        taken = {name: side for name in _COUNTED if (side := getattr(count, name)) is not None}
        cards, took = counters_at_count(rules), count.counters or {}
        if not (set(taken) <= set(counted_awards(rules)) and set(took) <= {card.key for card in cards}):
            raise ValueError("This game does not score one of those awards.")
        awards = [Award("counter", took[card.key], card.points) for card in cards if card.key in took]
        for name, side in taken.items():
            kind, points = award_values(rules)["hung" if name == "jack" and count.hung else name]
            awards.append(Award(kind, side, points + self.carried * (kind == "game")))
        if not rules.bids:
            return awards, None
        if count.bidder is None or count.bid is None or count.bid not in rules.bids:
            raise ValueError(f"Say who had the bid, and how much it was, from {rules.min_bid} to {rules.max_bid}.")
        return awards, Contract(count.bidder, count.bid)


def can_throw_in(rules: Rules) -> bool:
    """Return whether hands are being counted, and one can end unplayed because all pass or the pack runs out."""
    always_played = rules.trumps_by == "first-lead" or (rules.trumps_by == "auction" and rules.stick_the_dealer)
    return bool(rules.hands) and not always_played


def counted_awards(rules: Rules) -> list[str]:
    """Return the names of the awards that are counted at the end of a hand, in order."""
    usual = rules.scoring == "all-fours"
    is_scored = {"game": rules.has_game, "don": usual and rules.don}
    return [name for name in _COUNTED if is_scored.get(name, usual)]


def counters_at_count(rules: Rules) -> list[Counter]:
    """Return the cards that are scored at the end of a hand, in order."""
    ranking, values = rules.ranking("S"), rules.counters("S") if rules.scoring == "counters" else {}
    is_kept = {"2S": rules.low_to == "holder"}
    return [
        Counter(
            table_key(ranking, card),
            counter_title(ranking, card),
            points,
            may_be_lost=len(values) > rules.cards_kept and not is_kept.get(card),
        )
        for card, points in values.items()
    ]


def fewest_counters(rules: Rules) -> int:
    """Return how many counters must score in a hand. One is discarded only from a hand that is full of them."""
    return min(len(counters_at_count(rules)), rules.cards_kept)


def award_values(rules: Rules) -> dict[str, tuple[AwardKind, int]]:
    """Return the award kind and points for each field of a `Count`. A hung Jack scores `hung` in place of `jack`."""
    return {
        "high": ("high", 1),
        "low": ("low", 1),
        "jack": ("jack", 1),
        "hung": ("hang-jack", rules.hang_jack),
        "game": ("game", rules.game_points),
        "don": ("don", 1),
    }


def count_conditions(rules: Rules) -> list[Condition]:
    """Return the conditions that every hand's count must meet under these rules."""
    conditions = [Condition(("hung",), "jack", "Say who hung the Jack.")]
    if rules.scoring != "all-fours":
        certain = [card for card in counters_at_count(rules) if not card.may_be_lost]
        return conditions + [Condition((), card.key, MISSING_COUNTER_REFUSAL) for card in certain]
    if rules.trumps_by == "turn-up":
        conditions.append(Condition(("low", "jack", "don"), "high", "If any trump was dealt, somebody had High."))
    else:
        conditions.append(Condition((), "high", "The first card led is a trump, so somebody had High."))
    # High implies Low, except where Low goes to its capturer and the lowest trump may have been discarded.
    if rules.low_to == "holder" or rules.trumps_by != "turn-up" or rules.after_run == "keep":
        conditions.append(Condition(("high",), "low", "If any trump was dealt, somebody had Low."))
    return conditions


def peg_values(rules: Rules) -> list[int]:
    """Return the points of every card that can be pegged in one hand."""
    return list(rules.counters("S").values()) if rules.scoring == "pegging" else []


def peg_names(rules: Rules) -> dict[int, str]:
    """Return each number of points that one card can peg, with the name of the card, such as "Trump Five"."""
    ranking, names = rules.ranking("S"), dict[int, dict[str, None]]()
    for card, points in rules.counters("S").items() if rules.scoring == "pegging" else ():
        suit = "Trump" if ranking.is_trump(card) else "Other"
        names.setdefault(points, {})[f"{suit} {rank_name(ranking, card)}"] = None
    return {points: " or ".join(names[points]) for points in sorted(names, reverse=True)}


def immediate_points(rules: Rules) -> list[Point]:
    """Return every `Point` that can be scored during a hand, with its value. The side, 0, is only a placeholder."""
    return [
        *(Point("kick", 0, rank, points) for rank, points in rules.kick_points),
        *[Point("gift", 0)] * (rules.trumps_by == "turn-up"),
        *(Point("peg", 0, points=points) for points in peg_names(rules)),
        Point("penalty", 0),
    ]
