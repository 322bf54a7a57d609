"""Fixtures for an entry that joins a division after its list is out. The caller holds the club's lock."""

from collections import Counter, defaultdict
from datetime import datetime, timedelta
from itertools import count

from django.utils import timezone

from tournaments.competitions import advancement
from tournaments.competitions.bookings import require_free
from tournaments.competitions.drawing import Part, save_plan
from tournaments.competitions.matches import fresh
from tournaments.errors import Conflict
from tournaments.leagues import dates
from tournaments.models import Entry, Match, Season, Side
from tournaments.pairing.fixture_lists import match_nights
from tournaments.pairing.plans import plan_round


def give_fixtures(season: Season, entry: Entry) -> None:
    """Each goes in the first week to come in which both sides and the venue are free, or else after the last."""
    division = entry.competition
    stage = division.stages.get(number=1)
    busy = set(
        Side.objects.filter(match__stage=stage).exclude(match__outcome="bye").values_list("match__round", "entry")
    )
    nights, now = _Nights(season, list(stage.matches.all())), timezone.now()
    rivals = list(division.entries.filter(waiting=False, withdrew_in=None).exclude(pk=entry.pk))
    for leg in range(division.options.legs):
        for index, rival in enumerate(rivals):
            home, away = (entry, rival) if (index + leg) % 2 else (rival, entry)
            venue = None if division.online else home.venue
            for number in count(1):
                night = nights.of(number)
                if night is None or night < now or busy & {(number, home.pk), (number, away.pk)}:
                    continue
                if division.online or not _clashes(season, night, home, away):
                    break
            busy |= {(number, home.pk), (number, away.pk)}
            stage.matches.filter(round=number, outcome="bye", sides__entry=rival).delete()
            (match,) = save_plan(stage, [Part(1, plan_round(number, [[[1], [2]]]), {1: home.pk, 2: away.pk})])
            Match.objects.filter(pk=match.pk).update(
                venue=venue, **{"opens_at" if division.online else "starts_at": night}
            )
    advancement.settle(division)


def follow_venue(entry: Entry) -> None:
    """An entry has a new home. Its home matches still to come go there, unless they were arranged by hand."""
    hosted = Match.objects.filter(sides__entry=entry, sides__position=0, state="ready", online=False, rearranged=False)
    for match in map(fresh, hosted.filter(starts_at__gt=timezone.now()).exclude(venue=entry.venue)):
        assert match.starts_at is not None
        try:
            require_free(match, match.starts_at, entry.venue)
        except Conflict as clash:
            raise Conflict(f"{entry} cannot move there yet. {clash.message} Move one of them first.") from clash
        Match.objects.filter(pk=match.pk).update(venue=entry.venue, sequence=match.sequence + 1, told=False)


def _clashes(season: Season, night: datetime, home: Entry, away: Entry) -> bool:
    others = dates.on_the_night(season, night)
    venue_taken = home.venue_id is not None and others.filter(venue=home.venue_id).exists()
    return venue_taken or any(dates.matches_of(entry, others).exists() for entry in (home, away))


class _Nights:
    """When each round is: the time that most of its matches have. After the last come further match nights."""

    def __init__(self, season: Season, matches: list[Match]) -> None:
        times: dict[int, Counter[datetime]] = defaultdict(Counter)
        for match in matches:
            if moment := match.opens_at or match.starts_at:
                times[match.round][moment] += 1
        self.season, self.known = season, {number: each.most_common(1)[0][0] for number, each in times.items()}
        self.last = max((match.round for match in matches), default=0)
        after = max([timezone.now(), *self.known.values()]).astimezone(season.zone).date() + timedelta(days=1)
        self.further = match_nights(after, season.weekday, season.blank_dates)

    def of(self, number: int) -> datetime | None:
        if number > self.last and number not in self.known:
            self.known[number] = datetime.combine(next(self.further), self.season.match_time, self.season.zone)
        return self.known.get(number)
