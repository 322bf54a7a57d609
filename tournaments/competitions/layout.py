"""Arranging a competition's sheet for the page: brackets, rounds, tables and the working behind them."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from tournaments.competitions.snapshots import EntrySnapshot, MatchSnapshot, Snapshot, group_name
from tournaments.competitions.standings.placings import DECIDERS, Placing
from tournaments.models import Competition, Stage
from tournaments.pairing.formats import PAIRED_BY_ROUND
from tournaments.pairing.ranking.ranked_tables import WorkingTerm
from tournaments.pairing.ranking.tie_breaks import CRITERIA

#: A longer bracket is shown in parts of this many opening matches.
BRACKET_PART_SIZE = 32
#: Beyond this, a cross-table has a column for each round, not each opponent.
_MOST_COLUMNS = 64
_HEADINGS = {
    "points": "Pts",
    "games_for": "For",
    "games_against": "Agst",
    "game_difference": "+/−",
    "hang_jacks_for": "HJ",
    "hang_jacks_against": "HJA",
    "buchholz": "Buch",
    "sonneborn_berger": "SB",
}


class Tab(NamedTuple):
    key: str
    label: str
    #: For a bracket: its stage, and the brackets of that stage which it shows.
    stage: Stage | None = None
    brackets: tuple[str, ...] = ()


class BracketColumn(NamedTuple):
    label: str
    matches: list[MatchSnapshot]
    #: How its matches lead to the next column's: "merge", "straight", or not at all.
    join: str


def list_tabs(sheet: Snapshot) -> list[Tab]:
    found = []
    for stage in sheet.stages:
        if not stage.is_knockout:
            found += [Tab("matches", "Matches"), Tab("table", "Table"), Tab("cross-table", "Cross-table")]
            continue
        present = {match.bracket for match in sheet.matches_in(stage)}
        label = str(stage) if stage.number > 1 else "Winners" if "losers" in present else "Bracket"
        found.append(Tab(f"bracket-{stage.number}", label, stage, ("main", "final", "third")))
        found += [Tab(name, name.title(), stage, (name,)) for name in ("losers", "plate") if name in present]
    play_offs = [stage for stage in sheet.play_offs if sheet.entries_in(stage)]
    for count, stage in enumerate(play_offs, 1):
        label = f"Play-off {count}" if len(play_offs) > 1 else "Play-off"
        found.append(Tab(f"bracket-{stage.number}", label, stage, ("main", "third")))
    places = [Tab("places", "Places")] if any(stage.is_knockout for stage in sheet.stages) else []
    return [*found, *places, Tab("entries", "Entries")]


def default_tab(sheet: Snapshot) -> str:
    for stage in sheet.play_offs:
        if sheet.entries_in(stage) and not sheet.is_complete(stage):
            return f"bracket-{stage.number}"
    if len(sheet.stages) > 1 and sheet.entries_in(sheet.stages[1]):
        return "bracket-2"
    if sheet.stages[0].is_knockout:
        return "bracket-1"
    return "table" if sheet.competition.state == "finished" else "matches"


def bracket_columns(matches: Sequence[MatchSnapshot]) -> list[BracketColumn]:
    """A second final is left out until it is known to be needed."""
    shown = [match for match in matches if match.label != "Second final" or match.entries]
    rounds = [list(of_round) for _, of_round in groupby(shown, key=lambda match: (match.bracket, match.round))]
    joins = [
        "" if after[0].bracket == "third" else "merge" if len(after) < len(each) else "straight"
        for each, after in pairwise(rounds)
    ]
    return [BracketColumn(each[0].label, each, join) for each, join in zip(rounds, [*joins, ""], strict=False)]


def slice_bracket(whole: Sequence[BracketColumn], part: int, parts: int) -> list[BracketColumn]:
    """One slice across a bracket, with the path from it to the final."""
    sliced = []
    for column in whole:
        start, count = len(column.matches) * part // parts, max(1, len(column.matches) // parts)
        join = "straight" if count == 1 and column.join else column.join
        sliced.append(BracketColumn(column.label, column.matches[start : start + count], join))
    return sliced


def group_heading(sheet: Snapshot, stage: Stage, group: int) -> str:
    return group_name(group) if group and len(sheet.groups_of(stage)) > 1 else ""


def table_columns(criteria: Sequence[str]) -> list[tuple[str, str, str]]:
    """The criteria that have a column of their own: name, heading and title."""
    return [(name, _HEADINGS[name], CRITERIA[name]) for name in criteria if name in _HEADINGS]


def table_row(placed: Placing) -> dict[str, object]:
    assert placed.ranked is not None
    assert placed.table is not None
    record, split, criteria = placed.ranked.record, placed.ranked.split, placed.table.criteria
    return {
        "place": placed.place,
        "entry": placed.entry,
        "played": len(record.outings),
        "results": [record.count(result) for result in ("win", "draw", "loss")],
        "figures": [format_figure(placed.table.value(placed.entry.id, name)) for name, *_ in table_columns(criteria)],
        "tie_break": CRITERIA[split.criterion]
        if split and split.criterion != criteria[0]
        else DECIDERS.get(placed.decided_by, ""),
    }


def explain_order(sheet: Snapshot, above: Placing, below: Placing) -> dict[str, object]:
    """Two neighbours in a table: the criteria on which they are level, and the working of the one that splits them."""
    assert below.ranked is not None
    assert below.table is not None
    table, split = below.table, below.ranked.split
    level = table.criteria[: table.criteria.index(split.criterion)] if split else table.criteria
    labels = {match.round: match.label for match in sheet.matches_in(sheet.stages[0])}
    workings = [
        (
            each.entry,
            format_figure(table.value(each.entry.id, split.criterion, split.among)),
            [(_term(sheet, term, labels), format_figure(term.value)) for term in table.working(each.entry.id, *split)],
        )
        for each in (above, below)
        if split
    ]
    return {
        "above": above.entry,
        "below": below.entry,
        "level": [CRITERIA[name] for name in level],
        "criterion": CRITERIA[split.criterion] if split else "",
        "among": [sheet.entries[each] for each in split.among] if split and split.criterion == "head_to_head" else [],
        "decided_by": DECIDERS.get(below.decided_by, ""),
        "averaged": table.by_the_match and split and split.criterion != "head_to_head",
        "workings": workings,
    }


def cross_table(
    sheet: Snapshot, matches: Sequence[MatchSnapshot], placed: Sequence[Placing], shown: Sequence[Placing]
) -> tuple[list[str], list[tuple[int, EntrySnapshot, list[str | None]]]]:
    """Headings, and a row of cells for each entry shown. A cell of None is an entry against itself."""
    number = {each.entry: index for index, each in enumerate(placed, 1)}
    set_rounds = sheet.competition.format == Competition.Format.ROUND_ROBIN and not sheet.stages[0].is_all_play_all
    by_round = sheet.competition.format in PAIRED_BY_ROUND or set_rounds or len(placed) > _MOST_COLUMNS
    cells: dict[tuple[EntrySnapshot, int], list[str]] = defaultdict(list)
    for match in matches:
        for side in match.sides if match.state == "done" else ():
            others = [other for other in match.sides if other is not side]
            met = [number[entry] for other in others for entry in other.entries if entry in number]
            score = "–".join(str(each.games) for each in (side, *others))
            if match.outcome != "played":
                score = "bye" if match.outcome == "bye" else "absent" if side.absent else "w/o"
            for entry in side.entries:
                if entry is side.came_alone:
                    cells[entry, match.round].append("sat out")
                elif by_round:
                    against = ", ".join(str(number.get(each, each)) for other in others for each in other.entries)
                    cells[entry, match.round].append(f"{score} v {against}" if against else score)
                elif met:
                    cells[entry, met[0]].append(score)
    labels = {match.round: match.label for match in matches}
    keys = sorted(labels) if by_round else list(number.values())
    rows = [
        (
            number[entry],
            entry,
            [None if not by_round and key == number[entry] else ", ".join(cells[entry, key]) for key in keys],
        )
        for _, entry, *_ in shown
    ]
    return [labels[key] if by_round else str(key) for key in keys], rows


def format_figure(value: float) -> str:
    return f"{round(value, 2) + 0:g}".replace("-", "−")


def _term(sheet: Snapshot, term: WorkingTerm, labels: Mapping[int, str]) -> str:
    if term.outing is None:
        return "Deducted"
    outing = term.outing
    score = f"{outing.games_for}–{outing.games_against}"
    if outing.outcome == "bye":
        return f"{labels[outing.round]}: a bye, counted {score}"
    verb = {"win": "beat", "draw": "drew with", "loss": "lost to"}[outing.result]
    how = "" if outing.outcome == "played" else f" by {outing.outcome.replace('-', ' ')},"
    opponents = " & ".join(sheet.entries[each].name for each in outing.opponents)
    return f"{labels[outing.round]}: {verb} {opponents}{how} {score}"
