"""Each entry's record in a table: its finished matches turned into table points, games, points and hang jacks."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from tournaments.pairing.match_rules import drawn_game_shares
from tournaments.pairing.ranking.schemes import Scheme
from tournaments.pairing.ranking.tie_breaks import MatchRecord
from tournaments.pairing.ranking.unplayed_points import UnplayedPoints


class FinishedSide(NamedTuple):
    """One side's part in a finished match."""

    entries: tuple[int, ...]
    games: int = 0
    points: int | None = None
    hang_jacks: int = 0
    absent: bool = False


class FinishedMatch(NamedTuple):
    round: int
    #: "played", "bye", "walkover" or "double-forfeit".
    outcome: str
    sides: tuple[FinishedSide, ...]


@dataclass(slots=True)
class EntryRecord:
    entry: int
    deducted: int = 0
    matches: list[MatchRecord] = field(default_factory=list)

    def count(self, result: str) -> int:
        return sum(match.result == result for match in self.matches)


def build_records(
    entries: Iterable[int], matches: Sequence[FinishedMatch], scheme: Scheme, deductions: Mapping[int, int]
) -> dict[int, EntryRecord]:
    """Return each entry's record, in the order given. The scheme's defaults must have been filled in."""
    records = {entry: EntryRecord(entry, deductions.get(entry, 0)) for entry in entries}
    for match in (match for match in matches if match.outcome == "played"):
        for side in match.sides:
            scored = _score_played(match, side, _other_sides(match, side), scheme)
            for entry in side.entries:
                records[entry].matches.append(scored)
    # The other matches come afterwards, because they may be scored from the averages of those that were played.
    if unplayed := [(match, side) for match in matches if match.outcome != "played" for side in match.sides]:
        points = UnplayedPoints({entry: list(record.matches) for entry, record in records.items()}, scheme)
        for match, side in unplayed:
            for entry in side.entries:
                if match.outcome == "bye":
                    scored = _score_bye(match, records[entry], scheme)
                else:
                    scored = _score_unplayed(match, side, _other_sides(match, side), scheme)
                records[entry].matches.append(points.add_to(scored, entry, absent=side.absent))
    for record in records.values():
        record.matches.sort(key=lambda match: match.round)
    return records


def _score_played(
    match: FinishedMatch, side: FinishedSide, others: Sequence[FinishedSide], scheme: Scheme
) -> MatchRecord:
    # If two of three sides share a game that ended level, the third has lost it.
    shares = None if any(each.games for each in match.sides) else drawn_game_shares([s.points for s in (side, *others)])
    own, *theirs = shares or [each.games for each in (side, *others)]
    result = "win" if own > max(theirs) else "draw" if own == max(theirs) else "loss"
    totals = [other.points for other in match.sides if other.points is not None]
    bonus = 1 / totals.count(max(totals)) if len(totals) == len(match.sides) and side.points == max(totals) else 0
    games = side.games, sum(other.games for other in others)
    hang_jacks = side.hang_jacks, sum(other.hang_jacks for other in others)
    points = _table_points(scheme, result, side.games, bonus)
    # At a table of three, a side's points are compared with those of the better of its two opponents.
    scored = side.points or 0, max(other.points or 0 for other in others)
    return MatchRecord(match.round, match.outcome, _entries_in(others), result, points, *games, *hang_jacks, *scored)


def _score_unplayed(
    match: FinishedMatch, side: FinishedSide, others: Sequence[FinishedSide], scheme: Scheme
) -> MatchRecord:
    """Score a walkover or a double forfeit. An absent side gets no table points, not even those for losing."""
    won, lost = scheme.walkover_games or (0, 0)
    if not side.absent:
        absent = _entries_in([other for other in others if other.absent])
        return MatchRecord(match.round, match.outcome, absent, "win", _table_points(scheme, "win", won, 1), won, lost)
    games = scheme.double_forfeit_games if match.outcome == "double-forfeit" else (lost, won)
    return MatchRecord(match.round, match.outcome, _entries_in(others), "loss", 0, *games)


def _score_bye(match: FinishedMatch, record: EntryRecord, scheme: Scheme) -> MatchRecord:
    (won, lost), result = scheme.bye_games or (0, 0), scheme.bye_counts_as or "win"
    bye = MatchRecord(match.round, "bye", (), result, _table_points(scheme, result, won, result == "win"), won, lost)
    played = [other for other in record.matches if other.outcome == "played"]
    if not (scheme.bye_averages and played):
        return bye
    return bye._replace(
        games_against=sum(other.games_against for other in played) // len(played),
        hang_jacks_for=sum(other.hang_jacks_for for other in played) // len(played),
        hang_jacks_against=sum(other.hang_jacks_against for other in played) // len(played),
    )


def _table_points(scheme: Scheme, result: str, games: int, share_of_bonus: float) -> float:
    for_result = {"win": scheme.win, "draw": scheme.draw, "loss": scheme.loss}[result]
    return for_result + scheme.per_game * games + scheme.aggregate_bonus * share_of_bonus


def _other_sides(match: FinishedMatch, side: FinishedSide) -> list[FinishedSide]:
    return [other for other in match.sides if other is not side]


def _entries_in(sides: Sequence[FinishedSide]) -> tuple[int, ...]:
    return tuple(entry for side in sides for entry in side.entries)
