import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models

import games.models.tables


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("tournaments", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Game",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("number", models.PositiveSmallIntegerField()),
                ("start", models.JSONField()),
                ("substituted", models.BooleanField(default=False)),
                ("scores", models.JSONField(blank=True, null=True)),
                ("winner", models.PositiveSmallIntegerField(blank=True, null=True)),
                (
                    "ending",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("played", "on points"),
                            ("resigned", "by resignation"),
                            ("forfeited", "on time"),
                            ("awarded", "by an organiser’s decision"),
                        ],
                        max_length=16,
                    ),
                ),
                ("started_at", models.DateTimeField(auto_now_add=True)),
                ("finished_at", models.DateTimeField(blank=True, null=True)),
                (
                    "result",
                    models.OneToOneField(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="game",
                        to="tournaments.result",
                    ),
                ),
            ],
            options={
                "ordering": ["table_id", "number"],
            },
        ),
        migrations.CreateModel(
            name="Table",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("code", models.SlugField(default=games.models.tables.new_code, max_length=24, unique=True)),
                ("title", models.CharField(max_length=200)),
                ("attempt", models.PositiveIntegerField(blank=True, null=True)),
                ("board", models.PositiveSmallIntegerField(default=1)),
                ("preset", models.CharField(max_length=32)),
                ("rated", models.BooleanField(default=False)),
                ("listed", models.BooleanField(default=False)),
                ("turn_seconds", models.PositiveIntegerField(default=0)),
                ("reserve_seconds", models.PositiveIntegerField(default=0)),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("waiting", "Waiting"),
                            ("playing", "Playing"),
                            ("scoring", "Scoring"),
                            ("closed", "Closed"),
                        ],
                        default="waiting",
                        max_length=16,
                    ),
                ),
                ("paused", models.BooleanField(default=False)),
                ("closing_note", models.CharField(blank=True, max_length=300)),
                ("position", models.JSONField()),
                ("game_number", models.PositiveSmallIntegerField(default=0)),
                ("winner", models.PositiveSmallIntegerField(blank=True, null=True)),
                (
                    "ending",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("played", "on points"),
                            ("resigned", "by resignation"),
                            ("forfeited", "on time"),
                            ("awarded", "by an organiser’s decision"),
                        ],
                        max_length=16,
                    ),
                ),
                ("games_won", models.JSONField(default=list)),
                ("move_number", models.PositiveIntegerField(default=0)),
                ("revision", models.PositiveIntegerField(default=0)),
                ("due_at", models.DateTimeField(blank=True, null=True)),
                ("deadline", models.DateTimeField(blank=True, null=True)),
                ("watched_until", models.DateTimeField(blank=True, null=True)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("changed_at", models.DateTimeField(auto_now=True)),
                (
                    "club",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="tables",
                        to="tournaments.club",
                    ),
                ),
                (
                    "game",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="games.game",
                    ),
                ),
                (
                    "match",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="tables",
                        to="tournaments.match",
                    ),
                ),
                (
                    "rematch",
                    models.OneToOneField(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="games.table",
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="Seat",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("number", models.PositiveSmallIntegerField()),
                ("guest", models.CharField(blank=True, db_index=True, max_length=32)),
                ("guest_name", models.CharField(blank=True, max_length=24)),
                ("bot", models.CharField(blank=True, max_length=16)),
                (
                    "controller",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("account", "Account"),
                            ("guest", "Guest"),
                            ("link", "Link"),
                            ("bot", "Bot"),
                            ("clock", "Clock"),
                            ("site", "Site"),
                        ],
                        max_length=8,
                    ),
                ),
                ("is_host", models.BooleanField(default=False)),
                ("ready_at_move", models.PositiveIntegerField(blank=True, null=True)),
                ("reserve", models.FloatField(default=0)),
                ("time_outs", models.PositiveSmallIntegerField(default=0)),
                ("resigning", models.BooleanField(default=False)),
                (
                    "entry",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="+",
                        to="tournaments.entry",
                    ),
                ),
                (
                    "player",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="%(class)ss",
                        to="tournaments.player",
                    ),
                ),
                (
                    "stands_in_for",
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
                        related_name="%(class)ss",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "table",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="seats", to="games.table"
                    ),
                ),
            ],
            options={
                "ordering": ["table_id", "number"],
            },
        ),
        migrations.AddField(
            model_name="game",
            name="table",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="games", to="games.table"
            ),
        ),
        migrations.CreateModel(
            name="Flag",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("game_number", models.PositiveSmallIntegerField()),
                ("reason", models.CharField(max_length=1000)),
                ("raised_at", models.DateTimeField(auto_now_add=True)),
                ("settled_at", models.DateTimeField(blank=True, null=True)),
                (
                    "raised_by",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "table",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="flags", to="games.table"
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="ChatLine",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("seat", models.PositiveSmallIntegerField(blank=True, null=True)),
                ("guest_name", models.CharField(blank=True, max_length=24)),
                ("text", models.CharField(max_length=200)),
                ("said_at", models.DateTimeField(auto_now_add=True)),
                (
                    "player",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="tournaments.player",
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
                (
                    "table",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="chat", to="games.table"
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="Move",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("number", models.PositiveIntegerField()),
                ("seat", models.PositiveSmallIntegerField(blank=True, null=True)),
                ("text", models.CharField(max_length=160)),
                (
                    "made_by",
                    models.CharField(
                        choices=[
                            ("account", "Account"),
                            ("guest", "Guest"),
                            ("link", "Link"),
                            ("bot", "Bot"),
                            ("clock", "Clock"),
                            ("site", "Site"),
                        ],
                        max_length=8,
                    ),
                ),
                ("guest", models.CharField(blank=True, max_length=32)),
                ("made_at", models.DateTimeField(auto_now_add=True)),
                (
                    "game",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="moves",
                        to="games.game",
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
            ],
            options={
                "ordering": ["number"],
                "constraints": [models.UniqueConstraint(fields=("game", "number"), name="a_move_is_made_once")],
            },
        ),
        migrations.CreateModel(
            name="Outing",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("number", models.PositiveSmallIntegerField()),
                ("guest", models.CharField(blank=True, db_index=True, max_length=32)),
                ("guest_name", models.CharField(blank=True, max_length=24)),
                ("bot", models.CharField(blank=True, max_length=16)),
                ("hands", models.PositiveSmallIntegerField(default=0)),
                ("high", models.PositiveSmallIntegerField(default=0)),
                ("low", models.PositiveSmallIntegerField(default=0)),
                ("jack", models.PositiveSmallIntegerField(default=0)),
                ("game_won", models.PositiveSmallIntegerField(default=0)),
                ("hang_jacks", models.PositiveSmallIntegerField(default=0)),
                ("chances_to_beg", models.PositiveSmallIntegerField(default=0)),
                ("begs", models.PositiveSmallIntegerField(default=0)),
                ("bids", models.PositiveSmallIntegerField(default=0)),
                ("bids_made", models.PositiveSmallIntegerField(default=0)),
                (
                    "game",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="outings",
                        to="games.game",
                    ),
                ),
                (
                    "player",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="%(class)ss",
                        to="tournaments.player",
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="%(class)ss",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "ordering": ["game_id", "number"],
                "constraints": [models.UniqueConstraint(fields=("game", "number"), name="one_outing_a_seat")],
            },
        ),
        migrations.AddIndex(
            model_name="table",
            index=models.Index(
                condition=models.Q(("state", "closed"), _negated=True), fields=["state"], name="open_tables"
            ),
        ),
        migrations.AddConstraint(
            model_name="table",
            constraint=models.UniqueConstraint(
                condition=models.Q(("state", "closed"), _negated=True),
                fields=("match", "attempt", "board"),
                name="one_open_table_a_board",
            ),
        ),
        migrations.AddConstraint(
            model_name="table",
            constraint=models.CheckConstraint(
                condition=models.Q(("rated", False), ("club__isnull", False), _connector="OR"),
                name="a_rated_table_has_a_club",
            ),
        ),
        migrations.AddConstraint(
            model_name="seat",
            constraint=models.UniqueConstraint(fields=("table", "number"), name="seat_numbers_are_unique"),
        ),
        migrations.AddConstraint(
            model_name="seat",
            constraint=models.UniqueConstraint(fields=("table", "user"), name="one_seat_an_account"),
        ),
        migrations.AddConstraint(
            model_name="seat",
            constraint=models.UniqueConstraint(fields=("table", "player"), name="one_seat_a_player"),
        ),
        migrations.AddConstraint(
            model_name="seat",
            constraint=models.UniqueConstraint(
                condition=models.Q(("guest", ""), _negated=True), fields=("table", "guest"), name="one_seat_a_guest"
            ),
        ),
        migrations.AddConstraint(
            model_name="seat",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    models.Q(("controller", "bot"), models.Q(("bot", ""), _negated=True)),
                    models.Q(models.Q(("controller", "bot"), _negated=True), ("bot", "")),
                    _connector="OR",
                ),
                name="a_bot_has_a_level",
            ),
        ),
        migrations.AddConstraint(
            model_name="game",
            constraint=models.UniqueConstraint(fields=("table", "number"), name="game_numbers_are_unique"),
        ),
        migrations.AddIndex(
            model_name="flag",
            index=models.Index(condition=models.Q(("settled_at", None)), fields=["table"], name="flags_to_settle"),
        ),
    ]
