import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("tournaments", "0030_pushsubscription_pushmessage_and_more"),
    ]

    operations = [
        migrations.CreateModel(
            name="CardLine",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("attempt", models.PositiveIntegerField()),
                ("table", models.PositiveSmallIntegerField()),
                ("tap", models.CharField(blank=True, max_length=40)),
                ("finished_at", models.DateTimeField()),
                ("is_total", models.BooleanField(default=False)),
                ("games", models.JSONField()),
                ("hang_jacks", models.JSONField()),
                ("points", models.JSONField(blank=True, null=True)),
                ("by_scorer", models.BooleanField(default=False)),
                ("held", models.BooleanField(default=False)),
                (
                    "match",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="card_lines", to="tournaments.match"
                    ),
                ),
            ],
            options={
                "ordering": ["finished_at", "pk"],
            },
        ),
        migrations.CreateModel(
            name="CardPlayer",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("position", models.PositiveSmallIntegerField()),
                (
                    "line",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="players",
                        to="tournaments.cardline",
                    ),
                ),
                (
                    "player",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="tournaments.player"
                    ),
                ),
            ],
        ),
        migrations.AddConstraint(
            model_name="cardline",
            constraint=models.UniqueConstraint(
                condition=models.Q(("tap", ""), _negated=True),
                fields=("match", "attempt", "table", "tap"),
                name="one_line_a_tap",
            ),
        ),
        migrations.AddConstraint(
            model_name="cardplayer",
            constraint=models.UniqueConstraint(fields=("line", "player"), name="once_on_a_line"),
        ),
    ]
