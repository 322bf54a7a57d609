"""The pages of a season and of a series make the same number of queries however much they show."""

from django.db import connection
from django.test.utils import CaptureQueriesContext

from tests.support.cast import matches_of
from tests.tournaments.leagues.scenes import play_out, publish_season
from tournaments.leagues import closing, series
from tournaments.leagues.scheduling import rescheduling
from tournaments.models import Series
from tournaments.pairing.ranking.points_race import PointsRace


def count_queries(cast, page, expected_text):
    browser = cast.browser(cast.owner)
    browser.get(page.get_absolute_url())
    with CaptureQueriesContext(connection) as queries:
        assert expected_text in browser.get(page.get_absolute_url()).text
    return len(queries)


def counts_through_a_season(cast, size):
    """Count the season page's queries in mid-season and after closing, and those of the next season's page."""
    divisions = [f"A{level} B{level}" for level in range(size)]
    season = publish_season(cast, *divisions, kind="player", league=f"League of {size}", movers=1)
    for division in season.divisions:
        play_out(cast, division, round=1)
        rescheduling.postpone_match(cast.owner, matches_of(division, state="ready")[0])
    counts = [count_queries(cast, season, "are not settled")]
    for division in season.divisions:
        play_out(cast, division)
    following = closing.close_season(cast.owner, season, "Next")
    last = f"B{size - 1}"
    return [*counts, count_queries(cast, season, f"won by A{size - 1}"), count_queries(cast, following, last)]


def test_a_seasons_page_makes_no_more_queries_for_more_divisions(cast):
    assert counts_through_a_season(cast, 4) == counts_through_a_season(cast, 2)


def test_a_series_page_makes_no_more_queries_for_more_events(cast):
    players, formats = cast.players("AB"), ("knockout", "round-robin", "swiss") * 2
    events = [cast.started(players, format=name) for name in formats]
    for event in events:
        cast.favourites_win(event)
    events += [cast.draft(), cast.draft()]

    def count(chosen, total):
        row = series.save_series(cast.owner, Series(club=cast.club), "Winter", PointsRace([10, 5], 0, 0), chosen)
        return count_queries(cast, row, f'"number lead">{total}<')

    ids = [event.pk for event in events]
    assert count(ids, 60) == count([ids[0], ids[-1]], 10)
