from django import forms

from tournaments.hall.desk import MAX_MINUTES, MAX_TABLES


class HallForm(forms.Form):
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


class PinForm(forms.Form):
    table = forms.IntegerField(min_value=1, max_value=MAX_TABLES, required=False)
