"""Who becomes the site's host, and who stays one."""

from datetime import timedelta

import pytest
from django.core import signing
from django.core.management import CommandError, call_command
from django.utils import timezone

from core.errors import Conflict, NotFound
from tests.support.pages import Page
from tests.tournaments.accounts.scenes import OLD, new_host
from tournaments.accounts import credentials, hosts
from tournaments.demo import hosting
from tournaments.models import User

NEWCOMER = {"name": "New Comer", "username": "new", "password1": "a long phrase"}


def host_names():
    return sorted(User.objects.filter(is_host=True).values_list("username", flat=True))


def test_the_printed_link_makes_a_new_sites_host_once(tasks, client, settings):
    settings.SIGNUP = "invite"
    link = hosts.first_host_path()
    assert client.post(link, NEWCOMER).url == "/found-a-club/"
    assert (host_names(), User.objects.get().may_found_clubs) == (["new"], True)
    assert (hosts.first_host_path(), client.get(link).status_code) == (None, 404)


def test_signing_up_first_and_founding_a_club_makes_no_host_and_ends_no_link(tasks, client):
    client.post("/account/sign-up/", NEWCOMER)
    assert client.post("/found-a-club/", {"name": "Squatters", "time_zone": "UTC"}).status_code == 302
    assert (host_names(), client.get("/host/").status_code) == ([], 404)
    assert client.get(hosts.first_host_path()).status_code == 200


def test_an_upgraded_site_gets_its_host_by_a_new_link_and_not_by_the_first_organisers(cast, time_machine):
    credentials.create_founder("script")
    browser, stale = cast.browser(cast.owner), hosts.first_host_path()
    time_machine.move_to(timezone.now() + timedelta(days=8))
    first_organisers = signing.Signer(salt="allfours.invitation", sep=".").sign("first")
    assert [browser.post(link).status_code for link in (stale, f"/welcome/{first_organisers}/")] == [404, 404]
    assert (browser.post(hosts.first_host_path()).url, host_names()) == ("/host/", ["owner"])


def test_the_demos_host_gives_way_to_a_real_one(cast):
    hosting.add_host(cast.club, cast.owner)
    assert (cast.browser(cast.owner).get("/host/").status_code, "Red Lion" in Page(cast, None, "/").text) == (200, True)
    cast.browser(cast.member).post(hosts.first_host_path())
    assert host_names() == ["member"]


def test_a_host_appoints_another_and_a_site_keeps_one(cast):
    host = new_host()
    with pytest.raises(Conflict, match="needs a host"):
        hosts.dismiss(host, host)
    with pytest.raises(NotFound):
        hosts.appoint(cast.owner, cast.owner)
    page = Page(cast, host, f"/host/accounts/{cast.member.pk}/host/")
    page.press("Make them a host", password="a guess")
    assert host_names() == ["host"]
    page.press("Make them a host", password=OLD)
    Page(cast, host, f"/host/accounts/{host.pk}/host/").press("End it", password=OLD)
    assert host_names() == ["member"]


def test_the_command_appoints_and_removes(cast, capsys):
    for arguments in (["MEMBER"], ["scorer"], ["member", "--remove"]):
        call_command("host", *arguments)
    assert (host_names(), capsys.readouterr().out.splitlines()[-1]) == (["scorer"], "member is not a host.")
    for arguments, why in ((["scorer", "--remove"], "needs a host"), (["nobody"], "no account")):
        with pytest.raises(CommandError, match=why):
            call_command("host", *arguments)
