"""Makes sure that restoring a backup gives nobody back the access that was taken from them since it was made."""

import logging
from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from django.contrib.sessions.models import Session
from django.db import DatabaseError, connection, transaction
from django.db.models import F

from allfours.backups import standing
from core.errors import Refusal
from overview.players.privacy import erase_player
from tournaments.clubs import claims, private_links, roles
from tournaments.models import ApiToken, Club, Membership, Player, Role, User
from tournaments.models.accounts import Revocation
from tournaments.models.clubs import FormerMember

logger = logging.getLogger(__name__)

Kind = Revocation.Kind

#: Raising one of these version fields makes the old link or calendar feed stop working.
_COUNTERS: dict[type[Club] | type[Player], tuple[str, ...]] = {
    Club: ("link_version", "feed_version"),
    Player: ("link_version", "private_link_version"),
}
_ACCOUNT_FIELDS = ("username", "name", "password", "date_joined", "is_active")


@dataclass
class Revoked:
    """The access rights in the database that is being replaced.

    Only the columns needed are read, since another release may have made that database.
    """

    #: For clubs and for players, each row's id, time of creation and link counters.
    counters: dict[type[Club] | type[Player], list[tuple[Any, ...]]]
    accounts: dict[int, dict[str, Any]]
    #: Each member's role, by club id and user id.
    roles: dict[tuple[int, int], str]
    #: The id of each player's account, by player id.
    links: dict[int, int]
    barred: set[tuple[int, int]]
    private_clubs: set[int]
    revocations: list[tuple[str, str, datetime]]
    statuses: standing.Standing | None


def read() -> Revoked | None:
    """Return the current accounts, roles, link counters and revocations, or None if the database cannot be read."""
    try:
        tables = connection.introspection.table_names()
        barred = FormerMember.objects.filter(barred=True).values_list("club", "user")
        revocations = Revocation.objects.order_by("at").values_list("kind", "subject", "at")
        return Revoked(
            {
                model: list(model._base_manager.order_by().values_list("pk", "created_at", *fields))
                for model, fields in _COUNTERS.items()
            },
            {row["pk"]: row for row in User.objects.values("pk", *_ACCOUNT_FIELDS)},
            {(club, user): role for club, user, role in Membership.objects.values_list("club", "user", "role")},
            dict(Player.objects.order_by().exclude(user=None).values_list("pk", "user")),
            set(barred) if FormerMember._meta.db_table in tables else set(),
            set(Club.objects.order_by().filter(is_public=False).values_list("pk", flat=True)),
            list(revocations) if Revocation._meta.db_table in tables else [],
            standing.read(),
        )
    except DatabaseError:
        logger.warning("The database that is being replaced cannot be read, so its revocations are not carried over.")
        return None


@transaction.atomic
def carry_over(revoked: Revoked | None) -> None:
    """Revoke again, in the restored database, whatever was revoked after the backup was made."""
    standing.end_reset_links()
    standing.put_off_purges()
    if revoked is None or not _is_same_site(revoked):
        return
    known = {(kind, subject): at for kind, subject, at in Revocation.objects.values_list("kind", "subject", "at")}
    later = [
        (kind, key, at) for kind, key, at in revoked.revocations if (kind, key) not in known or known[kind, key] < at
    ]
    subjects = defaultdict(list)
    for kind, subject, _ in later:
        subjects[kind].append(subject)

    if revoked.statuses:
        standing.free_usernames(revoked.statuses, subjects)
    _end_sign_ins(revoked, subjects)
    Club.objects.filter(pk__in=revoked.private_clubs & set(map(int, subjects[Kind.VISITORS]))).update(is_public=False)
    for club_id, user_id in map(_ids, subjects[Kind.MEMBERSHIP]):
        _end_role(revoked, club_id, user_id)
    for player_id, user_id in map(_ids, subjects[Kind.CLAIM]):
        if revoked.links.get(player_id) != user_id and (user := User.objects.filter(pk=user_id).first()):
            claims.release_player(player_id, user)
    for player_id in map(int, subjects[Kind.PLAYER]):
        private_links.replace_links(Player.objects.filter(pk=player_id))
        Player.objects.filter(pk=player_id).update(link_version=F("link_version") + 1)
    if revoked.statuses:
        # Without its hosts the site would accept its first link again, so they are brought across like a club's owners.
        for user_id in standing.missing_hosts(revoked.statuses, subjects):
            User.objects.create(**revoked.accounts[user_id])
        standing.carry_over(revoked.statuses, subjects)
    _erase_again(subjects[Kind.ERASURE])
    # This comes last, so that the steps above cannot raise a counter past its value in the replaced database. A link
    # that worked just before the restore then goes on working.
    _raise_counters(revoked)
    for kind, subject, at in later:
        Revocation.objects.update_or_create(kind=kind, subject=subject, defaults={"at": at})


def _is_same_site(revoked: Revoked) -> bool:
    """Return whether the two databases share an account. Another site would have the same ids, but other join dates."""
    made = {(pk, row["date_joined"]) for pk, row in revoked.accounts.items()}
    return not made.isdisjoint(User.objects.values_list("pk", "date_joined"))


def _ids(subject: str) -> list[int]:
    return list(map(int, subject.split()))


def _end_sign_ins(revoked: Revoked, subjects: dict[str, list[str]]) -> None:
    """Set each changed password again, and delete the tokens and sessions that were revoked after the backup.

    Setting the newer password also ends the sessions that were opened with the older password.
    """
    for user_id in revoked.accounts.keys() & set(map(int, subjects[Kind.PASSWORD])):
        User.objects.filter(pk=user_id).update(password=revoked.accounts[user_id]["password"])
    for digest in subjects[Kind.TOKEN]:
        ApiToken.objects.filter(digest=digest).delete()
    ended = set(subjects[Kind.SESSION])
    for key in list(Session.objects.values_list("pk", flat=True)):
        if ApiToken.digest_of(key) in ended:
            Session.objects.filter(pk=key).delete()


def _end_role(revoked: Revoked, club_id: int, user_id: int) -> None:
    membership = Membership.objects.filter(club=club_id, user=user_id).first()
    role, barred = revoked.roles.get((club_id, user_id)), (club_id, user_id) in revoked.barred
    if membership is None:
        if barred and Club.objects.filter(pk=club_id).exists() and User.objects.filter(pk=user_id).exists():
            FormerMember.objects.get_or_create(club_id=club_id, user_id=user_id, barred=True)
        return
    if role is None:
        roles.end_membership(membership, barred=barred)
    elif Role.values.index(role) < Role.values.index(membership.role):
        roles.change_role(membership, role)
    if not Membership.objects.filter(club=club_id, role=Role.OWNER).exists():
        _restore_current_owners(revoked, membership.club)


def _restore_current_owners(revoked: Revoked, club: Club) -> None:
    """Give a club that is left with no owner its owners from before the restore, creating any missing accounts."""
    for (club_id, user_id), role in revoked.roles.items():
        if (club_id, role) == (club.pk, Role.OWNER):
            user = User.objects.filter(pk=user_id).first() or User.objects.create(**revoked.accounts[user_id])
            roles.change_role(roles.admit(club, user), Role.OWNER)


def _erase_again(player_ids: list[str]) -> None:
    for player in Player.objects.filter(pk__in=player_ids, anonymous=False):
        try:
            with transaction.atomic():
                erase_player(player)
        except Refusal as refusal:
            logger.warning("Make the player at %s anonymous again. %s", player.get_absolute_url(), refusal.message)


def _raise_counters(revoked: Revoked) -> None:
    for model, fields in _COUNTERS.items():
        rows = model._base_manager
        restored = {row[:2]: row[2:] for row in rows.values_list("pk", "created_at", *fields)}
        for pk, created_at, *counters in revoked.counters[model]:
            had = restored.get((pk, created_at))
            if had and (highest := tuple(map(max, had, counters))) != had:
                rows.filter(pk=pk).update(**dict(zip(fields, highest, strict=True)))
