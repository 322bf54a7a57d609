"""Builds the export of a series, with a column for each event that counts."""

from tournaments.leagues.series import finished_competitions, series_standings
from tournaments.models import Series
from tournaments.models.collation import sort_key
from tournaments.spreadsheets.exporting.file_formats import ExportTable


def series_table(series: Series) -> ExportTable:
    names = dict(series.club.players.values_list("pk", "name"))
    totals = sorted(series_standings(series), key=lambda total: (total.place, sort_key(names[total.player])))
    rows = [
        [total.place, names[total.player], total.points, *(score[0] if score else None for score in total.scores)]
        for total in totals
    ]
    return ExportTable("Standings", ["place", "name", "total", *map(str, finished_competitions(series))], rows)
