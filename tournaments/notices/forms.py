from django import forms

from core.stale_pages import EditForm
from tournaments.clubs.forms import TimeZoneField
from tournaments.models.push import ENDPOINT_LENGTH
from tournaments.notices import preferences


class PreferencesForm(EditForm):
    kinds = forms.MultipleChoiceField(
        label="Tell me about", choices=preferences.KINDS, widget=forms.CheckboxSelectMultiple, required=False
    )
    time_zone = TimeZoneField(label="My time zone, for online matches", blank="Each league’s own", required=False)
    address = forms.EmailField(label="E-mail address", help_text="Nobody else sees it.", max_length=254, required=False)
    wants_mail = forms.BooleanField(label="Send notices by e-mail too", required=False)


class SubscriptionForm(forms.Form):
    """Reads the subscription that a browser's `pushManager` has made."""

    endpoint = forms.CharField(max_length=ENDPOINT_LENGTH)
    p256dh = forms.RegexField(r"^[A-Za-z0-9_-]{87}=?$")
    auth = forms.RegexField(r"^[A-Za-z0-9_-]{22}(==)?$")
