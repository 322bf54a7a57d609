from typing import Any

from django import forms

import engine.bots
from core.errors import Invalid
from core.stale_pages import EditForm
from tournaments.clubs.phone_numbers import clean_phone
from tournaments.clubs.time_zones import time_zone_names
from tournaments.clubs.typed_text import clean_paragraphs
from tournaments.models import Role
from tournaments.models.clubs import ABOUT_LENGTH, LINE_LENGTH
from tournaments.models.news import HEADLINE_LENGTH, POST_LENGTH
from tournaments.names import NameField


class TimeZoneField(forms.ChoiceField):
    def __init__(self, blank: str = "", **options: Any) -> None:
        none = [("", blank)] if blank else []
        super().__init__(
            choices=lambda: none + [(zone, zone.replace("_", " ")) for zone in time_zone_names()], **options
        )


class PhoneField(forms.CharField):
    widget = forms.TelInput

    def __init__(self, **options: Any) -> None:
        super().__init__(required=False, **options)

    def clean(self, value: Any) -> str:
        try:
            return clean_phone(super().clean(value))
        except Invalid as refusal:
            raise forms.ValidationError(refusal.message) from refusal


class TypedTextField(forms.CharField):
    """A field of free text. It has no `maxlength`, because a browser would silently cut a long text that is pasted."""

    def __init__(self, limit: int, rows: int = 1, help_text: str = "", **options: Any) -> None:
        self.limit = limit
        widget = forms.Textarea({"rows": rows}) if rows > 1 else forms.TextInput()
        help_text = f"{help_text} Up to {limit:,} characters.".strip()
        options.setdefault("required", False)
        super().__init__(**options, widget=widget, help_text=help_text)

    def clean(self, value: Any) -> str:
        try:
            return clean_paragraphs(super().clean(value), self.limit, "")
        except Invalid as refusal:
            raise forms.ValidationError(refusal.message) from refusal


class ClubForm(forms.Form):
    name = NameField(label="Name of the club")
    time_zone = TimeZoneField(initial="UTC")
    is_public = forms.BooleanField(
        label="Anyone can see our results",
        help_text="Anyone can then ask to join, too. Otherwise only members can see the club, and you invite them.",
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


class AboutForm(EditForm):
    meets = TypedTextField(
        LINE_LENGTH, 2, "Such as “Tuesdays at 8, upstairs at the Red Lion”.", label="Where and when you play"
    )
    contact = TypedTextField(LINE_LENGTH, 2, "Everyone who can see the club will see this.", label="Whom to contact")
    about = TypedTextField(ABOUT_LENGTH, 5, label="About the club")


class PostForm(EditForm):
    headline = TypedTextField(HEADLINE_LENGTH, required=True)
    text = TypedTextField(POST_LENGTH, 6, label="More (optional)")


class NewPostForm(PostForm):
    tell_members = forms.BooleanField(label="Send the members a notice", initial=True, required=False)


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
