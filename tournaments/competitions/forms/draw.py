"""Forms that adjust a draw: seeds, groups, swaps, typed fixtures and the order of tied entries."""

from collections.abc import Mapping, Sequence
from typing import Any

from django import forms
from django.http import QueryDict

from core.stale_pages import EditForm
from tournaments.clubs.choice_fields import LongSelect, row_choice_field
from tournaments.clubs.namesakes import labels
from tournaments.competitions.progress.organiser_changes import MAX_ROUND
from tournaments.competitions.snapshots import group_name
from tournaments.competitions.standings.ties import Tie
from tournaments.models import Competition, Entry

#: With more groups than this, a list of them for every entry would make the page too large.
_MAX_GROUPS_LISTED = 26


class SeedingForm(EditForm):
    seeding = forms.ChoiceField(label="Order the rest", choices=Competition.Seeding, widget=forms.RadioSelect)

    def __init__(self, data: QueryDict | None, competition: Competition, entries: Sequence[Entry]) -> None:
        super().__init__(data, initial={"seeding": competition.seeding})
        self.entries = entries
        for entry, label in zip(entries, labels(entries), strict=True):
            self.fields[f"seed_{entry.pk}"] = forms.IntegerField(
                label=label, initial=entry.seed, min_value=1, max_value=len(entries), required=False
            )

    def seeds(self) -> dict[int, Any]:
        return {entry.pk: self.cleaned_data[f"seed_{entry.pk}"] for entry in self.entries}


class GroupsForm(EditForm):
    def __init__(self, data: QueryDict | None, count: int, entries: Sequence[Entry], groups: Mapping[int, int]) -> None:
        super().__init__(data)
        self.entries = entries
        choices = [("", "Any"), *((str(number), group_name(number).split()[-1]) for number in range(1, count + 1))]
        for entry, label in zip(entries, labels(entries), strict=True):
            shared: dict[str, Any] = {"label": label, "initial": groups.get(entry.pk), "required": False}
            self.fields[f"group_{entry.pk}"] = (
                forms.TypedChoiceField(choices=choices, coerce=int, widget=LongSelect, **shared)
                if count <= _MAX_GROUPS_LISTED
                else forms.IntegerField(min_value=1, max_value=count, **shared)
            )

    def groups(self) -> dict[int, int]:
        return {entry.pk: group for entry in self.entries if (group := self.cleaned_data[f"group_{entry.pk}"])}


class SwapForm(forms.Form):
    def __init__(self, data: QueryDict | None, entries: Sequence[Entry]) -> None:
        super().__init__(data)
        self.fields["one"] = row_choice_field(entries, label="Swap")
        self.fields["other"] = row_choice_field(entries, label="With")


class FixtureForm(forms.Form):
    round = forms.IntegerField(min_value=1, max_value=MAX_ROUND)

    def __init__(self, data: QueryDict | None, entries: Sequence[Entry], number: int) -> None:
        super().__init__(data, initial={"round": number})
        self.fields["home"] = row_choice_field(entries)
        self.fields["entries"] = row_choice_field(entries, label="Away", blank="Nobody: a bye", required=False)
        self.fields["starts_at"] = forms.DateTimeField(
            label="When", required=False, widget=forms.DateTimeInput({"type": "datetime-local"})
        )
        self.fields["anyway"] = forms.BooleanField(label="Add it anyway", required=False, widget=forms.HiddenInput)

    def offer_to_add_anyway(self) -> None:
        self.fields["anyway"].widget = forms.CheckboxInput()


class OrderForm(forms.Form):
    def __init__(self, data: QueryDict | None, tie: Tie) -> None:
        super().__init__(data)
        choices = [(str(entry.id), entry.name) for entry in tie.entries]
        for place, entry in zip(tie.places, tie.entries, strict=True):
            self.fields[f"place_{place}"] = forms.TypedChoiceField(
                label=f"Place {place}", choices=choices, coerce=int, initial=entry.id, widget=LongSelect
            )

    def clean(self) -> None:
        if len(set(self.cleaned_data.values())) < len(self.cleaned_data):
            self.add_error(None, "Give each entry one place.")
