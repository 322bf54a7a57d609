from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("tournaments", "0032_sitetext_club_is_suspended_club_listing_and_more"),
    ]

    operations = [
        migrations.AddField(
            model_name="payment",
            name="is_waiver",
            field=models.BooleanField(default=False),
        ),
    ]
