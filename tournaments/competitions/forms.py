from collections.abc import Sequence
from typing import Any

from django import forms
from django.http import QueryDict

from tournaments.clubs.forms import NameField
from tournaments.competitions.entries import MAX_ENTRIES
from tournaments.competitions.setup import Kind, Plan
from tournaments.models import Competition, Entry, Player
from tournaments.pairing.match_rules import MAX_LENGTH, MatchRule
from tournaments.web.forms import choose_row, choose_rows
from tournaments.web.house_rules import RulesForm


class CompetitionForm(forms.Form):
    name = NameField()
    entry_kind = forms.ChoiceField(label="Who plays", choices=Kind, initial=Kind.PLAYER, widget=forms.RadioSelect)
    online = forms.TypedChoiceField(
        label="Where",
        choices=[(False, "With real cards"), (True, "Online")],
        coerce=lambda value: value == "True",
        initial=False,
        widget=forms.RadioSelect,
        help_text="You can change this match by match.",
    )
    best_of = forms.IntegerField(
        label="A match is the best of", initial=1, min_value=1, max_value=MAX_LENGTH, help_text="1, 3, 5 or more games."
    )
    rated = forms.BooleanField(label="Results move ratings", initial=True, required=False)

    def __init__(self, data: QueryDict | None, competition: Competition | None = None) -> None:
        super().__init__(data)
        self.seeding = competition.seeding if competition else Competition.Seeding.RATING
        self.rules = RulesForm(data, competition.preset, competition.game_rules) if competition else RulesForm(data)
        if competition:
            self.initial = {name: getattr(competition, name) for name in ("name", "entry_kind", "online", "rated")}
            self.initial["best_of"] = 2 * competition.match_rule.to_win - 1

    def is_valid(self) -> bool:
        return super().is_valid() and self.rules.is_valid()

    def plan(self) -> Plan:
        chosen = self.cleaned_data
        return Plan(
            name=chosen["name"],
            preset=self.rules.name,
            house_rules=self.rules.house_rules(),
            entry_kind=chosen["entry_kind"],
            match_rule=MatchRule("best-of", chosen["best_of"]),
            seeding=self.seeding,
            online=chosen["online"],
            rated=chosen["rated"],
        )


class PlayersEntryForm(forms.Form):
    """An organiser ticks everyone who is playing."""

    def __init__(self, data: QueryDict | None, free: Sequence[Player]) -> None:
        super().__init__(data)
        self.fields["players"] = choose_rows(free, label="Who is playing?", error_messages={"required": "Tick a name."})

    def entries(self) -> list[tuple[list[Player], str]]:
        return [([player], "") for player in self.cleaned_data["players"]]


class PairEntryForm(forms.Form):
    def __init__(self, data: QueryDict | None, firsts: Sequence[Player], free: Sequence[Player]) -> None:
        super().__init__(data)
        self.fields["first"] = choose_row(firsts, label="Player", blank="Choose…" if len(firsts) > 1 else None)
        self.fields["players"] = choose_row([each for each in free if [each] != firsts], label="Partner")
        self.fields["title"] = NameField(label="Name of the pair", required=False, help_text="If they have one.")

    def entries(self) -> list[tuple[list[Player], str]]:
        return [([self.cleaned_data["first"], self.cleaned_data["players"]], self.cleaned_data["title"])]


class SeedingForm(forms.Form):
    seeding = forms.ChoiceField(label="Order the rest", choices=Competition.Seeding, widget=forms.RadioSelect)

    def __init__(self, data: QueryDict | None, competition: Competition, entries: Sequence[Entry]) -> None:
        super().__init__(data, initial={"seeding": competition.seeding})
        self.entries = entries
        for entry in entries:
            self.fields[f"seed_{entry.pk}"] = forms.IntegerField(
                label=entry.name, initial=entry.seed, min_value=1, max_value=MAX_ENTRIES, required=False
            )

    @property
    def seed_fields(self) -> list[forms.BoundField]:
        return [field for field in self if field.name != "seeding"]

    def seeds(self) -> dict[int, Any]:
        return {entry.pk: self.cleaned_data[f"seed_{entry.pk}"] for entry in self.entries}
