"""Brackets and tables cut into pieces that fit a sheet of paper, or a screen."""

from collections.abc import Iterator, Sequence
from typing import TypeVar

from tournaments.competitions import layout, standings
from tournaments.competitions.sheet import Sheet
from tournaments.models import Competition

T = TypeVar("T")


def in_pages(items: Sequence[T], size: int) -> list[Sequence[T]]:
    """As few pages as will do, about equally full."""
    pages = -(-len(items) // size)
    return [items[len(items) * page // pages : len(items) * (page + 1) // pages] for page in range(pages)]


def bracket_pages(
    sheet: Sheet, tall: int, wide: int, from_now: bool = False
) -> Iterator[tuple[str, list[layout.Column]]]:
    """Each has at most `wide` rounds, starting from at most `tall` matches. `from_now` skips played rounds."""
    for tab in (each for each in layout.tabs(sheet) if each.stage):
        assert tab.stage is not None
        for group in sheet.groups_of(tab.stage):
            whole = layout.columns(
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
                        layout.heading(sheet, tab.stage, group),
                        f"part {part + 1} of {parts}" * (parts > 1),
                    ]
                    yield ", ".join(filter(None, names)), layout.part_of(columns, part, parts)


def standings_tables(sheet: Sheet) -> Iterator[tuple[str, list[dict[str, object]]]]:
    stage = sheet.stages[0]
    for group in sheet.groups_of(stage) if not stage.is_knockout else ():
        yield (
            layout.heading(sheet, stage, group),
            [layout.table_row(each) for each in standings.placings(sheet, stage, group)],
        )


def winners(competition: Competition) -> list[str]:
    """Return the champion's name, or the names of all who share first place in a finished event."""
    if competition.champion:
        return [competition.champion.name]
    placed = standings.standings(Sheet(competition)) if competition.state == Competition.State.FINISHED else []
    return [each.entry.name for each in placed if each.place == 1 and not each.entry.withdrew_in]
