"""Decides how long to wait before a bot's move or a deal. Bots wait only while a person is playing or watching."""

import random

from django.conf import settings
from django.utils import timezone

from games.play import clocks
from games.play.table_state import TableState

_THINKING_SECONDS = (0.7, 1.2)
#: A face-down discard has nothing to show, so it is quick.
_DISCARD_SECONDS = 0.3
#: How long a page takes to animate each kind of event.
_ANIMATION_SECONDS = {"trick-won": 1.2, "dealt": 0.9, "kicked": 0.8, "drew": 5.5, "passed-over": 0.5}
#: A hand's count is shown for this long, unless everyone seated asks for the next deal.
_PLAYERS_COUNT_SECONDS = 20
_SPECTATORS_COUNT_SECONDS = 7
#: Someone alone with bots may read the count for ever, except in a timed match, where the competition is waiting.
_LONE_PLAYER_COUNT_SECONDS = 300


def animation_seconds(state: TableState) -> float:
    """Return how long a page takes to animate the last move."""
    return sum(_ANIMATION_SECONDS.get(event.kind, 0) for event in state.game.events) * float(settings.PACE)


def next_step_delay(state: TableState) -> float | None:
    """Return the seconds until a bot should move or the cards be dealt, or None if neither is due."""
    table, hand, seat = state.table, state.game.hand, state.to_act
    if not state.is_running or (seat and not clocks.bot_level_for(state, seat)):
        return None
    people = [each for each in state.seats if each.is_person]
    watched = table.watched_until is not None and table.watched_until > timezone.now()
    if hand is None or not (people or watched):
        return 0
    if seat is None:
        ready = [each.ready_at_move == table.move_number for each in people if not each.time_outs]
        if not ready:
            return _SPECTATORS_COUNT_SECONDS * settings.PACE
        if all(ready):
            return 0
        if table.deal_set_id:  # With no clock, partners may take their time over the last deal's page.
            return _PLAYERS_COUNT_SECONDS * settings.PACE if table.clock else None
        if len(people) > 1:
            return _PLAYERS_COUNT_SECONDS * settings.PACE
        return _LONE_PLAYER_COUNT_SECONDS * settings.PACE if table.match_id and table.clock else None
    thinking = _DISCARD_SECONDS if hand.phase == "discard" and not hand.draw else random.uniform(*_THINKING_SECONDS)
    return thinking * settings.PACE + animation_seconds(state)
