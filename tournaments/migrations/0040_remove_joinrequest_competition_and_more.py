from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [
        ("tournaments", "0039_alter_notice_kind"),
    ]

    operations = [
        migrations.RemoveField(
            model_name="joinrequest",
            name="competition",
        ),
        migrations.RemoveField(
            model_name="joinrequest",
            name="partner",
        ),
        migrations.RemoveField(
            model_name="joinrequest",
            name="team_name",
        ),
    ]
