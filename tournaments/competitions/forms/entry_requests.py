"""The form in which someone from outside a club says whom they will enter an event with."""

from django import forms
from django.http import QueryDict

from tournaments.competitions.entries import partners
from tournaments.models import Competition
from tournaments.models.entry_requests import EntryRequest
from tournaments.names import NameField


class CompanyForm(forms.Form):
    """Asks for a partner or a team, if the event needs one. In an event for single players it has no fields."""

    def __init__(self, data: QueryDict | None, competition: Competition, earlier: EntryRequest | None = None) -> None:
        super().__init__(data, initial={"partner": earlier.partner, "team": earlier.team} if earlier else None)
        if competition.entry_kind == Competition.EntryKind.TEAM:
            hint = "You will be its captain, and can add the other players later."
            self.fields["team"] = NameField(label="Your team’s name", help_text=hint)
        elif partners.is_for_pairs(competition):
            hint = "They do not need an account. If you have no partner, leave this empty, and others will see that."
            self.fields["partner"] = NameField(label="Your partner’s name", required=False, help_text=hint)

    def company(self) -> dict[str, str]:
        return {name: self.cleaned_data.get(name, "") for name in ("partner", "team")}
