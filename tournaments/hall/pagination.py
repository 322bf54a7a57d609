"""Brackets and tables cut into pieces that fit a sheet of paper, or a screen."""

from collections.abc import Iterator, Sequence
from typing import TypeVar

from tournaments.competitions import layout
from tournaments.competitions.snapshots import Snapshot
from tournaments.competitions.standings import placings

T = TypeVar("T")


def split_evenly(items: Sequence[T], size: int) -> list[Sequence[T]]:
    """Split the items into as few pages as will do, all about equally full."""
    pages = -(-len(items) // size)
    return [items[len(items) * page // pages : len(items) * (page + 1) // pages] for page in range(pages)]


def bracket_pages(
    sheet: Snapshot, tall: int, wide: int, from_now: bool = False
) -> Iterator[tuple[str, list[layout.BracketColumn]]]:
    """Yield a heading and columns for each page, which has at most `wide` rounds and opens with at most `tall` matches.

    With `from_now`, rounds that have been played are left out.
    """
    for tab in (each for each in layout.list_tabs(sheet) if each.stage):
        assert tab.stage is not None
        for group in sheet.groups_of(tab.stage):
            whole = layout.bracket_columns(
                [each for each in sheet.matches_in(tab.stage, group) if each.bracket in tab.brackets]
            )
            starts = list(range(0, len(whole), wide))
            if from_now:
                in_play = next(
                    (at for at, column in enumerate(whole) if not all(each.is_over for each in column.matches)),
                    len(whole),
                )
                starts = (
                    [max(0, min(in_play, len(whole) - wide))]
                    if any(each.entries for column in whole for each in column.matches)
                    else []
                )
            for start in starts:
                columns = whole[start : start + wide]
                parts = max(1, len(columns[0].matches) // tall)
                for part in range(parts):
                    names = [
                        tab.label,
                        layout.group_heading(sheet, tab.stage, group),
                        f"part {part + 1} of {parts}" * (parts > 1),
                    ]
                    yield ", ".join(filter(None, names)), layout.slice_bracket(columns, part, parts)


def standings_tables(sheet: Snapshot) -> Iterator[tuple[str, list[dict[str, object]]]]:
    """Yield each group's heading and rows, and then the table of all the groups if that decides who goes on."""
    stage = sheet.stages[0]
    groups = [] if stage.is_knockout else list(sheet.groups_of(stage))
    for group in [*groups, 0] if len(groups) > 1 and sheet.options.places else groups:
        placed = placings.stage_placings(sheet, stage, group)
        is_averaged = any(each.table and each.table.by_the_match for each in placed)
        heading = layout.group_heading(sheet, stage, group) if group else "All groups"
        yield heading + ", as averages for each match" * is_averaged, [layout.table_row(each) for each in placed]
