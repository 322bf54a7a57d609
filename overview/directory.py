"""Finds clubs for the front page, the list of clubs and the host's page."""

from django.db.models import Count, F, OuterRef, QuerySet, Subquery
from django.db.models.functions import Coalesce

from tournaments.models import Club, Player
from tournaments.models.accounts import Listing
from tournaments.models.collation import fold


def with_player_counts(clubs: QuerySet[Club]) -> QuerySet[Club]:
    """Add `player_count`. It is a subquery, so that only the clubs on the page being shown are counted."""
    counts = Player.objects.filter(club=OuterRef("pk")).order_by().values("club").annotate(count=Count("pk"))
    return clubs.annotate(player_count=Coalesce(Subquery(counts.values("count")), 0))


def public_clubs() -> QuerySet[Club]:
    return with_player_counts(Club.objects.filter(is_public=True))


def featured_clubs() -> QuerySet[Club]:
    return public_clubs().filter(listing=Listing.FEATURED).order_by(F("player_count").desc(), "sort_key")


def search_clubs(clubs: QuerySet[Club], sought: str | None) -> QuerySet[Club]:
    """Return the clubs whose names hold every word that is sought, in any case and with any accents."""
    if sought is None:
        return clubs.none()
    for word in fold(sought).split():
        clubs = clubs.filter(sort_key__contains=word)
    return clubs
