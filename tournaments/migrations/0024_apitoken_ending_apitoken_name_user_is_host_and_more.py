from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("tournaments", "0023_alter_notice_kind"),
    ]

    operations = [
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
    ]
