"""Makes room for a deck that has Jokers."""

from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("games", "0004_matchmaking_duplicate_and_accuracy")]
    operations = [
        migrations.AlterField(model_name="deal", name="deck", field=models.TextField()),
        migrations.AlterField(model_name="move", name="text", field=models.TextField()),
    ]
