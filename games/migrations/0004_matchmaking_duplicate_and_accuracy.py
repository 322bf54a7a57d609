import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import games.models.duplicate
import games.models.tables


class Migration(migrations.Migration):
    dependencies = [
        ("games", "0003_attendance"),
        ("tournaments", "0017_joining_hosting_money_and_cards"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Challenge",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("preset", models.CharField(max_length=32)),
                ("rated", models.BooleanField(default=False)),
                ("turn_seconds", models.PositiveIntegerField(default=0)),
                ("reserve_seconds", models.PositiveIntegerField(default=0)),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("open", "Open"),
                            ("accepted", "Accepted"),
                            ("declined", "Declined"),
                            ("blocked", "Blocked"),
                            ("withdrawn", "Withdrawn"),
                            ("expired", "Expired"),
                        ],
                        default="open",
                        max_length=16,
                    ),
                ),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("expires_at", models.DateTimeField()),
                ("ended_at", models.DateTimeField(blank=True, null=True)),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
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
        migrations.CreateModel(
            name="Contender",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("bot", models.CharField(blank=True, default="", max_length=16)),
                ("guest_name", models.CharField(blank=True, max_length=24)),
                ("ranked", models.BooleanField(default=True)),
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
            ],
            options={
                "ordering": ["deal_set_id", "number"],
            },
        ),
        migrations.CreateModel(
            name="DealResult",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("side", models.PositiveSmallIntegerField(default=0)),
                ("score", models.SmallIntegerField(blank=True, null=True)),
            ],
            options={
                "ordering": ["pk"],
            },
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
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="JackCount",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("measure", models.CharField(max_length=16, unique=True)),
                ("hands", models.PositiveBigIntegerField(default=0)),
                ("seen", models.PositiveBigIntegerField(default=0)),
                ("expected", models.FloatField(default=0)),
                ("variance", models.FloatField(default=0)),
            ],
        ),
        migrations.CreateModel(
            name="ScheduledSet",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("day", models.DateField()),
            ],
            options={
                "ordering": ["day"],
            },
        ),
        migrations.CreateModel(
            name="SeatAccuracy",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("pool", models.CharField(choices=[("singles", "Singles"), ("pairs", "Pairs")], max_length=8)),
                ("decisions", models.PositiveSmallIntegerField()),
                ("cost", models.FloatField()),
                ("squares", models.FloatField()),
                ("by_kind", models.JSONField()),
            ],
        ),
        migrations.CreateModel(
            name="Seek",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("guest", models.CharField(blank=True, max_length=32)),
                ("guest_name", models.CharField(blank=True, max_length=24)),
                ("preset", models.CharField(max_length=32)),
                ("started_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("seen_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="Witness",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("guest", models.CharField(blank=True, max_length=32)),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.AddField(
            model_name="game",
            name="awaits_accuracy",
            field=models.BooleanField(default=True),
        ),
        migrations.AddField(
            model_name="game",
            name="awaits_jack_count",
            field=models.BooleanField(default=True),
        ),
        migrations.AddField(
            model_name="move",
            name="deck_hash",
            field=models.CharField(blank=True, db_default="", default="", max_length=64),
        ),
        migrations.AddField(
            model_name="move",
            name="salt",
            field=models.CharField(blank=True, db_default="", default="", max_length=32),
        ),
        migrations.AddField(
            model_name="table",
            name="bot_seed",
            field=models.CharField(blank=True, default="", max_length=32),
        ),
        migrations.AddField(
            model_name="table",
            name="deck_hash",
            field=models.CharField(blank=True, default="", max_length=64),
        ),
        migrations.AddField(
            model_name="table",
            name="first_deal",
            field=models.PositiveSmallIntegerField(default=1),
        ),
        migrations.AddField(
            model_name="table",
            name="is_lesson",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="table",
            name="set_deals",
            field=models.JSONField(blank=True, default=list),
        ),
        migrations.AddIndex(
            model_name="game",
            index=models.Index(condition=models.Q(("awaits_jack_count", True)), fields=["id"], name="uncounted_games"),
        ),
        migrations.AddIndex(
            model_name="game",
            index=models.Index(
                condition=models.Q(("awaits_accuracy", True)), fields=["id"], name="games_awaiting_accuracy"
            ),
        ),
        migrations.AddField(
            model_name="challenge",
            name="challenger",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="challenges_made", to="tournaments.membership"
            ),
        ),
        migrations.AddField(
            model_name="challenge",
            name="opponent",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="challenges_received",
                to="tournaments.membership",
            ),
        ),
        migrations.AddField(
            model_name="challenge",
            name="table",
            field=models.ForeignKey(
                blank=True, null=True, on_delete=django.db.models.deletion.SET_NULL, related_name="+", to="games.table"
            ),
        ),
        migrations.AddField(
            model_name="contender",
            name="entry",
            field=models.OneToOneField(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="contender",
                to="tournaments.entry",
            ),
        ),
        migrations.AddField(
            model_name="contender",
            name="player",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.RESTRICT,
                related_name="+",
                to="tournaments.player",
            ),
        ),
        migrations.AddField(
            model_name="contender",
            name="user",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="dealresult",
            name="contender",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="results", to="games.contender"
            ),
        ),
        migrations.AddField(
            model_name="dealresult",
            name="deal",
            field=models.ForeignKey(
                db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name="results", to="games.deal"
            ),
        ),
        migrations.AddField(
            model_name="dealresult",
            name="game",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="deal_results",
                to="games.game",
            ),
        ),
        migrations.AddField(
            model_name="dealresult",
            name="table",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="deal_results",
                to="games.table",
            ),
        ),
        migrations.AddField(
            model_name="dealset",
            name="club",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="deal_sets",
                to="tournaments.club",
            ),
        ),
        migrations.AddField(
            model_name="dealset",
            name="competition",
            field=models.OneToOneField(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="deal_set",
                to="tournaments.competition",
            ),
        ),
        migrations.AddField(
            model_name="deal",
            name="deal_set",
            field=models.ForeignKey(
                db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name="deals", to="games.dealset"
            ),
        ),
        migrations.AddField(
            model_name="contender",
            name="deal_set",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="contenders", to="games.dealset"
            ),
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
        migrations.AddField(
            model_name="scheduledset",
            name="club",
            field=models.ForeignKey(
                blank=True,
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to="tournaments.club",
            ),
        ),
        migrations.AddField(
            model_name="scheduledset",
            name="deal_set",
            field=models.OneToOneField(
                on_delete=django.db.models.deletion.CASCADE, related_name="scheduled", to="games.dealset"
            ),
        ),
        migrations.AddField(
            model_name="seataccuracy",
            name="outing",
            field=models.OneToOneField(
                on_delete=django.db.models.deletion.CASCADE, related_name="accuracy", to="games.outing"
            ),
        ),
        migrations.AddField(
            model_name="seek",
            name="table",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="seeks",
                to="games.table",
            ),
        ),
        migrations.AddField(
            model_name="seek",
            name="user",
            field=models.OneToOneField(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="witness",
            name="contender",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="witnesses", to="games.contender"
            ),
        ),
        migrations.AddField(
            model_name="witness",
            name="deal_set",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="witnesses", to="games.dealset"
            ),
        ),
        migrations.AddField(
            model_name="witness",
            name="user",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddIndex(
            model_name="challenge",
            index=models.Index(condition=models.Q(("state", "open")), fields=["expires_at"], name="open_challenges"),
        ),
        migrations.AddConstraint(
            model_name="challenge",
            constraint=models.UniqueConstraint(
                condition=models.Q(("state", "open")),
                fields=("challenger", "opponent"),
                name="one_open_challenge_a_pair",
            ),
        ),
        migrations.AddConstraint(
            model_name="challenge",
            constraint=models.CheckConstraint(
                condition=models.Q(("challenger", models.F("opponent")), _negated=True),
                name="nobody_challenges_themselves",
            ),
        ),
        migrations.AddConstraint(
            model_name="dealresult",
            constraint=models.UniqueConstraint(fields=("deal", "contender"), name="a_deal_is_played_once"),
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
            model_name="scheduledset",
            constraint=models.UniqueConstraint(fields=("club", "day"), name="one_set_a_week"),
        ),
        migrations.AddConstraint(
            model_name="scheduledset",
            constraint=models.UniqueConstraint(
                condition=models.Q(("club", None)), fields=("day",), name="one_set_a_day"
            ),
        ),
        migrations.AddConstraint(
            model_name="seek",
            constraint=models.UniqueConstraint(
                condition=models.Q(("guest", ""), _negated=True), fields=("guest",), name="one_seek_a_guest"
            ),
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
