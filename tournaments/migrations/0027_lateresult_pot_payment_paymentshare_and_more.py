import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("tournaments", "0026_newspost_joinrequest_squadrequest"),
    ]

    operations = [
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
                (
                    "deductions",
                    models.ManyToManyField(blank=True, related_name="late_results", to="tournaments.deduction"),
                ),
            ],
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
                (
                    "competition",
                    models.OneToOneField(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="pot",
                        to="tournaments.competition",
                    ),
                ),
                (
                    "season",
                    models.OneToOneField(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="pot",
                        to="tournaments.season",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Payment",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("amount", models.BigIntegerField()),
                ("note", models.CharField(blank=True, max_length=80)),
                ("recorded_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("taken_back_at", models.DateTimeField(blank=True, null=True)),
                (
                    "pot",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="payments", to="tournaments.pot"
                    ),
                ),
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
                (
                    "payment",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="shares", to="tournaments.payment"
                    ),
                ),
                (
                    "player",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="payment_shares",
                        to="tournaments.player",
                    ),
                ),
                (
                    "team",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="payment_shares",
                        to="tournaments.team",
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
                "constraints": [
                    models.CheckConstraint(
                        condition=models.Q(
                            models.Q(("player", None), ("team__isnull", False)),
                            models.Q(("player__isnull", False), ("team", None)),
                            _connector="OR",
                        ),
                        name="a_share_is_a_players_or_a_teams",
                    )
                ],
            },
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
    ]
