"""Table chat. Everyone sees the players' lines, and only spectators see the spectators' lines."""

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
from tournaments.models.accounts import Listing

RECENT_LINES = 50


def clean_line(text: str) -> str:
    """Return text as one line, without control characters or the marks that reverse the text around them."""
    direction_marks = ("LRE", "RLE", "LRO", "RLO", "LRI", "RLI", "FSI", "PDF", "PDI")
    kept = (
        " "
        if unicodedata.category(letter) in ("Cc", "Cs") or unicodedata.bidirectional(letter) in direction_marks
        else letter
        for letter in text
    )
    return " ".join("".join(kept).split())


def post_line(table: Table, person: Person, text: str) -> None:
    """Store a chat line and broadcast it. No lock is taken, so chat never delays a move."""
    state, text = load_state(table), clean_line(text)
    seat = state.seat_of(person)
    if seat is None and person.user is None:
        raise Forbidden("Sign in to chat while you watch.")
    if person.user and person.user.listing == Listing.HIDDEN:
        raise Conflict("The site’s host has turned your chat off.")
    if not 0 < len(text) <= CHAT_LENGTH:
        raise Invalid(f"A message has from 1 to {CHAT_LENGTH} characters.")
    if seat and frames.is_chat_off(state):
        raise Conflict("Chat is off during the hands of a partnership game that is rated or a duplicate.")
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
    """Return the lines that a reader may see. Someone who is `seated` never sees the spectators' lines."""
    lines = table.chat.select_related("user", "player").exclude(user__listing=Listing.HIDDEN)
    return lines.exclude(seat=None) if seated else lines


def recent_lines(table: Table, seated: bool) -> list[dict[str, Any]]:
    return [serialize_line(line) for line in visible_lines(table, seated).reverse()[:RECENT_LINES]][::-1]


def serialize_line(line: ChatLine) -> dict[str, Any]:
    return {"id": line.pk, "name": line.speaker, "seat": line.seat, "text": line.text}
