"""Arranging a snapshot for display: tabs, brackets, tables, cross-tables and explanations of places."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import groupby, zip_longest
from typing import NamedTuple

from tournaments.competitions.snapshots import EntrySnapshot, MatchSnapshot, Snapshot, group_name
from tournaments.competitions.standings.placings import DECIDERS, Placing
from tournaments.models import Competition, Stage
from tournaments.pairing.formats import PAIRED_BY_ROUND
from tournaments.pairing.match_rules import format_score
from tournaments.pairing.ranking.ranked_tables import WorkingTerm
from tournaments.pairing.ranking.tie_breaks import CRITERIA

#: A larger bracket is shown in parts, each with this many first-round matches.
BRACKET_PART_SIZE = 32
#: With more entries than this, a cross-table has a column for each round instead of each opponent.
_MOST_COLUMNS = 64


class Tab(NamedTuple):
    key: str
    label: str
    #: For a knockout's tab: its stage, and which of that stage's brackets the tab shows.
    stage: Stage | None = None
    brackets: tuple[str, ...] = ()


class BracketColumn(NamedTuple):
    label: str
    matches: list[MatchSnapshot]
    #: How connectors are drawn to the next column: "merge", "straight", or "" for none.
    join: str


def list_tabs(snapshot: Snapshot) -> list[Tab]:
    tabs = []
    for stage in snapshot.stages:
        if not stage.is_knockout:
            tabs += [Tab("matches", "Matches"), Tab("table", "Table"), Tab("cross-table", "Cross-table")]
            continue
        present = {match.bracket for match in snapshot.matches_in(stage)}
        label = str(stage) if stage.number > 1 else "Winners" if "losers" in present else "Bracket"
        tabs.append(Tab(f"bracket-{stage.number}", label, stage, ("main", "final", "third")))
        tabs += [Tab(name, name.title(), stage, (name,)) for name in ("losers", "plate") if name in present]
    play_offs = [stage for stage in snapshot.play_offs if snapshot.entries_in(stage)]
    for count, stage in enumerate(play_offs, 1):
        label = f"Play-off {count}" if len(play_offs) > 1 else "Play-off"
        tabs.append(Tab(f"bracket-{stage.number}", label, stage, ("main", "third")))
    places = [Tab("places", "Places")] if any(stage.is_knockout for stage in snapshot.stages) else []
    return [*tabs, *places, Tab("entries", "Entries")]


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
    """Return a column for each round. A second final is left out until it is known to be needed."""
    needed = [match for match in matches if match.label != "Second final" or match.entries]
    rounds = [list(of_round) for _, of_round in groupby(needed, key=lambda match: (match.bracket, match.round))]
    columns = []
    for current, following in zip_longest(rounds, rounds[1:]):
        is_joined = following and following[0].bracket != "third"
        join = "" if not is_joined else "merge" if len(following) < len(current) else "straight"
        columns.append(BracketColumn(current[0].label, current, join))
    return columns


def slice_bracket(whole: Sequence[BracketColumn], part: int, parts: int) -> list[BracketColumn]:
    """Return one of `parts` horizontal slices of a bracket, including its path to the final."""
    sliced = []
    for column in whole:
        start, count = len(column.matches) * part // parts, max(1, len(column.matches) // parts)
        join = "straight" if count == 1 and column.join else column.join
        sliced.append(BracketColumn(column.label, column.matches[start : start + count], join))
    return sliced


def group_heading(snapshot: Snapshot, stage: Stage, group: int) -> str:
    return group_name(group) if group and len(snapshot.groups_of(stage)) > 1 else ""


def table_columns(criteria: Sequence[str]) -> list[tuple[str, str, str]]:
    """Return (name, heading, label) for each of these criteria that has a column."""
    return [(name, CRITERIA[name].heading, CRITERIA[name].label) for name in criteria if CRITERIA[name].heading]


def table_row(placing: Placing) -> dict[str, object]:
    assert placing.ranked is not None
    assert placing.table is not None
    record, split, criteria = placing.ranked.record, placing.ranked.split, placing.table.criteria
    tie_break = split and split.criterion != criteria[0] and CRITERIA[split.criterion].label
    return {
        "place": placing.place,
        "entry": placing.entry,
        "played": len(record.matches),
        "results": [record.count(result) for result in ("win", "draw", "loss")],
        "figures": [format_figure(placing.table.value(placing.entry.id, name)) for name, *_ in table_columns(criteria)],
        "tie_break": tie_break or DECIDERS.get(placing.decided_by, ""),
    }


def explain_order(snapshot: Snapshot, above: Placing, below: Placing) -> dict[str, object]:
    """Return the template context that explains why one entry is ranked just above another.

    It lists the criteria on which they are level, and works through the one that separates them, match by match.
    """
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
            lines = [(_describe_term(snapshot, term, labels), format_figure(term.value)) for term in terms]
            workings.append((entry, format_figure(table.value(entry.id, *split)), lines))
    return {
        "above": above.entry,
        "below": below.entry,
        "level": [CRITERIA[name].label for name in level],
        "criterion": CRITERIA[split.criterion].label if split else "",
        "among": [snapshot.entries[pk] for pk in split.among] if split and among_tied else [],
        "decided_by": DECIDERS.get(below.decided_by, ""),
        "averaged": table.by_the_match and split and not among_tied,
        "workings": workings,
    }


def cross_table(
    snapshot: Snapshot, matches: Sequence[MatchSnapshot], placings: Sequence[Placing], shown: Sequence[Placing]
) -> tuple[list[str], list[tuple[int, EntrySnapshot, list[str | None]]]]:
    """Return a cross-table's column headings, and a (row number, entry, cells) for each entry in `shown`.

    There is a column for each opponent or, in some formats, for each round. A cell is None where an entry meets itself.
    """
    number = {placing.entry: index for index, placing in enumerate(placings, 1)}
    stage = snapshot.stages[0]
    fixed_rounds = stage.format == Competition.Format.ROUND_ROBIN and not stage.is_all_play_all
    by_round = stage.format in PAIRED_BY_ROUND or fixed_rounds or len(placings) > _MOST_COLUMNS
    cells: dict[tuple[EntrySnapshot, int], list[str]] = defaultdict(list)
    for match in matches:
        for side in match.sides if match.state == "done" else ():
            others = [other for other in match.sides if other is not side]
            met = [number[entry] for other in others for entry in other.entries if entry in number]
            score = format_score(other.score or 0 for other in (side, *others))
            if match.outcome != "played":
                score = "bye" if match.outcome == "bye" else "absent" if side.absent else "w/o"
            for entry in side.entries:
                if entry is side.came_alone:
                    cells[entry, match.round].append("sat out")
                elif by_round:
                    against = ", ".join(str(number.get(entry, entry)) for other in others for entry in other.entries)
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


def _describe_term(snapshot: Snapshot, term: WorkingTerm, labels: Mapping[int, str]) -> str:
    if (match := term.match) is None:
        return "Deducted"
    in_points = snapshot.competition.match_rule.is_hands
    figures = (
        (match.game_points_for, match.game_points_against) if in_points else (match.games_for, match.games_against)
    )
    score = format_score(figures)
    if match.outcome == "bye":
        return f"{labels[match.round]}: a bye, counted {score}"
    verb = {"win": "beat", "draw": "drew with", "loss": "lost to"}[match.result]
    how = "" if match.outcome == "played" else f" by {match.outcome.replace('-', ' ')},"
    opponents = " & ".join(snapshot.entries[pk].name for pk in match.opponents)
    return f"{labels[match.round]}: {verb} {opponents}{how} {score}"
