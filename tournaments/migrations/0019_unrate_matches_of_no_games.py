"""Keeps ratings as they were. Level points now make a drawn game, but a timed match of no games is still not rated."""

from typing import Any

from django.db import migrations


def unrate(apps: Any, schema_editor: Any) -> None:
    timed = apps.get_model("tournaments", "Result").objects.filter(match__stage__competition__match_kind="timed")
    timed.exclude(sides__games__gt=0).update(rated=False, rated_as_of=None)


class Migration(migrations.Migration):
    dependencies = [("tournaments", "0018_feature_the_front_pages_clubs")]
    operations = [migrations.RunPython(unrate, migrations.RunPython.noop)]
