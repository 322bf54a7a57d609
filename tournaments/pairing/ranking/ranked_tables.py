"""Ranking a table by ordered criteria, and keeping the arithmetic that explains each place."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import groupby
from typing import NamedTuple

from tournaments.pairing.ranking.records import EntryRecord
from tournaments.pairing.ranking.tie_breaks import CRITERIA, MatchRecord


class WorkingTerm(NamedTuple):
    """What one match adds to an entry's figure for a criterion. If `match` is None, it is a deduction."""

    value: float
    match: MatchRecord | None


class Split(NamedTuple):
    """Why an entry ranks below its neighbour: the deciding criterion, and the entries tied before it was applied."""

    criterion: str
    among: Collection[int]


class RankedRow(NamedTuple):
    place: int
    record: EntryRecord
    #: None for the leader, and for an entry that is tied with the entry above on every criterion.
    split: Split | None


class RankedTable:
    def __init__(
        self,
        records: Mapping[int, EntryRecord],
        criteria: Sequence[str],
        entries: Sequence[int] | None = None,
        *,
        by_the_match: bool = False,
    ) -> None:
        """Rank `entries`, or everyone who has a record. `by_the_match` compares averages in place of totals."""
        self.records, self.criteria, self.by_the_match = records, criteria, by_the_match
        self._entries = list(records if entries is None else entries)
        # Opponents' table points ignore deductions, which punish an entry and not the entries that played it.
        opponents = {other for entry in self._entries for match in records[entry].matches for other in match.opponents}
        self._opponent_points = {
            other: sum(match.table_points for match in records[other].matches) / self._divisor(other)
            for other in opponents
        }

    def ranked(self) -> list[RankedRow]:
        """Return the rows in order. Entries tied on every criterion share a place, and keep their given order."""
        rows: list[RankedRow] = []
        for block, split in self._tied_blocks(self._entries, self.criteria, None):
            place = len(rows) + 1
            rows += [RankedRow(place, self.records[entry], None if at else split) for at, entry in enumerate(block)]
        return rows

    def value(self, entry: int, criterion: str, among: Collection[int] = ()) -> float:
        """Return the figure on which the table compares an entry for one criterion."""
        total = sum(term.value for term in self.working(entry, criterion, among))
        # Rounded, so that thirds of a shared bonus add up to the same in any order.
        return round(total if CRITERIA[criterion].among_tied else total / self._divisor(entry), 6)

    def total(self, entry: int, criterion: str) -> float:
        """Return an entry's total for one criterion, even in a table that compares averages."""
        totals = RankedTable(self.records, self.criteria, [entry]) if self.by_the_match else self
        return totals.value(entry, criterion)

    def working(self, entry: int, criterion: str, among: Collection[int] = ()) -> list[WorkingTerm]:
        """Return the terms that add up to an entry's figure. `among` holds the entries that it is tied with."""
        record, rule = self.records[entry], CRITERIA[criterion]
        terms = [
            WorkingTerm(rule.value(match, self._opponent_points), match)
            for match in record.matches
            if not rule.among_tied or any(opponent in among for opponent in match.opponents)
        ]
        if criterion == self.criteria[0] and record.deducted:
            terms.append(WorkingTerm(record.deducted if rule.fewer_is_better else -record.deducted, None))
        return terms

    def _divisor(self, entry: int) -> int:
        return max(1, len(self.records[entry].matches)) if self.by_the_match else 1

    def _tied_blocks(
        self, tied: list[int], criteria: Sequence[str], split: Split | None
    ) -> Iterator[tuple[list[int], Split | None]]:
        """Yield each block of entries that stay tied, best first, with the reason why it is below the block above."""
        if len(tied) <= 1 or not criteria:
            yield tied, split
            return
        criterion, among = criteria[0], set(tied)
        sign = 1 if CRITERIA[criterion].fewer_is_better else -1
        keys = {entry: sign * self.value(entry, criterion, among) for entry in tied}
        for index, (_, block) in enumerate(groupby(sorted(tied, key=keys.__getitem__), key=keys.__getitem__)):
            yield from self._tied_blocks(list(block), criteria[1:], Split(criterion, among) if index else split)
