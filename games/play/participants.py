"""Who is asking: an account, a guest, the holder of a private link, or a visitor who is none of these."""

import secrets
from dataclasses import dataclass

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

#: A seat like this is its player's, whether they come by account or by link.
_FOR_ITS_PLAYER = ("", Controller.LINK)


@dataclass(frozen=True)
class Person:
    """A guest who signs in has both identities, and so keeps their seat."""

    user: User | None = None
    guest: str = ""
    guest_name: str = ""
    #: The player whose private link this browser has opened.
    linked: Player | None = None

    def __bool__(self) -> bool:
        return bool(self.user or self.guest or self.linked)

    @property
    def keys(self) -> list[str]:
        return _keys(self.user.pk if self.user else None, self.guest) + (
            [_link_key(self.linked)] if self.linked else []
        )

    @property
    def may_host(self) -> bool:
        """Where sign-up is by invitation, a guest can only join someone else's table."""
        return self.user is not None or settings.SIGNUP == "open"

    @property
    def rows(self) -> Q:
        """Picks out this person's seats or outings, and the seats that are kept for them by name."""
        own = Q(user=self.user) if self.user else Q(pk__in=[])
        return own | Q(guest=self.guest) if self.guest else own

    @property
    def seats(self) -> Q:
        kept = Q(controller__in=_FOR_ITS_PLAYER)
        own = self.rows | (kept & Q(player__user=self.user)) if self.user else self.rows
        return own | (kept & Q(player=self.linked)) if self.linked else own

    def has_claim_to(self, seat: Seat) -> bool:
        """Whether they have the seat, or it is kept for them."""
        if seat.player and seat.controller in _FOR_ITS_PLAYER and not seat.user_id:
            return seat.player == self.linked or (self.user is not None and seat.player.user_id == self.user.pk)
        return not set(self.keys).isdisjoint(_keys(seat.user_id, seat.guest))

    def take(self, seat: Seat) -> Seat:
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
    """The key of the person who works a seat."""
    if seat.controller == Controller.LINK and seat.player:
        return _link_key(seat.player)
    return next(iter(_keys(seat.user_id, seat.guest)), None) if seat.is_person else None


def from_session(user: User | None, session: SessionBase | None) -> Person:
    guest = session.get("guest", {}) if session else {}
    return Person(user, guest.get("key", ""), guest.get("name", ""), private_links.player_in_session(session))


def from_request(request: HttpRequest) -> Person:
    return from_session(current_user(request), request.session)


def from_request_or_new_guest(request: HttpRequest, name: str = "") -> Person:
    """The person asking, who becomes a guest if they have no account."""
    person = from_request(request)
    if person.user is None:
        key = person.guest or secrets.token_hex(GUEST_KEY_LENGTH // 2)
        request.session["guest"] = {"key": key, "name": name or person.guest_name}
    return from_request(request)


def _keys(user_id: int | None, guest: str) -> list[str]:
    return [f"{kind}:{value}" for kind, value in (("account", user_id), ("guest", guest)) if value]


def _link_key(player: Player) -> str:
    """Replacing the link changes the key, so a socket that was opened with the old one gets no more cards."""
    return f"link:{player.pk}:{player.private_link_version}"
