from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("games", "0010_game_awaits_accuracy_game_games_awaiting_accuracy"),
    ]

    operations = [
        migrations.AddField(
            model_name="contender",
            name="bot",
            field=models.CharField(blank=True, default="", max_length=16),
        ),
    ]
