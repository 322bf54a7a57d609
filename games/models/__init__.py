"""The models of live play."""

from games.models.chat import ChatLine, Flag
from games.models.closures import ClosurePause
from games.models.history import Game, Move, Outing
from games.models.matchmaking import Challenge, Seek
from games.models.reviews import Review
from games.models.tables import Controller, Ending, Seat, Table, Visit

__all__ = [
    "Challenge",
    "ChatLine",
    "ClosurePause",
    "Controller",
    "Ending",
    "Flag",
    "Game",
    "Move",
    "Outing",
    "Review",
    "Seat",
    "Seek",
    "Table",
    "Visit",
]
