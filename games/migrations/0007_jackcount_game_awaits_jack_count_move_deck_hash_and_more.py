from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("games", "0006_table_bot_seed_table_first_deal_table_set_deals_and_more"),
        ("tournaments", "0042_alter_ratingchange_won"),
    ]

    operations = [
        migrations.CreateModel(
            name="JackCount",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("measure", models.CharField(max_length=16, unique=True)),
                ("hands", models.PositiveBigIntegerField(default=0)),
                ("seen", models.PositiveBigIntegerField(default=0)),
                ("expected", models.FloatField(default=0)),
                ("variance", models.FloatField(default=0)),
            ],
        ),
        migrations.AddField(
            model_name="game",
            name="awaits_jack_count",
            field=models.BooleanField(default=True),
        ),
        migrations.AddField(
            model_name="move",
            name="deck_hash",
            field=models.CharField(blank=True, db_default="", default="", max_length=64),
        ),
        migrations.AddField(
            model_name="move",
            name="salt",
            field=models.CharField(blank=True, db_default="", default="", max_length=32),
        ),
        migrations.AddField(
            model_name="table",
            name="deck_hash",
            field=models.CharField(blank=True, default="", max_length=64),
        ),
        migrations.AddField(
            model_name="table",
            name="is_lesson",
            field=models.BooleanField(default=False),
        ),
        migrations.AddIndex(
            model_name="game",
            index=models.Index(condition=models.Q(("awaits_jack_count", True)), fields=["id"], name="uncounted_games"),
        ),
    ]
