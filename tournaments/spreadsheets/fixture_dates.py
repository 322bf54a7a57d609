"""When and where a file's fixtures are: whether that moves a match, and whether it books anything twice."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime, tzinfo
from typing import Any

from tournaments.competitions.matches.bookings import Booking, BookingCalendar
from tournaments.competitions.matches.round_dates import dates_for
from tournaments.leagues.venues import venue_key
from tournaments.models import Competition, Entry, Match, Venue
from tournaments.spreadsheets.fixture_rows import FixtureRow, PlannedEntry
from tournaments.spreadsheets.reading.dates import RowTime
from tournaments.spreadsheets.reading.report import ImportReport, format_count

_CLASHES_SHOWN = 10


def _start_time(competition: Competition, when: RowTime) -> datetime:
    """In a season, a date with no time is at the season's usual one."""
    if when.timed or competition.season is None:
        return when.at
    return datetime.combine(
        when.at.astimezone(competition.zone).date(), competition.season.match_time, competition.zone
    )


def match_dates(competition: Competition, when: RowTime, match: Match | None) -> dict[str, Any]:
    """Return the match's fields for a row's date. In an online season, the date opens the round's window."""
    return dates_for(competition, _start_time(competition, when), match.online if match else None)._asdict()


def agrees_with(when: RowTime, moment: datetime | None, zone: tzinfo) -> bool:
    """Return whether a row's date agrees with a moment. A date alone agrees with any time on that day."""
    if moment is None:
        return False
    if when.timed:
        return when.at == moment.replace(microsecond=0)
    return when.at.astimezone(zone).date() == moment.astimezone(zone).date()


def ask_about_clashes(dated: Mapping[Competition, Sequence[FixtureRow]], report: ImportReport) -> None:
    """Check the new and moved fixtures against each other, and against every other match in the club."""
    if not (bookings := list(_bookings(dated))):
        return
    times = [booking.at for _, booking in bookings]
    moved = [fixture.match.pk for fixtures in dated.values() for fixture in fixtures if fixture.match]
    diary, clashes = BookingCalendar(next(iter(dated)).club, min(times), max(times), without=moved), []
    for fixture, booking in sorted(bookings, key=lambda each: not each[0].is_settled):
        if not fixture.is_settled and (clash := diary.clash(booking)):
            clashes.append((fixture, clash))
        diary.add(booking)
    if not clashes:
        return
    shown = " ".join(f"{fixture.line.where('date')}: {clash.message}" for fixture, clash in clashes[:_CLASHES_SHOWN])
    more = f" And {format_count(len(clashes) - _CLASHES_SHOWN, 'more clash', 'more clashes')}." * (
        len(clashes) > _CLASHES_SHOWN
    )
    options = [("allow", "Book them even so"), ("refuse", "It is a mistake")]
    if report.ask("clashes", shown + more, options) == "refuse":
        report.fault(shown + more)


def _bookings(dated: Mapping[Competition, Sequence[FixtureRow]]) -> Iterator[tuple[FixtureRow, Booking]]:
    for club in {competition.club for competition in dated}:
        venues: dict[str, Venue | str] = {venue_key(venue.name): venue for venue in club.venues.all()}
        # The diary knows a team by any of its entries.
        of_teams = {each.team_id: each for each in Entry.objects.filter(competition__club=club).exclude(team=None)}
    for competition, fixtures in dated.items():
        homes: dict[PlannedEntry, Venue | str | None] = {}
        for fixture in fixtures:
            if fixture.venue:
                homes.setdefault(fixture.parties[0], venues.setdefault(venue_key(fixture.venue), fixture.venue))
        for fixture in fixtures:
            match, host = fixture.match, fixture.parties[0]
            at = (
                match_dates(competition, fixture.when, match)["starts_at"]
                if fixture.when
                else match and match.starts_at
            )
            if (
                not isinstance(at, datetime)
                or len(fixture.parties) < 2
                or fixture.is_postponed
                or any(fixture.outcome.absent)
            ):
                continue
            usual = ((host.entry and host.entry.venue) or homes.get(host)) if competition.level else None
            venue = venues[venue_key(fixture.venue)] if fixture.venue else (match and match.venue) or usual
            is_teams = competition.entry_kind == Competition.EntryKind.TEAM
            entries = [
                each.entry or (is_teams and of_teams.get(each.members[0].pk)) or str(each) for each in fixture.parties
            ]
            online = match.online if match else competition.online
            yield fixture, Booking(competition, at, venue, entries, online, f"{fixture}, in row {fixture.line.number}")
