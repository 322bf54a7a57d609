"""Identifies who is behind a request or a socket: an account, a guest, a private link's holder, or a visitor."""

import secrets
from dataclasses import dataclass
from functools import cached_property

from django.conf import settings
from django.contrib.sessions.backends.base import SessionBase
from django.db.models import Q
from django.http import HttpRequest

from core.errors import Forbidden
from games.models import Controller, Seat
from games.models.tables import GUEST_KEY_LENGTH
from tournaments.accounts.requests import current_user
from tournaments.clubs import private_links
from tournaments.models import Player, User

#: A seat with one of these controllers is reserved for its player, who may come by account or by private link.
_RESERVED = ("", Controller.LINK)


@dataclass(frozen=True)
class Person:
    """Someone who comes to a table. A guest who signs in has both identities, and so keeps their seat.

    A visitor with no identity is false.
    """

    user: User | None = None
    guest: str = ""
    guest_name: str = ""
    #: The player whose private link this browser has opened.
    linked: Player | None = None

    def __bool__(self) -> bool:
        return bool(self.user or self.guest or self.linked)

    @cached_property
    def keys(self) -> list[str]:
        """The keys of this person's identities, to compare with a seat's `occupant_key`."""
        return _keys(self.user.pk if self.user else None, self.guest) + (
            [_link_key(self.linked)] if self.linked else []
        )

    @property
    def may_host(self) -> bool:
        """Whether this person may open a table. Where sign-up is by invitation, a guest can only join one."""
        return self.user is not None or settings.SIGNUP == "open"

    @property
    def rows(self) -> Q:
        """A filter for the seats or outings that have this person's account or guest key."""
        own = Q(user=self.user) if self.user else Q(pk__in=[])
        return own | Q(guest=self.guest) if self.guest else own

    @property
    def seats(self) -> Q:
        """A filter for the seats that this person has, or that are reserved for their player."""
        reserved = Q(controller__in=_RESERVED)
        own = self.rows | (reserved & Q(player__user=self.user)) if self.user else self.rows
        return own | (reserved & Q(player=self.linked)) if self.linked else own

    def has_claim_to(self, seat: Seat) -> bool:
        """Return whether this person has the seat, or the seat is reserved for them."""
        if seat.player and seat.controller in _RESERVED and not seat.user_id:
            return seat.player == self.linked or (self.user is not None and seat.player.user_id == self.user.pk)
        return not set(self.keys).isdisjoint(_keys(seat.user_id, seat.guest))

    def take(self, seat: Seat) -> Seat:
        """Put this person in a seat, and return the seat for the caller to save."""
        if self.linked and seat.player == self.linked and not (self.user and self.user.pk == self.linked.user_id):
            seat.controller = Controller.LINK
            return seat
        if not (self.user or self.guest):
            raise Forbidden("Give a name, or sign in, to sit down.")
        seat.user, seat.bot = self.user, ""
        seat.controller = Controller.ACCOUNT if self.user else Controller.GUEST
        seat.guest, seat.guest_name = ("", "") if self.user else (self.guest, self.guest_name)
        return seat


def occupant_key(seat: Seat) -> str | None:
    """Return the key of the person who plays a seat, or None for a bot's seat or an empty one."""
    if seat.controller == Controller.LINK and seat.player:
        return _link_key(seat.player)
    return next(iter(_keys(seat.user_id, seat.guest)), None) if seat.is_person else None


def from_session(user: User | None, session: SessionBase | None) -> Person:
    guest = session.get("guest", {}) if session else {}
    return Person(user, guest.get("key", ""), guest.get("name", ""), private_links.player_in_session(session))


def from_request(request: HttpRequest) -> Person:
    return from_session(current_user(request), request.session)


def from_request_or_new_guest(request: HttpRequest, name: str = "") -> Person:
    """Return the person behind a request, first giving them a guest identity if they are not signed in."""
    person = from_request(request)
    if person.user is None:
        key = person.guest or secrets.token_hex(GUEST_KEY_LENGTH // 2)
        request.session["guest"] = {"key": key, "name": name or person.guest_name}
    return from_request(request)


def _keys(user_id: int | None, guest: str) -> list[str]:
    return [f"{kind}:{value}" for kind, value in (("account", user_id), ("guest", guest)) if value]


def _link_key(player: Player) -> str:
    """Return a link holder's key. Replacing the link changes it, so the old link's sockets get no more cards."""
    return f"link:{player.pk}:{player.private_link_version}"
