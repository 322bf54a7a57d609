"""What the site's host decides: whether a club is shown and open, and the site's own pages. Also the host's log."""

from datetime import datetime

from django.db import models
from django.db.models import Q

from tournaments.models.accounts import Listing, User

REASON_LENGTH = 200
SITE_TEXT_LENGTH = 20_000


class ClubStatus(models.Model):
    """The fields of a club that say whether it is public, listed, suspended or waiting to be deleted.

    A club that is hidden or closed is also private, so code that only asks `is_public` shows it to no visitor.
    """

    is_public = models.BooleanField(default=True)
    listing = models.CharField(max_length=8, choices=Listing, default=Listing.ORDINARY)
    is_suspended = models.BooleanField(default=False)
    #: An owner has deleted the club, and can take it back until this time. A sweep then removes it.
    purge_at = models.DateTimeField(null=True, blank=True)
    #: The owners' choice for `is_public`, which is kept here while the club is hidden or closed.
    was_public = models.BooleanField(default=False)
    #: When the club last stopped being closed. Deadlines that were running until then do not count against anyone.
    reopened_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        abstract = True

    @property
    def is_closed(self) -> bool:
        """Whether the club is suspended or deleted, so that not even its members can use it."""
        return self.is_suspended or self.purge_at is not None

    @property
    def is_kept_private(self) -> bool:
        """Whether the club is private whatever its owners chose."""
        return self.is_closed or self.listing == Listing.HIDDEN

    @property
    def wants_public(self) -> bool:
        """Whether the owners have chosen to make the club public."""
        return self.was_public if self.is_kept_private else self.is_public

    def choose_public(self, wanted: bool) -> None:
        """Set the owners' choice, which waits in `was_public` for as long as the club is kept private."""
        self.is_public, self.was_public = wanted and not self.is_kept_private, wanted and self.is_kept_private

    def was_closed_since(self, moment: datetime) -> bool:
        return self.is_closed or (self.reopened_at is not None and self.reopened_at > moment)


def club_is_open(path: str = "") -> Q:
    """Return a filter for clubs that are not closed. `path` leads to the club, as in "stage__competition__club"."""
    prefix = f"{path}__" if path else ""
    return Q((f"{prefix}is_suspended", False), (f"{prefix}purge_at", None))


def link_is_usable() -> Q:
    """Return a filter for the players whose club is open, and whose account, if they have one, is not suspended."""
    return club_is_open("club") & (Q(user=None) | Q(user__is_active=True))


class HostAction(models.Model):
    """A line of the hosts' log. It holds no name, and is deleted with the club or the account that it is about."""

    class Kind(models.TextChoices):
        FEATURED = "featured", "Featured"
        ORDINARY = "ordinary", "Listed as usual"
        HIDDEN = "hidden", "Hidden"
        SUSPENDED = "suspended", "Suspended"
        REINSTATED = "reinstated", "Suspension lifted"
        LINK_MADE = "link-made", "One-time link made"
        LINK_WITHDRAWN = "link-withdrawn", "One-time link withdrawn"
        APPOINTED = "appointed", "Made a host"
        DISMISSED = "dismissed", "No longer a host"

    at = models.DateTimeField(auto_now_add=True)
    #: This is empty for a command, and once the host's account has been deleted.
    actor = models.ForeignKey(User, models.SET_NULL, null=True, blank=True, related_name="+")
    kind = models.CharField(max_length=16, choices=Kind)
    club = models.ForeignKey("Club", models.CASCADE, null=True, blank=True, related_name="host_actions")
    user = models.ForeignKey(User, models.CASCADE, null=True, blank=True, related_name="host_actions")
    #: Why a club or an account was suspended, which its people are shown.
    reason = models.CharField(max_length=REASON_LENGTH, blank=True)

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return f"{self.club or self.user}: {self.get_kind_display()}"


class SiteText(models.Model):
    """What the host has written for one of the pages that the footer links to."""

    class Page(models.TextChoices):
        CONTACT = "contact"
        PRIVACY = "privacy"

    page = models.CharField(max_length=16, choices=Page, unique=True)
    text = models.TextField(blank=True)

    def __str__(self) -> str:
        return self.page
