import re

from tournaments.clubs.names import clean_name, name_key
from tournaments.models import Club, Venue


def venue_named(club: Club, name: str) -> Venue | None:
    """It is made if need be. "The Red Lion" and "red lion" are one pub."""
    if not name.strip():
        return None
    name = clean_name(name, "venue")
    known = next((each for each in club.venues.all() if venue_key(each.name) == venue_key(name)), None)
    return known or Venue.objects.create(club=club, name=name)


def venue_key(name: str) -> str:
    return name_key(re.sub(r"^the ", "", name, flags=re.IGNORECASE))
