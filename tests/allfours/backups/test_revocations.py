"""Restoring a backup gives nobody back the access that was taken from them since."""

import json

import httpx
import pytest
from django.apps import apps
from django.contrib.auth.hashers import PBKDF2PasswordHasher, make_password
from django.core.serializers import deserialize, serialize
from django.db import connection, transaction
from django.utils import timezone

from allfours.backups import revocations
from overview.players import privacy
from tests.allfours.backups import sample
from tests.allfours.backups.test_restoring import new_site, run_ok
from tests.support.browsing import submit
from tournaments.accounts import credentials
from tournaments.clubs import claims, founding, invitations, players, private_links, roles
from tournaments.leagues import feeds
from tournaments.models import ApiToken, Club, Membership, Player, Role, User
from tournaments.models.accounts import Revocation


def snapshot():
    return serialize("python", [row for model in apps.get_models() for row in model._base_manager.all()])


def restore(rows):
    """Restore a `snapshot()` in the way that `allfours restore` restores a file."""
    revoked = revocations.read()
    with transaction.atomic(), connection.cursor() as cursor:
        for table in connection.introspection.django_table_names(only_existing=True):
            cursor.execute(f"DELETE FROM {connection.ops.quote_name(table)}")
        for row in deserialize("python", rows):
            row.save()
    revocations.carry_over(revoked)


def works(cast, path):
    return cast.browser(None).get(path, follow=True).status_code == 200


def membership(user):
    return Membership.objects.get(user=user, club__slug="red-lion").pk


def test_links_tokens_and_sign_ins_stay_ended(cast):
    replaced, removed, erased, untouched = cast.players(["A", "B", "Zelda", "D"])
    ended = [*map(private_links.path_for, (replaced, removed, erased))]
    ended += [*map(invitations.invitation_path, (cast.club, replaced, removed, erased))]
    tokens = [credentials.issue_token(user) for user in (cast.owner, cast.member, cast.owner)]
    browsers = [cast.browser(user) for user in (cast.owner, cast.member, cast.owner)]
    cookie = browsers[0].cookies["sessionid"].value
    backup = snapshot()

    private_links.revoke(cast.owner, replaced)
    for player in (None, replaced):
        invitations.revoke_invitation(cast.owner, cast.club, player)
    feeds.revoke_feeds(cast.owner, cast.club)
    players.remove_player(cast.owner, removed)
    privacy.anonymise(cast.owner, erased)
    credentials.revoke_tokens(cast.owner, tokens[0])
    browsers[0].post("/account/sign-out/")
    cast.member.set_password("a new phrase")
    cast.member.save()
    credentials.record_password_change(cast.member)
    kept = [private_links.path_for(Player.objects.get(pk=player.pk)) for player in (replaced, untouched)]

    for _ in range(2):
        restore(backup)
        assert [works(cast, path) for path in (*ended, *kept)] == [False] * 7 + [True] * 2
        assert list(map(ApiToken.owner_of, tokens)) == [None, None, cast.owner]
        browsers[0].cookies["sessionid"] = cookie
        assert [browser.get("/account/").status_code for browser in browsers] == [302, 302, 200]
        assert User.objects.get(username="member").check_password("a new phrase")
        assert list(map(str, cast.club.players.all())) == ["A", "B", "D", f"Former player {erased.pk}"]
        assert Club.objects.get(pk=cast.club.pk).feed_version == 1


def test_members_stay_removed_demoted_and_unlinked(cast):
    link, unlinked = private_links.path_for(cast.player_of(cast.member)), cast.player_of(cast.scorer)
    backup = snapshot()
    successor = User.objects.create_user("successor", password="a long phrase")
    for user, role in ((successor, Role.OWNER), (cast.outsider, Role.MEMBER)):
        Membership.objects.create(club=cast.club, user=user, role=role)
    for user in (cast.member, cast.outsider, cast.owner):
        roles.remove_member(successor, cast.club, membership(user))
    roles.set_role(successor, cast.club, membership(cast.organiser), Role.MEMBER)
    claims.unlink_player(successor, unlinked)

    restore(backup)
    role_by_name = dict(cast.club.memberships.values_list("user__username", "role"))
    assert role_by_name == {"organiser": "member", "scorer": "scorer", "successor": "owner"}
    assert {former.user for former in roles.barred_members(cast.club)} == {cast.member, cast.outsider, cast.owner}
    assert (works(cast, link), cast.club.players.exclude(user=None).exists()) == (False, False)
    assert User.objects.get(username="successor").check_password("a long phrase")


@pytest.mark.parametrize("changes", [[False], [False, True]], ids=["private", "public again"])
def test_a_club_that_was_made_private_stays_as_it_last_was(cast, changes):
    backup = snapshot()
    for is_public in changes:
        founding.update_club(cast.owner, cast.club, name="Red Lion", is_public=is_public, time_zone="UTC")
    restore(backup)
    assert Club.objects.get(slug="red-lion").is_public == changes[-1]


def test_a_backup_that_is_newer_than_the_database_loses_nothing(cast):
    def set_password(password):
        cast.member.set_password(password)
        cast.member.save()
        credentials.record_password_change(cast.member)

    set_password("an old phrase")
    older = snapshot()
    set_password("a new phrase")
    token = credentials.issue_token(cast.member)
    Membership.objects.create(club=cast.club, user=cast.outsider)
    newer = snapshot()
    Revocation.objects.all().delete()
    restore(older)

    restore(newer)
    assert (ApiToken.owner_of(token).check_password("a new phrase"), cast.club.memberships.count()) == (True, 5)


def test_another_sites_revocations_are_not_carried_over(cast):
    backup = snapshot()
    roles.remove_member(cast.owner, cast.club, membership(cast.member))
    User.objects.update(date_joined=timezone.now())
    restore(backup)
    assert cast.club.memberships.count() == 4


@pytest.mark.slow
@pytest.mark.usefixtures("either_database")
def test_the_first_releases_backup_with_two_emiles_is_restored_and_then_restored_again(tmp_path):
    """The first release's unique constraint accepts "Émile" beside "émile" on SQLite, but not on PostgreSQL."""
    users = sample.rows("tournaments_user")
    for user, name in zip(users[-2:], ("Émile", "émile"), strict=True):
        user |= {"username": name, "password": make_password(f"{name}’s phrase", hasher=PBKDF2PasswordHasher())}
    lines = "".join(f"{json.dumps(list(user.values()))}\n" for user in users)
    file = sample.altered(tmp_path / "backup.zip", {"tables/tournaments_user.jsonl": lines.encode()})

    with new_site(tmp_path / "site") as site:
        run_ok(site, "restore", file)
        run_ok(site, "token", "owner", "--revoke")
        run_ok(site, "restore", file, "--replace")
        site.start()
        bearer = {"Authorization": f"Bearer {sample.OWNERS_TOKEN}"}
        assert httpx.get(f"{site.url}/api/v1/clubs/red-lion", headers=bearer).status_code == 401
        for name in ("Émile", "émile"):
            with httpx.Client(base_url=site.url, timeout=60) as http:
                submit(http, "/account/sign-in/", login=name, password=f"{name}’s phrase")
                assert f"<strong>{name}</strong>" in http.get("/account/").text
