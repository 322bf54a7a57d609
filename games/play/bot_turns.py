"""Chooses a bot's move, with less thinking time when the site is busy."""

from django.utils import timezone

import engine.bots
from games.models import Seat
from games.play.table_state import TableState

SECONDS = 0.05
#: A turn that has waited longer than this for a worker shows that the site is busy, and gets less time in proportion.
_USUAL_WAIT = 0.1
#: A turn that has waited this long is played without a search.
_TOO_LATE = 2


def choose_action(state: TableState, seat: Seat, level: str) -> str:
    due = state.table.due_at
    waited = (timezone.now() - due).total_seconds() if due else 0
    if level == "strong" and waited >= _TOO_LATE:
        level = "club"
    bot = engine.bots.create(level, seconds=SECONDS / max(1, waited / _USUAL_WAIT))
    return str(bot.choose(state.game.view(seat.number)))
