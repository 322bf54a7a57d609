from typing import Any

from django import forms
from django.http import QueryDict

import engine
import engine.bots
from core.errors import Invalid
from games.models.chat import REASON_LENGTH
from games.models.tables import GUEST_NAME_LENGTH
from games.play.participants import Person
from games.tables.casual import TableSettings
from tournaments.clubs.namesakes import labels
from tournaments.competitions.forms.clock_field import ClockField
from tournaments.competitions.house_rules import RulesForm, validate_rules
from tournaments.models import Club
from tournaments.names import NameField
from tournaments.pairing.clocks import DEFAULT_CLOCK, Clock

#: Each seating layout gives the number of players, whether they are in partnerships, and a label.
_LAYOUTS = {"2": (2, False, "Two"), "3": (3, False, "Three"), "pairs": (4, True, "Two pairs"), "4": (4, False, "Four")}


class GuestForm(forms.Form):
    """This form asks for a name if the person has no account."""

    def __init__(self, data: QueryDict | None, person: Person, required: bool = True, **options: Any) -> None:
        super().__init__(data, **options)
        if person.user is None:
            self.fields["name"] = NameField(
                label="Your name",
                max_length=GUEST_NAME_LENGTH,
                initial=person.guest_name,
                required=required,
                widget=forms.TextInput({"autocomplete": "given-name"}),
            )


class TableForm(GuestForm):
    """This form sets up a casual table.

    Its fields depend on the preset and the number of players, so the page fetches it again when either changes, passing
    the values so far as `draft`. With `company=friends` in the URL, the other seats start open and there is a clock.
    """

    def __init__(self, data: QueryDict | None, draft: QueryDict, host: Person, club: Club | None) -> None:
        super().__init__(data, host, required=False, initial=draft.dict())
        self.club = club
        values = draft if data is None else data
        self.rules = RulesForm(data, draft.get("preset", ""))
        self.rules.initial = {
            name: draft[key] for name in self.rules.fields if (key := self.rules.add_prefix(name)) in draft
        }

        self.with_friends = values.get("company") == "friends"
        player_counts = self.rules.preset.players
        layouts = {key: label for key, (players, _, label) in _LAYOUTS.items() if players in player_counts}
        if player_counts == (4,):
            del layouts["4"]
        default_layout = "pairs" if player_counts[0] == 4 else str(player_counts[0])
        same_preset = data is not None or draft.get("shown") == self.rules.name
        self.layout = values["layout"] if same_preset and values.get("layout") in layouts else default_layout
        self.initial["layout"] = self.layout
        self.fields["layout"] = forms.ChoiceField(
            label="How many play", choices=list(layouts.items()), widget=forms.RadioSelect
        )

        friends = club.players.exclude(user=None).exclude(user=host.user) if club else []
        self.friends = {str(player.pk): player for player in friends}
        choices = [(level, f"A bot: {level}") for level in engine.bots.LEVELS]
        choices += [("open", "Open to the club" if club else "Open, for a friend")]
        choices += list(zip(self.friends, labels(self.friends.values()), strict=True))
        for seat, label in enumerate(self._seat_labels(), 1):
            self.fields[f"seat_{seat}"] = forms.ChoiceField(
                label=label, choices=choices, initial="open" if self.with_friends else "club", required=False
            )
        self.fields["clock"] = ClockField(DEFAULT_CLOCK if self.with_friends else Clock())
        self.fields["listed"] = forms.BooleanField(
            label="Show in the lobby",
            required=False,
            help_text="Members can then find it and take an open seat." if club else "Anyone can then join or watch.",
        )
        if club:
            self.fields["rated"] = forms.BooleanField(
                label="Rated", required=False, help_text="Needs a clock, and a member of the club in every seat."
            )

    def is_valid(self) -> bool:
        return super().is_valid() and self.rules.is_valid()

    @property
    def seat_fields(self) -> list[forms.BoundField]:
        return [field for field in self if field.name.startswith("seat_")]

    def table_settings(self) -> TableSettings:
        choices, (players, partnerships, _) = self.cleaned_data, _LAYOUTS[str(self.layout)]
        seating = {"players": players, "partnerships": partnerships}
        other_seats = [choices[field.name] or "club" for field in self.seat_fields]
        return TableSettings(
            self.rules.name,
            validate_rules(self.rules.name, self.rules.house_rules() | seating),
            [self.friends.get(key, key) for key in other_seats],
            club=self.club,
            rated=choices.get("rated", False),
            listed=choices["listed"],
            clock=choices["clock"],
        )

    def _seat_labels(self) -> list[str]:
        if self.layout == "2":
            return ["Opponent"]
        across = {"3": [], "pairs": ["Your partner"], "4": ["Opponent across"]}[str(self.layout)]
        seats = ["Opponent on your left", *across, "Opponent on your right"]
        return seats[::-1] if self.rules.preset.to_the_right else seats


class FlagForm(forms.Form):
    reason = forms.CharField(label="What happened?", max_length=REASON_LENGTH, widget=forms.Textarea({"rows": 4}))


class RefereeForm(forms.Form):
    """This form reads a POST from the referee's page. `do` names the button, and decides which fields are needed."""

    _FIELDS_BY_ACTION = {
        "pause": (),
        "resume": (),
        "close": (),
        "award": ("game", "side"),
        "substitute": ("seat", "player"),
        "settle": ("flag",),
    }

    def __init__(self, data: QueryDict) -> None:
        super().__init__(data)
        self.fields["do"] = forms.ChoiceField(choices=[(key, key) for key in self._FIELDS_BY_ACTION])
        for name in self._FIELDS_BY_ACTION.get(data.get("do", ""), ()):
            self.fields[name] = forms.IntegerField(min_value=0, max_value=2**62)

    def require_valid(self) -> dict[str, Any]:
        if not self.is_valid():
            raise Invalid(f"Choose {'what to do' if 'do' in self.errors else f'a {next(iter(self.errors))}'}.")
        return self.cleaned_data
