from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("tournaments", "0013_mark_what_withdrawn_entries_gave_up"),
    ]

    operations = [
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
                ],
                max_length=16,
            ),
        ),
    ]
