"""Decides which notices are held back because their account is suspended or their club is closed."""

from django.db.models import Q

from tournaments.models import Notice
from tournaments.models.hosting import club_is_open


def notice_is_deliverable() -> Q:
    """Return a filter for the notices that may be shown or sent. A closed club can still say that it has closed."""
    return Q(user__is_active=True) & (Q(club=None) | Q(kind=Notice.Kind.ACCESS) | club_is_open("club"))
