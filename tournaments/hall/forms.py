from django import forms

from core.errors import Invalid
from core.stale_pages import EditForm
from tournaments.hall.desk import MAX_MINUTES, MAX_TABLES


class HallForm(EditForm):
    tables = forms.IntegerField(label="Tables in the room", min_value=1, max_value=MAX_TABLES)
    minutes = forms.IntegerField(
        label="Minutes for a match", help_text="Empty for no timer.", min_value=1, max_value=MAX_MINUTES, required=False
    )
    check_in_open = forms.BooleanField(label="Players can check in by their own links", initial=True, required=False)


class WalkInForm(forms.Form):
    names = forms.CharField(
        label="Find someone, or add a walk-in",
        max_length=170,
        widget=forms.TextInput({"type": "search", "autocomplete": "off", "list": "club-players", "data-filter": True}),
    )
    paid = forms.BooleanField(label="Paid", required=False)

    @property
    def answers(self) -> dict[int, str]:
        """Who the first and the second name were said to be, when the desk asked."""
        return {position: self.data[f"who-{position}"] for position in (0, 1) if f"who-{position}" in self.data}


class MarksForm(forms.Form):
    checked_in = forms.ChoiceField(choices=[("yes", "yes"), ("no", "no")], required=False)
    paid = forms.ChoiceField(choices=[("yes", "yes"), ("no", "no")], required=False)

    def marks(self) -> dict[str, bool]:
        """Return the marks that were sent, or refuse the form."""
        if not (self.is_valid() and any(self.cleaned_data.values())):
            raise Invalid("Say whether they are here, or whether they have paid.")
        return {name: value == "yes" for name, value in self.cleaned_data.items() if value}


class SingleForm(forms.Form):
    single = forms.IntegerField(min_value=1, max_value=2**63 - 1)

    def single_id(self) -> int:
        if not self.is_valid():
            raise Invalid("Choose one of those who are waiting for a partner.")
        return int(self.cleaned_data["single"])


class PinForm(forms.Form):
    table = forms.IntegerField(required=False)

    def table_number(self) -> int | None:
        if not self.is_valid():
            raise Invalid("Give a table’s number, or leave it empty to unpin.")
        table: int | None = self.cleaned_data["table"]
        return table
