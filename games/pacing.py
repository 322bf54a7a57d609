"""How long the site waits before its own next step. It keeps a person's pace only while one is there."""

import random

from django.conf import settings
from django.utils import timezone

from games.models import Table
from games.sitting import Sitting

_THINKING = (0.7, 1.2)
_DISCARDING = 0.3
#: Extra time to take in what has just happened.
_AFTER = {"trick-won": 1.1, "dealt": 0.6, "kicked": 0.6}
#: The count stays up this long, unless everyone seated asks to go on.
_READING_THE_COUNT = 20
_WATCHING_THE_COUNT = 6


def pause(sitting: Sitting) -> float | None:
    """Seconds until a bot should move or the cards be dealt. None if the table waits for a person, or is at rest."""
    table, game = sitting.table, sitting.game
    if table.state != Table.State.PLAYING or (game.to_act is not None and not sitting.seats[game.to_act].bot):
        return None
    people = [seat for seat in sitting.seats if seat.is_person]
    watched = table.watched_until is not None and table.watched_until > timezone.now()
    if game.hand is None or not (people or watched):
        return 0
    if game.to_act is None:
        if not people:
            return _WATCHING_THE_COUNT * settings.PACE
        all_ready = all(seat.ready_at_move == table.move_number for seat in people)
        return 0 if all_ready else _READING_THE_COUNT * settings.PACE
    thinking = _DISCARDING if game.hand.phase == "discard" else random.uniform(*_THINKING)
    return (thinking + sum(_AFTER.get(event.kind, 0) for event in game.events)) * settings.PACE
