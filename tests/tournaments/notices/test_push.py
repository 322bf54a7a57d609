"""Tests web push against a stand-in push service on loopback."""

import subprocess
import sys
import threading
import time
from datetime import timedelta

import pytest
from django.contrib.sessions.models import Session
from django.utils import timezone

from allfours import settings as real_settings
from games.models import Table
from games.play.participants import Person
from games.tables import seats
from overview.players import privacy
from tests.games.scenes import current_state, host_casual_table, sit
from tests.support.cast import matches_of
from tests.support.databases import MANAGE, command_environment
from tests.support.push_service import Device, PushService, verified_claims
from tests.support.services import eventually
from tests.support.stored_text import tables_holding
from tests.tournaments.hall.scenes import under_way
from tournaments.clubs import notify, private_links
from tournaments.models import Call, Club, Notice, Player, PushMessage, PushSubscription, User
from tournaments.notices.push import keys, services, subscriptions
from tournaments.pairing.clocks import DAY, Clock
from tournaments.results import reports
from tournaments.results.match_score import Score

SWITCH = "/account/notices/push/"


@pytest.fixture
def service(cast, tmp_path, monkeypatch):
    monkeypatch.setenv("REQUESTS_CA_BUNDLE", str(tmp_path / "authority.pem"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with PushService(tmp_path / "authority.pem") as running:
        yield running
    wait_for_senders()


def wait_for_senders():
    for thread in threading.enumerate():
        if thread.name.startswith("push-"):
            thread.join(60)


def deliver(cast, sweeps=("notices.sweep",)):
    for sweep in sweeps:
        cast.tasks.call(sweep, ())
    cast.tasks.run(only=["notices.push"], times=2)
    wait_for_senders()


def subscribe(cast, service, owner, browser=None):
    """Turn push on for an account, or for a player by their private link, and return the device."""
    device, is_link = service.new_device(), isinstance(owner, Player)
    device.browser = browser or cast.browser(None if is_link else owner)
    if is_link:
        device.browser.get(private_links.path_for(owner))
    address = f"{private_links.path_for(owner)}push/" if is_link else SWITCH
    assert device.browser.post(address, device.fields).status_code == 204
    return device


def tell(cast, recipient, text="Hello", kind=Notice.Kind.CONFIRM, **options):
    notify.send([notify.NewNotice(recipient, cast.club.pk, kind, text[:50], text, "/my-matches/", **options)])


def test_a_notice_arrives_once_encrypted_and_signed_on_each_of_its_owners_devices(cast, service, settings):
    settings.SITE_URL = "https://cards.example.org"
    phone, tablet, other = (subscribe(cast, service, user) for user in (cast.member, cast.member, cast.scorer))
    for _ in range(2):
        tell(cast, cast.member, "Zoë reports 2–1")
        cast.tasks.lose()
        deliver(cast)
    shown = {"title": "Red Lion", "body": "Zoë reports 2–1", "path": "/my-matches/", "tag": "Zoë reports 2–1"}
    assert (phone.messages, tablet.messages, other.messages) == ([shown], [shown], [])
    (push,) = phone.pushes
    claims = verified_claims(push, keys.public_key())
    assert (claims["aud"], claims["sub"]) == (f"https://{service.host}", "https://cards.example.org")
    assert 3600 < claims["exp"] - time.time() < DAY
    assert (b"reports" in push.body, push.headers["urgency"], DAY - int(push.headers["ttl"]) < 60) == (
        False,
        "high",
        True,
    )


def test_the_longest_notice_fits_in_a_push_and_a_muted_one_is_not_pushed(cast, service):
    phone, cast.member.muted_notices = subscribe(cast, service, cast.member), ["turn"]
    tell(cast, cast.member, "🂡" * 3000)
    tell(cast, cast.member, kind=Notice.Kind.TURN)
    deliver(cast)
    assert [len(push.body) <= 4096 for push in phone.pushes] == [True]


def test_a_hall_tells_accounts_and_private_links_of_their_table_and_of_a_score_to_confirm(cast, service):
    member, (bo,) = cast.player_of(cast.member), cast.players(["Bo"])
    account, link = subscribe(cast, service, cast.member), subscribe(cast, service, bo)
    (match,) = matches_of(under_way(cast, [member, bo], 3))
    deliver(cast)
    Call.objects.update(table=3)
    deliver(cast)
    assert list(cast.member.notices.values_list("text", "mail_to")) == [("Table 3, against Bo (Cup)", "")]
    assert not cast.member.notices.filter(read_at=None)
    reports.report_score(cast.member, match, Score(games=[1, 0]))
    deliver(cast)
    deliver(cast)
    assert account.texts == ["Table 1, against Bo (Cup)", "Table 3, against Bo (Cup)"]
    assert link.texts[:2] == ["Table 1, against Member (Cup)", "Table 3, against Member (Cup)"]
    assert link.texts[2:] == ["Member v Bo: Member reports 1–0. Please confirm it (Cup)"]
    assert {message["path"] for message in link.messages} == {private_links.path_for(bo)}
    assert [message["tag"] for message in account.messages] == ["table", "table"]


def test_an_online_table_is_announced_to_whoever_has_not_sat_down(cast, service):
    devices = [subscribe(cast, service, user) for user in (cast.member, cast.scorer)]
    cast.started([cast.player_of(cast.member), cast.player_of(cast.scorer)], online=True)
    cast.tasks.run()
    table = Table.objects.get()
    seats.arrive(table.pk, Person(cast.scorer))
    deliver(cast, ["matchmaking.sweep"] * 2)
    assert [device.texts for device in devices] == [["Your online table is ready: Cup · Final"], []]
    assert devices[0].messages[0]["path"] == table.get_absolute_url()


def test_a_turn_in_a_slow_game_is_pushed(cast, service, clock):
    devices = {user: subscribe(cast, service, user) for user in (cast.member, cast.scorer)}
    table = host_casual_table(cast.member, ["open"], clock=Clock(DAY))
    sit(table, cast.scorer, 1)
    cast.tasks.run()
    clock("2026-10-01 12:20")
    deliver(cast, ["games.sweep"])
    (text,) = devices.pop(current_state(table).to_act.user).texts
    assert (text.startswith("It is your turn in"), devices.popitem()[1].texts) == (True, [])


def test_a_busy_service_is_tried_again_until_the_notice_is_too_old(cast, service, clock):
    phone, unlucky = subscribe(cast, service, cast.member), subscribe(cast, service, cast.member)
    phone.answers, unlucky.answers = [(429, {"Retry-After": "300"})], [(503, {})] * 9
    tell(cast, cast.member, push_for=timedelta(minutes=30))
    tries = []
    for time_of_day in ("12:00", "12:00", "12:01", "12:06", "12:31", "14:00"):
        if time_of_day != "12:00":
            clock(f"2026-10-01 {time_of_day}")
        deliver(cast)
        tries.append((len(phone.pushes), len(unlucky.pushes)))
    assert tries == [(1, 1), (1, 1), (1, 2), (2, 3), (2, 3), (2, 3)]
    assert (PushSubscription.objects.count(), PushMessage.objects.exclude(due_at=None).count()) == (2, 0)


def test_a_dead_subscription_is_removed_and_a_redirect_is_not_followed(cast, service, caplog):
    gone, missing, moved = (subscribe(cast, service, cast.member) for _ in range(3))
    elsewhere = service.new_device()
    gone.answers, missing.answers = [(410, {})], [(404, {})]
    moved.answers = [(307, {"Location": elsewhere.fields["endpoint"]})]
    tell(cast, cast.member)
    deliver(cast)
    assert (PushSubscription.objects.get().endpoint, elsewhere.pushes) == (moved.fields["endpoint"], [])
    assert ("refused with a redirect" in caplog.text, "/send/" in caplog.text) == (True, False)


def test_a_service_that_hangs_holds_up_neither_the_worker_nor_another_service(cast, service, settings, tmp_path):
    with PushService(tmp_path / "authority.pem") as hanging:
        settings.PUSH_SERVICES = [hanging.host, service.host]
        stuck, phone = subscribe(cast, hanging, cast.member), subscribe(cast, service, cast.member)
        hanging.answering.clear()
        for count, text in enumerate(("One", "Two"), 1):
            tell(cast, cast.member, text)
            eventually(lambda: cast.tasks.call("notices.push", ()) or (stuck.pushes and len(phone.pushes) == count))  # noqa: B023
        assert (stuck.texts, phone.texts) == (["One"], ["One", "Two"])
        hanging.answering.set()
        wait_for_senders()
        assert stuck.texts == ["One", "Two"]


def test_only_the_known_services_are_accepted(settings):
    settings.PUSH_SERVICES = real_settings.PUSH_SERVICES
    known = {
        "https://fcm.googleapis.com/fcm/send/a-b_c:APA91": "fcm.googleapis.com",
        "https://updates.push.services.mozilla.com/wpush/v2/gAAA": "updates.push.services.mozilla.com",
        "https://web.push.apple.com/QGk": "*.push.apple.com",
        "https://wns2-ln2p.notify.windows.com/w/?token=BQY%2b%3d": "*.notify.windows.com",
    }
    assert {endpoint: services.find_service(endpoint) for endpoint in known} == known
    unknown = [
        *("", "http://fcm.googleapis.com/x", "https://fcm.googleapis.com:8443/x", "https://127.0.0.1/x"),
        *("https://fcm.googleapis.com.example.org/x", "https://fcm.googleapis.com@example.org/x"),
        *("https://example.org/.push.apple.com/", "https://example.org\\.push.apple.com/", "https://xpush.apple.com/x"),
        *("https://example.org#.push.apple.com/", "https://fcm.googleapis.com/x\n", "https://fcm.googleapis.com/x y"),
    ]
    assert list(filter(services.find_service, unknown)) == []


def test_a_bad_subscription_is_refused_and_nothing_is_stored(cast):
    browser, good = cast.browser(cast.member), Device("https://127.0.0.1:9/send/x").fields
    off_the_curve = "B" + "A" * 86
    for change in ({"endpoint": "https://push.example.org/x"}, {"p256dh": off_the_curve}, {"auth": "short"}):
        assert browser.post(SWITCH, good | change).status_code == 422
    assert not PushSubscription.objects.exists()


def test_nothing_goes_to_a_service_that_has_been_taken_off_the_list(cast, service, settings):
    phone, settings.PUSH_SERVICES = subscribe(cast, service, cast.member), []
    tell(cast, cast.member)
    deliver(cast)
    assert (phone.pushes, PushSubscription.objects.count()) == ([], 0)


def test_a_subscription_ends_with_the_access_that_it_came_from(cast, service):
    users = [User.objects.create_user(name) for name in ("out", "off", "reset", "suspended", "expired")]
    replaced, passed_on, next_holder = cast.players("ABC")
    out, off, _, _, expired, _, shared = devices = [
        subscribe(cast, service, owner) for owner in (*users, replaced, passed_on)
    ]
    for owner in (*users, replaced, passed_on):
        tell(cast, owner)
    out.browser.post("/account/sign-out/")
    off.browser.post(SWITCH, {"off": "yes"})
    assert not PushSubscription.objects.filter(user__in=users[:2])
    User.objects.filter(username="reset").update(password="another")
    User.objects.filter(username="suspended").update(is_active=False)
    Session.objects.filter(pk=expired.browser.session.session_key).update(expire_date=timezone.now())
    private_links.revoke(cast.owner, replaced)
    shared.browser.get(private_links.path_for(next_holder))
    deliver(cast)
    assert ([device.pushes for device in devices], PushSubscription.objects.count()) == ([[]] * 7, 0)


def test_changing_a_password_keeps_only_that_devices_subscription(cast, service):
    cast.member.set_password("an old phrase")
    cast.member.save()
    own, other = subscribe(cast, service, cast.member), subscribe(cast, service, cast.member)
    change = {"oldpassword": "an old phrase", "password1": "a new phrase", "password2": "a new phrase"}
    assert own.browser.post("/account/password/", change).status_code == 302
    tell(cast, cast.member)
    deliver(cast)
    assert (own.texts, other.texts) == (["Hello"], [])


def test_a_browser_has_one_owner_and_an_owner_has_only_so_many_browsers(cast, service, monkeypatch):
    monkeypatch.setattr(subscriptions, "MAX_SUBSCRIPTIONS", 2)
    _, second, third = (subscribe(cast, service, cast.member) for _ in range(3))
    assert cast.browser(cast.scorer).post(SWITCH, third.fields).status_code == 204
    assert dict(PushSubscription.objects.values_list("endpoint", "user__username")) == {
        second.fields["endpoint"]: "member",
        third.fields["endpoint"]: "scorer",
    }


def test_no_push_names_an_erased_player_or_comes_from_a_closed_club(cast, service):
    zelda, bo = cast.players(["Zelda", "Bo"])
    devices = [subscribe(cast, service, owner) for owner in (cast.member, bo)]
    for owner in (cast.member, bo):
        tell(cast, owner, "Table 1".ljust(50) + "against Zelda", naming=[zelda.pk])
    privacy.anonymise(cast.owner, zelda)
    assert tables_holding("zelda") == []
    deliver(cast)
    tell(cast, cast.member)
    Club.objects.update(is_suspended=True, is_public=False)
    deliver(cast)
    assert [device.pushes for device in devices] == [[], []]


@pytest.mark.slow
def test_no_process_loads_the_push_libraries_at_start_up(tmp_path):
    script = (
        "import sys, allfours.asgi, allfours.urls; from allfours.celery import app;"
        "app.loader.import_default_modules();"
        "print({'pywebpush', 'py_vapid', 'aiohttp', 'tournaments.notices.push.delivery'} & set(sys.modules))"
    )
    command = [sys.executable, MANAGE, "shell", "--no-imports", "-c", script]
    env = command_environment(ALLFOURS_DATA_DIR=str(tmp_path))
    assert subprocess.check_output(command, env=env, text=True).strip() == "{'tournaments.notices.push.delivery'}"
