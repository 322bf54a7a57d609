"""Changes a published fixture list for a late entry or a new venue. The caller holds the club's lock."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from datetime import datetime, timedelta
from itertools import count, islice

from django.db.models import QuerySet
from django.db.models.functions import Coalesce
from django.utils import timezone

from core.errors import Conflict
from tournaments.competitions.draw.byes import reassign_byes
from tournaments.competitions.draw.saving import plan_one_match, save_plan
from tournaments.competitions.matches.bookings import Booking, BookingCalendar
from tournaments.competitions.matches.round_dates import dates_for
from tournaments.competitions.progress import advancement
from tournaments.leagues.nights import iterate_nights, schedule_knockout
from tournaments.models import Competition, Entry, Match, Season, Side, Stage
from tournaments.pairing.fixture_lists import late_fixtures

#: A new fixture is always at least this far in the future.
_MIN_NOTICE = timedelta(days=1)


def add_late_fixtures(season: Season, entry: Entry) -> None:
    """Schedule a late entry's matches in weeks when both sides and the venue are free, adding weeks if needed."""
    division = entry.competition
    stage = division.stages.get(number=1)
    sides = Side.objects.filter(match__stage=stage).exclude(match__outcome=Match.Outcome.BYE)
    busy, bookings = set(sides.values_list("match__round", "entry")), BookingCalendar(season.club, timezone.now())
    others = list(division.entries.filter(waiting=False).exclude(pk=entry.pk).select_related("venue"))
    rivals, weeks = [other for other in others if not other.withdrew_in], _RemainingWeeks(season, division)

    def is_free(week: int, rival: int, at_home: bool) -> bool:
        number, night = weeks.get(week)
        booking = Booking(division, night, (entry if at_home else rivals[rival]).venue, [entry, rivals[rival]])
        return (number, rivals[rival].pk) not in busy and (division.online or not bookings.clash(booking))

    added, legs = [], division.options.legs
    for week, rival, at_home in late_fixtures(len(rivals), legs, weeks.planned, is_free):
        number, night = weeks.get(week)
        home, away = (entry, rivals[rival]) if at_home else (rivals[rival], entry)
        added.append(match := _add_match(stage, number, home, away))
        venue = None if division.online else home.venue
        Match.objects.filter(pk=match.pk).update(venue=venue, **dates_for(division, night)._asdict())
    # Matches against withdrawn entries are settled without play, so they need no date.
    pairs = [(entry, other)[:: -1 if leg else 1] for other in others if other.withdrew_in for leg in range(legs)]
    next_round = advancement.last_round_number(stage) + 1
    added += [_add_match(stage, number, *pair) for number, pair in enumerate(pairs, next_round)]
    _schedule_play_offs(season, division, [entry, *rivals], bookings)
    advancement.advance(division, added + reassign_byes(stage))


def move_home_matches(entry: Entry) -> None:
    """Move an entry's future home matches to its new venue, except those that were rearranged by hand."""
    hosted = Match.objects.filter(sides__entry=entry, sides__position=0, state="ready", online=False, rearranged=False)
    moving = dict(hosted.filter(starts_at__gt=timezone.now()).exclude(venue=entry.venue).values_list("pk", "starts_at"))
    bookings = BookingCalendar(entry.competition.club, timezone.now(), without=moving)
    for night in filter(None, moving.values()):
        if clash := bookings.clash(Booking(entry.competition, night, entry.venue, ())):
            raise Conflict(f"{entry} cannot move there yet. {clash.message} Move that match first.")
    Match.objects.filter(pk__in=moving).update(venue=entry.venue, **Match.revision())


class _RemainingWeeks:
    """Lists the (round number, night) pairs on which a late entry could still play.

    The first `planned` pairs are future nights on which some division already plays. New nights follow, without end.
    """

    def __init__(self, season: Season, division: Competition) -> None:
        league = Match.objects.filter(stage__competition__in=season.divisions, stage__number=1)
        own = league.filter(stage__competition=division)
        nights, numbers = _nights_of_rounds(own), set(own.values_list("round", flat=True))
        played = {_iso_week(season, night) for night in nights.values()}
        for number, night in _nights_of_rounds(league).items():
            if number not in numbers and _iso_week(season, night) not in played:
                nights[number] = night
        earliest = timezone.now() + _MIN_NOTICE
        self._known = sorted((week for week in nights.items() if week[1] > earliest), key=lambda week: week[1])
        self.planned = len(self._known)
        further = _nights_after(season, max([earliest, *nights.values()]))
        self._further = zip(count(max(numbers | nights.keys(), default=0) + 1), further)

    def get(self, index: int) -> tuple[int, datetime]:
        self._known += islice(self._further, max(0, index + 1 - len(self._known)))
        return self._known[index]


def _add_match(stage: Stage, number: int, home: Entry, away: Entry) -> Match:
    return save_plan(stage, [plan_one_match(number, [[home.pk], [away.pk]], {home.pk: 1, away.pk: 1})])[0]


def _schedule_play_offs(season: Season, division: Competition, entries: list[Entry], bookings: BookingCalendar) -> None:
    """Date the play-offs on the first free nights after the division's last match. A late entry has redrawn them."""
    matches = Match.objects.filter(stage__competition=division)
    undated = matches.filter(stage__number=2, starts_at=None, opens_at=None)
    rounds = max(undated.values_list("round", flat=True), default=0)
    nights = _nights_after(season, max([timezone.now(), *_nights_of_rounds(matches).values()]))
    free = (at for at in nights if division.online or not bookings.clash(Booking(division, at, None, entries)))
    if rounds:
        schedule_knockout(division, 2, list(islice(free, rounds)))


def _nights_of_rounds(matches: QuerySet[Match]) -> dict[int, datetime]:
    """Return the most common start time in each round, ignoring matches that were moved by hand."""
    times: dict[int, Counter[datetime]] = defaultdict(Counter)
    for number, moment, moved in matches.values_list("round", Coalesce("opens_at", "starts_at"), "rearranged"):
        if moment:
            times[number][moment] += not moved
    return {number: counts.most_common(1)[0][0] for number, counts in times.items()}


def _nights_after(season: Season, moment: datetime) -> Iterator[datetime]:
    """Yield the season's match nights after `moment`, skipping the cup's weeks."""
    cup = Match.objects.filter(stage__competition__season=season, stage__competition__level=None)
    cup_weeks = {_iso_week(season, night) for night in _nights_of_rounds(cup).values()}
    nights = iterate_nights(season)
    return (night for night in nights if night > moment + _MIN_NOTICE and _iso_week(season, night) not in cup_weeks)


def _iso_week(season: Season, moment: datetime) -> tuple[int, int]:
    return moment.astimezone(season.zone).isocalendar()[:2]
