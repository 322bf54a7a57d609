"""Splits brackets and standings into pages that fit a sheet of paper or a screen."""

from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import TypeVar

from tournaments.competitions import layout
from tournaments.competitions.snapshots import Snapshot
from tournaments.competitions.standings import placings, ties

T = TypeVar("T")


def split_evenly(items: Sequence[T], size: int) -> list[Sequence[T]]:
    """Split the items into as few pages as will do, all about equally full."""
    pages = -(-len(items) // size)
    return [items[len(items) * page // pages : len(items) * (page + 1) // pages] for page in range(pages)]


def bracket_pages(
    snapshot: Snapshot, max_matches: int, max_rounds: int, from_now: bool = False
) -> Iterator[tuple[str, list[layout.BracketColumn]]]:
    """Yield each page's heading and columns. `max_matches` limits a page's first column.

    With `from_now`, rounds that have been played are left out, and so are brackets that nobody has reached.
    """
    for tab in layout.list_tabs(snapshot):
        if tab.stage is None:
            continue
        for group in snapshot.groups_of(tab.stage):
            matches = [match for match in snapshot.matches_in(tab.stage, group) if match.bracket in tab.brackets]
            if from_now and not any(match.entries for match in matches):
                continue
            rounds, heading = layout.bracket_columns(matches), layout.group_heading(snapshot, tab.stage, group)
            for start in [_first_round_to_show(rounds, max_rounds)] if from_now else range(0, len(rounds), max_rounds):
                columns = rounds[start : start + max_rounds]
                parts = max(1, len(columns[0].matches) // max_matches)
                for part in range(parts):
                    names = [tab.label, heading, f"part {part + 1} of {parts}" * (parts > 1)]
                    yield ", ".join(filter(None, names)), layout.slice_bracket(columns, part, parts)


def _first_round_to_show(rounds: list[layout.BracketColumn], max_rounds: int) -> int:
    """Return the index of the first unfinished round, or of an earlier round if the page has room for it."""
    played = takewhile(lambda column: all(match.is_over for match in column.matches), rounds)
    return max(0, min(len(list(played)), len(rounds) - max_rounds))


def standings_tables(snapshot: Snapshot) -> Iterator[tuple[str, list[dict[str, object]]]]:
    """Yield each group's heading and rows, and then a table of all the groups if qualifiers are chosen from it."""
    stage = snapshot.stages[0]
    groups = [] if stage.is_knockout else list(snapshot.groups_of(stage))
    for group in [*groups, 0] if len(groups) > 1 and snapshot.options.places else groups:
        rows = placings.stage_placings(snapshot, stage, group)
        is_averaged = any(row.table and row.table.by_the_match for row in rows)
        heading = layout.group_heading(snapshot, stage, group) if group else "All groups"
        going_on = ties.entries_going_on(snapshot, group)
        table = [layout.table_row(row) | {"goes_on": row.entry in going_on} for row in rows]
        yield heading + ", as averages for each match" * is_averaged, table
