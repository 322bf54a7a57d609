import datetime
import uuid

import django.contrib.auth.models
import django.contrib.auth.validators
import django.db.models.deletion
import django.db.models.functions.text
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("auth", "0012_alter_user_first_name_max_length"),
    ]

    operations = [
        migrations.CreateModel(
            name="Competition",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=80)),
                (
                    "state",
                    models.CharField(
                        choices=[("draft", "Taking entries"), ("running", "In play"), ("finished", "Finished")],
                        default="draft",
                        max_length=16,
                    ),
                ),
                (
                    "format",
                    models.CharField(
                        choices=[
                            ("knockout", "Knockout"),
                            ("double-knockout", "Double knockout"),
                            ("round-robin", "Round robin"),
                            ("swiss", "Swiss"),
                            ("own-fixtures", "Own fixtures"),
                            ("three-handed", "Three-handed tables"),
                            ("drive", "Drive"),
                        ],
                        default="knockout",
                        max_length=24,
                    ),
                ),
                (
                    "entry_kind",
                    models.CharField(
                        blank=True, choices=[("player", "Players"), ("pair", "Pairs"), ("team", "Teams")], max_length=16
                    ),
                ),
                (
                    "seeding",
                    models.CharField(
                        choices=[("rating", "By rating"), ("random", "At random")], default="rating", max_length=16
                    ),
                ),
                ("preset", models.CharField(max_length=32)),
                ("rules", models.JSONField()),
                ("match_kind", models.CharField(default="best-of", max_length=16)),
                ("match_length", models.PositiveSmallIntegerField(default=1)),
                ("online", models.BooleanField(default=False)),
                ("rated", models.BooleanField(default=True)),
                ("option_values", models.JSONField(default=dict)),
                ("scheme_values", models.JSONField(default=dict)),
                ("entry_open", models.BooleanField(default=True)),
                ("draft", models.JSONField(blank=True, null=True)),
                ("level", models.PositiveSmallIntegerField(blank=True, null=True)),
                ("division", models.CharField(blank=True, max_length=30)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("started_at", models.DateTimeField(blank=True, null=True)),
            ],
            options={
                "ordering": ["-pk"],
            },
        ),
        migrations.CreateModel(
            name="Import",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("worker", models.CharField(blank=True, max_length=32)),
                ("heard_at", models.DateTimeField(blank=True, null=True)),
                ("progress", models.FloatField(default=0)),
                (
                    "kind",
                    models.CharField(
                        choices=[("members", "Members"), ("results", "Past results"), ("fixtures", "Fixtures")],
                        max_length=16,
                    ),
                ),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("reading", "Reading"),
                            ("preview", "Not imported yet"),
                            ("saving", "Saving"),
                            ("rating", "Rating"),
                            ("done", "Imported"),
                            ("undoing", "Undoing"),
                            ("undone", "Undone"),
                        ],
                        default="reading",
                        max_length=16,
                    ),
                ),
                ("file_name", models.CharField(max_length=120)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("answers", models.JSONField(default=dict)),
                ("report", models.JSONField(default=dict)),
                ("changes", models.JSONField(default=dict)),
            ],
            options={
                "ordering": ["-pk"],
            },
        ),
        migrations.CreateModel(
            name="User",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("password", models.CharField(max_length=128, verbose_name="password")),
                ("last_login", models.DateTimeField(blank=True, null=True, verbose_name="last login")),
                (
                    "is_superuser",
                    models.BooleanField(
                        default=False,
                        help_text="Designates that this user has all permissions without explicitly assigning them.",
                        verbose_name="superuser status",
                    ),
                ),
                (
                    "username",
                    models.CharField(
                        error_messages={"unique": "A user with that username already exists."},
                        help_text="Required. 150 characters or fewer. Letters, digits and @/./+/-/_ only.",
                        max_length=150,
                        unique=True,
                        validators=[django.contrib.auth.validators.UnicodeUsernameValidator()],
                        verbose_name="username",
                    ),
                ),
                ("email", models.EmailField(blank=True, max_length=254, verbose_name="email address")),
                (
                    "is_staff",
                    models.BooleanField(
                        default=False,
                        help_text="Designates whether the user can log into this admin site.",
                        verbose_name="staff status",
                    ),
                ),
                (
                    "is_active",
                    models.BooleanField(
                        default=True,
                        help_text="Designates whether this user should be treated as active. Unselect this instead of deleting accounts.",
                        verbose_name="active",
                    ),
                ),
                ("date_joined", models.DateTimeField(default=django.utils.timezone.now, verbose_name="date joined")),
                ("name", models.CharField(blank=True, max_length=80)),
                ("may_found_clubs", models.BooleanField(default=False)),
                ("time_zone", models.CharField(blank=True, max_length=64)),
                ("muted_notices", models.JSONField(blank=True, default=list)),
                ("wants_mail", models.BooleanField(default=True)),
                (
                    "groups",
                    models.ManyToManyField(
                        blank=True,
                        help_text="The groups this user belongs to. A user will get all permissions granted to each of their groups.",
                        related_name="user_set",
                        related_query_name="user",
                        to="auth.group",
                        verbose_name="groups",
                    ),
                ),
                (
                    "user_permissions",
                    models.ManyToManyField(
                        blank=True,
                        help_text="Specific permissions for this user.",
                        related_name="user_set",
                        related_query_name="user",
                        to="auth.permission",
                        verbose_name="user permissions",
                    ),
                ),
            ],
            managers=[
                ("objects", django.contrib.auth.models.UserManager()),
            ],
        ),
        migrations.CreateModel(
            name="ApiToken",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("digest", models.CharField(max_length=64, unique=True)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="tokens", to=settings.AUTH_USER_MODEL
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Club",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=80)),
                ("slug", models.SlugField(unique=True)),
                ("is_public", models.BooleanField(default=True)),
                ("is_sample", models.BooleanField(default=False)),
                ("time_zone", models.CharField(default="UTC", max_length=64)),
                ("k_factor", models.FloatField(blank=True, null=True)),
                ("link_version", models.PositiveIntegerField(default=0)),
                ("feed_version", models.PositiveIntegerField(default=0)),
                ("revision", models.PositiveBigIntegerField(default=0)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
            ],
            options={
                "ordering": ["name", "pk"],
                "constraints": [
                    models.CheckConstraint(condition=models.Q(("k_factor__gt", 0)), name="club_k_is_positive")
                ],
            },
        ),
        migrations.CreateModel(
            name="AuditEntry",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("at", models.DateTimeField(auto_now_add=True)),
                ("action", models.CharField(max_length=40)),
                ("subject_type", models.CharField(max_length=40)),
                ("subject_id", models.PositiveBigIntegerField()),
                ("summary", models.TextField()),
                ("before", models.TextField(blank=True)),
                ("after", models.TextField(blank=True)),
                (
                    "actor",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "club",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="audit_entries", to="tournaments.club"
                    ),
                ),
            ],
            options={
                "ordering": ["-pk"],
            },
        ),
        migrations.CreateModel(
            name="Hall",
            fields=[
                (
                    "competition",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="hall",
                        serialize=False,
                        to="tournaments.competition",
                    ),
                ),
                ("tables", models.PositiveSmallIntegerField()),
                ("minutes", models.PositiveSmallIntegerField(blank=True, null=True)),
                ("check_in_open", models.BooleanField(default=True)),
                ("held", models.BooleanField(default=False)),
            ],
        ),
        migrations.AddField(
            model_name="competition",
            name="club",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="competitions", to="tournaments.club"
            ),
        ),
        migrations.CreateModel(
            name="Entry",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("title", models.CharField(blank=True, max_length=80)),
                ("seed", models.PositiveIntegerField(blank=True, null=True)),
                ("group", models.PositiveSmallIntegerField(default=1)),
                ("waiting", models.BooleanField(default=False)),
                ("withdrew_in", models.PositiveSmallIntegerField(blank=True, null=True)),
                ("struck_out", models.BooleanField(default=False)),
                ("checked_in", models.BooleanField(default=False)),
                ("paid", models.BooleanField(default=False)),
                ("blind_draw", models.BooleanField(default=False)),
                ("pinned_table", models.PositiveSmallIntegerField(blank=True, null=True)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "competition",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="entries",
                        to="tournaments.competition",
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="Entrant",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "competition",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="tournaments.competition"
                    ),
                ),
                (
                    "entry",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="entrants", to="tournaments.entry"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Deduction",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("points", models.PositiveSmallIntegerField()),
                ("reason", models.CharField(max_length=200)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "entry",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="deductions", to="tournaments.entry"
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.AddField(
            model_name="competition",
            name="champion",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="tournaments.entry",
            ),
        ),
        migrations.CreateModel(
            name="Honour",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("title", models.CharField(max_length=40)),
                (
                    "entry",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="honours", to="tournaments.entry"
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="Upload",
            fields=[
                (
                    "of",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="upload",
                        serialize=False,
                        to="tournaments.import",
                    ),
                ),
                ("content", models.BinaryField()),
            ],
        ),
        migrations.AddField(
            model_name="import",
            name="club",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="%(class)ss", to="tournaments.club"
            ),
        ),
        migrations.AddField(
            model_name="import",
            name="competition",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="imports",
                to="tournaments.competition",
            ),
        ),
        migrations.AddField(
            model_name="import",
            name="made_by",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.CreateModel(
            name="League",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=80)),
                (
                    "club",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="leagues", to="tournaments.club"
                    ),
                ),
            ],
            options={
                "ordering": ["name", "pk"],
            },
        ),
        migrations.CreateModel(
            name="Ledger",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("worker", models.CharField(blank=True, max_length=32)),
                ("heard_at", models.DateTimeField(blank=True, null=True)),
                ("progress", models.FloatField(default=0)),
                (
                    "state",
                    models.CharField(
                        choices=[("draft", "Draft"), ("current", "Current"), ("retired", "Retired")], max_length=8
                    ),
                ),
                ("stale_from", models.DateTimeField(blank=True, null=True)),
                ("stale_from_result", models.PositiveBigIntegerField(default=0)),
                (
                    "club",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="%(class)ss", to="tournaments.club"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Match",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("group", models.PositiveSmallIntegerField(default=1)),
                (
                    "bracket",
                    models.CharField(
                        choices=[
                            ("main", "Main"),
                            ("third", "Third"),
                            ("plate", "Plate"),
                            ("losers", "Losers"),
                            ("final", "Final"),
                        ],
                        default="main",
                        max_length=8,
                    ),
                ),
                ("round", models.PositiveSmallIntegerField()),
                ("number", models.PositiveIntegerField()),
                ("label", models.CharField(max_length=60)),
                ("online", models.BooleanField(default=False)),
                ("starts_at", models.DateTimeField(blank=True, null=True)),
                ("opens_at", models.DateTimeField(blank=True, null=True)),
                ("due_by", models.DateTimeField(blank=True, null=True)),
                ("postponed", models.BooleanField(default=False)),
                ("rearranged", models.BooleanField(default=False)),
                ("sequence", models.PositiveIntegerField(default=0)),
                ("told", models.BooleanField(default=False)),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("waiting", "Waiting"),
                            ("ready", "Ready"),
                            ("playing", "Playing"),
                            ("reported", "Reported"),
                            ("disputed", "Disputed"),
                            ("done", "Done"),
                            ("void", "Void"),
                        ],
                        default="waiting",
                        max_length=16,
                    ),
                ),
                (
                    "outcome",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("played", "Played"),
                            ("bye", "Bye"),
                            ("walkover", "Walkover"),
                            ("double-forfeit", "Double forfeit"),
                        ],
                        max_length=16,
                    ),
                ),
                ("attempt", models.PositiveIntegerField(default=1)),
                (
                    "winner",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="+",
                        to="tournaments.entry",
                    ),
                ),
            ],
            options={
                "ordering": ["stage_id", "number"],
            },
        ),
        migrations.CreateModel(
            name="Call",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("attempt", models.PositiveIntegerField()),
                ("table", models.PositiveSmallIntegerField()),
                ("called_at", models.DateTimeField()),
                ("ended_at", models.DateTimeField(blank=True, null=True)),
                (
                    "match",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="calls", to="tournaments.match"
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="Membership",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "role",
                    models.CharField(
                        choices=[
                            ("member", "Member"),
                            ("scorer", "Scorer"),
                            ("organiser", "Organiser"),
                            ("owner", "Owner"),
                        ],
                        default="member",
                        max_length=16,
                    ),
                ),
                ("joined_at", models.DateTimeField(auto_now_add=True)),
                (
                    "club",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="memberships", to="tournaments.club"
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="memberships",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Notice",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("fixture", "A new, moved or cancelled fixture"),
                            ("proposal", "A proposed time"),
                            ("reminder", "A reminder of a match or a deadline"),
                            ("turn", "My turn in a slow game"),
                            ("confirm", "A result to confirm"),
                            ("dispute", "A dispute, or a match that an organiser must settle"),
                            ("address", "Confirming an address"),
                        ],
                        max_length=16,
                    ),
                ),
                ("key", models.CharField(max_length=120)),
                ("text", models.TextField()),
                ("path", models.CharField(max_length=600)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("read_at", models.DateTimeField(blank=True, null=True)),
                ("mail_to", models.EmailField(blank=True, max_length=254)),
                ("mail_due_at", models.DateTimeField(blank=True, db_index=True, null=True)),
                ("mail_attempts", models.PositiveSmallIntegerField(default=0)),
                (
                    "club",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="notices",
                        to="tournaments.club",
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="notices",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "ordering": ["-pk"],
            },
        ),
        migrations.CreateModel(
            name="Pad",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("attempt", models.PositiveIntegerField()),
                ("taps", models.JSONField(default=list)),
                (
                    "match",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="pads", to="tournaments.match"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Player",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=80)),
                ("bot", models.CharField(blank=True, max_length=16)),
                ("start_rating", models.FloatField(default=1500.0)),
                ("email", models.EmailField(blank=True, max_length=254)),
                ("number", models.CharField(blank=True, max_length=20)),
                ("former_names", models.JSONField(blank=True, default=list)),
                ("anonymous", models.BooleanField(default=False)),
                ("staged", models.BooleanField(default=False)),
                ("link_version", models.PositiveIntegerField(default=0)),
                ("private_link_version", models.PositiveIntegerField(default=0)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "club",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="players", to="tournaments.club"
                    ),
                ),
                (
                    "imported_by",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="tournaments.import",
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="players",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "ordering": ["name", "pk"],
            },
        ),
        migrations.AddField(
            model_name="entry",
            name="players",
            field=models.ManyToManyField(
                related_name="entries", through="tournaments.Entrant", to="tournaments.player"
            ),
        ),
        migrations.AddField(
            model_name="entrant",
            name="player",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.RESTRICT, related_name="+", to="tournaments.player"
            ),
        ),
        migrations.CreateModel(
            name="Appearance",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "player",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="appearances",
                        to="tournaments.player",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Proposal",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("position", models.PositiveSmallIntegerField()),
                ("at", models.DateTimeField()),
                ("is_open", models.BooleanField(default=True)),
                (
                    "match",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="proposals", to="tournaments.match"
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="Rating",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("pool", models.CharField(choices=[("singles", "Singles"), ("pairs", "Pairs")], max_length=8)),
                ("value", models.FloatField()),
                ("games", models.PositiveIntegerField()),
                ("last_played_at", models.DateTimeField()),
                (
                    "ledger",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="tournaments.ledger",
                    ),
                ),
                (
                    "player",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="ratings", to="tournaments.player"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Report",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("position", models.PositiveSmallIntegerField()),
                ("score", models.JSONField()),
                ("reported_at", models.DateTimeField(auto_now=True)),
                (
                    "match",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="reports", to="tournaments.match"
                    ),
                ),
                (
                    "reported_by",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Result",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key", models.CharField(default=uuid.uuid4, max_length=80, unique=True)),
                ("attempt", models.PositiveIntegerField(blank=True, null=True)),
                (
                    "source",
                    models.CharField(choices=[("paper", "Paper"), ("live", "Live")], default="paper", max_length=16),
                ),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("offered", "Offered"),
                            ("reported", "Reported"),
                            ("disputed", "Disputed"),
                            ("staged", "Staged"),
                            ("stands", "Stands"),
                            ("cleared", "Cleared"),
                            ("record-only", "Record Only"),
                        ],
                        default="stands",
                        max_length=16,
                    ),
                ),
                ("rated", models.BooleanField(default=True)),
                ("played_at", models.DateTimeField()),
                ("entered_at", models.DateTimeField(auto_now_add=True)),
                ("processed", models.BooleanField(default=False)),
                ("rated_as_of", models.DateTimeField(blank=True, null=True)),
                (
                    "club",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="results",
                        to="tournaments.club",
                    ),
                ),
                (
                    "entered_by",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "imported_by",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="results",
                        to="tournaments.import",
                    ),
                ),
                (
                    "match",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="results",
                        to="tournaments.match",
                    ),
                ),
            ],
            options={
                "ordering": ["played_at", "pk"],
            },
        ),
        migrations.CreateModel(
            name="RatingChange",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("played_at", models.DateTimeField()),
                ("pool", models.CharField(choices=[("singles", "Singles"), ("pairs", "Pairs")], max_length=8)),
                (
                    "outcome",
                    models.CharField(choices=[("won", "Won"), ("drew", "Drew"), ("lost", "Lost")], max_length=4),
                ),
                ("before", models.FloatField()),
                ("after", models.FloatField()),
                ("games_before", models.PositiveIntegerField()),
                ("games", models.PositiveIntegerField()),
                ("won", models.PositiveIntegerField()),
                ("expected", models.FloatField()),
                ("k", models.FloatField()),
                (
                    "ledger",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="tournaments.ledger",
                    ),
                ),
                (
                    "player",
                    models.ForeignKey(
                        db_constraint=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="rating_changes",
                        to="tournaments.player",
                    ),
                ),
                (
                    "result",
                    models.ForeignKey(
                        db_constraint=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="rating_changes",
                        to="tournaments.result",
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="ResultSide",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("position", models.PositiveSmallIntegerField()),
                ("games", models.PositiveSmallIntegerField()),
                ("points", models.IntegerField(blank=True, null=True)),
                ("hang_jacks", models.PositiveSmallIntegerField(blank=True, null=True)),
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
                    "line_up",
                    models.ManyToManyField(
                        related_name="result_sides", through="tournaments.Appearance", to="tournaments.player"
                    ),
                ),
                (
                    "result",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="sides",
                        to="tournaments.result",
                    ),
                ),
            ],
            options={
                "ordering": ["result_id", "position"],
            },
        ),
        migrations.AddField(
            model_name="appearance",
            name="side",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="appearances",
                to="tournaments.resultside",
            ),
        ),
        migrations.CreateModel(
            name="Season",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=40)),
                ("closed_at", models.DateTimeField(blank=True, null=True)),
                ("time_zone", models.CharField(max_length=64)),
                ("starts_on", models.DateField()),
                (
                    "weekday",
                    models.PositiveSmallIntegerField(
                        choices=[
                            (0, "Monday"),
                            (1, "Tuesday"),
                            (2, "Wednesday"),
                            (3, "Thursday"),
                            (4, "Friday"),
                            (5, "Saturday"),
                            (6, "Sunday"),
                        ]
                    ),
                ),
                ("match_time", models.TimeField(default=datetime.time(20, 0))),
                ("weeks", models.PositiveSmallIntegerField(blank=True, null=True)),
                ("blank_weeks", models.JSONField(blank=True, default=list)),
                ("has_cup", models.BooleanField(default=False)),
                ("movers", models.PositiveSmallIntegerField(default=2)),
                ("window_days", models.PositiveSmallIntegerField(default=7)),
                ("grace_minutes", models.PositiveSmallIntegerField(default=15)),
                (
                    "at_deadline",
                    models.CharField(
                        choices=[
                            ("effort", "A side wins if only it proposed a time or sat down; otherwise both forfeit"),
                            ("forfeit", "Both sides forfeit"),
                            ("organiser", "An organiser decides"),
                        ],
                        default="effort",
                        max_length=16,
                    ),
                ),
                ("squad_limit", models.PositiveSmallIntegerField(blank=True, null=True)),
                ("rating_cap", models.PositiveSmallIntegerField(blank=True, null=True)),
                ("transfers", models.BooleanField(default=False)),
                (
                    "league",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="seasons", to="tournaments.league"
                    ),
                ),
                (
                    "previous",
                    models.OneToOneField(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="following",
                        to="tournaments.season",
                    ),
                ),
            ],
            options={
                "ordering": ["-starts_on", "-pk"],
            },
        ),
        migrations.AddField(
            model_name="import",
            name="season",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="imports",
                to="tournaments.season",
            ),
        ),
        migrations.AddField(
            model_name="competition",
            name="season",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="competitions",
                to="tournaments.season",
            ),
        ),
        migrations.CreateModel(
            name="Series",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=80)),
                ("place_points", models.JSONField(blank=True, default=list)),
                ("per_game", models.PositiveSmallIntegerField(default=0)),
                ("attendance", models.PositiveSmallIntegerField(default=0)),
                ("best", models.PositiveSmallIntegerField(blank=True, null=True)),
                (
                    "club",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="series", to="tournaments.club"
                    ),
                ),
                (
                    "competitions",
                    models.ManyToManyField(blank=True, related_name="series", to="tournaments.competition"),
                ),
            ],
            options={
                "verbose_name_plural": "series",
                "ordering": ["-pk"],
            },
        ),
        migrations.CreateModel(
            name="Side",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("position", models.PositiveSmallIntegerField()),
                (
                    "source",
                    models.CharField(
                        choices=[
                            ("seed", "Seed"),
                            ("winner", "Winner"),
                            ("loser", "Loser"),
                            ("first-loser", "First Loser"),
                            ("again", "Again"),
                            ("place", "Place"),
                        ],
                        default="seed",
                        max_length=16,
                    ),
                ),
                ("source_group", models.PositiveSmallIntegerField(blank=True, null=True)),
                ("source_rank", models.PositiveIntegerField(blank=True, null=True)),
                ("vacant", models.BooleanField(default=False)),
                ("forfeited", models.BooleanField(default=False)),
                (
                    "absence",
                    models.CharField(
                        blank=True, choices=[("no-show", "No Show"), ("withdrawn", "Withdrawn")], max_length=16
                    ),
                ),
                ("pinned", models.BooleanField(default=False)),
                ("games", models.PositiveSmallIntegerField(blank=True, null=True)),
                ("points", models.IntegerField(blank=True, null=True)),
                ("hang_jacks", models.PositiveIntegerField(blank=True, null=True)),
                (
                    "entry",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="sides",
                        to="tournaments.entry",
                    ),
                ),
                (
                    "match",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="sides", to="tournaments.match"
                    ),
                ),
                (
                    "partner",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="+",
                        to="tournaments.entry",
                    ),
                ),
                (
                    "source_match",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="feeds",
                        to="tournaments.match",
                    ),
                ),
            ],
            options={
                "ordering": ["match_id", "position"],
            },
        ),
        migrations.CreateModel(
            name="Pick",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("board", models.PositiveSmallIntegerField()),
                (
                    "player",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="tournaments.player"
                    ),
                ),
                (
                    "side",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="picks", to="tournaments.side"
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="Single",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("paid", models.BooleanField(default=False)),
                (
                    "player",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="tournaments.player"
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="Stage",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("number", models.PositiveSmallIntegerField()),
                (
                    "format",
                    models.CharField(
                        choices=[
                            ("knockout", "Knockout"),
                            ("double-knockout", "Double knockout"),
                            ("round-robin", "Round robin"),
                            ("swiss", "Swiss"),
                            ("own-fixtures", "Own fixtures"),
                            ("three-handed", "Three-handed tables"),
                            ("drive", "Drive"),
                        ],
                        max_length=24,
                    ),
                ),
                ("rounds", models.PositiveSmallIntegerField(blank=True, null=True)),
                ("closed", models.BooleanField(default=False)),
                (
                    "competition",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="stages", to="tournaments.competition"
                    ),
                ),
            ],
            options={
                "ordering": ["number"],
            },
        ),
        migrations.AddField(
            model_name="side",
            name="source_stage",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="feeds",
                to="tournaments.stage",
            ),
        ),
        migrations.AddField(
            model_name="match",
            name="stage",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="matches", to="tournaments.stage"
            ),
        ),
        migrations.CreateModel(
            name="Team",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=80)),
                (
                    "captain",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="captaincies",
                        to="tournaments.player",
                    ),
                ),
                (
                    "club",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="teams", to="tournaments.club"
                    ),
                ),
                ("squad", models.ManyToManyField(blank=True, related_name="teams", to="tournaments.player")),
            ],
            options={
                "ordering": ["name", "pk"],
            },
        ),
        migrations.AddField(
            model_name="entry",
            name="team",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.RESTRICT,
                related_name="entries",
                to="tournaments.team",
            ),
        ),
        migrations.CreateModel(
            name="Venue",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=80)),
                (
                    "club",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="venues", to="tournaments.club"
                    ),
                ),
            ],
            options={
                "ordering": ["name", "pk"],
            },
        ),
        migrations.AddField(
            model_name="match",
            name="venue",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="matches",
                to="tournaments.venue",
            ),
        ),
        migrations.AddField(
            model_name="entry",
            name="venue",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="entries",
                to="tournaments.venue",
            ),
        ),
        migrations.AddConstraint(
            model_name="user",
            constraint=models.UniqueConstraint(
                django.db.models.functions.text.Lower("username"), name="username_unique_in_any_case"
            ),
        ),
        migrations.AddIndex(
            model_name="auditentry",
            index=models.Index(fields=["subject_type", "subject_id"], name="audit_by_subject"),
        ),
        migrations.AddField(
            model_name="single",
            name="hall",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="singles", to="tournaments.hall"
            ),
        ),
        migrations.AddField(
            model_name="call",
            name="hall",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="calls", to="tournaments.hall"
            ),
        ),
        migrations.AddConstraint(
            model_name="ledger",
            constraint=models.UniqueConstraint(
                condition=models.Q(("state", "retired"), _negated=True),
                fields=("club", "state"),
                name="one_ledger_a_state",
            ),
        ),
        migrations.AddConstraint(
            model_name="membership",
            constraint=models.UniqueConstraint(fields=("club", "user"), name="one_role_a_club"),
        ),
        migrations.AddConstraint(
            model_name="notice",
            constraint=models.UniqueConstraint(fields=("user", "key"), name="told_once"),
        ),
        migrations.AddConstraint(
            model_name="pad",
            constraint=models.UniqueConstraint(fields=("match", "attempt"), name="one_pad_an_attempt"),
        ),
        migrations.AddConstraint(
            model_name="player",
            constraint=models.UniqueConstraint(fields=("club", "user"), name="one_player_an_account_a_club"),
        ),
        migrations.AddConstraint(
            model_name="player",
            constraint=models.CheckConstraint(
                condition=models.Q(("anonymous", False), ("user", None), _connector="OR"),
                name="the_anonymous_have_no_account",
            ),
        ),
        migrations.AddConstraint(
            model_name="player",
            constraint=models.CheckConstraint(
                condition=models.Q(("bot", ""), ("user", None), _connector="OR"), name="a_bot_has_no_account"
            ),
        ),
        migrations.AddConstraint(
            model_name="entrant",
            constraint=models.UniqueConstraint(fields=("competition", "player"), name="one_entry_a_player"),
        ),
        migrations.AddConstraint(
            model_name="rating",
            constraint=models.UniqueConstraint(fields=("ledger", "player", "pool"), name="one_rating_a_pool"),
        ),
        migrations.AddConstraint(
            model_name="report",
            constraint=models.UniqueConstraint(fields=("match", "position"), name="one_report_a_side"),
        ),
        migrations.AddIndex(
            model_name="result",
            index=models.Index(fields=["club", "played_at", "id"], name="results_in_order"),
        ),
        migrations.AddIndex(
            model_name="result",
            index=models.Index(condition=models.Q(("processed", False)), fields=["club"], name="results_to_process"),
        ),
        migrations.AddIndex(
            model_name="result",
            index=models.Index(
                condition=models.Q(("status", "reported"), ("status", "disputed"), _connector="OR"),
                fields=["club"],
                name="results_to_confirm",
            ),
        ),
        migrations.AddConstraint(
            model_name="result",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    models.Q(("attempt", None), ("match", None)),
                    models.Q(("attempt__isnull", False), ("match__isnull", False)),
                    _connector="OR",
                ),
                name="a_match_result_has_an_attempt",
            ),
        ),
        migrations.AddIndex(
            model_name="ratingchange",
            index=models.Index(fields=["ledger", "played_at", "result"], name="ledger_in_order"),
        ),
        migrations.AddConstraint(
            model_name="resultside",
            constraint=models.UniqueConstraint(fields=("result", "position"), name="result_positions_are_unique"),
        ),
        migrations.AddConstraint(
            model_name="appearance",
            constraint=models.UniqueConstraint(fields=("side", "player"), name="once_in_a_line_up"),
        ),
        migrations.AddIndex(
            model_name="import",
            index=models.Index(fields=["state"], name="imports_by_state"),
        ),
        migrations.AddConstraint(
            model_name="import",
            constraint=models.UniqueConstraint(
                condition=models.Q(("state__in", ["saving", "undoing"])),
                fields=("club",),
                name="one_import_writes_at_a_time",
            ),
        ),
        migrations.AddConstraint(
            model_name="competition",
            constraint=models.UniqueConstraint(fields=("season", "level"), name="one_division_a_level"),
        ),
        migrations.AddConstraint(
            model_name="pick",
            constraint=models.UniqueConstraint(fields=("side", "player"), name="one_table_a_player"),
        ),
        migrations.AddConstraint(
            model_name="stage",
            constraint=models.UniqueConstraint(fields=("competition", "number"), name="stage_numbers_are_unique"),
        ),
        migrations.AddConstraint(
            model_name="side",
            constraint=models.UniqueConstraint(fields=("match", "position"), name="side_positions_are_unique"),
        ),
        migrations.AddConstraint(
            model_name="side",
            constraint=models.CheckConstraint(
                condition=models.Q(("vacant", False), ("entry", None), _connector="OR"),
                name="a_vacant_side_has_no_entry",
            ),
        ),
        migrations.AddConstraint(
            model_name="side",
            constraint=models.CheckConstraint(
                condition=models.Q(("source__in", ["seed", "place"]), ("source_match__isnull", False), _connector="OR"),
                name="a_winner_or_loser_comes_from_a_match",
            ),
        ),
        migrations.AddIndex(
            model_name="match",
            index=models.Index(condition=models.Q(("online", True)), fields=["state"], name="online_matches_by_state"),
        ),
        migrations.AddIndex(
            model_name="match",
            index=models.Index(fields=["state", "starts_at"], name="matches_by_state"),
        ),
        migrations.AddIndex(
            model_name="match",
            index=models.Index(fields=["told", "state"], name="matches_to_tell"),
        ),
        migrations.AddConstraint(
            model_name="match",
            constraint=models.UniqueConstraint(fields=("stage", "number"), name="match_numbers_are_unique"),
        ),
        migrations.AddConstraint(
            model_name="match",
            constraint=models.CheckConstraint(
                condition=models.Q(("winner", None), ("state", "done"), _connector="OR"),
                name="no_winner_before_the_end",
            ),
        ),
        migrations.AddConstraint(
            model_name="entry",
            constraint=models.UniqueConstraint(fields=("competition", "seed"), name="seeds_are_unique"),
        ),
        migrations.AddConstraint(
            model_name="single",
            constraint=models.UniqueConstraint(fields=("hall", "player"), name="alone_once"),
        ),
        migrations.AddConstraint(
            model_name="call",
            constraint=models.UniqueConstraint(
                condition=models.Q(("ended_at", None)), fields=("hall", "table"), name="one_match_a_table"
            ),
        ),
        migrations.AddConstraint(
            model_name="call",
            constraint=models.UniqueConstraint(
                condition=models.Q(("ended_at", None)), fields=("match",), name="one_table_a_match"
            ),
        ),
    ]
