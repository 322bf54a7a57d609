"""The one place that decides who may do what, for pages, routes and sockets alike."""

from dataclasses import dataclass
from enum import Enum
from typing import TypeAlias, TypeVar

from django.conf import settings
from django.db.models import Model, Q, QuerySet

from core.errors import Forbidden, NotFound
from tournaments.models import Club, Entry, Membership, Player, Role, User
from tournaments.models.hosting import HostAction, club_is_open

M = TypeVar("M", bound=Model)
#: An account, or a player who has come by their private link.
Actor: TypeAlias = User | Player


class Power(Enum):
    """What an action requires. Each value is the lowest role that has the power.

    `SEE` has no role: anyone may see a public club, and any member may see a private one.
    """

    SEE = None
    PLAY = Role.MEMBER
    SCORE = Role.SCORER
    ORGANISE = Role.ORGANISER
    OWN = Role.OWNER


_HOLDERS = {
    Power.SEE: "members",
    Power.PLAY: "members",
    Power.SCORE: "scorers and organisers",
    Power.ORGANISE: "organisers",
    Power.OWN: "owners",
}


class NotVisible(NotFound):
    """Something does not exist, or is in a private club. The answer is the same for both, so that nothing leaks."""

    offers_sign_in = True

    def __init__(self) -> None:
        super().__init__("There is no such thing here, or it belongs to a private club.")


class ClubClosed(Forbidden):
    """A member has come to a club that is suspended or deleted. Nobody else is told that the club exists."""

    heading = "This club is closed"

    def __init__(self, club: Club) -> None:
        if club.is_suspended:
            suspension = club.host_actions.filter(kind=HostAction.Kind.SUSPENDED).first()
            reason = f" Their reason: “{suspension.reason}”" if suspension and suspension.reason else ""
            super().__init__(f"The site’s host has suspended {club}. Nothing has been deleted.{reason}")
        else:
            super().__init__(f"An owner has deleted {club}. For a while, an owner can take it back on the front page.")


@dataclass(frozen=True)
class Access:
    """What one person, or a visitor who is not signed in, may do in one club."""

    user: User | None
    club: Club
    role: str | None

    def has(self, power: Power) -> bool:
        if power.value is None:
            return self.club.is_public or self.role is not None
        return self.role is not None and Role.values.index(self.role) >= Role.values.index(power.value)

    @property
    def can(self) -> dict[str, bool]:
        """Whether the person has each power, for templates: `access.can.organise`."""
        return {power.name.lower(): self.has(power) for power in Power}


def get_access(user: User | None, club: Club) -> Access:
    """Return a user's access. A closed club is private and no role counts in it, so it gives nobody any power."""
    if user is None or club.is_closed:
        return Access(user, club, None)
    return Access(user, club, Membership.objects.filter(user=user, club=club).values_list("role", flat=True).first())


def require(user: User | None, club: Club, power: Power) -> Access:
    """Return the user's access to the club, or raise `Forbidden` if they lack the power.

    Anyone outside a private club gets `NotFound` instead, whether or not they are signed in.
    """
    access = get_access(user, club)
    if access.has(power):
        return access
    if user and club.is_closed and club.memberships.filter(user=user).exists():
        raise ClubClosed(club)
    if not access.has(Power.SEE):
        raise NotVisible
    if user is None:
        raise Forbidden("Sign in first.")
    raise Forbidden(f"Only {_HOLDERS[power]} of {club} can do that.")


def require_actor(actor: Actor, club: Club) -> Access:
    """Return the actor's access. Refuse anyone but a member, or one of the club's players using their private link.

    A private link gives only a plain member's powers, even if its player is an organiser.
    """
    if isinstance(actor, User):
        return require(actor, club, Power.PLAY)
    if actor.club_id != club.pk or club.is_closed:
        raise NotVisible
    return Access(None, club, Role.MEMBER)


def visible_clubs(user: User | None) -> QuerySet[Club]:
    joined = Membership.objects.filter(user=user).values("club") if user else []
    return Club.objects.filter(Q(is_public=True) | Q(club_is_open(), pk__in=joined))


def joined_clubs(user: User) -> QuerySet[Club]:
    """Return the clubs that a user is a member of, leaving out those that are suspended or deleted."""
    return Club.objects.filter(club_is_open(), memberships__user=user)


def acts_for(actor: Actor | None, entry: Entry) -> bool:
    """Return whether the actor may act for an entry, as its team's captain or else as one of its players."""
    people = [entry.team.captain] if entry.team else list(entry.players.all())
    if isinstance(actor, User):
        return any(player and player.user_id == actor.pk for player in people)
    return actor is not None and actor in people


def can_found_clubs(user: User) -> bool:
    return settings.SIGNUP == "open" or user.may_found_clubs


def find(rows: QuerySet[M], **lookup: object) -> M:
    return require_found(rows.filter(**lookup).first())


def require_found(row: M | None) -> M:
    """Return the row. If it is None, raise the same `NotFound` as for a private club's row, so that nothing leaks."""
    if row is None:
        raise NotVisible
    return row


def open_club(user: User | None, slug: str, power: Power = Power.SEE) -> Access:
    """Load a club by its slug, and return the user's access to it if they have the power."""
    return require(user, find(Club.objects.all(), slug=slug), power)
