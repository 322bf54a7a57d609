from django.apps.registry import Apps
from django.db import migrations, models
from django.db.backends.base.schema import BaseDatabaseSchemaEditor
from django.db.models import F, Q


def carry_on_from_what_was_told(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    """Calendars were given one more than the stored sequence for a match that is off, and it must not go down."""
    matches = apps.get_model("tournaments", "Match").objects.using(schema_editor.connection.alias)
    matches.filter(Q(state="void") | Q(outcome__in=["walkover", "double-forfeit"])).update(sequence=F("sequence") + 1)
    matches.filter(told=True, state="ready").update(announced=True)


class Migration(migrations.Migration):
    dependencies = [("tournaments", "0010_revocations")]

    operations = [
        migrations.AddField(model_name="season", name="verdicts", field=models.JSONField(blank=True, default=dict)),
        migrations.RunPython(carry_on_from_what_was_told, migrations.RunPython.noop),
    ]
