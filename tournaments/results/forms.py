from typing import Any

from django import forms
from django.http import QueryDict

from tournaments.models import Match
from tournaments.results.scores import fingerprint

#: Up to this many games to win, every possible score is offered as a button.
_MOST_AS_BUTTONS = 4


class ChangeForm(forms.Form):
    """What any change to a result carries: the state that its author saw, and their choice about later matches."""

    seen = forms.CharField(widget=forms.HiddenInput)
    later = forms.TypedChoiceField(choices=[("void", "void"), ("stand", "stand")], empty_value=None, required=False)

    def options(self) -> dict[str, Any]:
        return {"seen": self.cleaned_data["seen"], "later": self.cleaned_data["later"]}


class ScoreForm(ChangeForm):
    def __init__(self, data: QueryDict | None, match: Match) -> None:
        super().__init__(data, initial={"seen": fingerprint(match)})
        self.sides = list(match.sides.all())
        to_win, games = match.stage.competition.match_rule.to_win, match.games
        self.as_buttons = to_win <= _MOST_AS_BUTTONS
        #: For each side, the scores by which it can win: (value, what the button says).
        self.wins = [
            (side, [(_value(side.position, to_win, lost), f"{to_win}–{lost}") for lost in range(to_win)])
            for side in self.sides
        ]
        if self.as_buttons:
            self.fields["games"] = forms.ChoiceField(
                choices=[choice for _, choices in self.wins for choice in choices],
                initial=_value(0, *games) if games else None,
                error_messages={"required": "Choose who won."},
            )
        for side in self.sides:
            if not self.as_buttons:
                self.fields[f"games_{side.position}"] = _count(str(side), side.games, required=True)
            self.fields[f"hang_jacks_{side.position}"] = _count(str(side), None, required=False)

    @property
    def game_fields(self) -> list[forms.BoundField]:
        return [field for field in self if field.name.startswith("games_")]

    @property
    def hang_jack_fields(self) -> list[forms.BoundField]:
        return [field for field in self if field.name.startswith("hang_jacks_")]

    def chosen_games(self) -> list[int]:
        if self.as_buttons:
            return [int(count) for count in self.cleaned_data["games"].split("-")]
        return [self.cleaned_data[field.name] for field in self.game_fields]

    def chosen_hang_jacks(self) -> list[int] | None:
        counts = [self.cleaned_data[field.name] for field in self.hang_jack_fields]
        return None if all(count is None for count in counts) else [count or 0 for count in counts]


def _value(position: int, own: int, other: int) -> str:
    return f"{own}-{other}" if position == 0 else f"{other}-{own}"


def _count(label: str, initial: int | None, *, required: bool) -> forms.IntegerField:
    return forms.IntegerField(label=label, initial=initial, min_value=0, max_value=999, required=required)
