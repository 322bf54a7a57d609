"""Founds a club and changes its settings."""

import re
from itertools import count

from django.db import IntegrityError, transaction
from django.utils.text import slugify

from core.errors import Conflict, Forbidden, Invalid
from tournaments.accounts.socket_access import recheck_sockets
from tournaments.clubs.audit_log import audit
from tournaments.clubs.locking import lock_club
from tournaments.clubs.permissions import Power, can_found_clubs, require
from tournaments.clubs.time_zones import move_coming_events, move_dated_results
from tournaments.models import Club, Membership, Player, Role, User
from tournaments.models.accounts import Revocation
from tournaments.names import clean_name

MAX_K = 400


def validate_k_factor(k_factor: float | None) -> None:
    if k_factor is not None and not 0 < k_factor <= MAX_K:
        raise Invalid(f"Give a number above 0, up to {MAX_K}.", "k_factor")


def found_club(
    founder: User,
    name: str,
    slug: str | None = None,
    *,
    is_public: bool = True,
    time_zone: str = "UTC",
    k_factor: float | None = None,
    founder_plays: bool = False,
) -> Club:
    if not can_found_clubs(founder):
        raise Forbidden("On this site, only people whom its operator has chosen can found a club.")
    name = clean_name(name)
    if slug is not None and not re.fullmatch(r"[-\w]{1,50}", slug, re.ASCII):
        raise Invalid("Use up to 50 letters, digits, hyphens and underscores.", "slug")
    validate_k_factor(k_factor)
    slug = slug or _unused_slug(name)
    club = Club(name=name, slug=slug, is_public=is_public, time_zone=time_zone, k_factor=k_factor)
    try:
        with transaction.atomic():
            club.save()
            Membership.objects.create(club=club, user=founder, role=Role.OWNER)
            if founder_plays:
                Player.objects.create(club=club, name=str(founder), user=founder)
            audit(club, founder, "club.founded", club, f"Founded {club}")
    except IntegrityError as error:
        raise Conflict(f"Another club already has the address “{slug}”.", "slug") from error
    return club


def update_club(actor: User, club: Club, *, name: str, is_public: bool, time_zone: str) -> None:
    require(actor, club, Power.OWN)
    name = clean_name(name)
    with lock_club(club):
        before, was_public = _describe_settings(club), club.is_public
        old_zone, club.name, club.time_zone = club.time_zone, name, time_zone
        club.choose_public(is_public)
        club.save(update_fields=["name", "is_public", "was_public", "time_zone"])
        if club.is_kept_private:
            Revocation.record(Revocation.Kind.CLUB, club.pk)
        move_dated_results(club)
        move_coming_events(club, old_zone)
        audit(club, actor, "club.changed", club, "Changed the club's settings", before, _describe_settings(club))
        if was_public and not is_public:
            Revocation.record(Revocation.Kind.VISITORS, club.pk)
            recheck_sockets(club)


def _describe_settings(club: Club) -> str:
    return f"{club}, {'public' if club.wants_public else 'private'}, {club.time_zone}"


def _unused_slug(name: str) -> str:
    stem = slugify(name)[:44].strip("-") or "club"
    taken = set(Club.objects.filter(slug__startswith=stem).values_list("slug", flat=True))
    return next(slug for number in count(1) if (slug := stem if number == 1 else f"{stem}-{number}") not in taken)
