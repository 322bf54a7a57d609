import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models

import games.models.duplicate
import games.models.tables


class Migration(migrations.Migration):
    dependencies = [
        ("games", "0005_closurepause"),
        ("tournaments", "0042_alter_ratingchange_won"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AddField(
            model_name="table",
            name="bot_seed",
            field=models.CharField(blank=True, default="", max_length=32),
        ),
        migrations.AddField(
            model_name="table",
            name="first_deal",
            field=models.PositiveSmallIntegerField(default=1),
        ),
        migrations.AddField(
            model_name="table",
            name="set_deals",
            field=models.JSONField(blank=True, default=list),
        ),
        migrations.CreateModel(
            name="DealSet",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("code", models.SlugField(default=games.models.tables.new_code, max_length=24, unique=True)),
                ("title", models.CharField(max_length=200)),
                ("preset", models.CharField(max_length=32)),
                ("rules", models.JSONField()),
                ("bot_seed", models.CharField(default=games.models.duplicate.new_seed, max_length=32)),
                ("movement", models.JSONField(default=list)),
                ("round", models.PositiveSmallIntegerField(default=0)),
                (
                    "state",
                    models.CharField(
                        choices=[("open", "Open"), ("closing", "Closing"), ("closed", "Closed")],
                        default="open",
                        max_length=8,
                    ),
                ),
                ("closes_at", models.DateTimeField(blank=True, null=True)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "club",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="deal_sets",
                        to="tournaments.club",
                    ),
                ),
                (
                    "competition",
                    models.OneToOneField(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="deal_set",
                        to="tournaments.competition",
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="Deal",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("number", models.PositiveSmallIntegerField()),
                ("dealer", models.PositiveSmallIntegerField()),
                ("deck", models.CharField(max_length=160)),
                ("coach_actions", models.JSONField(blank=True, null=True)),
                (
                    "deal_set",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="deals",
                        to="games.dealset",
                    ),
                ),
            ],
            options={
                "ordering": ["deal_set_id", "number"],
            },
        ),
        migrations.CreateModel(
            name="Contender",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("guest_name", models.CharField(blank=True, max_length=24)),
                ("ranked", models.BooleanField(default=True)),
                (
                    "entry",
                    models.OneToOneField(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="contender",
                        to="tournaments.entry",
                    ),
                ),
                (
                    "player",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="+",
                        to="tournaments.player",
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "deal_set",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="contenders", to="games.dealset"
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.AddField(
            model_name="table",
            name="deal_set",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="tables",
                to="games.dealset",
            ),
        ),
        migrations.CreateModel(
            name="Witness",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("guest", models.CharField(blank=True, max_length=32)),
                (
                    "contender",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="witnesses", to="games.contender"
                    ),
                ),
                (
                    "deal_set",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="witnesses", to="games.dealset"
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="DealResult",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("side", models.PositiveSmallIntegerField(default=0)),
                ("score", models.SmallIntegerField(blank=True, null=True)),
                (
                    "contender",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="results", to="games.contender"
                    ),
                ),
                (
                    "deal",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="results",
                        to="games.deal",
                    ),
                ),
                (
                    "game",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="deal_results",
                        to="games.game",
                    ),
                ),
                (
                    "table",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="deal_results",
                        to="games.table",
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
                "constraints": [models.UniqueConstraint(fields=("deal", "contender"), name="a_deal_is_played_once")],
            },
        ),
        migrations.AddIndex(
            model_name="dealset",
            index=models.Index(
                condition=models.Q(("state", "closed"), _negated=True), fields=["state"], name="open_deal_sets"
            ),
        ),
        migrations.AddConstraint(
            model_name="deal",
            constraint=models.UniqueConstraint(fields=("deal_set", "number"), name="deal_numbers_are_unique"),
        ),
        migrations.AddConstraint(
            model_name="witness",
            constraint=models.UniqueConstraint(fields=("deal_set", "user"), name="an_account_plays_a_set_once"),
        ),
        migrations.AddConstraint(
            model_name="witness",
            constraint=models.UniqueConstraint(
                condition=models.Q(("guest", ""), _negated=True), fields=("deal_set", "guest"), name="so_does_a_guest"
            ),
        ),
    ]
