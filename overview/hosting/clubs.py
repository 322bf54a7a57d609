"""Lets a host feature, hide or suspend a club. None of these deletes anything, and each can be undone."""

from core.stale_pages import fingerprint, require_unchanged
from overview.club_status import changing_status, tell_owners
from tournaments.accounts.hosts import require_host
from tournaments.models import Club, User
from tournaments.models.accounts import Listing
from tournaments.models.hosting import HostAction


def status_fingerprint(club: Club) -> str:
    return fingerprint(club.listing, club.is_suspended)


def set_listing(host: User, club: Club, listing: str, seen: str | None = None) -> None:
    require_host(host)
    with changing_status(club):
        require_unchanged(seen, status_fingerprint(club), club.name)
        if listing == club.listing:
            return
        if listing == Listing.HIDDEN:
            tell_owners(host, club, f"The site’s host has hidden {club}, so only its members can see it")
        elif club.listing == Listing.HIDDEN:
            tell_owners(host, club, f"The site’s host is no longer hiding {club}")
        club.listing = listing
        HostAction.objects.create(actor=host, kind=listing, club=club)


def set_suspended(host: User, club: Club, suspended: bool, reason: str = "", seen: str | None = None) -> None:
    require_host(host)
    with changing_status(club):
        require_unchanged(seen, status_fingerprint(club), club.name)
        if suspended == club.is_suspended:
            return
        club.is_suspended = suspended
        kind = HostAction.Kind.SUSPENDED if suspended else HostAction.Kind.REINSTATED
        HostAction.objects.create(actor=host, kind=kind, club=club, reason=reason if suspended else "")
        verb = "suspended" if suspended else "lifted the suspension of"
        tell_owners(host, club, f"The site’s host has {verb} {club}")
