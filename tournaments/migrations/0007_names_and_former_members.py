import django.db.models.deletion
from django.apps.registry import Apps
from django.conf import settings
from django.db import migrations, models

import tournaments.models.accounts
import tournaments.models.collation


def fill_username_keys(apps: Apps, schema_editor: object) -> None:
    """SQLite let two accounts be Émile and émile. Both keep their usernames, and the earlier one has the plain key."""
    model = apps.get_model("tournaments", "User")
    users, taken = list(model.objects.order_by("pk").only("username")), set()
    for user in users:
        key = tournaments.models.accounts.username_key(user.username)
        user.username_key = f"{key} {user.pk}" if key in taken else key
        taken.add(key)
    model.objects.bulk_update(users, ["username_key"], batch_size=200)


class Migration(migrations.Migration):
    dependencies = [
        ("auth", "0012_alter_user_first_name_max_length"),
        ("tournaments", "0006_absent_entries_and_match_changes"),
    ]

    operations = [
        migrations.CreateModel(
            name="FormerMember",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("barred", models.BooleanField(default=False)),
            ],
            options={
                "ordering": ["-pk"],
            },
        ),
        migrations.CreateModel(
            name="ErasedDetail",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("digest", models.CharField(max_length=64)),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="Mention",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("number", models.PositiveSmallIntegerField()),
                ("name", models.TextField()),
            ],
            options={
                "ordering": ["entry_id", "number"],
            },
        ),
        migrations.AlterModelOptions(
            name="club",
            options={"ordering": ["sort_key", "pk"]},
        ),
        migrations.AlterModelOptions(
            name="player",
            options={"ordering": ["sort_key", "pk"]},
        ),
        migrations.AlterModelOptions(
            name="team",
            options={"ordering": ["sort_key", "pk"]},
        ),
        migrations.AlterModelOptions(
            name="venue",
            options={"ordering": ["sort_key", "pk"]},
        ),
        migrations.AlterModelManagers(
            name="user",
            managers=[],
        ),
        migrations.RemoveConstraint(
            model_name="user",
            name="username_unique_in_any_case",
        ),
        migrations.AddField(
            model_name="auditentry",
            name="anonymous_actor",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="tournaments.player",
            ),
        ),
        migrations.AddField(
            model_name="club",
            name="sort_key",
            field=tournaments.models.collation.SortKeyField(default="", editable=False),
        ),
        migrations.AddField(
            model_name="membership",
            name="links_seen",
            field=models.ManyToManyField(blank=True, related_name="link_seen_by", to="tournaments.player"),
        ),
        migrations.AddField(
            model_name="player",
            name="sort_key",
            field=tournaments.models.collation.SortKeyField(default="", editable=False),
        ),
        migrations.AddField(
            model_name="team",
            name="sort_key",
            field=tournaments.models.collation.SortKeyField(default="", editable=False),
        ),
        migrations.AddField(
            model_name="user",
            name="username_key",
            field=tournaments.models.accounts.UsernameKeyField(default="", editable=False),
        ),
        migrations.AddField(
            model_name="venue",
            name="sort_key",
            field=tournaments.models.collation.SortKeyField(default="", editable=False),
        ),
        migrations.RunPython(fill_username_keys, migrations.RunPython.noop),
        migrations.AddConstraint(
            model_name="user",
            constraint=models.UniqueConstraint(fields=("username_key",), name="username_keys_are_unique"),
        ),
        migrations.AddField(
            model_name="formermember",
            name="club",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="former_members", to="tournaments.club"
            ),
        ),
        migrations.AddField(
            model_name="formermember",
            name="player",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="former_members",
                to="tournaments.player",
            ),
        ),
        migrations.AddField(
            model_name="formermember",
            name="user",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="former_members", to=settings.AUTH_USER_MODEL
            ),
        ),
        migrations.AddField(
            model_name="eraseddetail",
            name="player",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="erased_details", to="tournaments.player"
            ),
        ),
        migrations.AddField(
            model_name="mention",
            name="entry",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="mentions",
                to="tournaments.auditentry",
            ),
        ),
        migrations.AddField(
            model_name="mention",
            name="player",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="log_mentions",
                to="tournaments.player",
            ),
        ),
        migrations.AddField(
            model_name="mention",
            name="user",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddConstraint(
            model_name="mention",
            constraint=models.UniqueConstraint(fields=("entry", "number"), name="mention_numbers_are_unique"),
        ),
    ]
