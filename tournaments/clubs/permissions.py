"""The one place that decides who may do what, for pages, routes and sockets alike."""

from dataclasses import dataclass
from enum import Enum
from typing import TypeAlias, TypeVar

from django.conf import settings
from django.db.models import Model, Q, QuerySet

from core.errors import Forbidden, NotFound
from tournaments.models import Club, Entry, Membership, Player, Role, User
from tournaments.models.compiled import Query

M = TypeVar("M", bound=Model)
#: An account, or a player who has come by their private link.
Actor: TypeAlias = User | Player


class Power(Enum):
    """Each power names the least role that has it. Anyone may see a public club."""

    SEE = None
    PLAY = Role.MEMBER
    SCORE = Role.SCORER
    ORGANISE = Role.ORGANISER
    OWN = Role.OWNER


_NOT_HERE = "There is no such thing here, or it belongs to a private club."
_WHO = {
    Power.SEE: "members",
    Power.PLAY: "members",
    Power.SCORE: "scorers and organisers",
    Power.ORGANISE: "organisers",
    Power.OWN: "owners",
}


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
        """For templates: `access.can.organise`."""
        return {power.name.lower(): self.has(power) for power in Power}


@Query
def _membership(user_id: int, club_id: int) -> QuerySet[Membership]:
    return Membership.objects.filter(user=user_id, club=club_id).only("role")


def get_access(user: User | None, club: Club) -> Access:
    membership = _membership.first(user.pk, club.pk) if user else None
    return Access(user, club, membership.role if membership else None)


def require(user: User | None, club: Club, power: Power) -> Access:
    granted = get_access(user, club)
    if granted.has(power):
        return granted
    if user is None:
        raise Forbidden("Sign in first.")
    if not granted.has(Power.SEE):
        raise NotFound(_NOT_HERE)
    raise Forbidden(f"Only {_WHO[power]} of {club} can do that.")


def require_actor(actor: Actor, club: Club) -> Access:
    """A member's standing at least. A link gives that and no more, even if its player's account is an organiser's."""
    if isinstance(actor, User):
        return require(actor, club, Power.PLAY)
    if actor.club_id != club.pk:
        raise NotFound(_NOT_HERE)
    return Access(None, club, Role.MEMBER)


def visible_clubs(user: User | None) -> QuerySet[Club]:
    own = Membership.objects.filter(user=user).values("club") if user else []
    return Club.objects.filter(Q(is_public=True) | Q(pk__in=own))


def acts_for(actor: Actor | None, entry: Entry) -> bool:
    """A team's captain speaks for it. A player or a pair speak for themselves."""
    people = [entry.team.captain] if entry.team else list(entry.players.all())
    if isinstance(actor, User):
        return any(player and player.user_id == actor.pk for player in people)
    return actor is not None and actor in people


def can_found_clubs(user: User) -> bool:
    return settings.SIGNUP == "open" or user.may_found_clubs


def find(rows: QuerySet[M], **lookup: object) -> M:
    return require_found(rows.filter(**lookup).first())


def require_found(row: M | None) -> M:
    """The row, or the same refusal that a private club's row would get."""
    if row is None:
        raise NotFound(_NOT_HERE)
    return row


def open_club(user: User | None, slug: str, power: Power = Power.SEE) -> Access:
    return require(user, find(Club.objects.all(), slug=slug), power)
