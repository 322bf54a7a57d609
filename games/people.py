"""Who is asking: an account, a guest, or a visitor who is neither."""

import secrets
from dataclasses import dataclass

from django.conf import settings
from django.contrib.sessions.backends.base import SessionBase
from django.db.models import Q
from django.http import HttpRequest

from games.models import Controller, Seat
from games.models.tables import GUEST_KEY_LENGTH
from tournaments.models import User
from tournaments.web.forms import visitor


@dataclass(frozen=True)
class Person:
    """A guest who signs in has both identities, and so keeps their seat."""

    user: User | None = None
    guest: str = ""
    guest_name: str = ""

    def __bool__(self) -> bool:
        return bool(self.user or self.guest)

    @property
    def keys(self) -> list[str]:
        return _keys(self.user.pk if self.user else None, self.guest)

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
        return self.rows | Q(controller="", player__user=self.user) if self.user else self.rows

    def is_named_by(self, seat: Seat) -> bool:
        """Whether they have the seat, or it is kept for them."""
        user_id = seat.user_id or (None if seat.controller or not seat.player else seat.player.user_id)
        return not set(self.keys).isdisjoint(_keys(user_id, seat.guest))

    def take(self, seat: Seat) -> Seat:
        seat.user, seat.bot = self.user, ""
        seat.controller = Controller.ACCOUNT if self.user else Controller.GUEST
        seat.guest, seat.guest_name = ("", "") if self.user else (self.guest, self.guest_name)
        return seat


def key_of(seat: Seat) -> str | None:
    """The key of the person who works a seat."""
    return next(iter(_keys(seat.user_id, seat.guest)), None) if seat.is_person else None


def in_session(user: User | None, session: SessionBase | None) -> Person:
    guest = session.get("guest", {}) if session else {}
    return Person(user, guest.get("key", ""), guest.get("name", ""))


def asking(request: HttpRequest) -> Person:
    return in_session(visitor(request), request.session)


def admitted(request: HttpRequest, name: str = "") -> Person:
    """The person asking, who becomes a guest if they have no account."""
    person = asking(request)
    if person.user is None:
        key = person.guest or secrets.token_hex(GUEST_KEY_LENGTH // 2)
        request.session["guest"] = {"key": key, "name": name or person.guest_name}
    return asking(request)


def _keys(user_id: int | None, guest: str) -> list[str]:
    return [f"{kind}:{value}" for kind, value in (("account", user_id), ("guest", guest)) if value]
