"""Copy confirmed and waiting e-mail addresses into allauth's tables."""

import secrets
from datetime import timedelta

from django.apps.registry import Apps
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor
from django.utils import timezone


def copy_confirmed_addresses(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    address = apps.get_model("account", "EmailAddress")
    users = apps.get_model("tournaments", "User").objects.exclude(email="").filter(emailaddress=None)
    address.objects.bulk_create(
        (address(user=user, email=user.email.lower(), verified=True, primary=True) for user in users), batch_size=200
    )


def copy_waiting_addresses(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    """Mail a new link to each address whose link was still valid, because allauth cannot read the old links."""
    addresses = apps.get_model("account", "EmailAddress").objects
    notices, now = apps.get_model("tournaments", "Notice").objects, timezone.now()
    links = notices.filter(kind="address", created_at__gt=now - timedelta(days=7))
    for link in {link.user_id: link for link in links.order_by("pk")}.values():
        # An address that has had a notice since its link was confirmed, even if its owner has now removed it.
        if notices.filter(user=link.user_id, mail_to=link.mail_to, pk__gt=link.pk).exists():
            continue
        address, is_waiting = addresses.get_or_create(user_id=link.user_id, email=link.mail_to.lower())
        if is_waiting:
            key = secrets.token_hex(32)
            address.emailconfirmation_set.create(key=key, sent=now)
            notices.filter(user=link.user_id, kind="address").update(mail_due_at=None, mail_error="")
            notices.create(
                user_id=link.user_id,
                kind="address",
                key=f"address:{key}",
                text=link.text,
                path=f"/account/address/{key}/",
                read_at=now,
                mail_to=link.mail_to,
                mail_due_at=now,
            )


class Migration(migrations.Migration):
    dependencies = [("tournaments", "0015_exports"), ("account", "0009_emailaddress_unique_primary_email")]

    operations = [
        # Accounts may share an address. allauth made this index where it was migrated with ACCOUNT_UNIQUE_EMAIL on.
        migrations.RunSQL("DROP INDEX IF EXISTS unique_verified_email", migrations.RunSQL.noop),
        migrations.RunPython(copy_confirmed_addresses, migrations.RunPython.noop),
        migrations.RunPython(copy_waiting_addresses, migrations.RunPython.noop),
    ]
