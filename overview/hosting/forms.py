from django import forms

from core.stale_pages import EditForm
from tournaments.models.accounts import NAME_LENGTH, Listing
from tournaments.models.hosting import REASON_LENGTH, SITE_TEXT_LENGTH


class SearchForm(forms.Form):
    q = forms.CharField(max_length=NAME_LENGTH, required=False)

    @property
    def sought(self) -> str | None:
        """What was typed, or None if it could match nothing."""
        return self.cleaned_data["q"] if self.is_valid() else None


class ListingForm(forms.Form):
    listing = forms.ChoiceField(choices=Listing.choices)


class SuspensionForm(forms.Form):
    reason = forms.CharField(
        help_text=f"They will be shown this. Up to {REASON_LENGTH} characters.",
        max_length=REASON_LENGTH,
        required=False,
    )


class PageTextField(forms.CharField):
    def __init__(self, label: str, hint: str, rows: int) -> None:
        super().__init__(
            label=label,
            help_text=f"{hint} Up to {SITE_TEXT_LENGTH:,} characters.",
            max_length=SITE_TEXT_LENGTH,
            required=False,
            widget=forms.Textarea({"rows": rows}),
        )

    def to_python(self, value: object) -> str:
        """Count a line break as one character, as the browser does."""
        return (super().to_python(value) or "").replace("\r\n", "\n")


class SiteTextForm(EditForm):
    contact = PageTextField("Contact", "Who runs this site, and how to reach you. Addresses become links.", 5)
    privacy = PageTextField(
        "Privacy", "Who answers for the data, and how long you keep backups. The page adds what the software stores.", 9
    )
