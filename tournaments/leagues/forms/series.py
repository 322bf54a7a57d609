import re

from django import forms

from core.stale_pages import EditForm
from tournaments.models import Series
from tournaments.names import NameField
from tournaments.pairing.ranking.points_race import PointsRace


class SeriesForm(EditForm):
    name = NameField()
    adds_up = forms.ChoiceField(
        label="Add up each player’s",
        choices=[("", "Places"), *Series.AddsUp.choices],
        help_text="Nights of hands are usually totalled by the points scored at the tables.",
        required=False,
    )
    place_points = forms.RegexField(
        r"^[\d\s,]*$",
        label="Points for each place",
        help_text="From first place down, such as 10, 7, 5, 3.",
        max_length=800,
        required=False,
        error_messages={"invalid": "Give whole numbers, with commas between them."},
    )
    per_game = forms.IntegerField(label="Points for each game won", min_value=0, initial=0, required=False)
    attendance = forms.IntegerField(label="Points for turning up", min_value=0, initial=1, required=False)
    best = forms.IntegerField(
        label="Count only each player’s best", help_text="Leave it empty to count all.", min_value=1, required=False
    )

    def race(self) -> PointsRace:
        """Return the chosen scoring. A series that adds up points hides the fields for places, so they are ignored."""
        data = self.cleaned_data
        if data["adds_up"]:
            return PointsRace(best=data["best"], adds_up=data["adds_up"])
        points = [int(number) for number in re.findall(r"\d+", data["place_points"])]
        return PointsRace(points, data["per_game"] or 0, data["attendance"] or 0, data["best"])
