"""Giving, confirming, changing and removing an e-mail address, and upgrading the addresses of the first release."""

import json
from importlib import import_module

import pytest
from allauth.account.models import EmailAddress
from django.contrib.auth.hashers import make_password
from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.utils import timezone

from tests.allfours.backups import sample
from tests.support.sites import Site
from tournaments.models import Notice, User
from tournaments.notices import mail

MIGRATION = "0016_addresses_in_allauth"


@pytest.fixture(autouse=True)
def mail_is_on(settings):
    settings.MAIL_IS_ON, settings.SITE_URL = True, "https://cards.example.org"


def save_address(cast, user, address):
    """Submit the settings page, and return the text of the page that follows."""
    user.refresh_from_db(fields=["password"])
    return cast.browser(user).post("/account/notices/", {"address": address}, follow=True).text


def last_link(user):
    return user.notices.filter(kind="address").latest("pk").path


def post_password(cast, path, **options):
    User.objects.update(password=make_password("a long phrase"))
    return cast.browser(None).post(path, {"password": "a long phrase"}, **options)


def confirm(cast, path):
    return post_password(cast, path).status_code


def address_of(user):
    return User.objects.get(pk=user.pk).email


def test_the_link_is_mailed_by_a_worker_and_works_once(cast, mailoutbox):
    save_address(cast, cast.member, "Me@Example.org")
    assert (mailoutbox, address_of(cast.member)) == ([], "")
    cast.tasks.run()
    (message,) = mailoutbox
    assert (message.to, f"https://cards.example.org{last_link(cast.member)}" in message.body) == (
        ["me@example.org"],
        True,
    )
    assert "You have confirmed me@example.org" in post_password(cast, last_link(cast.member), follow=True).text
    assert User.objects.values_list("email", "wants_mail").get(pk=cast.member.pk) == ("me@example.org", True)
    again = cast.browser(None).get(last_link(cast.member))
    assert (again.status_code, "Ask for another" in again.text) == (404, True)


def test_opening_the_link_confirms_nothing_and_signs_nobody_out(cast):
    save_address(cast, cast.member, "me@example.org")
    someone_else = cast.browser(cast.scorer)
    assert "Notices will go to me@example.org" in someone_else.get(last_link(cast.member)).text
    assert (address_of(cast.member), someone_else.get("/account/").status_code) == ("", 200)


def test_the_old_address_is_used_until_the_new_one_is_confirmed(cast):
    save_address(cast, cast.member, "old@example.org")
    confirm(cast, last_link(cast.member))
    save_address(cast, cast.member, "new@example.org")
    assert address_of(cast.member) == "old@example.org"
    confirm(cast, last_link(cast.member))
    assert [address_of(cast.member), *EmailAddress.objects.values_list("email", flat=True)] == ["new@example.org"] * 2


def test_removing_an_address_also_ends_the_link_to_a_waiting_one(cast):
    save_address(cast, cast.member, "old@example.org")
    confirm(cast, last_link(cast.member))
    for address in ("new@example.org", ""):
        save_address(cast, cast.member, address)
    assert (confirm(cast, last_link(cast.member)), address_of(cast.member), EmailAddress.objects.count()) == (
        404,
        "",
        0,
    )


def test_a_link_survives_saving_the_page_again_and_expires_after_a_week(cast, clock):
    save_address(cast, cast.member, "me@example.org")
    link = last_link(cast.member)
    for address in ("", "me@example.org"):
        save_address(cast, cast.member, address)
    clock("2026-10-08 11:59")
    assert cast.browser(None).get(link).status_code == 200
    clock("2026-10-08 12:01")
    assert confirm(cast, link) == 404


def test_two_accounts_can_share_an_address_and_neither_learns_of_the_other(cast):
    for user in (cast.member, cast.scorer):
        assert "Follow the link that is being sent" in save_address(cast, user, "home@example.org")
        assert (confirm(cast, last_link(user)), address_of(user)) == (302, "home@example.org")


def test_an_account_is_sent_five_links_a_day(cast, clock):
    pages = [save_address(cast, cast.member, f"try{number}@example.org") for number in range(6)]
    assert ["Only 5 links are sent in a day" in page for page in pages] == [False] * 5 + [True]
    assert EmailAddress.objects.get().email == "try4@example.org"
    clock("2026-10-02 12:01")
    assert "Follow the link" in save_address(cast, cast.member, "me@example.org")


def test_the_migration_keeps_confirmed_addresses_and_mails_waiting_ones_a_new_link(cast, clock, mailoutbox):
    def store(user, address, kind="address"):
        Notice.objects.create(user=user, kind=kind, key=f"{kind}:{address}", text="Follow", path="/", mail_to=address)

    store(cast.outsider, "expired@example.org")
    clock("2026-10-09 12:00")
    User.objects.filter(pk__in=[cast.owner.pk, cast.member.pk]).update(email="Home@example.org")
    store(cast.owner, "Home@example.org")
    store(cast.member, "mistyped@example.org")
    store(cast.member, "new@example.org")
    cast.member.notices.update(mail_due_at=timezone.now())
    store(cast.scorer, "removed@example.org")
    store(cast.scorer, "removed@example.org", "fixture")

    drop_index, *copy_steps = import_module(f"tournaments.migrations.{MIGRATION}").Migration.operations
    with connection.cursor() as cursor:
        cursor.execute("CREATE UNIQUE INDEX unique_verified_email ON account_emailaddress (email) WHERE verified")
        cursor.execute(drop_index.sql)
    apps = MigrationLoader(connection).project_state(("tournaments", MIGRATION)).apps
    for step in copy_steps * 2:
        step.code(apps, None)

    assert sorted(EmailAddress.objects.values_list("user__username", "email", "verified")) == [
        ("member", "home@example.org", True),
        ("member", "new@example.org", False),
        ("owner", "home@example.org", True),
    ]
    mail.send_due()
    assert [(message.to, last_link(cast.member) in message.body) for message in mailoutbox] == [
        (["new@example.org"], True)
    ]
    confirm(cast, last_link(cast.member))
    assert (address_of(cast.member), address_of(cast.owner)) == ("new@example.org", "Home@example.org")


@pytest.mark.slow
def test_a_backup_from_the_first_release_restores_with_its_addresses_and_backs_them_up_again(tmp_path):
    users, manifest = sample.rows("tournaments_user"), sample.manifest()
    users[0]["email"] = "confirmed@example.org"
    (notices,) = (table for table in manifest["tables"] if table["name"] == "tournaments_notice")
    notices["rows"] = 1
    link = {"id": 1, "kind": "address", "key": "address:1", "text": "Follow", "path": "/", "mail_attempts": 1}
    link |= {"user_id": users[1]["id"], "mail_to": "waiting@example.org", "created_at": "2999-01-01T00:00:00+00:00"}
    tables = {
        "manifest.json": json.dumps(manifest).encode(),
        "tables/tournaments_user.jsonl": "".join(f"{json.dumps(list(user.values()))}\n" for user in users).encode(),
        "tables/tournaments_notice.jsonl": f"{json.dumps(list(map(link.get, notices['columns'])))}\n".encode(),
    }
    with Site(tmp_path, embedded=True) as site:
        for command in (
            ("restore", sample.altered(tmp_path / "old.zip", tables), "--replace"),
            ("backup", tmp_path / "new.zip"),
        ):
            process = site.run(*command)
            assert process.returncode == 0, process.stderr
    addresses = sample.rows("account_emailaddress", tmp_path / "new.zip")
    assert [(row["email"], row["verified"]) for row in addresses] == [
        ("confirmed@example.org", True),
        ("waiting@example.org", False),
    ]
    assert len(sample.rows("account_emailconfirmation", tmp_path / "new.zip")) == 1
