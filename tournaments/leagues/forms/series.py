from django import forms

from core.stale_pages import EditForm
from tournaments.names import NameField


class SeriesForm(EditForm):
    name = NameField()
    place_points = forms.RegexField(
        r"^[\d\s,]*$",
        label="Points for each place",
        help_text="From first place down, such as 10, 7, 5, 3.",
        max_length=800,
        required=False,
        error_messages={"invalid": "Give whole numbers, with commas between them."},
    )
    per_game = forms.IntegerField(label="Points for each game won", min_value=0, initial=0)
    attendance = forms.IntegerField(label="Points for turning up", min_value=0, initial=1)
    best = forms.IntegerField(
        label="Count only each player’s best", help_text="Leave it empty to count all.", min_value=1, required=False
    )
