"""Forms that add, rename, replace and penalise entries."""

from collections.abc import Sequence
from typing import Any

from django import forms
from django.http import QueryDict

from core.stale_pages import EditForm
from tournaments.clubs.choice_fields import row_checkboxes_field, row_choice_field
from tournaments.models import Competition, Entry, Player, Team
from tournaments.names import NameField
from tournaments.pairing.ranking.schemes import MAX_POINTS, Scheme


class PlayersEntryForm(forms.Form):
    def __init__(self, data: QueryDict | None, free: Sequence[Player]) -> None:
        super().__init__(data)
        self.fields["players"] = row_checkboxes_field(
            free, label="Who is playing?", error_messages={"required": "Tick a name."}
        )

    def entries(self) -> list[dict[str, Any]]:
        return [{"players": [player]} for player in self.cleaned_data["players"]]


class PairEntryForm(forms.Form):
    def __init__(self, data: QueryDict | None, firsts: Sequence[Player], free: Sequence[Player]) -> None:
        super().__init__(data)
        self.fields["first"] = row_choice_field(firsts, label="Player", blank="Choose…" if len(firsts) > 1 else None)
        self.fields["players"] = row_choice_field(
            [player for player in free if [player] != firsts],
            label="Partner",
            error_messages={"invalid_choice": "That player has just entered with someone else. Choose another."},
        )
        self.fields["title"] = NameField(label="Name of the pair", required=False, help_text="If they have one.")

    def entries(self) -> list[dict[str, Any]]:
        data = self.cleaned_data
        return [{"players": [data["first"], data["players"]], "title": data["title"]}]


class TeamsEntryForm(forms.Form):
    def __init__(self, data: QueryDict | None, free: Sequence[Team], may_name: bool) -> None:
        super().__init__(data)
        if free:
            self.fields["team"] = row_checkboxes_field(free, label="Teams", required=not may_name)
        if may_name:
            self.fields["name"] = forms.CharField(
                label="New teams",
                help_text="One name a line. Their squads can follow later.",
                widget=forms.Textarea({"rows": 3}),
                required=not free,
            )

    def clean(self) -> None:
        if not self.errors and not self.entries():
            self.add_error(None, "Tick a team, or type a new one.")

    def entries(self) -> list[dict[str, Any]]:
        named = [{"title": line} for line in self.cleaned_data.get("name", "").splitlines() if line.strip()]
        return [*({"team": team} for team in self.cleaned_data.get("team", [])), *named]


#: Each has `entries()`, which returns the keyword arguments of `registration.enter` for each entry to be made.
EntryForm = PlayersEntryForm | PairEntryForm | TeamsEntryForm


class DeductionForm(forms.Form):
    points = forms.IntegerField(min_value=1, max_value=MAX_POINTS)
    reason = NameField(help_text="It is shown under the table.")

    def __init__(self, data: QueryDict | None, scheme: Scheme) -> None:
        super().__init__(data)
        words, first = scheme.deduction(), scheme.first_criterion.label
        self.fields["points"].label = words[0].upper() + words[1:]
        self.fields["points"].help_text = f"A deduction counts against what the table ranks by first: {first}."


class RenameForm(EditForm):
    def __init__(self, data: QueryDict | None, entry: Entry) -> None:
        super().__init__(data, initial={"name": entry.title})
        hint = "The team is renamed in every event." if entry.team_id else "Leave it empty to go by the players’ names."
        self.fields["name"] = NameField(label="Name of the entry", required=bool(entry.team_id), help_text=hint)


class ReplacementForm(forms.Form):
    """Chooses who takes an entry's place: anyone not in the draw, or one of the pair with a new partner."""

    def __init__(self, data: QueryDict | None, entry: Entry) -> None:
        super().__init__(data, auto_id="new_%s")
        competition = entry.competition
        drawn = competition.entries.filter(waiting=False)
        if entry.team_id:
            free = competition.club.teams.exclude(entries__in=drawn)
            self.fields["team"] = row_choice_field(free, label="A team of the club", required=False)
            self.fields["name"] = NameField(label="Or a new team", required=False)
            return
        is_pair = competition.entry_kind == Competition.EntryKind.PAIR
        players = list(competition.club.players.exclude(entries__in=drawn.exclude(pk=entry.pk) if is_pair else drawn))
        self.fields["first"] = row_choice_field(players, label="Player")
        if is_pair:
            self.fields["players"] = row_choice_field(players, label="Partner")

    def newcomer(self) -> dict[str, Any]:
        """Return the keyword arguments of `replace_entry` that identify the newcomer."""
        data = self.cleaned_data
        players = [data[name] for name in ("first", "players") if name in data]
        return {"players": players, "title": data.get("name", ""), "team": data.get("team")}
