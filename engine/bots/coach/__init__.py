"""The coach uses the `strong` bot's search to give a hint during a game and a review after it."""

from engine.bots.coach.decisions import Decision
from engine.bots.coach.hints import Hint, can_advise, hint
from engine.bots.coach.reviews import Mistake, Moment, Review, cost_decisions, review

__all__ = ["Decision", "Hint", "Mistake", "Moment", "Review", "can_advise", "cost_decisions", "hint", "review"]
