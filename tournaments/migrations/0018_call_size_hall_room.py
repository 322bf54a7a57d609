from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("tournaments", "0017_competition_description_competition_entries_close_at_and_more"),
    ]

    operations = [
        migrations.AddField(
            model_name="call",
            name="size",
            field=models.PositiveSmallIntegerField(default=1),
        ),
        migrations.AddField(
            model_name="hall",
            name="room",
            field=models.UUIDField(blank=True, db_index=True, null=True),
        ),
    ]
