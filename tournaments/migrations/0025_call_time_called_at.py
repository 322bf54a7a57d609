from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("tournaments", "0024_apitoken_ending_apitoken_name_user_is_host_and_more"),
    ]

    operations = [
        migrations.AddField(
            model_name="call",
            name="time_called_at",
            field=models.DateTimeField(blank=True, null=True),
        ),
    ]
