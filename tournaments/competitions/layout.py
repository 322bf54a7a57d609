"""Arranging a competition's snapshot for the page: brackets, rounds, tables and the working behind them."""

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


def list_tabs(snapshot: Snapshot) -> list[Tab]:
    found = []
    for stage in snapshot.stages:
        if not stage.is_knockout:
            found += [Tab("matches", "Matches"), Tab("table", "Table"), Tab("cross-table", "Cross-table")]
            continue
        present = {match.bracket for match in snapshot.matches_in(stage)}
        label = str(stage) if stage.number > 1 else "Winners" if "losers" in present else "Bracket"
        found.append(Tab(f"bracket-{stage.number}", label, stage, ("main", "final", "third")))
        found += [Tab(name, name.title(), stage, (name,)) for name in ("losers", "plate") if name in present]
    play_offs = [stage for stage in snapshot.play_offs if snapshot.entries_in(stage)]
    for count, stage in enumerate(play_offs, 1):
        label = f"Play-off {count}" if len(play_offs) > 1 else "Play-off"
        found.append(Tab(f"bracket-{stage.number}", label, stage, ("main", "third")))
    places = [Tab("places", "Places")] if any(stage.is_knockout for stage in snapshot.stages) else []
    return [*found, *places, Tab("entries", "Entries")]


def default_tab(snapshot: Snapshot) -> str:
    for stage in snapshot.play_offs:
        if snapshot.entries_in(stage) and not snapshot.is_complete(stage):
            return f"bracket-{stage.number}"
    if len(snapshot.stages) > 1 and snapshot.entries_in(snapshot.stages[1]):
        return "bracket-2"
    if snapshot.stages[0].is_knockout:
        return "bracket-1"
    return "table" if snapshot.competition.state == "finished" else "matches"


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


def group_heading(snapshot: Snapshot, stage: Stage, group: int) -> str:
    return group_name(group) if group and len(snapshot.groups_of(stage)) > 1 else ""


def table_columns(criteria: Sequence[str]) -> list[tuple[str, str, str]]:
    """The criteria that have a column of their own: name, heading and title."""
    return [(name, CRITERIA[name].heading, CRITERIA[name].label) for name in criteria if CRITERIA[name].heading]


def table_row(placed: Placing) -> dict[str, object]:
    assert placed.ranked is not None
    assert placed.table is not None
    record, split, criteria = placed.ranked.record, placed.ranked.split, placed.table.criteria
    tie_break = split and split.criterion != criteria[0] and CRITERIA[split.criterion].label
    return {
        "place": placed.place,
        "entry": placed.entry,
        "played": len(record.matches),
        "results": [record.count(result) for result in ("win", "draw", "loss")],
        "figures": [format_figure(placed.table.value(placed.entry.id, name)) for name, *_ in table_columns(criteria)],
        "tie_break": tie_break or DECIDERS.get(placed.decided_by, ""),
    }


def explain_order(snapshot: Snapshot, above: Placing, below: Placing) -> dict[str, object]:
    """Two neighbours in a table: the criteria on which they are level, and the working of the one that splits them."""
    assert below.ranked is not None
    assert below.table is not None
    table, split = below.table, below.ranked.split
    level = table.criteria[: table.criteria.index(split.criterion)] if split else table.criteria
    among_tied = split and CRITERIA[split.criterion].among_tied
    labels = {match.round: match.label for match in snapshot.matches_in(snapshot.stages[0])}
    workings = []
    if split:
        for entry in (above.entry, below.entry):
            terms = table.working(entry.id, *split)
            lines = [(_term(snapshot, term, labels), format_figure(term.value)) for term in terms]
            workings.append((entry, format_figure(table.value(entry.id, *split)), lines))
    return {
        "above": above.entry,
        "below": below.entry,
        "level": [CRITERIA[name].label for name in level],
        "criterion": CRITERIA[split.criterion].label if split else "",
        "among": [snapshot.entries[each] for each in split.among] if split and among_tied else [],
        "decided_by": DECIDERS.get(below.decided_by, ""),
        "averaged": table.by_the_match and split and not among_tied,
        "workings": workings,
    }


def cross_table(
    snapshot: Snapshot, matches: Sequence[MatchSnapshot], placed: Sequence[Placing], shown: Sequence[Placing]
) -> tuple[list[str], list[tuple[int, EntrySnapshot, list[str | None]]]]:
    """Headings, and a row of cells for each entry shown. A cell of None is an entry against itself."""
    number = {each.entry: index for index, each in enumerate(placed, 1)}
    set_rounds = (
        snapshot.competition.format == Competition.Format.ROUND_ROBIN and not snapshot.stages[0].is_all_play_all
    )
    by_round = snapshot.competition.format in PAIRED_BY_ROUND or set_rounds or len(placed) > _MOST_COLUMNS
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
        (own, entry, [None if not by_round and key == own else ", ".join(cells[entry, key]) for key in keys])
        for entry, own in ((placing.entry, number[placing.entry]) for placing in shown)
    ]
    return [labels[key] if by_round else str(key) for key in keys], rows


def format_figure(value: float) -> str:
    return f"{round(value, 2) + 0:g}".replace("-", "−")


def _term(snapshot: Snapshot, term: WorkingTerm, labels: Mapping[int, str]) -> str:
    if (outing := term.match) is None:
        return "Deducted"
    score = f"{outing.games_for}–{outing.games_against}"
    if outing.outcome == "bye":
        return f"{labels[outing.round]}: a bye, counted {score}"
    verb = {"win": "beat", "draw": "drew with", "loss": "lost to"}[outing.result]
    how = "" if outing.outcome == "played" else f" by {outing.outcome.replace('-', ' ')},"
    opponents = " & ".join(snapshot.entries[each].name for each in outing.opponents)
    return f"{labels[outing.round]}: {verb} {opponents}{how} {score}"
