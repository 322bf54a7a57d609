"""A season's match nights."""

from collections.abc import Iterator
from datetime import date, datetime
from itertools import islice

from tournaments.competitions.matches.round_dates import dates_for
from tournaments.models import Competition, Match, Season
from tournaments.pairing.fixture_lists import match_nights


def iterate_nights(season: Season, first_day: date) -> Iterator[datetime]:
    """Yield the season's match nights. Online, a window longer than a week takes as many weeks as it needs."""
    step = -(-season.window_days // 7) if season.divisions[0].online else 1
    for night in islice(match_nights(first_day, season.weekday, season.blank_dates), 0, None, step):
        yield datetime.combine(night, season.match_time, season.zone)


def schedule_knockout(competition: Competition, stage: int, nights: list[datetime]) -> None:
    """The final takes the last night. Venues and deadlines wait until it is known who is playing."""
    matches = list(Match.objects.filter(stage__competition=competition, stage__number=stage))
    last = max((match.round for match in matches), default=0)
    for match in matches:
        match.starts_at, match.opens_at, _ = dates_for(competition, nights[match.round - last - 1])
    Match.objects.bulk_update(matches, ["starts_at", "opens_at"], batch_size=100)
