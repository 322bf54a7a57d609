from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("tournaments", "0033_payment_is_waiver"),
    ]

    operations = [
        migrations.AddField(
            model_name="series",
            name="adds_up",
            field=models.CharField(
                blank=True,
                choices=[("game_points_for", "Points scored"), ("game_point_difference", "Points difference")],
                default="",
                max_length=24,
            ),
        ),
    ]
