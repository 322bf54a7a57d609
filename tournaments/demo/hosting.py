"""Puts the sample club on the front page, and makes its owner the demo's host."""

from tournaments.models import Club, User
from tournaments.models.accounts import Listing
from tournaments.models.hosting import HostAction, SiteText

_CONTACT = "This is a demo. On a real site, its host says here how to reach them, such as at host@example.org."


def add_host(club: Club, owner: User) -> None:
    Club.objects.filter(pk=club.pk).update(listing=Listing.FEATURED)
    User.objects.filter(pk=owner.pk).update(is_host=True)
    HostAction.objects.create(actor=owner, kind=HostAction.Kind.FEATURED, club=club)
    SiteText.objects.get_or_create(page=SiteText.Page.CONTACT, defaults={"text": _CONTACT})
