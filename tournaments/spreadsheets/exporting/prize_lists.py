"""Builds an event's prize lists as one table, whose first column names each row's list."""

from tournaments.models import Competition
from tournaments.results.prize_lists import prize_lists
from tournaments.spreadsheets.exporting.file_formats import ExportTable


def prize_lists_table(competition: Competition) -> ExportTable:
    rows = [
        (each.title, row.place, row.name, row.team, row.figure, row.played)
        for each in prize_lists([competition])
        for row in each.rows
    ]
    return ExportTable("Prize lists", ("list", "place", "name", "team", "total", "games played"), rows)
