import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("games", "0005_closurepause"),
    ]

    operations = [
        migrations.AddField(
            model_name="table",
            name="bot_seed",
            field=models.CharField(blank=True, default="", max_length=32),
        ),
        migrations.AddField(
            model_name="table",
            name="deal_set",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="tables",
                to="games.dealset",
            ),
        ),
        migrations.AddField(
            model_name="table",
            name="first_deal",
            field=models.PositiveSmallIntegerField(default=1),
        ),
        migrations.AddField(
            model_name="table",
            name="set_deals",
            field=models.JSONField(blank=True, default=list),
        ),
    ]
