"""Finds the match that a competition already has for each of a file's fixtures."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence

from tournaments.models import Competition, Match
from tournaments.spreadsheets.fixture_rows import FixtureRow
from tournaments.spreadsheets.reading.cells import comparison_key
from tournaments.spreadsheets.reading.report import ImportReport


class FixtureMatcher:
    """Each match stands for one fixture at most, and the surest likenesses are tried first."""

    def __init__(self, competition: Competition, fixtures: Sequence[FixtureRow], matches: Iterable[Match]) -> None:
        self.fixtures, self.zone = fixtures, competition.zone
        self.own = competition.format == Competition.Format.OWN_FIXTURES
        self.free: dict[frozenset[int], list[Match]] = defaultdict(list)
        for match in matches:
            if all(side.is_decided for side in match.sides.all()):
                self.free[frozenset(side.entry_id for side in match.sides.all() if side.entry_id)].append(match)

    def run(self, report: ImportReport) -> None:
        """Set each fixture's match, and put its sides in that match's order."""
        self._find(lambda fixture, match: self._in_place(fixture, match) and _same_host(fixture, match))
        # Home and away may only have been written the other way round, unless another row has them this way.
        hosts = {tuple(each.entry_ids) for each in self.fixtures if each.match is None}
        self._find(
            lambda fixture, match: self._in_place(fixture, match) and tuple(fixture.entry_ids[::-1]) not in hosts
        )
        is_an_edition = any(each.match for each in self.fixtures)

        moved = self._find(
            lambda fixture, match: _same_host(fixture, match) and self._could_move(fixture, match, is_an_edition)
        )
        in_other_rounds = [
            each for each in moved if self.own and each.match and each.number not in (None, each.match.round)
        ]
        if len(in_other_rounds) > 1 and not is_an_edition and not self._have_moved(in_other_rounds, report):
            for fixture in in_other_rounds:
                fixture.match = None
        self._find(lambda fixture, match: self._in_place(fixture, match) or not self.own or match.stage.number > 1)
        for fixture in self.fixtures:
            if fixture.match and not _same_host(fixture, fixture.match):
                if not fixture.is_settled:
                    report.notes.append(
                        f"{fixture.line.where()} has {fixture}, but that match keeps its own home side."
                    )
                fixture.turn_round()

    def _find(self, fits: Callable[[FixtureRow, Match], bool]) -> list[FixtureRow]:
        found = []
        for fixture in (each for each in self.fixtures if each.match is None):
            candidates = self.free.get(frozenset(fixture.entry_ids), [])
            if match := next((match for match in candidates if fits(fixture, match)), None):
                fixture.match = match
                candidates.remove(match)
                found.append(fixture)
        return found

    def _in_place(self, fixture: FixtureRow, match: Match) -> bool:
        """Return whether they are in the same round or, if the row has none, on the same day."""
        if fixture.round:
            return match.round == fixture.round.number or comparison_key(match.label) == comparison_key(
                fixture.round.label
            )
        return bool(self._same_day(fixture, match))

    def _same_day(self, fixture: FixtureRow, match: Match) -> bool | None:
        days = {at.astimezone(self.zone).date() for at in (match.starts_at, match.opens_at) if at}
        return fixture.when.at.astimezone(self.zone).date() in days if fixture.when and days else None

    def _could_move(self, fixture: FixtureRow, match: Match, is_an_edition: bool) -> bool:
        """An unplayed match can move. A played one is the same only if its score is, or if nothing tells them apart."""
        if len(fixture.parties) == 1:
            return is_an_edition or not (self.own and fixture.round)
        if match.is_open or (is_an_edition and (match.games or []) == list(fixture.outcome.games)):
            return True
        return not (self.own and fixture.round) and self._same_day(fixture, match) is None

    @staticmethod
    def _have_moved(fixtures: Sequence[FixtureRow], report: ImportReport) -> bool:
        first = fixtures[0]
        text = f"{first.line.where()}: the event has {first} in another round, and {len(fixtures) - 1} more like it."
        return report.ask("moved", text, [("moved", "They have moved"), ("new", "They meet again: add them")]) != "new"


def _same_host(fixture: FixtureRow, match: Match) -> bool:
    return len(fixture.parties) == 1 or match.sides.all()[0].entry_id == fixture.entry_ids[0]
