"""Compares a file's results with the club's, to sort the rows into known, changed and new.

A row is a change to an imported result if it has that result's day and players, and the file no longer has that
result's original row. A row that differs in its date or in one name is also a change, but only if the file shares other
rows with the earlier file.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from zoneinfo import ZoneInfo

from tournaments.models import Club, Import, Result
from tournaments.spreadsheets.importing.plan import NewResult, NewSide, ResultChange
from tournaments.spreadsheets.importing.results.corrections import load_results
from tournaments.spreadsheets.importing.results.keys import KEY_PREFIX, ResultKeyMaker, ResultRow
from tournaments.spreadsheets.importing.roster import Competitor
from tournaments.spreadsheets.reading.report import ImportReport
from tournaments.spreadsheets.reading.wording import format_count

_MARGIN = timedelta(days=2)


@dataclass(eq=False)
class _Stored:
    id: int
    result: NewResult
    #: The import that created the result, or None if it was entered on the site.
    import_id: int | None


class KnownResults:
    def __init__(self, club: Club, rows: Sequence[ResultRow], report: ImportReport) -> None:
        """Recognise by their keys the rows that were imported before. The other rows are left in `unknown`."""
        self.club, self.rows, self.report, self.zone = club, rows, report, ZoneInfo(club.time_zone)
        imported = club.results.filter(key__startswith=KEY_PREFIX).exclude(status=Result.Status.STAGED).order_by()
        #: The id and the import of each imported result that no row has matched yet, by key.
        self._unclaimed = {key: (pk, job) for key, pk, job in imported.values_list("key", "pk", "imported_by")}
        self._claimed: set[int] = set()
        #: The ids of the imports that share a row with this file.
        self.follows: set[int] = set()
        self.unknown = [row for row in rows if not self._claim(row.key)]
        self._with_more_detail = self._claim_by_shorter_keys() if self._unclaimed and self.unknown else {}

    def match_rows(
        self, new: Mapping[ResultRow, NewResult], players: Mapping[int, Competitor], undated: bool
    ) -> dict[ResultRow, ResultChange | None]:
        """Return the rows that match a stored result, each with its change, or with None if nothing changes."""
        self._new, self._players = dict(new), players
        self._matched: dict[ResultRow, ResultChange | None] = {}
        self._pair_by_keys()
        if self._new:
            times = [result.played_at for result in self._new.values()]
            near = self.club.results.filter(played_at__range=(min(times) - _MARGIN, max(times) + _MARGIN))
            stored = self._load(near.values_list("pk", flat=True))
            self._pair(stored, self._day_and_score)
            if undated:
                self._pair_with_undated()
            self._pair([candidate for candidate in stored if candidate.import_id], self._day_and_players)
        if self.follows:
            self._pair_with_moved(self._earlier_versions())
        return self._matched

    def _claim(self, key: str) -> int | None:
        pk, import_id = self._unclaimed.pop(key, (None, None))
        if pk:
            self._claimed.add(pk)
            self.follows.update(filter(None, [import_id]))
        return pk

    def _claim_by_shorter_keys(self) -> dict[ResultRow, int]:
        """Find the unknown rows that were imported before with less detail, and return their results' ids by row.

        The earlier file may have had no points or hang jacks, or its points may have been read as games.
        """
        matched, unknown = dict[ResultRow, int](), set(self.unknown)
        for figures in ("games", "points"):
            keys = ResultKeyMaker(self.club)
            for row in self.rows if any(row.details for row in self.unknown) else ():
                key = keys.make_key(row, getattr(row.outcome, figures) or row.outcome.games)
                if row in unknown and row not in matched and (pk := self._claim(key)):
                    matched[row] = pk
        return matched

    def _pair_by_keys(self) -> None:
        """Record a change for each row that `_claim_by_shorter_keys` found.

        A result that has since been corrected or cleared on the site is left as it is.
        """
        stored = load_results(self._with_more_detail.values(), self._players)
        for row, pk in self._with_more_detail.items():
            if (new := self._new.pop(row, None)) is not None:
                old = stored.get(pk)
                as_games = new._replace(sides=[side._replace(games=side.points or 0) for side in new.sides])
                untouched = old and _score_signature(old) in (_score_signature(new), _score_signature(as_games))
                self._matched[row] = _find_change(pk, old, new) if old and untouched else None

    def _load(self, ids: Iterable[int]) -> list[_Stored]:
        imports = dict(self._unclaimed.values())
        stored = load_results([pk for pk in ids if pk not in self._claimed] if self._new else [], self._players)
        return [_Stored(pk, result, imports.get(pk)) for pk, result in stored.items()]

    def _pairs(
        self,
        stored: Sequence[_Stored],
        signatures: Callable[[NewResult], Iterable[Hashable]],
        fits: Callable[[NewResult, NewResult], bool] = lambda old, new: True,
    ) -> Iterator[tuple[ResultRow, _Stored]]:
        """Yield each new row with the first stored result that shares a signature. No stored result is used twice.

        A signature is a value to compare results by, such as the day and the players.
        """
        by_signature, taken = defaultdict(list), set(self._claimed)
        for candidate in stored:
            for signature in signatures(candidate.result):
                by_signature[signature].append(candidate)
        for row, new in list(self._new.items()) if by_signature else ():
            for signature in signatures(new):
                alike = by_signature.get(signature, [])
                if match := next((old for old in alike if old.id not in taken and fits(old.result, new)), None):
                    alike.remove(match)
                    taken.add(match.id)
                    yield row, match
                    break

    def _pair(self, stored: Sequence[_Stored], signatures: Callable[[NewResult], Iterable[Hashable]]) -> None:
        for row, match in self._pairs(stored, signatures, _at_the_same_time):
            self._record_match(row, match)

    def _record_match(self, row: ResultRow, stored: _Stored, *, may_change: bool = True) -> None:
        new = self._new.pop(row)
        self._claimed.add(stored.id)
        self._matched[row] = _find_change(stored.id, stored.result, new) if stored.import_id and may_change else None

    def _earlier_versions(self) -> set[int]:
        """Return the ids of the imports of earlier versions of this file, including versions that only added rows."""
        done = self.club.imports.filter(kind=Import.Kind.RESULTS, state=Import.State.DONE)
        later = done.values_list("pk", "changes__follows")
        return self.follows | {pk for pk, follows in later if self.follows & set(follows or ())}

    def _pair_with_moved(self, versions: Collection[int]) -> None:
        """Match rows whose date or one name was edited to the results of their old rows, which the file no longer has.

        A result that is dated outside the file's range of dates may only have been trimmed from the sheet. Such results
        are matched only if all of them can be matched.
        """
        missing = [pk for pk, job in self._unclaimed.values() if job in versions and pk not in self._claimed]
        if not missing:
            return
        first, last = (end(row.when.at for row in self.rows) for end in (min, max))
        dated = self.club.results.filter(imported_by__in=versions, played_at__range=(first, last))
        within = set(dated.filter(status=Result.Status.STANDS).values_list("pk", flat=True))
        stored = self._load(missing if len(missing) <= len(self._new) else within.intersection(missing))
        for signatures in (_same_score, self._one_name_apart):
            pairs = list(self._pairs(stored, signatures))
            all_found = within | self._claimed | {match.id for _, match in pairs} >= set(missing)
            for row, match in pairs:
                if all_found or match.id in within:
                    self._record_match(row, match)
        if gone := len(within - self._claimed):
            note = f"This file no longer has {format_count(gone, 'result')} that an earlier one had."
            self.report.notes.append(f"{note} An import removes nothing. To remove a result, clear it on its page.")

    def _pair_with_undated(self) -> None:
        """Ask whether rows repeat an earlier file that had no dates, and if so count those rows as already imported.

        An undated file is given a date at each import, so only players and scores can be compared. The question is
        asked only if more than half of the earlier file's unmatched results appear again here.
        """
        earlier = set(self.club.imports.filter(changes__undated=True).values_list("pk", flat=True))
        stored = self._load(pk for pk, job in self._unclaimed.values() if job in earlier)
        pairs, sizes = list(self._pairs(stored, _same_score)), Counter(match.import_id for match in stored)
        repeated = Counter(match.import_id for _, match in pairs)
        if pairs := [(row, match) for row, match in pairs if repeated[match.import_id] > sizes[match.import_id] / 2]:
            row_count = format_count(len(pairs), "row")
            text = f"An earlier file with no dates had the same players and score as {row_count} here."
            options = [("same", "They are the same games: leave them out"), ("new", "They were played again")]
            if self.report.ask("again", text, options) != "new":
                for row, match in pairs:
                    self._record_match(row, match, may_change=False)

    def _day(self, result: NewResult) -> date:
        return result.played_at.astimezone(self.zone).date()

    def _day_and_score(self, result: NewResult) -> list[Hashable]:
        return [(self._day(result), _score_signature(result))]

    def _day_and_players(self, result: NewResult) -> list[Hashable]:
        return [(self._day(result), frozenset(players for players, _ in _score_signature(result)))]

    def _one_name_apart(self, result: NewResult) -> list[Hashable]:
        day, sides = self._day(result), _score_signature(result)
        everyone = [player for players, _ in sides for player in players]
        return [(day, frozenset((players - {one}, games) for players, games in sides)) for one in everyone]


def _score_signature(result: NewResult) -> frozenset[tuple[frozenset[Competitor], int]]:
    return frozenset((frozenset(side.players), side.games) for side in result.sides)


def _same_score(result: NewResult) -> list[Hashable]:
    return [_score_signature(result)]


def _at_the_same_time(old: NewResult, new: NewResult) -> bool:
    """Return whether two results on the same day could have been played at the same time."""
    return bool(old.played_on or new.played_on) or abs(old.played_at - new.played_at) < timedelta(minutes=1)


def _find_change(result_id: int, old: NewResult, new: NewResult) -> ResultChange | None:
    """Return the change that a row makes to a stored result, or None. Details that the row omits are kept."""
    if _score_signature(old) == _score_signature(new):
        before = {frozenset(side.players): side for side in old.sides}
        new = new._replace(sides=[_keep_details(before[frozenset(side.players)], side) for side in new.sides])
    gap = old.played_at - new.played_at
    same_day = new.played_on and timedelta(0) <= gap < timedelta(days=1)
    if same_day or (old.played_on is None and abs(gap) < timedelta(minutes=1)):
        new = new._replace(played_at=old.played_at, played_on=old.played_on)
    figures = [{(frozenset(side.players), *side[1:4]) for side in result.sides} for result in (old, new)]
    same = figures[0] == figures[1] and (old.played_at, old.rated) == (new.played_at, new.rated)
    return None if same else ResultChange(result_id, old, new)


def _keep_details(old: NewSide, new: NewSide) -> NewSide:
    points = old.points if new.points is None else new.points
    return new._replace(points=points, hang_jacks=old.hang_jacks if new.hang_jacks is None else new.hang_jacks)
