from typing import Any

from django import forms

from core.forms import DayField
from core.stale_pages import EditForm
from tournaments.clubs.founding import MAX_K


class LeaderboardForm(forms.Form):
    on = DayField(label="As it stood on", required=False)
    active = forms.TypedChoiceField(
        label="Who has played",
        choices={"": "At any time", "30": "Within a month", "91": "Within three months", "365": "Within a year"},
        coerce=int,
        empty_value=None,
        required=False,
    )
    bots = forms.BooleanField(label="Show bots", required=False)


class KFactorForm(EditForm):
    kind = forms.ChoiceField(
        label="K, the most that one game can move a rating",
        choices=[("falling", "Falls with games played"), ("fixed", "Is fixed")],
        widget=forms.RadioSelect,
    )
    k_factor = forms.FloatField(label="Fixed at", max_value=MAX_K, required=False)

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        if data.get("kind") != "fixed":
            data["k_factor"] = None
        elif data.get("k_factor", 0) is None:
            self.add_error("k_factor", "Give a number, such as 16.")
        return data
