from django import forms
from django.http import QueryDict

import engine
import engine.bots
from games.casual import Guest
from tournaments.models import Club, User
from tournaments.web.house_rules import RulesForm, checked_rules

#: Each way to sit: how many play, and whether in partnerships.
_LAYOUTS = {"2": (2, False, "Two"), "3": (3, False, "Three"), "pairs": (4, True, "Two pairs"), "4": (4, False, "Four")}


class TableForm(forms.Form):
    """Its fields follow the preset and the number playing, so the page fetches it again when either changes."""

    def __init__(self, data: QueryDict | None, draft: QueryDict, host: User, club: Club | None) -> None:
        super().__init__(data, initial=draft.dict())
        chosen = draft if data is None else data
        self.rules = RulesForm(data, draft.get("preset", ""))
        self.rules.initial = {
            name: draft[key] for name in self.rules.fields if (key := self.rules.add_prefix(name)) in draft
        }

        counts = self.rules.preset.players
        layouts = {key: label for key, (players, _, label) in _LAYOUTS.items() if players in counts}
        if counts == (4,):
            del layouts["4"]
        usual = "pairs" if counts[0] == 4 else str(counts[0])
        same_game = data is not None or draft.get("shown") == self.rules.name
        self.layout = chosen["layout"] if same_game and chosen.get("layout") in layouts else usual
        self.initial["layout"] = self.layout
        self.fields["layout"] = forms.ChoiceField(
            label="How many play", choices=list(layouts.items()), widget=forms.RadioSelect
        )

        friends = club.players.exclude(user=None).exclude(user=host) if club else []
        self.friends = {str(player.pk): player for player in friends}
        choices = [(level, f"A bot: {level}") for level in engine.bots.LEVELS]
        choices += [("open", "Anyone in the club with the link" if club else "A friend, by link")]
        choices += [(key, player.name) for key, player in self.friends.items()]
        for seat, label in enumerate(self._seat_labels(), 1):
            self.fields[f"seat_{seat}"] = forms.ChoiceField(
                label=label, choices=choices, initial="club", required=False
            )
        if club:
            self.fields["rated"] = forms.BooleanField(
                label="Rated", required=False, help_text="Only with a member of the club in every seat."
            )

    def is_valid(self) -> bool:
        return super().is_valid() and self.rules.is_valid()

    @property
    def seat_fields(self) -> list[forms.BoundField]:
        return [field for field in self if field.name.startswith("seat_")]

    def game_rules(self) -> engine.Rules:
        players, partnerships, _ = _LAYOUTS[str(self.layout)]
        seating = {"players": players, "partnerships": partnerships}
        return checked_rules(self.rules.name, self.rules.house_rules() | seating)

    def guests(self) -> list[Guest]:
        chosen = [self.cleaned_data[field.name] or "club" for field in self.seat_fields]
        return [self.friends.get(key, key) for key in chosen]

    def _seat_labels(self) -> list[str]:
        if self.layout == "2":
            return ["Opponent"]
        across = {"3": [], "pairs": ["Your partner"], "4": ["Opponent across"]}[str(self.layout)]
        labels = ["Opponent on your left", *across, "Opponent on your right"]
        return labels[::-1] if self.rules.preset.to_the_right else labels
