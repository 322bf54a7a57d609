"""Table chat. Players are heard by everyone, and spectators only by each other."""

import unicodedata
from typing import Any

from django.db.models import QuerySet

from core.after_commit import broadcast
from core.errors import Conflict, Forbidden, Invalid
from games import rate_limits
from games.models import ChatLine, Table
from games.models.chat import CHAT_LENGTH
from games.play import frames
from games.play.participants import Person
from games.play.table_state import load_state
from tournaments.models.compiled import Query

HISTORY = 50


def clean_line(text: str) -> str:
    """Without control characters, or the marks that turn the text around them back to front."""
    turning = ("LRE", "RLE", "LRO", "RLO", "LRI", "RLI", "FSI", "PDF", "PDI")
    kept = (
        " " if unicodedata.category(letter) in ("Cc", "Cs") or unicodedata.bidirectional(letter) in turning else letter
        for letter in text
    )
    return " ".join("".join(kept).split())


def post_line(table: Table, person: Person, text: str) -> None:
    """It takes no lock, so talk never holds up a move."""
    sitting, text = load_state(table), clean_line(text)
    seat = sitting.seat_of(person)
    if seat is None and person.user is None:
        raise Forbidden("Sign in to chat while you watch.")
    if not 0 < len(text) <= CHAT_LENGTH:
        raise Invalid(f"A message has from 1 to {CHAT_LENGTH} characters.")
    if seat and frames.is_chat_off(sitting):
        raise Conflict("Chat is off during the hands of a rated partnership game.")
    rate_limits.CHAT.spend(person.keys[0])
    line = ChatLine.objects.create(
        table=table,
        seat=seat.number if seat else None,
        user=seat.user if seat else person.user,
        player=seat.player if seat else None,
        guest_name=seat.guest_name if seat else "",
        text=text,
    )
    broadcast(frames.table_group(table.pk), {"type": "table.chat", "line": serialize_line(line)})


def visible_lines(table: Table, seated: bool) -> QuerySet[ChatLine]:
    return _heard(table.pk, seated)


def _heard(table_id: int, seated: bool) -> QuerySet[ChatLine]:
    lines = ChatLine.objects.filter(table=table_id).select_related("user", "player")
    return lines.exclude(seat=None) if seated else lines


def recent_lines(table: Table, seated: bool) -> list[dict[str, Any]]:
    return [serialize_line(line) for line in (_players_latest if seated else _latest)(table.pk)][::-1]


@Query
def _latest(table_id: int) -> QuerySet[ChatLine]:
    return _heard(table_id, seated=False).reverse()[:HISTORY]


@Query
def _players_latest(table_id: int) -> QuerySet[ChatLine]:
    return _heard(table_id, seated=True).reverse()[:HISTORY]


def serialize_line(line: ChatLine) -> dict[str, Any]:
    return {"id": line.pk, "name": line.speaker, "seat": line.seat, "text": line.text}
