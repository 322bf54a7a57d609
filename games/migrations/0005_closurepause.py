import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("games", "0004_challenge_seek"),
    ]

    operations = [
        migrations.CreateModel(
            name="ClosurePause",
            fields=[
                (
                    "table",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="closure_pause",
                        serialize=False,
                        to="games.table",
                    ),
                ),
            ],
        ),
    ]
