"""House rules on the site: their labels, their validation and the form that chooses them."""

from collections.abc import Mapping
from typing import Any

from django import forms
from django.http import QueryDict

import engine
from core.errors import Invalid
from engine.rules import COUNTS
from tournaments.competitions.game_choices import game_choices

MAX_POINTS = 999
_KICK_RANKS = {"A": "an Ace", "6": "a Six", "J": "a Jack"}
_YES_NO = {True: "Yes", False: "No"}
_DON_WORDS = {None: "Not played", "second-highest": "Second-highest trump", "high-after-run": "High, after a run"}


#: Maps each house rule that forms offer to its label and the wording of each value. A rule that takes a number has None
#: for the wording. The rules themselves are defined in `engine.Rules`.
HOUSE_RULE_LABELS: Mapping[str, tuple[str, dict[Any, str] | None]] = {
    "target": ("Points to win a game", None),
    "follow": ("Holding the suit led", {"strict": "Must follow", "or-trump": "May follow or trump"}),
    "undertrump": ("Undertrumping", {True: "Allowed", False: "Only with nothing but trumps"}),
    "take_turn_up": ("Dealer may take the turned card", _YES_NO),
    "repeat_kicks_score": ("A kick of the same suit scores again", _YES_NO),
    "kick_last_card": ("Kick the last card of the pack", _YES_NO),
    "stand_needs_trump": ("Standing needs a trump", _YES_NO),
    "gift_needs_trump": ("Giving needs a trump", _YES_NO),
    "gift_to": ("A gift goes to", {"beggar": "The beggar", "opponents": "Everyone but the dealer"}),
    "after_run": ("After a run", {"discard": "Discard down to six", "keep": "Play all the cards"}),
    "redeal_by": ("When the pack runs out", {"next": "The deal passes", "same": "The same dealer deals"}),
    "min_bid": ("Lowest bid", dict(enumerate(["One", "Two", "Three", "Four", "Five", "Six", "Seven"], 1))),
    "dealer_may_match": ("Dealer may match a bid", {"never": "Never", "four": "Only of four", "any": "Always"}),
    "stick_the_dealer": ("Dealer must bid if all pass", _YES_NO),
    "low_to": ("Low goes to", {"holder": "Whoever was dealt it", "capturer": "Whoever wins it"}),
    "hang_jack": ("Points for a hang jack", None),
    "game_points": ("Points for Game", None),
    "game_tie": ("A tie for Game goes to", {"nobody": "Nobody", "non-dealer": "The non-dealer"}),
    "don": ("The Don", _DON_WORDS),
}


def _wording(rules: engine.Rules) -> Mapping[str, tuple[str, dict[Any, str] | None]]:
    """Return `HOUSE_RULE_LABELS`, in the terms that are used by the players of one game."""
    labels = dict(HOUSE_RULE_LABELS)
    if rules.carry_game:
        labels["game_points"] = ("Points for the muck", None)
    if rules.scoring == "counters":
        labels["low_to"] = ("The Two of trumps goes to", {"holder": "Whoever held it", "capturer": "Whoever wins it"})
    return labels


def _makes_sense(rules: engine.Rules, rule: str, value: object) -> bool:
    """Return whether a form should offer this value of a house rule for a game."""
    if rule == "min_bid":
        return value in rules.min_bid_choices
    if value == "four":
        return rules.max_bid == 4
    return value != "high-after-run" or rules.trumps_by == "turn-up"


def validate_rules(preset: str, house_rules: Mapping[str, Any]) -> engine.Rules:
    """Return a preset's rules with house rules applied. Raise `Invalid` for a bad rule, or a number too large."""
    try:
        rules = engine.preset(preset, **house_rules)
    except ValueError as error:
        field, _, message = str(error).partition(": ")
        raise Invalid(message, field) from error
    points = {name: getattr(rules, name) for name in COUNTS}
    points["kick_points"] = max((value for _, value in rules.kick_points), default=0)
    for name, value in points.items():
        if value > MAX_POINTS:
            raise Invalid(f"Give {MAX_POINTS} or fewer.", name)
    return rules


def describe_house_rules(preset: str, rules: engine.Rules) -> list[str]:
    """Return "label: value" for each rule that differs from the preset."""
    usual = engine.PRESETS[preset].rules
    lines = [
        f"{label}: {words[value].lower() if words else value}"
        for name, (label, words) in _wording(usual).items()
        if (value := getattr(rules, name)) != getattr(usual, name)
    ]
    if rules.kick_points != usual.kick_points:
        lines.append(f"Kicks: {', '.join(f'{rank} scores {points}' for rank, points in rules.kick_points) or 'none'}")
    return lines


class RulesForm(forms.Form):
    """Chooses a preset and the house rules that apply to it.

    Each rule's field name starts with the preset's name, so a choice made for one preset never carries over to another.
    A rule that is not sent keeps the preset's value.
    """

    def __init__(self, data: QueryDict | None, preset: str = "", rules: engine.Rules | None = None) -> None:
        super().__init__(data)
        name = data.get("preset", "") if data is not None else preset
        self.name = name if name in engine.PRESETS else "all-fours"
        self.preset = engine.PRESETS[self.name]
        self.current = rules if rules and self.name == preset else self.preset.rules
        self.fields["preset"] = forms.ChoiceField(
            label="Game",
            choices=game_choices(),
            initial=self.name,
            help_text=f"{self.preset.summary} Usually played to {self.preset.rules.target}.",
        )
        for rule, (label, words) in _wording(self.preset.rules).items():
            if rule in self.preset.house_rules:
                self.fields[rule] = self._field(rule, label, words)
        if "kick_points" in self.preset.house_rules:
            for rank, card in _KICK_RANKS.items():
                self.fields[f"kick_{rank}"] = _number(f"Points for kicking {card}", self.current.kick_value(rank), 0)

    def add_prefix(self, field_name: str) -> str:
        return field_name if field_name == "preset" else f"{self.name}-{field_name}"

    def house_rules(self) -> dict[str, Any]:
        chosen = {name: value for name, value in self.cleaned_data.items() if self.data.get(self.add_prefix(name))}
        rules = {name: value for name, value in chosen.items() if name in HOUSE_RULE_LABELS}
        kicks = {rank: chosen[f"kick_{rank}"] for rank in _KICK_RANKS if f"kick_{rank}" in chosen}
        return rules | {"kick_points": dict(self.current.kick_points) | kicks}

    def _field(self, rule: str, label: str, words: dict[Any, str] | None) -> forms.Field:
        initial = getattr(self.current, rule)
        if words is None:
            return _number(label, initial, 1)
        values = {str(value): value for value in words if value == initial or _makes_sense(self.current, rule, value)}
        choices = [(key, words[value]) for key, value in values.items()]
        return forms.TypedChoiceField(
            label=label, choices=choices, coerce=values.get, initial=str(initial), required=False
        )


def _number(label: str, initial: int, least: int) -> forms.IntegerField:
    return forms.IntegerField(label=label, initial=initial, min_value=least, max_value=MAX_POINTS, required=False)
