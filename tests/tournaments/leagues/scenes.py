"""Helpers that set up a season, play its matches and read its notices and calendars."""

from datetime import date, datetime
from zoneinfo import ZoneInfo

import vobject

from tests.support.cast import matches_of
from tournaments.competitions.setup import CompetitionSettings
from tournaments.leagues import fixtures, seasons
from tournaments.leagues.seasons import ListedEntry
from tournaments.models import Notice
from tournaments.pairing.formats import Options
from tournaments.pairing.match_rules import MatchRule

LONDON = ZoneInfo("Europe/London")


def london(text):
    return datetime.fromisoformat(text).replace(tzinfo=LONDON)


def draft_season(cast, *divisions, kind="team", online=False, options=None, league="Pub League", **settings):
    """Create a draft season, played on Tuesdays at 20:00 in London from 20 October 2026.

    Each division is text such as "A@Lion B@Lion C", which lists its entries and their venues.
    """
    rules = {"house_rules": {"target": 1, "hang_jack": 3}, "match_rule": MatchRule("games", 3)}
    plan = CompetitionSettings(
        name="2026–27", entry_kind=kind, online=online, options=Options(**{"legs": 2} | (options or {})), **rules
    )
    settings = {"starts_on": date(2026, 10, 20), "time_zone": "Europe/London"} | settings
    season = seasons.create_season(cast.owner, cast.club, league, plan, settings)
    for index, text in enumerate(divisions):
        division = seasons.add_division(cast.owner, season) if index else season.divisions[0]
        listed = [ListedEntry([name], venue) for name, _, venue in (word.partition("@") for word in text.split())]
        seasons.set_entries(cast.owner, division, listed)
    return seasons.reload_season(season)


def publish_season(cast, *divisions, **choices):
    season = draft_season(cast, *divisions, **choices)
    fixtures.publish_fixtures(cast.owner, season)
    cast.tasks.run()
    return seasons.reload_season(season)


def member_v_scorer(cast, **choices):
    """Publish a season between two users. Return its first match, the home user and the away user."""
    for user in (cast.member, cast.scorer):
        cast.player_of(user)
    match = matches_of(publish_season(cast, "Member@Lion Scorer@Crown", kind="player", **choices).divisions[0])[0]
    return match, *(side.players[0].user for side in match.sides.all())


def play_out(cast, competition, **filters):
    """Enter a result for every playable match. The side whose name is first in the alphabet wins."""
    while ready := matches_of(competition, state="ready", **filters):
        for match in ready:
            home, away = map(str, match.sides.all())
            cast.enter(match, [2, 1] if home < away else [1, 2])


def notice_texts(user, kind=None):
    notices = Notice.objects.filter(user=user).order_by("pk")
    return [notice.text for notice in notices if kind in (None, notice.kind)]


def sweep_twice(cast):
    """Run the league's and the notices' sweeps, and every task that they queue, twice over."""
    for _ in range(2):
        cast.tasks.waiting.extend((task, (), None) for task in ("leagues.sweep", "notices.sweep"))
        cast.tasks.run(times=2)


def names_in(division):
    return "".join(sorted(entry.name for entry in division.entries.all()))


def calendar_at(cast, path):
    """Fetch a feed and parse it with vobject, which is independent of the library that wrote it."""
    answer = cast.browser(None).get(path)
    assert answer["Content-Type"].startswith("text/calendar")
    return vobject.readOne(answer.text, validate=True)


def events_in(cast, path):
    return calendar_at(cast, path).contents.get("vevent", [])
