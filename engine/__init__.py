"""The rules of the All Fours family, in pure Python. See docs/engine.md."""

from engine.actions import Action, IllegalAction
from engine.awards import Award, Contract, Tally, add_awards
from engine.cards import PACK, Card
from engine.events import Event
from engine.game import Game, new_game
from engine.presets import HOUSE_RULES, PRESETS, Preset, preset, presets_by_region
from engine.ranking import Ranking
from engine.records import record, replay
from engine.rules import Rules
from engine.seat_view import View
from engine.text.commentary import count_lines, explain
from engine.text.rulebook import rulebook

__all__ = [
    "HOUSE_RULES",
    "PACK",
    "PRESETS",
    "Action",
    "Award",
    "Card",
    "Contract",
    "Event",
    "Game",
    "IllegalAction",
    "Preset",
    "Ranking",
    "Rules",
    "Tally",
    "View",
    "add_awards",
    "count_lines",
    "explain",
    "new_game",
    "preset",
    "presets_by_region",
    "record",
    "replay",
    "rulebook",
]
