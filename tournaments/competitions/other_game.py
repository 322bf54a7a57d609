"""Choosing a game that the engine does not know, for which the site keeps only the scores."""

from collections.abc import Mapping
from typing import Any

from django import forms
from django.http import QueryDict

import engine
from core.errors import Invalid
from tournaments.competitions.house_rules import RulesForm
from tournaments.models import Competition
from tournaments.models.competitions import OTHER_GAME
from tournaments.names import NameField, clean_name

#: The only house rules that such a game has.
SEATING_RULES = ("players", "partnerships")
MAX_NAME_LENGTH = 40
_NEEDS_NAME = "Say what the game is called."


def validate_seating(house_rules: Mapping[str, Any]) -> engine.Rules:
    """Return rules of which only the `SEATING_RULES` mean anything, or refuse any other house rule."""
    for name in house_rules:
        if name not in SEATING_RULES:
            raise Invalid(f"The site does not know this game’s rules, so it cannot have {name!r:.40}.", "house_rules")
    try:
        return engine.Rules.from_dict({"partnerships": house_rules.get("players") == 4, **house_rules})
    except ValueError as error:
        field, _, message = str(error).partition(": ")
        raise Invalid(message, field) from error


def clean_game_name(preset: str, text: str) -> str:
    """Return the name to store for a competition's game, which is empty unless the preset is `other`."""
    if preset != OTHER_GAME:
        if text:
            raise Invalid(f"Only the preset '{OTHER_GAME}' takes a name for its game.", "game_name")
        return ""
    if not text.strip():
        raise Invalid(_NEEDS_NAME, "game_name")
    if len(name := " ".join(text.split())) > MAX_NAME_LENGTH:
        raise Invalid(f"Keep the game’s name to {MAX_NAME_LENGTH} characters; this has {len(name)}.", "game_name")
    return clean_name(name, "game_name")


class GameForm(RulesForm):
    """Chooses a competition's game: a preset with its house rules, or another game with its name."""

    def __init__(
        self, data: QueryDict | None, preset: str = "", rules: engine.Rules | None = None, game_name: str = ""
    ) -> None:
        super().__init__(data, preset, rules)
        choice = self.fields["preset"]
        assert isinstance(choice, forms.ChoiceField)
        choice.choices = [*choice.choices, (OTHER_GAME, "Another game (scores only)")]  # type: ignore[misc]
        self.is_other = (data.get("preset") if data is not None else preset) == OTHER_GAME
        if self.is_other:
            self.name = choice.initial = OTHER_GAME
            choice.help_text = "It is played with real cards. The site takes any score, and does everything else."
            name = NameField(label="What is the game called?", initial=game_name, max_length=MAX_NAME_LENGTH)
            name.error_messages["required"] = _NEEDS_NAME
            self.fields = {"preset": choice, "game_name": name}

    @classmethod
    def for_competition(cls, data: QueryDict | None, competition: Competition) -> "GameForm":
        rules = competition.game_rules if competition.has_rules else None
        return cls(data, competition.preset, rules, competition.game_name)

    def chosen_game_name(self) -> str:
        return str(self.cleaned_data.get("game_name", ""))

    def house_rules(self) -> dict[str, Any]:
        return {} if self.is_other else super().house_rules()
