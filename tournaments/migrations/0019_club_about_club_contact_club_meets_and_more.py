from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("tournaments", "0018_call_size_hall_room"),
    ]

    operations = [
        migrations.AddField(
            model_name="club",
            name="about",
            field=models.TextField(blank=True),
        ),
        migrations.AddField(
            model_name="club",
            name="contact",
            field=models.CharField(blank=True, max_length=200),
        ),
        migrations.AddField(
            model_name="club",
            name="meets",
            field=models.CharField(blank=True, max_length=200),
        ),
        migrations.AddField(
            model_name="club",
            name="takes_requests",
            field=models.BooleanField(default=True),
        ),
        migrations.AddField(
            model_name="player",
            name="phone",
            field=models.CharField(blank=True, max_length=40),
        ),
    ]
