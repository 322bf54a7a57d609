from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("tournaments", "0044_partnersearch"),
    ]

    operations = [
        migrations.AddField(
            model_name="competition",
            name="closes_at",
            field=models.DateTimeField(blank=True, null=True),
        ),
    ]
