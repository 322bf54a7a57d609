from typing import Any

from django import forms
from django.http import QueryDict

from tournaments.accounts.forms import SignUpForm
from tournaments.clubs.choice_fields import row_choice_field
from tournaments.clubs.forms import PhoneField, TypedTextField
from tournaments.joining import squads
from tournaments.models import Team
from tournaments.models.joining import MESSAGE_LENGTH
from tournaments.names import NameField


class AskForm(forms.Form):
    phone = PhoneField(
        label="Phone (optional)",
        help_text="Only the organisers, and the captains of teams that you play, will see it.",
        widget=forms.TelInput({"autocomplete": "tel"}),
    )
    message = TypedTextField(MESSAGE_LENGTH, rows=2, label="A word for the organisers (optional)")


class SignUpAndAskForm(SignUpForm):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields |= AskForm().fields


class RegistrationForm(forms.Form):
    name = NameField(label="Name of a new player", help_text="They need no account.", required=False)

    def __init__(self, data: QueryDict | None, team: Team) -> None:
        super().__init__(data)
        label = "Or someone on the club’s list"
        self.fields["player"] = row_choice_field(squads.candidates(team), label=label, blank="Nobody", required=False)
