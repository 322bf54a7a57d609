from datetime import datetime

from django import forms

from core.stale_pages import EditForm
from tournaments.clubs.forms import TimeZoneField
from tournaments.competitions.forms.fields import NaiveDateTimeField
from tournaments.names import NameField


class ProposalForm(forms.Form):
    times = NaiveDateTimeField(label="A time that suits you")
    second = NaiveDateTimeField(label="Or", required=False)
    third = NaiveDateTimeField(label="Or else", required=False)
    time_zone = TimeZoneField(label="Your time zone")


class MoveMatchForm(EditForm):
    starts_at = NaiveDateTimeField(label="New date and time", required=False)
    venue = NameField(required=False)
    anyway = forms.BooleanField(label="Move it despite the clash", required=False)
    #: The view sets this when the move is refused as a double booking, so that the page offers `anyway`.
    clashes = False

    def clean_starts_at(self) -> datetime | None:
        starts_at: datetime | None = self.cleaned_data["starts_at"]
        if starts_at is None and self.initial["starts_at"]:
            raise forms.ValidationError("Give a date and a time. To leave the match without one, postpone it.")
        return starts_at
