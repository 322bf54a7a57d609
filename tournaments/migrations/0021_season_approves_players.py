from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("tournaments", "0020_season_deducts_since_season_late_deduction_and_more"),
    ]

    operations = [
        migrations.AddField(
            model_name="season",
            name="approves_players",
            field=models.BooleanField(default=False),
        ),
    ]
