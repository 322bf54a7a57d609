from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("games", "0009_seataccuracy"),
        ("tournaments", "0044_partnersearch"),
    ]

    operations = [
        migrations.AddField(
            model_name="game",
            name="awaits_accuracy",
            field=models.BooleanField(default=True),
        ),
        migrations.AddIndex(
            model_name="game",
            index=models.Index(
                condition=models.Q(("awaits_accuracy", True)), fields=["id"], name="games_awaiting_accuracy"
            ),
        ),
    ]
