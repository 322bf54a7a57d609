"""A bot's choice of move."""

import engine.bots
from games.models import Seat
from games.sitting import Sitting


def choice(sitting: Sitting, seat: Seat, level: str) -> str:
    return str(engine.bots.create(level).choose(sitting.game.view(seat.number)))
