from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("tournaments", "0019_club_about_club_contact_club_meets_and_more"),
    ]

    operations = [
        migrations.AddField(
            model_name="season",
            name="deducts_since",
            field=models.DateTimeField(blank=True, null=True),
        ),
        migrations.AddField(
            model_name="season",
            name="late_deduction",
            field=models.PositiveSmallIntegerField(blank=True, null=True),
        ),
        migrations.AddField(
            model_name="season",
            name="reminds_captains",
            field=models.BooleanField(default=True),
        ),
        migrations.AddField(
            model_name="season",
            name="result_days",
            field=models.PositiveSmallIntegerField(default=3),
        ),
        migrations.AddField(
            model_name="season",
            name="result_from",
            field=models.CharField(
                choices=[("home", "The home side"), ("both", "Either side, and both are at fault if neither does")],
                default="home",
                max_length=8,
            ),
        ),
    ]
