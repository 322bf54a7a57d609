"""Drops the second index that PostgreSQL kept of the results' keys. The keys stay unique."""

import uuid

from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("tournaments", "0021_pack_rating_changes"),
    ]

    operations = [
        migrations.AlterField(
            model_name="result",
            name="key",
            field=models.CharField(default=uuid.uuid4, max_length=80),
        ),
        migrations.AddConstraint(
            model_name="result",
            constraint=models.UniqueConstraint(fields=("key",), name="result_keys_are_unique"),
        ),
    ]
