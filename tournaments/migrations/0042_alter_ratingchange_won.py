from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("tournaments", "0041_remove_pushmessage_created_at_pushmessage_expires_at_and_more"),
    ]

    operations = [
        migrations.AlterField(
            model_name="ratingchange",
            name="won",
            field=models.FloatField(),
        ),
    ]
