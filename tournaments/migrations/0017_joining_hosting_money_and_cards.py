import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("sessions", "0001_initial"),
        ("tournaments", "0016_addresses_in_allauth"),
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
            ],
        ),
        migrations.CreateModel(
            name="EntryRequest",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("partner", models.CharField(blank=True, max_length=80)),
                ("team", models.CharField(blank=True, max_length=80)),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="HostAction",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("at", models.DateTimeField(auto_now_add=True)),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("featured", "Featured"),
                            ("ordinary", "Listed as usual"),
                            ("hidden", "Hidden"),
                            ("suspended", "Suspended"),
                            ("reinstated", "Suspension lifted"),
                            ("link-made", "One-time link made"),
                            ("link-withdrawn", "One-time link withdrawn"),
                            ("appointed", "Made a host"),
                            ("dismissed", "No longer a host"),
                        ],
                        max_length=16,
                    ),
                ),
                ("reason", models.CharField(blank=True, max_length=200)),
            ],
            options={
                "ordering": ["-pk"],
            },
        ),
        migrations.CreateModel(
            name="JoinRequest",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("pending", "Pending"),
                            ("accepted", "Accepted"),
                            ("declined", "Declined"),
                            ("banned", "Banned"),
                        ],
                        default="pending",
                        max_length=16,
                    ),
                ),
                ("message", models.CharField(blank=True, max_length=300)),
                ("phone", models.CharField(blank=True, max_length=40)),
                ("asked_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("answered_at", models.DateTimeField(blank=True, null=True)),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="LateResult",
            fields=[
                (
                    "match",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="late_result",
                        serialize=False,
                        to="tournaments.match",
                    ),
                ),
                ("reminded_at", models.DateTimeField(blank=True, null=True)),
                ("deducted_at", models.DateTimeField(blank=True, null=True)),
            ],
        ),
        migrations.CreateModel(
            name="NewsPost",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("headline", models.CharField(max_length=100)),
                ("text", models.TextField(blank=True)),
                ("posted_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("edited_at", models.DateTimeField(blank=True, null=True)),
            ],
            options={
                "ordering": ["-posted_at", "-pk"],
            },
        ),
        migrations.CreateModel(
            name="PartnerSearch",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
            ],
        ),
        migrations.CreateModel(
            name="Payment",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("amount", models.BigIntegerField()),
                ("is_waiver", models.BooleanField(default=False)),
                ("note", models.CharField(blank=True, max_length=80)),
                ("recorded_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("taken_back_at", models.DateTimeField(blank=True, null=True)),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="PaymentShare",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("amount", models.BigIntegerField()),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="Pot",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("currency_code", models.CharField(max_length=3)),
                ("decimals", models.PositiveSmallIntegerField(default=2)),
                ("fee", models.PositiveBigIntegerField(default=0)),
                (
                    "per",
                    models.CharField(
                        choices=[("entry", "Each entry"), ("player", "Each player")], default="entry", max_length=8
                    ),
                ),
                ("prize_values", models.JSONField(blank=True, default=dict)),
            ],
        ),
        migrations.CreateModel(
            name="PushMessage",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("kind", models.CharField(max_length=16)),
                ("key", models.CharField(max_length=120)),
                ("text", models.TextField(blank=True)),
                ("expires_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("due_at", models.DateTimeField(blank=True, db_index=True, null=True)),
                ("attempts", models.PositiveSmallIntegerField(default=0)),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="PushSubscription",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("endpoint", models.CharField(max_length=2000, unique=True)),
                ("service", models.CharField(max_length=100)),
                ("p256dh", models.CharField(max_length=88)),
                ("auth", models.CharField(max_length=24)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
            ],
        ),
        migrations.CreateModel(
            name="SiteText",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "page",
                    models.CharField(
                        choices=[("contact", "Contact"), ("privacy", "Privacy")], max_length=16, unique=True
                    ),
                ),
                ("text", models.TextField(blank=True)),
            ],
        ),
        migrations.CreateModel(
            name="SquadRequest",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(blank=True, max_length=80)),
                ("asked_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.RemoveConstraint(
            model_name="pad",
            name="one_pad_an_attempt",
        ),
        migrations.AddField(
            model_name="apitoken",
            name="ending",
            field=models.CharField(blank=True, default="", max_length=4),
        ),
        migrations.AddField(
            model_name="apitoken",
            name="name",
            field=models.CharField(blank=True, default="", max_length=80),
        ),
        migrations.AddField(
            model_name="call",
            name="size",
            field=models.PositiveSmallIntegerField(default=1),
        ),
        migrations.AddField(
            model_name="call",
            name="time_called_at",
            field=models.DateTimeField(blank=True, null=True),
        ),
        migrations.AddField(
            model_name="club",
            name="about",
            field=models.TextField(blank=True),
        ),
        migrations.AddField(
            model_name="club",
            name="contact",
            field=models.CharField(blank=True, max_length=200),
        ),
        migrations.AddField(
            model_name="club",
            name="currency",
            field=models.CharField(blank=True, default="", max_length=3),
        ),
        migrations.AddField(
            model_name="club",
            name="has_weekly_deals",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="club",
            name="is_suspended",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="club",
            name="listing",
            field=models.CharField(
                choices=[("featured", "Featured"), ("ordinary", "Ordinary"), ("hidden", "Hidden")],
                default="ordinary",
                max_length=8,
            ),
        ),
        migrations.AddField(
            model_name="club",
            name="meets",
            field=models.CharField(blank=True, max_length=200),
        ),
        migrations.AddField(
            model_name="club",
            name="purge_at",
            field=models.DateTimeField(blank=True, null=True),
        ),
        migrations.AddField(
            model_name="club",
            name="reopened_at",
            field=models.DateTimeField(blank=True, null=True),
        ),
        migrations.AddField(
            model_name="club",
            name="takes_requests",
            field=models.BooleanField(default=True),
        ),
        migrations.AddField(
            model_name="club",
            name="was_public",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="competition",
            name="closes_at",
            field=models.DateTimeField(blank=True, null=True),
        ),
        migrations.AddField(
            model_name="competition",
            name="description",
            field=models.TextField(blank=True, default=""),
        ),
        migrations.AddField(
            model_name="competition",
            name="entries_close_at",
            field=models.DateTimeField(blank=True, null=True),
        ),
        migrations.AddField(
            model_name="competition",
            name="game_name",
            field=models.CharField(blank=True, default="", max_length=40),
        ),
        migrations.AddField(
            model_name="competition",
            name="sequence",
            field=models.PositiveIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="competition",
            name="starts_at",
            field=models.DateTimeField(blank=True, null=True),
        ),
        migrations.AddField(
            model_name="competition",
            name="venue",
            field=models.CharField(blank=True, default="", max_length=200),
        ),
        migrations.AddField(
            model_name="entry",
            name="group_by_hand",
            field=models.PositiveSmallIntegerField(blank=True, null=True),
        ),
        migrations.AddField(
            model_name="hall",
            name="room",
            field=models.UUIDField(blank=True, db_index=True, null=True),
        ),
        migrations.AddField(
            model_name="pad",
            name="table",
            field=models.PositiveSmallIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="player",
            name="phone",
            field=models.CharField(blank=True, max_length=40),
        ),
        migrations.AddField(
            model_name="season",
            name="approves_players",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="season",
            name="deducts_since",
            field=models.DateTimeField(blank=True, null=True),
        ),
        migrations.AddField(
            model_name="season",
            name="late_deduction",
            field=models.PositiveSmallIntegerField(blank=True, null=True),
        ),
        migrations.AddField(
            model_name="season",
            name="reminds_captains",
            field=models.BooleanField(default=True),
        ),
        migrations.AddField(
            model_name="season",
            name="result_days",
            field=models.PositiveSmallIntegerField(default=3),
        ),
        migrations.AddField(
            model_name="season",
            name="result_from",
            field=models.CharField(
                choices=[("home", "The home side"), ("both", "Either side, and both are at fault if neither does")],
                default="home",
                max_length=8,
            ),
        ),
        migrations.AddField(
            model_name="series",
            name="adds_up",
            field=models.CharField(
                blank=True,
                choices=[("game_points_for", "Points scored"), ("game_point_difference", "Points difference")],
                default="",
                max_length=24,
            ),
        ),
        migrations.AddField(
            model_name="user",
            name="is_host",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="user",
            name="listing",
            field=models.CharField(
                choices=[("featured", "Featured"), ("ordinary", "Ordinary"), ("hidden", "Hidden")],
                default="ordinary",
                max_length=8,
            ),
        ),
        migrations.AddField(
            model_name="user",
            name="recovery_at",
            field=models.DateTimeField(blank=True, null=True),
        ),
        migrations.AddField(
            model_name="user",
            name="recovery_digest",
            field=models.CharField(blank=True, db_index=True, default="", max_length=64),
        ),
        migrations.AddField(
            model_name="user",
            name="reset_nonce",
            field=models.CharField(blank=True, default="", max_length=32),
        ),
        migrations.AlterField(
            model_name="competition",
            name="format",
            field=models.CharField(
                choices=[
                    ("knockout", "Knockout"),
                    ("double-knockout", "Double knockout"),
                    ("round-robin", "Round robin"),
                    ("swiss", "Swiss"),
                    ("own-fixtures", "Own fixtures"),
                    ("three-handed", "Three-handed tables"),
                    ("drive", "Drive"),
                    ("progressive", "Progressive tables"),
                    ("progressive-drive", "Progressive drive"),
                    ("duplicate", "Duplicate"),
                ],
                default="knockout",
                max_length=24,
            ),
        ),
        migrations.AlterField(
            model_name="notice",
            name="kind",
            field=models.CharField(
                choices=[
                    ("fixture", "A new, moved or cancelled fixture"),
                    ("proposal", "A proposed time"),
                    ("reminder", "A reminder of a match or a deadline"),
                    ("table", "My table, when my match is called"),
                    ("turn", "My turn in a slow game"),
                    ("challenge", "A challenge to a game"),
                    ("confirm", "A result to confirm"),
                    ("dispute", "A dispute, or a match that an organiser must settle"),
                    ("member", "A request to join a club or a squad, or its answer"),
                    ("news", "News from my clubs"),
                    ("address", "Confirming an address"),
                    ("reset", "Choosing a new password"),
                    ("access", "A change to my account or my club"),
                ],
                max_length=16,
            ),
        ),
        migrations.AlterField(
            model_name="ratingchange",
            name="won",
            field=models.FloatField(),
        ),
        migrations.AlterField(
            model_name="revocation",
            name="kind",
            field=models.CharField(
                choices=[
                    ("token", "Token"),
                    ("session", "Session"),
                    ("password", "Password"),
                    ("membership", "Membership"),
                    ("claim", "Claim"),
                    ("player", "Player"),
                    ("erasure", "Erasure"),
                    ("visitors", "Visitors"),
                    ("recovery", "Recovery"),
                    ("address", "Address"),
                    ("account", "Account"),
                    ("club", "Club"),
                ],
                max_length=16,
            ),
        ),
        migrations.AlterField(
            model_name="stage",
            name="format",
            field=models.CharField(
                choices=[
                    ("knockout", "Knockout"),
                    ("double-knockout", "Double knockout"),
                    ("round-robin", "Round robin"),
                    ("swiss", "Swiss"),
                    ("own-fixtures", "Own fixtures"),
                    ("three-handed", "Three-handed tables"),
                    ("drive", "Drive"),
                    ("progressive", "Progressive tables"),
                    ("progressive-drive", "Progressive drive"),
                    ("duplicate", "Duplicate"),
                ],
                max_length=24,
            ),
        ),
        migrations.AddConstraint(
            model_name="pad",
            constraint=models.UniqueConstraint(fields=("match", "attempt", "table"), name="one_pad_a_table"),
        ),
        migrations.AddField(
            model_name="cardline",
            name="match",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="card_lines", to="tournaments.match"
            ),
        ),
        migrations.AddField(
            model_name="cardplayer",
            name="line",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="players",
                to="tournaments.cardline",
            ),
        ),
        migrations.AddField(
            model_name="cardplayer",
            name="player",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="+", to="tournaments.player"
            ),
        ),
        migrations.AddField(
            model_name="entryrequest",
            name="competition",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="entry_requests", to="tournaments.competition"
            ),
        ),
        migrations.AddField(
            model_name="entryrequest",
            name="user",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="entry_requests", to=settings.AUTH_USER_MODEL
            ),
        ),
        migrations.AddField(
            model_name="hostaction",
            name="actor",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="hostaction",
            name="club",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="host_actions",
                to="tournaments.club",
            ),
        ),
        migrations.AddField(
            model_name="hostaction",
            name="user",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="host_actions",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="joinrequest",
            name="club",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="join_requests",
                to="tournaments.club",
            ),
        ),
        migrations.AddField(
            model_name="joinrequest",
            name="user",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="join_requests", to=settings.AUTH_USER_MODEL
            ),
        ),
        migrations.AddField(
            model_name="lateresult",
            name="deductions",
            field=models.ManyToManyField(blank=True, related_name="late_results", to="tournaments.deduction"),
        ),
        migrations.AddField(
            model_name="newspost",
            name="club",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="news", to="tournaments.club"
            ),
        ),
        migrations.AddField(
            model_name="partnersearch",
            name="competition",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="partner_searches",
                to="tournaments.competition",
            ),
        ),
        migrations.AddField(
            model_name="partnersearch",
            name="user",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="partner_searches",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="paymentshare",
            name="payment",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="shares", to="tournaments.payment"
            ),
        ),
        migrations.AddField(
            model_name="paymentshare",
            name="player",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.RESTRICT,
                related_name="payment_shares",
                to="tournaments.player",
            ),
        ),
        migrations.AddField(
            model_name="paymentshare",
            name="team",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.RESTRICT,
                related_name="payment_shares",
                to="tournaments.team",
            ),
        ),
        migrations.AddField(
            model_name="pot",
            name="competition",
            field=models.OneToOneField(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="pot",
                to="tournaments.competition",
            ),
        ),
        migrations.AddField(
            model_name="pot",
            name="season",
            field=models.OneToOneField(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="pot",
                to="tournaments.season",
            ),
        ),
        migrations.AddField(
            model_name="payment",
            name="pot",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="payments", to="tournaments.pot"
            ),
        ),
        migrations.AddField(
            model_name="pushmessage",
            name="notice",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="pushes",
                to="tournaments.notice",
            ),
        ),
        migrations.AddField(
            model_name="pushsubscription",
            name="player",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="push_subscriptions",
                to="tournaments.player",
            ),
        ),
        migrations.AddField(
            model_name="pushsubscription",
            name="session",
            field=models.OneToOneField(
                on_delete=django.db.models.deletion.CASCADE, related_name="+", to="sessions.session"
            ),
        ),
        migrations.AddField(
            model_name="pushsubscription",
            name="user",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="push_subscriptions",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="pushmessage",
            name="subscription",
            field=models.ForeignKey(
                db_constraint=False,
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="messages",
                to="tournaments.pushsubscription",
            ),
        ),
        migrations.AddField(
            model_name="squadrequest",
            name="player",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="squad_requests",
                to="tournaments.player",
            ),
        ),
        migrations.AddField(
            model_name="squadrequest",
            name="team",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="squad_requests", to="tournaments.team"
            ),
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
        migrations.AddConstraint(
            model_name="entryrequest",
            constraint=models.UniqueConstraint(fields=("competition", "user"), name="one_entry_request_an_event"),
        ),
        migrations.AddConstraint(
            model_name="joinrequest",
            constraint=models.UniqueConstraint(fields=("club", "user"), name="one_join_request_a_club"),
        ),
        migrations.AddConstraint(
            model_name="partnersearch",
            constraint=models.UniqueConstraint(fields=("competition", "user"), name="one_partner_search_an_event"),
        ),
        migrations.AddConstraint(
            model_name="paymentshare",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    models.Q(("player", None), ("team__isnull", False)),
                    models.Q(("player__isnull", False), ("team", None)),
                    _connector="OR",
                ),
                name="a_share_is_a_players_or_a_teams",
            ),
        ),
        migrations.AddConstraint(
            model_name="pot",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    models.Q(("competition", None), ("season__isnull", False)),
                    models.Q(("competition__isnull", False), ("season", None)),
                    _connector="OR",
                ),
                name="a_pot_is_an_events_or_a_seasons",
            ),
        ),
        migrations.AddConstraint(
            model_name="payment",
            constraint=models.CheckConstraint(
                condition=models.Q(("amount", 0), _negated=True), name="a_payment_has_an_amount"
            ),
        ),
        migrations.AddConstraint(
            model_name="pushsubscription",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    models.Q(("player__isnull", False), ("user__isnull", True)),
                    models.Q(("player__isnull", True), ("user__isnull", False)),
                    _connector="OR",
                ),
                name="a_subscription_has_one_owner",
            ),
        ),
        migrations.AddConstraint(
            model_name="pushmessage",
            constraint=models.UniqueConstraint(fields=("subscription", "key"), name="pushed_once"),
        ),
        migrations.AddConstraint(
            model_name="squadrequest",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    models.Q(("player", None), models.Q(("name", ""), _negated=True)),
                    models.Q(("name", ""), ("player__isnull", False)),
                    _connector="OR",
                ),
                name="squad_request_names_one_player",
            ),
        ),
    ]
