"""Chooses a bot's move, with less thinking time when the site is busy, unless the move must be repeatable."""

import hmac

from django.utils import timezone

import engine.bots
from games.lessons import guide
from games.models import Seat
from games.play.table_state import TableState

SECONDS = 0.05
#: A turn that has waited longer than this for a worker shows that the site is busy, and gets less time in proportion.
_USUAL_WAIT = 0.1
#: A turn that has waited this long is played without a search.
_TOO_LATE = 2


def choose_action(state: TableState, seat: Seat, level: str) -> str:
    if state.table.is_lesson and (action := guide.scripted_action(state.table.preset, state.game)):
        return action
    if state.table.bot_seed:
        return repeatable_action(state.game.view(seat.number), level, state.table.bot_seed)
    due = state.table.due_at
    waited = (timezone.now() - due).total_seconds() if due else 0
    if level == "strong" and waited >= _TOO_LATE:
        level = "club"
    bot = engine.bots.create(level, seconds=SECONDS / max(1, waited / _USUAL_WAIT))
    return str(bot.choose(state.game.view(seat.number)))


def repeatable_action(view: engine.View, level: str, secret: str, seconds: float = SECONDS) -> str:
    """Return the move that a bot always makes from this view, given this secret.

    The bot's clock stands still, so its search stops after a count of cards, however slowly the machine runs.
    """
    seed = int.from_bytes(hmac.digest(secret.encode(), repr(view).encode(), "sha256"))
    return str(engine.bots.create(level, seed=seed, seconds=seconds, clock=lambda: 0.0).choose(view))
