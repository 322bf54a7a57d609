from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("tournaments", "0042_alter_ratingchange_won"),
    ]

    operations = [
        migrations.AddField(
            model_name="club",
            name="has_weekly_deals",
            field=models.BooleanField(default=False),
        ),
    ]
