from django.apps.registry import Apps
from django.db import migrations, models
from django.db.backends.base.schema import BaseDatabaseSchemaEditor


def link_named_players(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    """A notice's key ends with the id of its friendly or its match, which says whom it may name."""
    notices = apps.get_model("tournaments", "Notice").objects.using(schema_editor.connection.alias)
    players = apps.get_model("tournaments", "Player")._base_manager.using(schema_editor.connection.alias)
    for notice in notices.exclude(kind__in=["turn", "address"]).iterator():
        occasion, _, subject = notice.key.rpartition(":")
        if occasion == "friendly":
            notice.players.set(players.filter(appearances__side__result=int(subject)).distinct())
        else:
            entered = players.filter(entries__competition__stages__matches=int(subject))
            named = (each for each in entered if any(name in notice.text for name in [each.name, *each.former_names]))
            notice.players.set(named)


class Migration(migrations.Migration):
    dependencies = [
        ("tournaments", "0003_submissions"),
    ]

    operations = [
        migrations.AddField(
            model_name="notice",
            name="mail_error",
            field=models.CharField(blank=True, max_length=200),
        ),
        migrations.AddField(
            model_name="notice",
            name="players",
            field=models.ManyToManyField(blank=True, related_name="mentions", to="tournaments.player"),
        ),
        migrations.AlterField(
            model_name="notice",
            name="kind",
            field=models.CharField(
                choices=[
                    ("fixture", "A new, moved or cancelled fixture"),
                    ("proposal", "A proposed time"),
                    ("reminder", "A reminder of a match or a deadline"),
                    ("turn", "My turn in a slow game"),
                    ("confirm", "A result to confirm"),
                    ("dispute", "A dispute, or a match that an organiser must settle"),
                    ("member", "A new member who needs an organiser’s help"),
                    ("address", "Confirming an address"),
                ],
                max_length=16,
            ),
        ),
        migrations.RunPython(link_named_players, migrations.RunPython.noop),
    ]
