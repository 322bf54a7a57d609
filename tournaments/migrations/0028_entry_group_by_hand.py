from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("tournaments", "0027_lateresult_pot_payment_paymentshare_and_more"),
    ]

    operations = [
        migrations.AddField(
            model_name="entry",
            name="group_by_hand",
            field=models.PositiveSmallIntegerField(blank=True, null=True),
        ),
    ]
