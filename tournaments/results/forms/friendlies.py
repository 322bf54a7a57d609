from collections.abc import Sequence
from copy import deepcopy
from datetime import date, datetime, time
from typing import Any
from zoneinfo import ZoneInfo

from django import forms
from django.http import QueryDict
from django.utils import timezone

from core.forms import DayField
from core.stale_pages import EditForm
from tournaments.clubs.choice_fields import row_choice_field
from tournaments.models import Club, Player, Result
from tournaments.pairing.match_rules import is_plausible_game_count, leader
from tournaments.results.match_score import format_score

#: Each kind of friendly has a label, a number of sides, and a number of players per side.
_KINDS = {
    "singles": ("Singles", 2, 1),
    "pairs": ("Pairs", 2, 2),
    "three": ("Three", 3, 1),
    "four": ("Four alone", 4, 1),
}
#: This is the lowest usual target score, so this many "games won" may really be the points of one game.
_COULD_BE_POINTS = 7


class FriendlyForm(forms.Form):
    kind = forms.ChoiceField(
        label="Who played", choices=[(kind, about[0]) for kind, about in _KINDS.items()], widget=forms.RadioSelect
    )
    scored = forms.ChoiceField(
        label="The score is",
        choices=[("games", "Games won"), ("points", "Points")],
        widget=forms.RadioSelect,
        required=False,
    )
    many_games = forms.BooleanField(required=False)
    day = DayField(label="Date")
    time = forms.TimeField(
        label="Time, if it matters", required=False, widget=forms.TimeInput({"type": "time"}, "%H:%M")
    )

    def __init__(self, data: QueryDict | None, club: Club, own: Player | None, result: Result | None = None) -> None:
        self.zone, self.asks_if_points = ZoneInfo(club.time_zone), False
        self.today = timezone.now().astimezone(self.zone).date()
        defaults = {"kind": "singles", "scored": "games", "day": self.today, "player_0_0": own and own.pk}
        super().__init__(data, initial=self._initial_from(result) if result else defaults)
        picker = row_choice_field(list(club.players.all()), required=False)
        for side in range(4):
            for seat, label in enumerate(["Against" if side else "Player", "Partner"][: 2 if side < 2 else 1]):
                field = self.fields[f"player_{side}_{seat}"] = deepcopy(picker)
                field.label = label
            self.fields[f"games_{side}"] = forms.IntegerField(
                label="Score", min_value=-9999, max_value=9999, required=False
            )

    @property
    def sides(self) -> list[dict[str, Any]]:
        """Return each side's fields for the template. `when` lists the kinds of friendly that have that side."""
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
        data = self.cleaned_data
        if data.get("day", self.today) > self.today and "day" in self.changed_data:
            self.add_error("day", "That date is in the future.")
        for side, seats in enumerate(self._player_fields() if "kind" in data else ()):
            for name in (*seats, f"games_{side}"):
                if data.get(name, 0) is None:
                    self.add_error(name, "Choose a player." if name in seats else "Give 0 for none.")
            if data.get("scored") != "points" and (data.get(f"games_{side}") or 0) < 0:
                self.add_error(f"games_{side}", "Games won cannot be below 0.")
        if not self.errors and data["scored"] != "points":
            self._ask_if_points()
        return data

    def _ask_if_points(self) -> None:
        """Refuse games won that look like the points of one game, unless the user has ticked `many_games`."""
        names = [f"games_{side}" for side in range(len(self._player_fields()))]
        games = [self.cleaned_data[name] for name in names]
        is_unclear = max(games) >= _COULD_BE_POINTS and leader(games) is not None and is_plausible_game_count(games)
        if is_unclear and {"scored", *names} & set(self.changed_data):
            self.asks_if_points = True
            self["many_games"].label = f"They played {sum(games)} games"
            if not self.cleaned_data["many_games"]:
                question = f"If {format_score(games)} is one game, choose Points. If not, tick the box below."
                self.add_error("scored", question)

    def values(self) -> dict[str, Any]:
        """Return the arguments for recording or correcting the friendly."""
        data, seats = self.cleaned_data, self._player_fields()
        return {
            # Changing from points to games won takes the points away.
            **({"points": []} if self.initial["scored"] == "points" else {}),
            "sides": [[data[name].pk for name in side] for side in seats],
            data["scored"] or "games": [data[f"games_{side}"] for side in range(len(seats))],
            "played_at": self._played_at(),
        }

    def _played_at(self) -> date | datetime | None:
        """Return the date or time entered, or None if neither field was changed. For a new friendly, None means now."""
        if not {"day", "time"} & set(self.changed_data):
            return None
        day: date = self.cleaned_data["day"]
        return datetime.combine(day, clock, self.zone) if (clock := self.cleaned_data["time"]) is not None else day

    def _player_fields(self) -> Sequence[Sequence[str]]:
        _, sides, size = _KINDS[self.cleaned_data["kind"]]
        return [[f"player_{side}_{seat}" for seat in range(size)] for side in range(sides)]

    def _initial_from(self, result: Result) -> dict[str, Any]:
        line_ups, local = result.line_ups, result.played_at.astimezone(self.zone)
        shape = (len(line_ups), len(line_ups[0]))
        # Points do not always show who won, because the side that is ahead can resign a live game.
        as_points = result.is_one_game and leader(result.figures) == leader(result.games)
        return {
            "kind": next((kind for kind, about in _KINDS.items() if about[1:] == shape), "singles"),
            "day": local.date(),
            "time": None if result.played_on else time(local.hour, local.minute),
            "scored": "points" if as_points else "games",
            **{f"games_{side}": figure for side, figure in enumerate(result.figures if as_points else result.games)},
            **{f"player_{side}_{seat}": pk for side, ids in enumerate(line_ups) for seat, pk in enumerate(ids)},
        }


class FriendlyCorrectionForm(FriendlyForm, EditForm):
    """Corrects a stored friendly, and is refused if someone else has changed the friendly meanwhile."""
