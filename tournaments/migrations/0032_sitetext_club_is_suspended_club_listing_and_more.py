import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("tournaments", "0031_cardline_cardplayer_cardline_one_line_a_tap_and_more"),
    ]

    operations = [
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
            name="was_public",
            field=models.BooleanField(default=False),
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
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="host_actions",
                        to="tournaments.club",
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="host_actions",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "ordering": ["-pk"],
            },
        ),
    ]
