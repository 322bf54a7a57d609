"""The shared check that a form was filled in against the values that are stored now."""

import re

from django import forms

from core.stale_pages import EditForm


class Settings(EditForm):
    name = forms.CharField()
    night = forms.ChoiceField(choices=[("1", "Monday"), ("2", "Tuesday")])


def seen_on(form):
    return re.search(r'name="seen" value="([^"]+)"', str(form))[1]


def test_a_form_is_refused_once_if_a_value_changed_and_names_the_new_one():
    before, now = {"name": "Crown", "night": "1"}, {"name": "Crown", "night": "2"}
    typed = {"name": "Anchor", "night": "1", "seen": seen_on(Settings(initial=before))}
    assert Settings(typed, initial=before).is_valid()

    stale = Settings(typed, initial=now)
    assert stale.errors["night"] == ["Someone else changed this to “Tuesday”."]
    assert ("name" in stale.errors, 'value="Anchor"' in str(stale)) == (False, True)
    assert Settings(typed | {"seen": seen_on(stale)}, initial=now).is_valid()
