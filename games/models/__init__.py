"""The models of live play."""

from games.models.chat import ChatLine, Flag
from games.models.closures import ClosurePause
from games.models.daily import ScheduledSet
from games.models.duplicate import Contender, Deal, DealResult, DealSet, Witness
from games.models.history import Game, JackCount, Move, Outing
from games.models.matchmaking import Challenge, Seek
from games.models.reviews import Review, SeatAccuracy
from games.models.tables import Controller, Ending, Seat, Table, Visit

__all__ = [
    "Challenge",
    "ChatLine",
    "ClosurePause",
    "Contender",
    "Controller",
    "Deal",
    "DealResult",
    "DealSet",
    "Ending",
    "Flag",
    "Game",
    "JackCount",
    "Move",
    "Outing",
    "Review",
    "ScheduledSet",
    "Seat",
    "SeatAccuracy",
    "Seek",
    "Table",
    "Visit",
    "Witness",
]
