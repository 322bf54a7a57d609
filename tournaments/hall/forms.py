from collections.abc import Sequence
from typing import cast

from django import forms
from django.http import QueryDict

from core.errors import Invalid
from core.stale_pages import EditForm
from tournaments.clubs.choice_fields import LongSelect, row_choice_field
from tournaments.hall.desk import MAX_MINUTES, MAX_TABLES
from tournaments.hall.table_changes import Place
from tournaments.models import Competition, Hall


class HallForm(EditForm):
    tables = forms.IntegerField(label="Tables in the room", min_value=1, max_value=MAX_TABLES)
    minutes = forms.IntegerField(
        label="Minutes for a match", help_text="Empty for no timer.", min_value=1, max_value=MAX_MINUTES, required=False
    )
    check_in_open = forms.BooleanField(label="Players can check in by their own links", initial=True, required=False)

    def __init__(self, data: QueryDict | None, competition: Competition) -> None:
        saved = Hall.objects.filter(competition=competition).values(*self.declared_fields).first()
        super().__init__(data, initial=dict(saved or {}))
        if (size := competition.options.tables) > 1:
            at_once = competition.entries.filter(waiting=False, withdrew_in=None).count() // 2
            enough = f" With {at_once * size}, all {at_once} matches of a round play at once." if at_once > 1 else ""
            self.fields["tables"].help_text = f"Each match takes {size} tables in a row.{enough}"


class ShareForm(forms.Form):
    def __init__(self, data: QueryDict | None, events: Sequence[Competition]) -> None:
        super().__init__(data)
        self.fields["event"] = row_choice_field(events, label="Share tables with", blank=None)


class PlaceForm(forms.Form):
    def __init__(self, data: QueryDict | None, places: Sequence[Place]) -> None:
        super().__init__(data)
        choices = [("", "Choose…"), *((str(place.block.first), str(place)) for place in places)]
        self.fields["table"] = forms.TypedChoiceField(
            label="Play it at",
            choices=choices,
            coerce=int,
            widget=LongSelect,
            error_messages={"invalid_choice": "That table is no longer free. Choose another."},
        )


class WalkInForm(forms.Form):
    names = forms.CharField(
        label="Find someone, or add a walk-in",
        max_length=170,
        widget=forms.TextInput({"type": "search", "autocomplete": "off", "list": "club-players", "data-filter": True}),
    )
    paid = forms.BooleanField(label="Paid", required=False)

    @property
    def answers(self) -> dict[int, str]:
        """The desk's answers to `AmbiguousName` questions, by the position of the typed name (0 or 1)."""
        return {position: self.data[f"who-{position}"] for position in (0, 1) if f"who-{position}" in self.data}


def parse_marks(data: QueryDict) -> dict[str, bool]:
    """Return the values that the desk's switches sent for `checked_in` and `paid`."""
    marks = {name: data[name] for name in ("checked_in", "paid") if data.get(name)}
    if not marks or any(value not in ("yes", "no") for value in marks.values()):
        raise Invalid("Say whether they are here, or whether they have paid.")
    return {name: value == "yes" for name, value in marks.items()}


def parse_single_id(data: QueryDict) -> int:
    try:
        return int(forms.IntegerField(min_value=1, max_value=2**63 - 1).clean(data.get("single")))
    except forms.ValidationError as error:
        raise Invalid("Choose a player who is waiting for a partner.") from error


def parse_table_number(data: QueryDict) -> int | None:
    try:
        return cast("int | None", forms.IntegerField(required=False).clean(data.get("table")))
    except forms.ValidationError as error:
        raise Invalid("Give a table’s number, or leave it empty to unpin.") from error
