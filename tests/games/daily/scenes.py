"""Helpers that play a day's or a week's deals."""

from games.daily import playing
from games.daily.schedules import Schedule
from games.duplicate import standings
from games.models import DealSet
from games.play import participants
from tests.games.duplicate.scenes import as_person, play, sit_down


def play_deals(cast, who, deals=99, club=None, level="club"):
    """Play some of the present deals as a user or a `Person`, and return their table."""
    table = playing.play(Schedule(club), as_person(who))
    sit_down(cast, table.deal_set, who)
    play(cast, table, deals, level)
    return table


def try_as_guest(cast, deals=99):
    """Return a browser whose guest has played some of today's deals, and their table."""
    browser = cast.browser(None)
    browser.post("/today/")
    return browser, play_deals(cast, participants.from_session(None, browser.session), deals)


def standings_of(table):
    return {str(row.contender): row for row in standings.rank_set(DealSet.objects.get(pk=table.deal_set_id))}
