"""Lists a season's match nights, and dates knockout rounds on them."""

from collections.abc import Iterator
from datetime import datetime
from itertools import islice

from tournaments.competitions.matches.round_dates import dates_for
from tournaments.models import Competition, Match, Season
from tournaments.pairing.fixture_lists import match_nights


def iterate_nights(season: Season) -> Iterator[datetime]:
    """Yield the season's match nights. An online season skips weeks if its windows last longer than seven days."""
    step = -(-season.window_days // 7) if season.divisions[0].online else 1
    for night in islice(match_nights(season.starts_on, season.weekday, season.blank_dates), 0, None, step):
        yield datetime.combine(night, season.match_time, season.zone)


def schedule_knockout(competition: Competition, stage: int, nights: list[datetime]) -> None:
    """Date a knockout's rounds so that the final takes the last night. Venues and deadlines are set later."""
    matches = list(Match.objects.filter(stage__competition=competition, stage__number=stage))
    last = max((match.round for match in matches), default=0)
    for match in matches:
        match.starts_at, match.opens_at, _ = dates_for(competition, nights[match.round - last - 1])
    Match.objects.bulk_update(matches, ["starts_at", "opens_at"], batch_size=100)
