from django import forms

from tournaments.accounts.forms import AccountNameForm
from tournaments.models.clubs import START_RATING


class OwnDetailsForm(AccountNameForm):
    email = forms.EmailField(label="E-mail", help_text="Seen only by the player and the organisers.", required=False)


class DetailsForm(OwnDetailsForm):
    number = forms.CharField(label="Membership number", required=False)
    rating = forms.FloatField(label="Starting rating", help_text="Changing it replays their games.", required=False)

    def clean_rating(self) -> float | None:
        """An emptied field means the usual starting rating."""
        return START_RATING if self.data.get("rating") == "" else self.cleaned_data["rating"]
