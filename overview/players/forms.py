from django import forms

from tournaments.accounts.forms import AccountNameForm
from tournaments.clubs.forms import PhoneField
from tournaments.models.clubs import START_RATING


class OwnDetailsForm(AccountNameForm):
    email = forms.EmailField(label="E-mail", help_text="Seen only by the player and the organisers.", required=False)
    phone = PhoneField(help_text="Seen only by the player, the organisers, and the captains of teams that they play.")


class DetailsForm(OwnDetailsForm):
    number = forms.CharField(label="Membership number", required=False)
    rating = forms.FloatField(
        label="Starting rating",
        help_text="If you change this, the ratings are worked out again from their first game.",
        required=False,
    )

    def clean_rating(self) -> float | None:
        """Treat an emptied field as the default starting rating."""
        return START_RATING if self.data.get("rating") == "" else self.cleaned_data["rating"]
