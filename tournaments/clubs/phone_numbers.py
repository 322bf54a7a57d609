"""Validates players' phone numbers, and decides who may see one.

A number is kept as it was typed, because a club's players may be in any country. Never put one in the audit log, a
notice or a part of a page that viewers share.
"""

import re
import unicodedata

from django.db.models import Q, QuerySet

from core.errors import Invalid
from tournaments.clubs.permissions import Access, Power
from tournaments.models import Competition, Entrant, Match, Player, Side
from tournaments.models.clubs import PHONE_LENGTH

_NUMBER = re.compile(
    r"(?P<main>\(?\+? ?\(?[0-9][0-9 ().\-/]*?),? ?(?:(?:x|ext\.?) ?(?P<extension>[0-9]{1,6}))?", re.IGNORECASE
)
#: An international number has up to 15 digits (ITU-T E.164), and may be written with 00 in front.
_DIGITS = range(6, 18)
#: A stroke may follow an area code, but it separates two numbers if there are this many digits on both sides.
_LOCAL_DIGITS = 7


def clean_phone(text: str) -> str:
    """Return a phone number as it is stored, or refuse it. An empty text means that there is no number."""
    plain = "".join(map(_plain_character, unicodedata.normalize("NFKC", text[:200])))
    phone = " ".join(plain.split()).removeprefix("tel:").strip()
    if phone and not (
        len(phone) <= PHONE_LENGTH
        and (parts := _NUMBER.fullmatch(phone))
        and _count_digits(parts["main"]) in _DIGITS
        and sum(_count_digits(part) >= _LOCAL_DIGITS for part in parts["main"].split("/")) < 2
    ):
        raise Invalid("Give one phone number, such as 07700 900123 or +1 868 555 0123.", "phone")
    return phone


def dial_string(phone: str) -> str:
    """Return a stored number as a `tel:` link holds it (RFC 3966). Two spellings of one number give the same text."""
    parts = _NUMBER.fullmatch(phone)
    if parts is None:
        return ""
    # In "+44 (0)20 7946 0123", the 0 is dialled only from inside the country.
    main = parts["main"].replace("(0)", "") if "+" in phone else parts["main"]
    return re.sub(r"[^+0-9]", "", main) + (f";ext={parts['extension']}" if parts["extension"] else "")


def players_with_visible_phones(access: Access) -> QuerySet[Player]:
    """Return the club's players who have a number that this person may see.

    An organiser sees every number. Any other member sees their own, and those of the teams that they play as a captain.
    """
    players = access.club.players.exclude(phone="")
    if access.has(Power.ORGANISE):
        return players
    if access.user is None or not access.has(Power.PLAY):
        return players.none()
    return players.filter(Q(user=access.user) | Q(pk__in=_opponents_of_captain(access).values("player")))


def _opponents_of_captain(access: Access) -> QuerySet[Entrant]:
    """Return the squads that the user's teams are drawn against, in events that are in play.

    A captain's own squad is left out, because any member can make a team and put anyone in it.
    """
    sides = Side.objects.filter(
        entry__competition__club=access.club,
        entry__competition__state=Competition.State.RUNNING,
        entry__withdrew_in=None,
    ).exclude(match__state=Match.State.VOID)
    own = sides.filter(entry__team__captain__user=access.user)
    others = sides.filter(match__in=own.values("match")).exclude(pk__in=own.values("pk"))
    return Entrant.objects.filter(entry__in=others.values("entry"))


def _count_digits(text: str) -> int:
    return sum(map(str.isdigit, text))


def _plain_character(character: str) -> str:
    """Return a digit or dash in its ASCII form. Drop the direction marks that a phone's contacts app copies."""
    kind = unicodedata.category(character)
    return str(unicodedata.digit(character)) if kind == "Nd" else {"Pd": "-", "Cf": ""}.get(kind, character)
