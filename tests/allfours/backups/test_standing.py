"""Restoring a backup revives no used code or link, and undoes no suspension or deletion."""

from datetime import timedelta

import pytest
from allauth.account.models import EmailAddress
from django.test import Client
from django.utils import timezone

from allfours.backups import revocations
from overview.deletion import accounts as account_deletion
from overview.deletion import clubs as club_deletion
from overview.hosting import accounts, clubs
from tests.allfours.backups.test_revocations import restore, snapshot
from tests.games.scenes import host_casual_table
from tests.support.stored_text import tables_holding
from tests.tournaments.accounts.scenes import (
    NEW,
    OLD,
    has_password,
    new_host,
    use_code,
    use_link,
    with_address,
    with_password,
)
from tournaments.accounts import credentials, hosts, recovery_codes, reset_links
from tournaments.models import Club, Membership, User


def test_a_used_or_replaced_code_stays_ended_and_the_latest_works(cast):
    used, replaced, untouched = map(recovery_codes.make_code, (cast.member, cast.scorer, cast.owner))
    link = reset_links.make_link(cast.organiser)
    backup = snapshot()
    use_code(used)
    assert use_link(link)
    latest = recovery_codes.make_code(cast.scorer)
    restore(backup)
    assert (has_password(cast.member, NEW), use_link(link)) == (True, False)
    assert [use_code(code).status_code for code in (used, replaced, latest, untouched)] == [200, 200, 302, 302]


def test_no_link_survives_a_restore_into_an_empty_database(cast):
    link = reset_links.make_link(cast.member)
    revocations.carry_over(None)
    assert not use_link(link)


@pytest.mark.parametrize("address", ["", "new@example.org"])
def test_an_address_that_was_dropped_cannot_reset_the_password_again(cast, settings, address):
    settings.MAIL_IS_ON, settings.SITE_URL = True, "https://cards.example.org"
    browser = cast.browser(with_address(with_password(cast.member), "old@example.org"))
    backup = snapshot()
    browser.post("/account/notices/", {"address": address})
    if address:
        browser.post(cast.member.notices.get().path, {"password": OLD})
    restore(backup)
    for typed in ("old@example.org", "new@example.org"):
        Client().post("/account/lost-password/", {"email": typed})
    expected = [address] * bool(address)
    assert [notice.mail_to for notice in cast.member.notices.filter(kind="reset")] == expected
    assert [each.email for each in EmailAddress.objects.all()] == expected


def test_suspensions_and_hosts_stay_as_they_last_were(cast):
    first_link, first = hosts.first_host_path(), new_host("first")
    elsewhere = Club.objects.get(slug="elsewhere")
    clubs.set_suspended(first, elsewhere, True)
    backup = snapshot()
    second = new_host("second")
    hosts.dismiss(second, first)
    accounts.set_suspended(second, cast.member, True)
    clubs.set_listing(second, cast.club, "hidden")
    clubs.set_suspended(second, elsewhere, False)
    restore(backup)
    assert ([user.username for user in User.objects.filter(is_host=True)], has_password(second, OLD)) == (
        ["second"],
        True,
    )
    assert (User.objects.get(is_active=False), Client().get(first_link).status_code) == (cast.member, 404)
    assert [Client().get(f"/clubs/{slug}/").status_code for slug in ("red-lion", "elsewhere")] == [404, 200]
    clubs.set_listing(second, cast.club, "ordinary")
    assert Client().get("/clubs/red-lion/").status_code == 200


def test_a_deleted_account_is_deleted_again(cast):
    user = User.objects.create_user("zelda", name="Zelda")
    Membership.objects.create(club=cast.club, user=user)
    cast.player_of(user)
    host_casual_table(user, ["easy"], club=cast.club)
    backup = snapshot()
    credentials.record_password_change(user)
    account_deletion.delete_account(user)
    restore(backup)
    assert tables_holding("zelda") == []


def test_a_removed_club_comes_back_closed_for_its_owner_to_take_back(cast, time_machine):
    backup = snapshot()
    club_deletion.delete_club(cast.owner, cast.club)
    time_machine.move_to(timezone.now() + timedelta(days=31))
    club_deletion.purge(cast.club.pk)
    assert Club.objects.count() == 1
    restore(backup)
    cast.tasks.sweep()
    assert cast.browser(cast.member).get("/clubs/red-lion/").status_code == 403
    club_deletion.take_back(cast.owner, cast.club)
    assert Client().get("/clubs/red-lion/").status_code == 200


def test_a_new_owner_and_host_may_have_a_deleted_accounts_username(cast):
    backup = snapshot()
    heir = Membership.objects.create(club=cast.club, user=User.objects.create_user("heir"), role="owner")
    account_deletion.delete_account(cast.owner)
    User.objects.filter(pk=heir.user_id).update(username="owner", username_key="owner")
    account_deletion.delete_account(cast.member)
    host = new_host("member")
    restore(backup)
    assert (cast.club.memberships.get(role="owner").user_id, User.objects.get(is_host=True)) == (heir.user_id, host)
    assert User.objects.count() == 5


def test_an_old_backups_deleted_club_is_not_removed_before_its_owner_can_look(cast, time_machine):
    club_deletion.delete_club(cast.owner, cast.club)
    time_machine.move_to(timezone.now() + timedelta(days=90))
    revocations.carry_over(None)
    cast.tasks.sweep()
    club_deletion.take_back(cast.owner, cast.club)
    assert Client().get("/clubs/red-lion/").status_code == 200
