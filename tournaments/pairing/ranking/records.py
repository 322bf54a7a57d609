"""What each entry has done in a table: finished matches turned into table points, games and hang jacks."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from tournaments.pairing.ranking.schemes import Scheme
from tournaments.pairing.ranking.tie_breaks import MatchRecord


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

    @property
    def outings(self) -> list[MatchRecord]:
        return self.matches

    def count(self, result: str) -> int:
        return sum(outing.result == result for outing in self.matches)


def build_records(
    entries: Iterable[int], meetings: Sequence[FinishedMatch], scheme: Scheme, deductions: Mapping[int, int]
) -> dict[int, EntryRecord]:
    """Each entry's record, in the order given. The scheme must have no field left as None."""
    records = {entry: EntryRecord(entry, deductions.get(entry, 0)) for entry in entries}
    # Byes come last, because they may take the averages of the rest.
    for meeting in sorted(meetings, key=lambda meeting: meeting.outcome == "bye"):
        for side in meeting.sides:
            others = [other for other in meeting.sides if other is not side]
            for entry in side.entries:
                if meeting.outcome == "played":
                    outing = _played(meeting, side, others, scheme)
                elif meeting.outcome == "bye":
                    outing = _bye(meeting, records[entry], scheme)
                else:
                    outing = _not_played(meeting, side, others, scheme)
                records[entry].matches.append(outing)
    for record in records.values():
        record.matches.sort(key=lambda outing: outing.round)
    return records


def _played(meeting: FinishedMatch, side: FinishedSide, others: Sequence[FinishedSide], scheme: Scheme) -> MatchRecord:
    best = max(other.games for other in others)
    result = "win" if side.games > best else "draw" if side.games == best else "loss"
    totals = [each.points for each in meeting.sides if each.points is not None]
    bonus = 1 / totals.count(max(totals)) if len(totals) == len(meeting.sides) and side.points == max(totals) else 0
    return MatchRecord(
        meeting.round,
        meeting.outcome,
        _everyone(others),
        result,
        _points(scheme, result, side.games, bonus),
        side.games,
        sum(other.games for other in others),
        side.hang_jacks,
        sum(other.hang_jacks for other in others),
    )


def _not_played(
    meeting: FinishedMatch, side: FinishedSide, others: Sequence[FinishedSide], scheme: Scheme
) -> MatchRecord:
    """Whoever stayed away gets no table points, not even those for losing."""
    won, lost = scheme.walkover_games or (0, 0)
    if not side.absent:
        others = [other for other in others if other.absent]
        return MatchRecord(
            meeting.round, meeting.outcome, _everyone(others), "win", _points(scheme, "win", won, 1), won, lost
        )
    games = scheme.double_forfeit_games if meeting.outcome == "double-forfeit" else (lost, won)
    return MatchRecord(meeting.round, meeting.outcome, _everyone(others), "loss", 0, *games)


def _bye(meeting: FinishedMatch, record: EntryRecord, scheme: Scheme) -> MatchRecord:
    (won, lost), result = scheme.bye_games or (0, 0), scheme.bye_counts_as or "win"
    outing = MatchRecord(meeting.round, "bye", (), result, _points(scheme, result, won, result == "win"), won, lost)
    played = [each for each in record.matches if each.outcome == "played"]
    if not (scheme.bye_averages and played):
        return outing
    return outing._replace(
        games_against=sum(each.games_against for each in played) // len(played),
        hang_jacks_for=sum(each.hang_jacks_for for each in played) // len(played),
        hang_jacks_against=sum(each.hang_jacks_against for each in played) // len(played),
    )


def _points(scheme: Scheme, result: str, games: int, share_of_bonus: float) -> float:
    for_result = {"win": scheme.win, "draw": scheme.draw, "loss": scheme.loss}[result]
    return for_result + scheme.per_game * games + scheme.aggregate_bonus * share_of_bonus


def _everyone(sides: Sequence[FinishedSide]) -> tuple[int, ...]:
    return tuple(entry for side in sides for entry in side.entries)
