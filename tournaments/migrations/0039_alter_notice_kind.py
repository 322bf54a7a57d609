from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("tournaments", "0038_alter_competition_format_alter_stage_format"),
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
    ]
