"""Places, computed from the finished matches each time."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from math import inf
from typing import Any, NamedTuple

from tournaments.competitions.sheet import EntryLine, MatchLine, Sheet, SideLine
from tournaments.models import Match, Stage
from tournaments.pairing.formats import TABLE_ROUNDS
from tournaments.pairing.ranking import Ranked, Table
from tournaments.pairing.records import Meeting, Share, keep_records

Bracket = Match.Bracket


class Placed(NamedTuple):
    place: int
    entry: EntryLine
    #: The entry's line in a table. A knockout has none.
    ranked: Ranked | None = None
    table: Table | None = None


def table_of(sheet: Sheet, stage: Stage, group: int = 0) -> Table:
    scheme = sheet.competition.scheme
    entries = [entry.id for entry in sheet.entries_in(stage, group) if not entry.struck_out]
    records = keep_records(entries, list(_meetings(sheet, sheet.matches_in(stage, group))), scheme, sheet.deductions)
    return Table(records, scheme.rank_by or ())


def placings(sheet: Sheet, stage: Stage, group: int = 0) -> list[Placed]:
    """One stage, or one of its groups, on its own matches alone."""
    if stage.is_knockout:
        lasted = _lasted(sheet, stage, group)
        return _sharing(sheet.entries_in(stage, group), lambda entry: -lasted.get(entry.id, inf))
    table = table_of(sheet, stage, group)
    return [Placed(row.place, sheet.entries[row.record.entry], row, table) for row in table.ranked()]


def standings(sheet: Sheet) -> list[Placed]:
    """The whole competition: the knockout's places, then the consolation's, then the first stage's."""
    if not sheet.stages:
        return _sharing(list(sheet.entries.values()), lambda entry: 0)
    first, *later = (placings(sheet, stage) for stage in sheet.stages)
    if not any(later):
        return first
    above_the_knockout = sheet.options.places[0] - 1 if sheet.options.places else 0
    keys = {each.entry: (0 if index < above_the_knockout else 3, each.place) for index, each in enumerate(first)}
    for tier, places in enumerate(later, 1):
        keys |= {each.entry: (tier, each.place) for each in places}
    return _sharing(list(keys), keys.__getitem__)


def contenders(sheet: Sheet, group: int) -> list[Placed]:
    """The first stage's order for going through. Entries that are level go by seed."""
    return [each for each in placings(sheet, sheet.stages[0], group) if each.entry.withdrew_in != 1]


def winner_of(matches: Sequence[MatchLine], *brackets: str) -> int | None:
    """Who won the last match of these brackets. A second final that was not needed is passed over."""
    deciding = [match for match in matches if match.bracket in brackets]
    if deciding and deciding[-1].bracket == Bracket.FINAL and not deciding[-1].entries:
        return deciding[-2].winner_id if deciding[-1].is_over else None
    return deciding[-1].winner_id if deciding else None


def honours(sheet: Sheet) -> list[tuple[str, list[EntryLine], int | None]]:
    """Side honours so far: a title, who holds it, and with how many."""
    found: list[tuple[str, list[EntryLine], int | None]] = []
    consolation = sheet.matches_in(sheet.stages[2]) if len(sheet.stages) > 2 else []
    for title, winner in (
        ("Plate", winner_of(sheet.matches, "plate")),
        ("Consolation", winner_of(consolation, "main")),
    ):
        found += [(title, [sheet.entries[winner]], None)] if winner else []
    for title, name in (
        ("Most hang jacks", "hang_jacks"),
        ("Most games won", "games"),
        ("Most points scored", "points"),
    ):
        totals: Counter[EntryLine] = Counter()
        for match in sheet.matches:
            for side in match.sides if match.outcome == Match.Outcome.PLAYED else ():
                for entry in side.entries:
                    totals[entry] += getattr(side, name) or 0
        if (most := max(totals.values(), default=0)) > 0:
            found.append((title, [entry for entry, total in totals.items() if total == most], most))
    return found


def roll_of_honour(sheet: Sheet) -> list[tuple[str, EntryLine]]:
    """What a finished competition leaves on players' records. Coming last is no honour, however small the field."""
    placed, champion = standings(sheet), sheet.competition.champion_id
    won = [("Champion", sheet.entries[champion])] if champion else []
    for each in placed:
        if each.place < min(4, placed[-1].place) and each.entry.id != champion and not each.entry.withdrew_in:
            shared = each.place == 1 or sum(other.place == each.place for other in placed) > 1
            titles = ("Joint first", "Joint second", "Joint third") if shared else ("", "Runner-up", "Third place")
            won.append((titles[each.place - 1], each.entry))
    side_honours = ("Plate", "Consolation", "Most hang jacks")
    return won + [(title, entry) for title, entries, _ in honours(sheet) if title in side_honours for entry in entries]


def _meetings(sheet: Sheet, matches: Sequence[MatchLine]) -> Iterator[Meeting]:
    """A bye counts once its round has a result, so that pairing a round moves nothing in the table."""
    real = [match for match in matches if match.outcome != Match.Outcome.BYE]
    not_begun = {match.round for match in real} - {match.round for match in real if match.is_over}
    for match in matches:
        if match.round in not_begun or any(entry.struck_out for entry in match.entries):
            continue
        if match.state == Match.State.DONE:
            yield Meeting(match.round, match.outcome, tuple(_share(side) for side in match.sides if side.entry))
        elif sheet.competition.format in TABLE_ROUNDS and any(side.absent for side in match.sides):
            # A withdrawal broke up this table, so the others at it sit the round out.
            left = [entry for entry in match.entries if not entry.withdrew_in]
            yield from (Meeting(match.round, Match.Outcome.BYE, (Share((entry.id,)),)) for entry in left)


def _share(side: SideLine) -> Share:
    entries = tuple(entry.id for entry in side.entries)
    return Share(entries, side.games or 0, side.points, side.hang_jacks or 0, side.absent)


def _lasted(sheet: Sheet, stage: Stage, group: int) -> dict[int | None, float]:
    """How far each entry got. Those put out in the same round are level, as are all who are still in."""
    lasted: dict[int | None, float] = {}
    double = stage.format == "double-knockout"
    groups = [group] if group else sheet.groups_of(stage)
    winners = {each: winner_of(sheet.matches_in(stage, each), Bracket.MAIN, Bracket.FINAL) for each in groups}
    for match in sheet.matches_in(stage, group):
        for entry in match.entries if match.bracket != Bracket.PLATE else ():
            if match.bracket == Bracket.THIRD:
                lasted[entry.id] = match.round - (0.5 if entry.id == match.winner_id else 1)
            elif match.state != Match.State.DONE and winners[match.group] is None:
                lasted[entry.id] = inf
            elif double and match.bracket != Bracket.LOSERS:
                # Out through a forfeit in the winners' bracket is out in the round that it would have dropped to.
                lasted[entry.id] = max(1, 2 * match.round - 2)
            else:
                lasted[entry.id] = match.round
    return lasted | dict.fromkeys(winners.values(), inf)


def _sharing(entries: Sequence[EntryLine], key: Callable[[EntryLine], Any]) -> list[Placed]:
    placed: list[Placed] = []
    for count, entry in enumerate(sorted(entries, key=key), 1):
        placed.append(Placed(placed[-1].place if placed and key(placed[-1].entry) == key(entry) else count, entry))
    return placed
