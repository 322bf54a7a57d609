"""Carries over a restore each account's ways back in, and what hosts and owners have decided since the backup."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import timedelta
from typing import Any, TypeAlias

from allauth.account.models import EmailAddress
from django.db import connection
from django.utils import timezone

from games.tables import former_members
from overview.club_status import STATUS_FIELDS
from overview.deletion import accounts, clubs
from tournaments.models import Club, Notice, User
from tournaments.models.accounts import Revocation
from tournaments.models.hosting import HostAction

Kind = Revocation.Kind
#: Some columns of a table, by each row's id.
Rows: TypeAlias = dict[int, dict[str, Any]]

#: A restored club that was deleted is kept for at least this long, because it may have been taken back since.
_TIME_AFTER_RESTORE = timedelta(days=7)
#: The fields of an account that each kind of revocation concerns.
_ACCOUNT_FIELDS = {
    Kind.ACCOUNT: ("is_active", "is_host", "may_found_clubs", "listing"),
    Kind.RECOVERY: ("recovery_digest", "recovery_at"),
    Kind.ADDRESS: ("email",),
}


@dataclass
class Standing:
    """The accounts and clubs of the database that is being replaced."""

    accounts: Rows
    clubs: Rows


def read() -> Standing | None:
    """Return the current standing, or None if the database is from a release that had no hosts."""
    if HostAction._meta.db_table not in connection.introspection.table_names():
        return None
    fields = [field for names in _ACCOUNT_FIELDS.values() for field in names]
    return Standing(
        {row.pop("pk"): row for row in User.objects.values("pk", *fields)},
        {row.pop("pk"): row for row in Club.objects.order_by().values("pk", *STATUS_FIELDS)},
    )


def end_reset_links() -> None:
    """End every link that resets a password. Any of them may have been used since, and another is easy to get."""
    User.objects.exclude(reset_nonce="").update(reset_nonce="")
    Notice.objects.filter(kind=Notice.Kind.RESET).exclude(mail_due_at=None).update(mail_due_at=None)


def put_off_purges() -> None:
    earliest = timezone.now() + _TIME_AFTER_RESTORE
    Club.objects.filter(purge_at__lt=earliest).update(purge_at=earliest)


def free_usernames(standing: Standing, subjects: Mapping[str, Iterable[str]]) -> None:
    """Rename the accounts that are to be deleted again, since a newer owner or host may have taken the username."""
    for user in _deleted_accounts(standing, subjects):
        User.objects.filter(pk=user.pk).update(username=f"deleted {user.pk}", username_key=f" {user.pk}")


def missing_hosts(standing: Standing, subjects: Mapping[str, Iterable[str]]) -> list[int]:
    """Return the ids of the current hosts whose accounts are newer than the backup."""
    hosts = {pk for pk in map(int, subjects[Kind.ACCOUNT]) if standing.accounts.get(pk, {}).get("is_host")}
    return sorted(hosts - set(User.objects.filter(pk__in=hosts).values_list("pk", flat=True)))


def carry_over(standing: Standing, subjects: Mapping[str, Iterable[str]]) -> None:
    """Give each account and club that is named in a later revocation the standing that it had before the restore."""
    for kind, fields in _ACCOUNT_FIELDS.items():
        for user_id in map(int, subjects[kind]):
            if current := standing.accounts.get(user_id):
                User.objects.filter(pk=user_id).update(**{field: current[field] for field in fields})
    for user in User.objects.filter(pk__in=list(subjects[Kind.ADDRESS])):
        EmailAddress.objects.filter(user=user).delete()
        if user.email:
            EmailAddress.objects.create(user=user, email=user.email.lower(), verified=True, primary=True)
    for club_id in map(int, subjects[Kind.CLUB]):
        if current := standing.clubs.get(club_id):
            Club.objects.filter(pk=club_id).update(**current)
        elif club := Club.objects.filter(pk=club_id).first():
            _delete_again(club)
    put_off_purges()
    for user in _deleted_accounts(standing, subjects):
        former_members.free_seats(user, even_in_play=True)
        # If they chose to erase their name, each of their players has a revocation of its own.
        accounts.remove_account(user, erase_name=False)


def _deleted_accounts(standing: Standing, subjects: Mapping[str, Iterable[str]]) -> list[User]:
    return list(User.objects.filter(pk__in=set(map(int, subjects[Kind.ACCOUNT])) - standing.accounts.keys()))


def _delete_again(club: Club) -> None:
    """Close a club that has been removed since the backup. Its owners get a new grace period, in case that is why."""
    wants_public, club.purge_at = club.wants_public, timezone.now() + clubs.GRACE
    club.choose_public(wants_public)
    club.save(update_fields=STATUS_FIELDS)
