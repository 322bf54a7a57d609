import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("tournaments", "0040_remove_joinrequest_competition_and_more"),
    ]

    operations = [
        migrations.RemoveField(
            model_name="pushmessage",
            name="created_at",
        ),
        migrations.AddField(
            model_name="pushmessage",
            name="expires_at",
            field=models.DateTimeField(default=django.utils.timezone.now),
        ),
        migrations.AlterField(
            model_name="pushmessage",
            name="subscription",
            field=models.ForeignKey(
                db_constraint=False,
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="messages",
                to="tournaments.pushsubscription",
            ),
        ),
    ]
