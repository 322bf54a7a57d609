"""Getting back into an account by e-mail, with a recovery code, or with a host's link."""

import re
from datetime import timedelta

import pytest
from django.core.cache import cache
from django.test import Client
from django.utils import timezone

from core.errors import NotFound
from core.sockets import threads
from overview.hosting import accounts
from tests.security.sockets import open_in_process
from tests.support.pages import Page
from tests.support.stored_text import tables_holding
from tests.tournaments.accounts.scenes import (
    NEW,
    OLD,
    has_password,
    is_signed_in,
    new_host,
    shown_once,
    use_code,
    use_link,
    with_address,
    with_password,
)
from tests.tournaments.notices.conftest import mail_server, smtp  # noqa: F401 - these are fixtures
from tournaments.accounts import credentials, hosts, recovery_codes, reset_links
from tournaments.models import ApiToken, Notice, Submission, User

SITE = "https://cards.example.org"


@pytest.fixture
def member(cast):
    return with_password(cast.member)


@pytest.fixture
def mail_is_on(settings):
    settings.MAIL_IS_ON, settings.SITE_URL = True, SITE


def ask_for_mail(address, **headers):
    return Client().post("/account/lost-password/", {"email": address}, headers=headers)


def mailed_link(user):
    return user.notices.filter(kind="reset").latest("pk").path


def test_a_link_is_mailed_under_the_sites_own_address_and_works_once(cast, member, smtp, settings):  # noqa: F811
    settings.ALLOWED_HOSTS = ["testserver", "other.example.org"]
    with_address(member)
    ask_for_mail("Me@Example.org", host="other.example.org")
    cast.tasks.run()
    (message,) = smtp.inbox
    body = message.get_content()
    assert (message["To"], message["Subject"], "“member”" in body) == ("me@example.org", "Choose a new password", True)
    (link,) = re.findall(r"https?://\S+", body)
    assert link.startswith(f"{SITE}/account/")
    browser = Client()
    assert use_link(link.removeprefix(SITE), browser)
    assert (has_password(member, NEW), is_signed_in(browser)) == (True, True)
    assert Client().get(link.removeprefix(SITE)).status_code == 404
    assert "/reset/" not in browser.get("/my-matches/").text


@pytest.mark.usefixtures("mail_is_on")
def test_only_a_confirmed_address_is_mailed_and_every_address_gets_the_same_answer(cast, member, mailoutbox):
    with_address(member)
    with_address(cast.scorer, "waiting@example.org", verified=False)
    with_address(cast.outsider, "suspended@example.org")
    User.objects.filter(pk=cast.outsider.pk).update(is_active=False)
    owners = cast.player_of(cast.owner)
    owners.email = "organiser@example.org"
    owners.save()
    answers = [ask_for_mail(f"{name}@example.org") for name in ("me", "waiting", "suspended", "organiser", "nobody")]
    assert {(answer.status_code, answer.url, answer.content, *answer.cookies) for answer in answers} == {
        (302, "/account/lost-password/sent/", b"")
    }
    cast.tasks.run()
    assert [message.to for message in mailoutbox] == [["me@example.org"]]


@pytest.mark.usefixtures("mail_is_on")
def test_each_account_at_a_shared_address_gets_its_own_link(cast, member):
    for user in (member, cast.scorer):
        with_address(user, "home@example.org")
    ask_for_mail("home@example.org")
    assert use_link(mailed_link(cast.scorer))
    assert (has_password(cast.scorer, NEW), has_password(member, OLD)) == (True, True)


@pytest.mark.usefixtures("mail_is_on")
def test_mail_is_limited_and_asking_again_ends_no_link(member):
    with_address(member)
    assert [ask_for_mail("me@example.org").status_code for _ in range(6)] == [302] * 5 + [429]
    assert [ask_for_mail("nobody@example.org").status_code for _ in range(6)] == [302] * 5 + [429]
    cache.clear()
    assert (ask_for_mail("me@example.org").status_code, member.notices.count()) == (302, 5)
    assert use_link(member.notices.earliest("pk").path)


@pytest.mark.usefixtures("mail_is_on")
def test_a_link_ends_with_its_address_and_is_then_not_mailed(cast, member, mailoutbox):
    with_address(member)
    browser = cast.browser(member)
    ask_for_mail("me@example.org")
    browser.post("/account/notices/", {"address": ""})
    cast.tasks.run()
    assert (mailoutbox, use_link(mailed_link(member))) == ([], False)


def test_with_mail_off_the_page_offers_the_other_ways_and_stores_nothing(member):
    with_address(member)
    page = Client().get("/account/lost-password/").text
    assert ('name="email"' in page, "Type my code" in page, "/contact/" in page) == (False, True, True)
    ask_for_mail("me@example.org")
    assert not Notice.objects.exists()


@pytest.mark.usefixtures("mail_is_on")
def test_an_address_is_confirmed_only_with_the_accounts_password(cast, member):
    borrowed_phone = cast.browser(member)
    borrowed_phone.post("/account/notices/", {"address": "borrower@example.org"})
    link = member.notices.get().path
    for browser, typed in ((borrowed_phone, {}), (cast.browser(None), {"password": "a guess"})):
        assert browser.post(link, typed).status_code == 200
    assert User.objects.get(pk=member.pk).email == ""
    assert borrowed_phone.post(link, {"password": OLD}).status_code == 302
    assert User.objects.get(pk=member.pk).email == "borrower@example.org"


def test_a_code_is_shown_once_and_stored_nowhere(cast, member):
    browser, form = cast.browser(member), {"form_key": "k", "seen": recovery_codes.code_fingerprint(member)}
    assert shown_once(browser.post("/account/recovery/", form | {"password": "a guess"})) is None
    made = browser.post("/account/recovery/", form | {"password": OLD})
    code = shown_once(made)
    assert (bool(re.fullmatch(r"(\w{5}-){3}\w{5}", code)), "no-store" in made["Cache-Control"]) == (True, True)
    assert (tables_holding(code), tables_holding(code.replace("-", "")), Submission.objects.count()) == ([], [], 0)
    reloaded = browser.post("/account/recovery/", form | {"password": OLD})
    assert (code in reloaded.text, "cannot be shown again" in reloaded.text) == (False, True)
    assert use_code(code).status_code == 302


def test_a_code_works_once_however_it_is_typed_and_a_new_one_ends_the_old(member):
    old, code = recovery_codes.make_code(member), recovery_codes.make_code(member)
    assert "used or replaced" in use_code(old).text
    assert "has 20 letters and digits, and this has 19" in use_code(code[:-1]).text
    assert "too short" in use_code(code, password="short").text
    assert has_password(member, OLD)
    browser = Client()
    assert (
        use_code(f" {code.lower().replace('-', ' ').replace('0', 'o').replace('1', 'l')} ", browser).status_code == 302
    )
    assert "Your username is member" in browser.get("/account/recovery/").text
    assert (use_code(code, password="a third phrase").status_code, has_password(member, NEW)) == (200, True)
    renewed = shown_once(browser.post("/account/recovery/"))
    assert use_code(renewed, password="a third phrase").status_code == 302


def test_tries_at_a_code_are_limited(tasks):
    assert [use_code("0" * 20).status_code for _ in range(31)][-2:] == [200, 429]


def test_a_code_is_offered_until_there_is_a_way_back_in(cast, member, settings, time_machine):
    def is_offered():
        return "Get a code" in browser.get("/").text

    browser = cast.browser(member)
    assert is_offered()
    assert browser.post("/account/recovery/later/", {"next": "//elsewhere.example.org/"}).url == "/"
    assert not is_offered()
    time_machine.move_to(timezone.now() + timedelta(days=31))
    with_address(member)
    assert is_offered()
    settings.MAIL_IS_ON = True
    assert not is_offered()
    settings.MAIL_IS_ON = False
    recovery_codes.make_code(member)
    assert not is_offered()


@pytest.mark.parametrize("way", ["code", "link"])
def test_getting_back_in_ends_every_other_access(cast, member, way, settings, request):
    request.addfinalizer(threads.close_pools)
    settings.CHANNEL_LAYERS = {"default": {"BACKEND": "core.sockets.layers.InProcessLayer"}}
    thief, token = cast.browser(member), credentials.issue_token(member)
    code, link = recovery_codes.make_code(member), reset_links.make_link(member)
    with open_in_process(f"/ws/changes?clubs={cast.club.pk}", thief) as socket:
        socket.frame()
        assert use_code(code).status_code == 302 if way == "code" else use_link(link)
        assert "Your sign-in ended" in socket.frame()["reason"]
    assert (is_signed_in(thief), ApiToken.owner_of(token)) == (False, None)
    assert (use_code(code).status_code, use_link(link)) == (200, False)


def test_a_hosts_link_is_shown_once_and_the_account_is_told(cast, member):
    page = Page(cast, new_host(), f"/host/accounts/{member.pk}/link/")
    assert shown_once(page.press("Make the link", password="a guess").response) is None
    made = page.press("Make the link", password=OLD).response
    link = re.sub("^https?://[^/]+", "", shown_once(made))
    assert ("no-store" in made["Cache-Control"], tables_holding(link.split("/")[-2])) == (True, [])
    assert shown_once(page.press("Make the link", password=OLD).response) is None
    assert "has made a link that resets your password" in member.notices.get().text
    someone_else = cast.browser(cast.scorer)
    assert "<strong>member</strong>" in someone_else.get(link, follow=True).text
    assert (is_signed_in(someone_else), has_password(member, OLD)) == (True, True)
    assert use_link(link, someone_else)
    assert ("<strong>member</strong>" in someone_else.get("/account/").text, use_link(link)) == (True, False)


@pytest.mark.parametrize("end", ["withdrawn", "replaced", "expired", "suspended", "dismissed"])
def test_a_hosts_link_can_end_unused(member, end, time_machine):
    host, other = new_host(), new_host("other")
    link = accounts.make_link(host, member)
    assert (Client().get(link).status_code, bool(accounts.open_link(member))) == (302, True)
    {
        "withdrawn": lambda: accounts.withdraw_link(other, member),
        "replaced": lambda: accounts.make_link(other, member),
        "expired": lambda: time_machine.move_to(timezone.now() + timedelta(hours=24, seconds=2)),
        "suspended": lambda: [accounts.set_suspended(other, member, now) for now in (True, False)],
        "dismissed": lambda: hosts.dismiss(other, host),
    }[end]()
    member.refresh_from_db()
    assert (use_link(link), bool(accounts.open_link(member))) == (False, end == "replaced")


def test_of_two_people_who_have_opened_one_link_only_the_first_can_use_it(member):
    token = reset_links.make_link(member).split("/")[-2]
    first, second = (User.objects.get(pk=member.pk) for _ in range(2))
    reset_links.redeem_link(first, token, NEW)
    with pytest.raises(NotFound):
        reset_links.redeem_link(second, token, "a third phrase")
    assert has_password(member, NEW)
