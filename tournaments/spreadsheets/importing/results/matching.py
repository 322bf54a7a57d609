"""Sets a file's results beside the club's, to tell the rows that it has, those that changed, and those that are new.

A row with the day and the players of an imported result that the file no longer has is a change to that result. So is
a row that differs in its date or in one name, but only if the file is plainly a later edition of the earlier one.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import timedelta
from zoneinfo import ZoneInfo

from tournaments.models import Club, Import, Result
from tournaments.spreadsheets.importing.plan import NewResult, ResultChange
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
    #: The import that made it from a row, if one did.
    import_id: int | None


class KnownResults:
    def __init__(self, club: Club, rows: Sequence[ResultRow], report: ImportReport) -> None:
        """Find the rows that were imported before, by their keys. `unknown` is left with the others."""
        self.club, self.rows, self.report, self.zone = club, rows, report, ZoneInfo(club.time_zone)
        imported = club.results.filter(key__startswith=KEY_PREFIX).exclude(status=Result.Status.STAGED).order_by()
        #: The imported results that no row has stood for yet: each one's id and import, by its key.
        self._unclaimed = {key: (pk, by) for key, pk, by in imported.values_list("key", "pk", "imported_by")}
        self._claimed: set[int] = set()
        #: The imports that this file shares a row with.
        self.follows: set[int] = set()
        self.unknown = [row for row in rows if not self._claim(row.key)]
        self._with_more_detail = self._by_plainer_keys() if self._unclaimed and self.unknown else {}

    def sort_out(
        self, new: Mapping[ResultRow, NewResult], players: Mapping[int, Competitor], undated: bool
    ) -> dict[ResultRow, ResultChange | None]:
        """Return the rows that are not new: each with its change, or None if the club has it just so."""
        self._new, self._players = dict(new), players
        self._found: dict[ResultRow, ResultChange | None] = {}
        self._pair_by_keys()
        if self._new:
            times = [each.played_at for each in self._new.values()]
            near = self.club.results.filter(played_at__range=(min(times) - _MARGIN, max(times) + _MARGIN))
            stored = self._load(near.values_list("pk", flat=True))
            self._pair(stored, self._same_game)
            if undated:
                self._pair_with_undated()
            self._pair([each for each in stored if each.import_id], self._same_meeting)
        if self.follows:
            self._pair_with_moved(self._editions())
        return self._found

    def _claim(self, key: str) -> int | None:
        pk, import_id = self._unclaimed.pop(key, (None, None))
        if pk:
            self._claimed.add(pk)
            self.follows.update(filter(None, [import_id]))
        return pk

    def _by_plainer_keys(self) -> dict[ResultRow, int]:
        """Find the rows that came in before without their points, or with their points taken for games."""
        found, unknown = dict[ResultRow, int](), set(self.unknown)
        for figures in ("games", "points"):
            keys = ResultKeyMaker(self.club)
            for row in self.rows if any(row.details for row in self.unknown) else ():
                key = keys.next(row, getattr(row.outcome, figures) or row.outcome.games)
                if row in unknown and row not in found and (pk := self._claim(key)):
                    found[row] = pk
        return found

    def _pair_by_keys(self) -> None:
        """A result that was corrected or cleared on the site since then is left as it is."""
        stored = load_results(self._with_more_detail.values(), self._players)
        for row, pk in self._with_more_detail.items():
            if (new := self._new.pop(row, None)) is not None:
                had = stored.get(pk)
                as_games = new._replace(sides=[side._replace(games=side.points or 0) for side in new.sides])
                untouched = had and _scored(had) in (_scored(new), _scored(as_games))
                self._found[row] = _change(pk, had, new) if had and untouched else None

    def _load(self, ids: Iterable[int]) -> list[_Stored]:
        imports = dict(self._unclaimed.values())
        stored = load_results([pk for pk in ids if pk not in self._claimed] if self._new else [], self._players)
        return [_Stored(pk, result, imports.get(pk)) for pk, result in stored.items()]

    def _pairs(
        self,
        stored: Sequence[_Stored],
        likenesses: Callable[[NewResult], Iterable[Hashable]],
        fits: Callable[[NewResult, NewResult], bool] = lambda had, new: True,
    ) -> Iterator[tuple[ResultRow, _Stored]]:
        """Yield each row with the first stored result that is like it. Each of those stands for one row at most."""
        filed, taken = defaultdict(list), set(self._claimed)
        for each in stored:
            for likeness in likenesses(each.result):
                filed[likeness].append(each)
        for row, new in list(self._new.items()) if filed else ():
            for likeness in likenesses(new):
                alike = filed.get(likeness, [])
                if found := next((each for each in alike if each.id not in taken and fits(each.result, new)), None):
                    alike.remove(found)
                    taken.add(found.id)
                    yield row, found
                    break

    def _pair(self, stored: Sequence[_Stored], likenesses: Callable[[NewResult], Iterable[Hashable]]) -> None:
        for row, each in self._pairs(stored, likenesses, _at_the_same_time):
            self._settle(row, each)

    def _settle(self, row: ResultRow, stored: _Stored, *, may_change: bool = True) -> None:
        new = self._new.pop(row)
        self._claimed.add(stored.id)
        self._found[row] = _change(stored.id, stored.result, new) if stored.import_id and may_change else None

    def _editions(self) -> set[int]:
        """Return the imports of earlier editions of this file, including those that only added to one of them."""
        done = self.club.imports.filter(kind=Import.Kind.RESULTS, state=Import.State.DONE)
        later = done.values_list("pk", "changes__follows")
        return self.follows | {pk for pk, follows in later if self.follows & set(follows or ())}

    def _pair_with_moved(self, editions: Collection[int]) -> None:
        """A result outside the file's dates may only have been dropped from it, unless all such results are found."""
        missing = [pk for pk, by in self._unclaimed.values() if by in editions and pk not in self._claimed]
        if not missing:
            return
        first, last = (end(row.when.at for row in self.rows) for end in (min, max))
        dated = self.club.results.filter(imported_by__in=editions, played_at__range=(first, last))
        within = set(dated.filter(status=Result.Status.STANDS).values_list("pk", flat=True))
        stored = self._load(missing if len(missing) <= len(self._new) else within.intersection(missing))
        for likenesses in (_same_score, self._one_name_apart):
            pairs = list(self._pairs(stored, likenesses))
            all_found = within | self._claimed | {each.id for _, each in pairs} >= set(missing)
            for row, each in pairs:
                if all_found or each.id in within:
                    self._settle(row, each)
        if gone := len(within - self._claimed):
            note = f"This file no longer has {format_count(gone, 'result')} that an earlier one had."
            self.report.notes.append(f"{note} Importing removes nothing, so clear any that was a mistake on its page.")

    def _pair_with_undated(self) -> None:
        """A file with no dates is given another each time, so its rows could be an earlier such file's."""
        earlier = set(self.club.imports.filter(changes__undated=True).values_list("pk", flat=True))
        stored = self._load(pk for pk, by in self._unclaimed.values() if by in earlier)
        pairs, sizes = list(self._pairs(stored, _same_score)), Counter(each.import_id for each in stored)
        repeated = Counter(each.import_id for _, each in pairs)
        if pairs := [(row, each) for row, each in pairs if repeated[each.import_id] > sizes[each.import_id] / 2]:
            row_count = format_count(len(pairs), "row")
            text = f"An earlier file with no dates had the same players and score as {row_count} here."
            options = [("same", "They are the same games: leave them out"), ("new", "They were played again")]
            if self.report.ask("again", text, options) != "new":
                for row, each in pairs:
                    self._settle(row, each, may_change=False)

    def _same_game(self, result: NewResult) -> list[Hashable]:
        return [(result.played_at.astimezone(self.zone).date(), _scored(result))]

    def _same_meeting(self, result: NewResult) -> list[Hashable]:
        return [(result.played_at.astimezone(self.zone).date(), frozenset(players for players, _ in _scored(result)))]

    def _one_name_apart(self, result: NewResult) -> list[Hashable]:
        day, sides = result.played_at.astimezone(self.zone).date(), _scored(result)
        everyone = [player for players, _ in sides for player in players]
        return [(day, frozenset((players - {one}, games) for players, games in sides)) for one in everyone]


def _scored(result: NewResult) -> frozenset[tuple[frozenset[Competitor], int]]:
    return frozenset((frozenset(side.players), side.games) for side in result.sides)


def _same_score(result: NewResult) -> list[Hashable]:
    return [_scored(result)]


def _at_the_same_time(had: NewResult, new: NewResult) -> bool:
    """Return whether two results of one day could be at one time."""
    return bool(had.played_on or new.played_on) or abs(had.played_at - new.played_at) < timedelta(minutes=1)


def _change(result_id: int, had: NewResult, new: NewResult) -> ResultChange | None:
    """Return None if the row says nothing that the result does not. What the row leaves out is kept."""
    if _scored(had) == _scored(new):
        before = {frozenset(side.players): side for side in had.sides}
        sides = [
            side._replace(
                **{
                    name: getattr(before[frozenset(side.players)], name)
                    for name in ("points", "hang_jacks")
                    if getattr(side, name) is None
                }
            )
            for side in new.sides
        ]
        new = new._replace(sides=sides)
    same_day = timedelta(0) <= had.played_at - new.played_at < timedelta(days=1)
    if (new.played_on and same_day) or (
        had.played_on is None and abs(had.played_at - new.played_at) < timedelta(minutes=1)
    ):
        new = new._replace(played_at=had.played_at, played_on=had.played_on)
    figures = [{(frozenset(side.players), *side[1:4]) for side in each.sides} for each in (had, new)]
    same = figures[0] == figures[1] and (had.played_at, had.rated) == (new.played_at, new.rated)
    return None if same else ResultChange(result_id, had, new)
