from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("tournaments", "0009_hall_resumes_and_repeats"),
    ]

    operations = [
        migrations.CreateModel(
            name="Revocation",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("token", "Token"),
                            ("session", "Session"),
                            ("password", "Password"),
                            ("membership", "Membership"),
                            ("claim", "Claim"),
                            ("player", "Player"),
                            ("erasure", "Erasure"),
                        ],
                        max_length=16,
                    ),
                ),
                ("subject", models.CharField(max_length=64)),
                ("at", models.DateTimeField()),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("kind", "subject"), name="one_revocation_a_subject")],
            },
        ),
    ]
