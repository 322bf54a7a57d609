import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("games", "0007_jackcount_game_awaits_jack_count_move_deck_hash_and_more"),
        ("tournaments", "0043_club_has_weekly_deals"),
    ]

    operations = [
        migrations.CreateModel(
            name="ScheduledSet",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("day", models.DateField()),
                (
                    "club",
                    models.ForeignKey(
                        blank=True,
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="tournaments.club",
                    ),
                ),
                (
                    "deal_set",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, related_name="scheduled", to="games.dealset"
                    ),
                ),
            ],
            options={
                "ordering": ["day"],
                "constraints": [
                    models.UniqueConstraint(fields=("club", "day"), name="one_set_a_week"),
                    models.UniqueConstraint(condition=models.Q(("club", None)), fields=("day",), name="one_set_a_day"),
                ],
            },
        ),
    ]
