"""How long the site waits before its own next step. It keeps a person's pace only while one is there."""

import random

from django.conf import settings
from django.utils import timezone

from games.play import clocks
from games.play.table_state import TableState

_THINKING = (0.7, 1.2)
_DISCARDING = 0.3
#: How long a page takes to show each of these.
_SHOWING = {"trick-won": 1.2, "dealt": 0.9, "kicked": 0.8}
#: The count stays up this long, unless everyone seated asks to go on.
_READING_THE_COUNT = 20
_WATCHING_THE_COUNT = 7
#: Someone who is alone with bots keeps nobody waiting, except in a timed match, whose event must go on.
_ALONE_IN_A_MATCH = 300


def animation_seconds(sitting: TableState) -> float:
    return sum(_SHOWING.get(event.kind, 0) for event in sitting.game.events) * float(settings.PACE)


def next_step_delay(sitting: TableState) -> float | None:
    """Seconds until a bot should move or the cards be dealt. None if the table waits for a person, or is at rest."""
    table, hand, seat = sitting.table, sitting.game.hand, sitting.to_act
    if not sitting.is_running or (seat and not clocks.bot_level_for(sitting, seat)):
        return None
    people = [each for each in sitting.seats if each.is_person]
    watched = table.watched_until is not None and table.watched_until > timezone.now()
    if hand is None or not (people or watched):
        return 0
    if seat is None:
        ready = [each.ready_at_move == table.move_number for each in people if not each.time_outs]
        if not ready:
            return _WATCHING_THE_COUNT * settings.PACE
        if all(ready):
            return 0
        if len(people) > 1:
            return _READING_THE_COUNT * settings.PACE
        return _ALONE_IN_A_MATCH * settings.PACE if table.match_id and table.clock else None
    thinking = _DISCARDING if hand.phase == "discard" else random.uniform(*_THINKING)
    return thinking * settings.PACE + animation_seconds(sitting)
