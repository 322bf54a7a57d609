from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("tournaments", "0021_season_approves_players"),
    ]

    operations = [
        migrations.AlterField(
            model_name="notice",
            name="kind",
            field=models.CharField(
                choices=[
                    ("fixture", "A new, moved or cancelled fixture"),
                    ("proposal", "A proposed time"),
                    ("reminder", "A reminder of a match or a deadline"),
                    ("turn", "My turn in a slow game"),
                    ("confirm", "A result to confirm"),
                    ("dispute", "A dispute, or a match that an organiser must settle"),
                    ("member", "A request to join a club or a squad, or its answer"),
                    ("news", "News from my clubs"),
                    ("address", "Confirming an address"),
                ],
                max_length=16,
            ),
        ),
    ]
