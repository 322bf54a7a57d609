"""Checking that no venue or entry is booked twice, across all of a club's competitions.

A season's match with real cards books its venue and its entries for the whole night. An online match books its entries
for an hour. Matches outside a season never clash with each other, because a day in a hall has many.
"""

from collections import defaultdict
from collections.abc import Collection, Hashable, Iterable
from datetime import UTC, date, datetime, timedelta
from itertools import product
from typing import NamedTuple

from django.db.models import F, Q

from core.errors import Conflict
from tournaments.competitions.matches.match_queries import describe_match, matches_with_sides
from tournaments.models import Club, Competition, Entrant, Entry, Match, Side, Venue

_ONLINE_LENGTH = timedelta(hours=1)
_DAY = timedelta(days=1)


class DoubleBooked(Conflict):
    """A venue or an entry already has another match at that time. An organiser may override this."""


class Booking(NamedTuple):
    """The time, venue and entries that one match needs. An unsaved venue or entry can be given by name."""

    competition: Competition
    at: datetime
    venue: Venue | str | None
    entries: Collection[Entry | str]
    online: bool = False
    #: The id of a stored match, or else a description such as "row 7".
    match: int | str = ""
    #: The id of a stored match's stage.
    stage: int | None = None
    #: Whether this is a knockout match whose sides are unknown. If so, `entries` are all who may reach it.
    undecided: bool = False


class Clash(NamedTuple):
    """A double booking: `wanted` is the venue or entry, and `other` is the booking that already has it."""

    wanted: Venue | Entry | str
    other: Booking
    by_the_hour: bool

    @property
    def message(self) -> str:
        """A sentence that describes the clash. It may query the database, so read it only when it will be shown."""
        match = self.other.match
        name = describe_match(matches_with_sides().get(pk=match)) if isinstance(match, int) else match
        verb = "may have" if self.other.undecided and isinstance(self.wanted, Entry) else "has"
        return f"{self.wanted} {verb} another match {'at that time' if self.by_the_hour else 'that night'}: {name}."


class BookingCalendar:
    """A club's bookings, loaded in a fixed number of queries. Checking or adding a booking makes no query."""

    def __init__(
        self, club: Club, since: datetime, until: datetime | None = None, without: Collection[int] = ()
    ) -> None:
        """Load the matches from `since` to `until`, except the ids in `without`, which are being moved."""
        self._booked: dict[tuple[date, bool, Hashable], list[Booking]] = defaultdict(list)
        self._players: dict[int, list[int]] = {}
        self._teams = dict(Entry.objects.filter(competition__club=club).values_list("pk", "team"))
        people = Entrant.objects.filter(competition__club=club, entry__team=None, player__bot="")
        for entry, player in people.values_list("entry", "player"):
            self._players.setdefault(entry, []).append(player)
        dated = Q(starts_at__gte=since - 2 * _DAY) & (Q(starts_at__lte=until + 2 * _DAY) if until else Q())
        skipped = set(without)
        for booking in _load_bookings(club, dated):
            if booking.match not in skipped:
                self.add(booking)

    def add(self, booking: Booking) -> None:
        for need, _ in self._needs(booking):
            self._booked[booking.at.astimezone(UTC).date(), bool(booking.competition.season_id), need].append(booking)

    def clash(self, booking: Booking) -> Clash | None:
        """Return the first clash with this booking, or None. The venue is checked before the entries."""
        day = booking.at.astimezone(UTC).date()
        kinds = (True, False) if booking.competition.season_id else (True,)
        for need, wanted in self._needs(booking):
            for near, in_season in product((day - _DAY, day, day + _DAY), kinds):
                for other in self._booked.get((near, in_season, need), ()):
                    # An entry that reaches one match of a knockout round cannot be in another match of that round.
                    same_draw = (booking.undecided or other.undecided) and booking.stage == other.stage
                    if _overlap(booking, other) and not (same_draw and isinstance(wanted, Entry)):
                        return Clash(wanted, other, booking.online or other.online)
        return None

    def _needs(self, booking: Booking) -> Iterable[tuple[Hashable, Venue | Entry | str]]:
        """Yield (key, venue or entry) for each venue, team and player booked. Bots and slow games book nothing."""
        if booking.online and booking.competition.options.clock.is_slow:
            return
        if booking.venue and not booking.online:
            yield ("venue", booking.venue), booking.venue
        for entry in booking.entries:
            if isinstance(entry, str):
                yield ("new", entry), entry
            elif team := self._teams.get(entry.pk):
                yield ("team", team), entry
            else:
                yield from ((("player", player), entry) for player in self._players.get(entry.pk, ()))


def booking_for(match: Match, at: datetime, venue: Venue | None) -> Booking:
    competition, sides = match.stage.competition, match.sides.all()
    undecided = not all(side.is_decided for side in sides)
    entries = _still_in(match.stage_id) if undecided else [entry for side in sides for entry in side.entries]
    return Booking(competition, at, venue, entries, match.online, match.pk, match.stage_id, undecided)


def require_free(match: Match, at: datetime, venue: Venue | None, field: str = "starts_at") -> None:
    """Raise `DoubleBooked` if a match clashes at this time and venue. The caller holds the club's lock."""
    calendar = BookingCalendar(match.stage.competition.club, at, at, without=[match.pk])
    if clash := calendar.clash(booking_for(match, at, venue)):
        raise DoubleBooked(clash.message, field)


def _overlap(one: Booking, other: Booking) -> bool:
    if one.online or other.online:
        return abs(one.at - other.at) < _ONLINE_LENGTH
    zone = (one if one.competition.season_id else other).competition.zone
    return one.at.astimezone(zone).date() == other.at.astimezone(zone).date()


def _load_bookings(club: Club, dated: Q) -> Iterable[Booking]:
    matches = Match.objects.filter(dated, stage__competition__club=club, postponed=False)
    matches = matches.filter(outcome__in=["", Match.Outcome.PLAYED]).exclude(state=Match.State.VOID)
    matches = matches.exclude(online=True, state=Match.State.DONE)
    competitions = {competition.pk: competition for competition in club.competitions.select_related("season", "club")}
    venues, entries = club.venues.in_bulk(), defaultdict[int, list[Entry]](list)
    for match_id, *ids in Side.objects.filter(match__in=matches).values_list("match", "entry", "partner"):
        entries[match_id] += [Entry(pk=pk) for pk in ids if pk]
    candidates: dict[int, list[Entry]] = {}
    columns = ("pk", "stage", "stage__competition", "starts_at", "venue", "online", "state")
    for pk, stage, competition, at, venue, online, state in matches.values_list(*columns):
        booking = Booking(competitions[competition], at, venues.get(venue), entries[pk], online, pk, stage)
        if state == Match.State.WAITING:
            if stage not in candidates:
                candidates[stage] = _still_in(stage)
            booking = booking._replace(entries=candidates[stage], undecided=True)
        yield booking


def _still_in(stage_id: int) -> list[Entry]:
    """Return the entries that have neither withdrawn from a knockout nor lost in it."""
    lost = Side.objects.filter(match__stage=stage_id, match__state=Match.State.DONE, entry__isnull=False)
    entries = Entry.objects.filter(competition__stages=stage_id, waiting=False, withdrew_in=None)
    return list(entries.exclude(pk__in=lost.exclude(entry=F("match__winner")).values("entry")))
