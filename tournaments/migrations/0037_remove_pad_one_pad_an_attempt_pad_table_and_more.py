from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("tournaments", "0036_feature_the_front_pages_clubs"),
    ]

    operations = [
        migrations.RemoveConstraint(
            model_name="pad",
            name="one_pad_an_attempt",
        ),
        migrations.AddField(
            model_name="pad",
            name="table",
            field=models.PositiveSmallIntegerField(default=0),
        ),
        migrations.AddConstraint(
            model_name="pad",
            constraint=models.UniqueConstraint(fields=("match", "attempt", "table"), name="one_pad_a_table"),
        ),
    ]
