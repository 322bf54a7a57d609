from typing import Any

from django import forms

import engine.bots
from core.stale_pages import EditForm
from tournaments.clubs.time_zones import time_zone_names
from tournaments.models import Role
from tournaments.names import NameField


class TimeZoneField(forms.ChoiceField):
    def __init__(self, blank: str = "", **options: Any) -> None:
        none = [("", blank)] if blank else []
        super().__init__(
            choices=lambda: none + [(zone, zone.replace("_", " ")) for zone in time_zone_names()], **options
        )


class ClubForm(forms.Form):
    name = NameField(label="Name of the club")
    time_zone = TimeZoneField(initial="UTC")
    is_public = forms.BooleanField(
        label="Anyone can see our results",
        help_text="Otherwise only members can. Either way, only people whom you invite can join.",
        initial=True,
        required=False,
    )


class ClubSettingsForm(ClubForm, EditForm):
    pass


class FoundingForm(ClubForm):
    founder_plays = forms.BooleanField(label="I play too", initial=True, required=False)

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if not self.is_bound:
            self.fields["time_zone"].widget.attrs["data-local-zone"] = True


class AddPlayersForm(forms.Form):
    name = forms.CharField(
        label="Names", help_text="One name a line. Nobody needs an account.", widget=forms.Textarea({"rows": 5})
    )
    bot = forms.ChoiceField(
        label="They are",
        choices=[("", "People"), *((level, f"Bots, at {level} level") for level in engine.bots.LEVELS)],
        required=False,
    )
    rating = forms.FloatField(label="Starting rating", help_text="1500 unless you say otherwise.", required=False)

    def clean_name(self) -> list[str]:
        return [line for line in self.cleaned_data["name"].splitlines() if line.strip()]


class RoleForm(forms.Form):
    role = forms.TypedChoiceField(choices=Role.choices, coerce=Role)
