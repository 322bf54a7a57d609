from collections.abc import Sequence
from datetime import datetime, time
from typing import Any
from zoneinfo import ZoneInfo

from django import forms
from django.http import QueryDict
from django.utils import timezone

from tournaments.models import Club, Player, Result
from tournaments.web.forms import DayField, choose_row

#: For each kind of table: its label, its sides, and the players on each.
_KINDS = {
    "singles": ("Singles", 2, 1),
    "pairs": ("Pairs", 2, 2),
    "three": ("Three", 3, 1),
    "four": ("Four alone", 4, 1),
}


class FriendlyForm(forms.Form):
    kind = forms.ChoiceField(
        label="Who played", choices=[(kind, about[0]) for kind, about in _KINDS.items()], widget=forms.RadioSelect
    )
    day = DayField(label="Date")
    time = forms.TimeField(
        label="Time, if it matters", required=False, widget=forms.TimeInput({"type": "time"}, "%H:%M")
    )

    def __init__(self, data: QueryDict | None, club: Club, own: Player | None, result: Result | None = None) -> None:
        self.zone = ZoneInfo(club.time_zone)
        self.today = timezone.now().astimezone(self.zone).date()
        super().__init__(data, initial=self._as_it_is(result) if result else self._usual(own))
        players = list(club.players.all())
        for side in range(4):
            self.fields[f"player_{side}_0"] = choose_row(players, label="Against" if side else "Player", required=False)
            self.fields[f"games_{side}"] = forms.IntegerField(
                label="Games won", min_value=0, max_value=9999, required=False
            )
        for side in range(2):
            self.fields[f"player_{side}_1"] = choose_row(players, label="Partner", required=False)

    @property
    def sides(self) -> list[dict[str, Any]]:
        """For the template. `when` names the kinds of table that have the side."""
        return [
            {
                "when": ",".join(kind for kind, (_, sides, _) in _KINDS.items() if sides > side),
                "player": self[f"player_{side}_0"],
                "partner": self[f"player_{side}_1"] if side < 2 else None,
                "games": self[f"games_{side}"],
            }
            for side in range(4)
        ]

    def clean(self) -> dict[str, Any]:
        chosen = self.cleaned_data
        if chosen.get("day", self.today) > self.today and "day" in self.changed_data:
            self.add_error("day", "That is in the future.")
        for side, seats in enumerate(self._seats() if "kind" in chosen else ()):
            for name in (*seats, f"games_{side}"):
                if chosen.get(name, 0) is None:
                    self.add_error(name, "Choose a player." if name in seats else "Give 0 for none.")
        return chosen

    def values(self) -> dict[str, Any]:
        """Without a time, today means now, and another day means its start. An unchanged time is left alone."""
        chosen, seats = self.cleaned_data, self._seats()
        played_at = None
        if {"day", "time"} & set(self.changed_data) and (
            chosen["time"] or chosen["day"] != self.today or "time" in self.initial
        ):
            played_at = datetime.combine(chosen["day"], chosen["time"] or time(), self.zone)
        return {
            "sides": [[chosen[name].pk for name in side] for side in seats],
            "games": [chosen[f"games_{side}"] for side in range(len(seats))],
            "played_at": played_at,
        }

    def _seats(self) -> Sequence[Sequence[str]]:
        _, sides, size = _KINDS[self.cleaned_data["kind"]]
        return [[f"player_{side}_{seat}" for seat in range(size)] for side in range(sides)]

    def _usual(self, own: Player | None) -> dict[str, Any]:
        return {"kind": "singles", "day": self.today, "player_0_0": own and own.pk}

    def _as_it_is(self, result: Result) -> dict[str, Any]:
        line_ups, local = result.line_ups, result.played_at.astimezone(self.zone)
        shape = (len(line_ups), len(line_ups[0]))
        return {
            "kind": next((kind for kind, about in _KINDS.items() if about[1:] == shape), "singles"),
            "day": local.date(),
            "time": time(local.hour, local.minute) if local.hour or local.minute else None,
            **{f"games_{side}": won for side, won in enumerate(result.games)},
            **{f"player_{side}_{seat}": pk for side, each in enumerate(line_ups) for seat, pk in enumerate(each)},
        }
