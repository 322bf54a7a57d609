"""Keeps the front page as it was. It showed the twelve largest public clubs, and now shows the featured ones."""

from typing import Any

from django.db import migrations
from django.db.models import Count, Q


def feature_shown_clubs(apps: Any, schema_editor: Any) -> None:
    clubs = apps.get_model("tournaments", "Club").objects
    public = clubs.filter(is_public=True).annotate(size=Count("players", filter=Q(players__staged=False)))
    shown = list(public.order_by("-size", "sort_key").values_list("pk", flat=True)[:12])
    clubs.filter(pk__in=shown).update(listing="featured")


class Migration(migrations.Migration):
    dependencies = [("tournaments", "0017_joining_hosting_money_and_cards")]
    operations = [migrations.RunPython(feature_shown_clubs, migrations.RunPython.noop)]
