"""Looks up a club's venues by name, and assigns a venue to a cup or play-off match."""

import re

from tournaments.competitions.matches.bookings import Booking, BookingCalendar
from tournaments.models import Club, Match, Venue
from tournaments.names import clean_name, name_key


def get_or_create_venue(club: Club, name: str) -> Venue | None:
    """Return the named venue, or None for an empty name. "The Red Lion" and "red lion" are the same venue."""
    if not name.strip():
        return None
    name = clean_name(name, "venue")
    known = next((venue for venue in club.venues.all() if venue_key(venue.name) == venue_key(name)), None)
    return known or Venue.objects.create(club=club, name=name)


def venue_key(name: str) -> str:
    return name_key(re.sub(r"^the ", "", name, flags=re.IGNORECASE))


def needs_a_venue(match: Match) -> bool:
    """Return whether a season's knockout match needs a venue, because its sides have just been decided or changed."""
    on_a_night = match.stage.competition.season_id and match.starts_at and not (match.online or match.postponed)
    unplaced = match.venue is None or (match.attempt > 1 and not match.rearranged)
    return bool(on_a_night and match.stage.is_knockout and match.is_open and unplaced and not match.announced)


def assign_venue(match: Match) -> bool:
    """Put a match at the home side's venue, or else the away side's. Return False if both are booked."""
    assert match.starts_at is not None
    competition, at = match.stage.competition, match.starts_at
    bookings = BookingCalendar(competition.club, at, at, without=[match.pk])
    own = [side.entry.venue for side in match.sides.all() if side.entry and side.entry.venue]
    match.venue = next((venue for venue in own if not bookings.clash(Booking(competition, at, venue, ()))), None)
    match.revise()
    match.save(update_fields=["venue", *Match.revision()])
    return match.venue is not None or not own
