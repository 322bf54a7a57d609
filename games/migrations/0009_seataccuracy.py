import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("games", "0008_scheduledset"),
    ]

    operations = [
        migrations.CreateModel(
            name="SeatAccuracy",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("pool", models.CharField(choices=[("singles", "Singles"), ("pairs", "Pairs")], max_length=8)),
                ("decisions", models.PositiveSmallIntegerField()),
                ("cost", models.FloatField()),
                ("squares", models.FloatField()),
                ("by_kind", models.JSONField()),
                (
                    "outing",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, related_name="accuracy", to="games.outing"
                    ),
                ),
            ],
        ),
    ]
