"""Keeps a team event's hall calling as many matches at once.

A hall gave a team match one number, however many tables it was played at. Each such number becomes a block of tables.
"""

from typing import Any

from django.db import migrations
from django.db.models import F

MAX_TABLES = 512


def widen_tables_into_blocks(apps: Any, schema_editor: Any) -> None:
    halls = apps.get_model("tournaments", "Hall").objects.select_related("competition")
    for hall in halls.filter(competition__option_values__tables__gt=1):
        size = hall.competition.option_values["tables"]
        hall.tables = min(hall.tables * size, MAX_TABLES)
        hall.save(update_fields=["tables"])
        # The highest table moves first, because two calls may never have the same table.
        for call in hall.calls.order_by("-table"):
            call.table, call.size = (call.table - 1) * size + 1, size
            call.save(update_fields=["table", "size"])
        entries = hall.competition.entries
        entries.update(pinned_table=(F("pinned_table") - 1) * size + 1)
        entries.filter(pinned_table__gt=hall.tables).update(pinned_table=None)


class Migration(migrations.Migration):
    dependencies = [("tournaments", "0019_unrate_matches_of_no_games")]
    operations = [migrations.RunPython(widen_tables_into_blocks, migrations.RunPython.noop)]
