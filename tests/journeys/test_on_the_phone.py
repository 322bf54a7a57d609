"""Tests the site on a phone: finding a game, a challenge, web push, the offline page and a private link."""

import json
import re

import pytest
from playwright.sync_api import expect

from tests.journeys.accessibility import accessibility_faults
from tests.support.push_service import PushService, verified_claims
from tests.support.services import eventually

pytestmark = pytest.mark.slow

#: A real `subscribe` would contact the browser maker's push service, so the page is given the stand-in's subscription.
STAND_IN = """({ endpoint, ...keys }) => {
  const subscription = { toJSON: () => ({ endpoint, keys }), unsubscribe: () => localStorage.removeItem("site-key") };
  Object.defineProperty(Notification, "permission", { value: "default" });
  Notification.requestPermission = async () => "granted";
  PushManager.prototype.getSubscription = async () => (localStorage.getItem("site-key") ? subscription : null);
  PushManager.prototype.subscribe = async ({ applicationServerKey }) => {
    localStorage.setItem("site-key", applicationServerKey);
    return subscription;
  };
}"""
#: A headless browser shows no notifications, so this records what the worker does with them.
WATCH_WORKER = """() => {
  self.done = [];
  Object.defineProperty(Notification, "permission", { value: "granted" });
  registration.showNotification = async (title, { body, data }) => done.push([title, body, data]);
  registration.getNotifications = async () => [{ close: () => done.push("closed") }];
  registration.pushManager.getSubscription = async () => ({ unsubscribe: () => done.push("unsubscribed") });
}"""


@pytest.fixture
def device(site):
    with PushService(site.push_authority) as service:
        yield service.new_device()


def phone_with_push(person, name, device):
    visitor = person(name, phone=True)
    visitor.page.add_init_script(f"({STAND_IN})({json.dumps(device.fields)})")
    return visitor


def service_worker(page):
    page.wait_for_function("() => navigator.serviceWorker.controller")
    return page.context.service_workers[0]


def push_to_worker(page, site, message):
    """Hand a decrypted message to the site's service worker, as the browser does when a push arrives."""
    tools, registrations = page.context.new_cdp_session(page), []
    tools.on("ServiceWorker.workerRegistrationUpdated", lambda event: registrations.extend(event["registrations"]))
    tools.send("ServiceWorker.enable")
    eventually(lambda: page.evaluate("true") and registrations)
    push = {"origin": site.url, "registrationId": registrations[0]["registrationId"], "data": json.dumps(message)}
    tools.send("ServiceWorker.deliverPushMessage", push)


def test_two_strangers_find_a_game_and_one_continues_it(person):
    ann, bo = person("Ann", phone=True), person("Bo", phone=True)
    ann.page.goto("/lobby/")
    ann.page.get_by_label("Game").select_option("trinidad")
    ann.press("Find a game")
    ann.fill("Your name", "Ann")
    ann.press("Find a game")
    expect(ann.page.get_by_role("status")).to_have_text("1 of 4 are here")

    bo.page.goto("/lobby/")
    assert accessibility_faults(bo.page) == []
    bo.page.get_by_role("button", name="Join Trinidad").click()
    bo.fill("Your name", "Bo")
    bo.press("Find a game")
    expect(ann.page.get_by_role("status")).to_have_text("2 of 4 are here")
    assert accessibility_faults(ann.page) == []
    ann.press("Start with 2 bots")
    expect(bo.page.locator("#seats")).to_contain_text("Ann")
    expect(bo.page.locator("#hand button").first).to_be_visible()

    table = bo.page.url
    bo.page.goto("/")
    manifest = bo.page.context.new_cdp_session(bo.page).send("Page.getAppManifest")
    assert (manifest["errors"], json.loads(manifest["data"])["name"]) == ([], "All Fours")
    bo.page.get_by_role("link", name="Continue").click()
    bo.page.wait_for_url(table)


def test_a_challenge_reaches_a_phone_whose_next_user_sees_nothing_of_it(site, person, device):
    ann, bo = person("Ann Lee", phone=True).sign_up(), phone_with_push(person, "Bo King", device)
    ann.press("Found a club")
    ann.fill("Name of the club", "Pocket")
    ann.press("Found the club")
    ann.tab("Members")
    bo.sign_up(ann.page.locator(".share input").first.input_value())
    bo.page.goto("/account/notices/")
    bo.press("Turn on notices")
    expect(bo.page.get_by_text("Notices are on")).to_be_visible()
    assert accessibility_faults(bo.page) == []
    bo.page.goto("/my-matches/")
    expect(bo.page.get_by_text("Notices are on")).to_be_visible()

    ann.tab("Players")
    ann.page.get_by_role("link", name="Bo King").first.click()
    ann.press("Challenge")
    ann.press("Send the challenge")
    (push,) = eventually(lambda: device.pushes)
    verified_claims(push, bo.page.evaluate("localStorage.getItem('site-key')"))
    worker = service_worker(bo.page)
    worker.evaluate(WATCH_WORKER)
    push_to_worker(bo.page, site, device.messages[0])
    ((title, body, path),) = eventually(lambda: worker.evaluate("done"))
    assert (title, "challenges you to All Fours" in body) == ("Pocket", True)
    bo.page.goto(path)
    assert accessibility_faults(bo.page) == []
    bo.press("Accept")
    for player in (ann, bo):
        expect(player.page.locator("#hand button")).to_have_count(6)

    bo.page.goto("/account/")
    bo.press("Sign out")
    eventually(lambda: worker.evaluate("done")[1:] == ["closed", "unsubscribed"])
    expect(bo.page.get_by_label("your account")).to_have_count(0)
    stored = "async () => (await (await caches.open((await caches.keys())[0])).keys()).map((request) => request.url)"
    assert [url for url in worker.evaluate(stored) if "/static/" not in url] == [f"{site.url}/offline/"]
    bo.page.context.set_offline(True)
    bo.page.goto("/my-matches/")
    expect(bo.page.get_by_role("heading")).to_have_text("No connection")
    expect(bo.page.locator(".panel")).to_have_css("border-radius", "12px")
    assert accessibility_faults(bo.page) == []
    bo.page.context.set_offline(False)
    expect(bo.page.get_by_role("heading", name="Sign in")).to_be_visible()


def test_a_private_link_turns_on_push_and_large_cards(site, person, device):
    olive, ann = person("Olive").sign_up(), phone_with_push(person, "Ann", device)
    olive.press("Found a club")
    olive.fill("Name of the club", "Large Print")
    olive.press("Found the club")
    olive.page.wait_for_url("/clubs/*/")
    club = olive.page.url.removeprefix(site.url).rstrip("/")
    olive.page.goto("/account/")
    token = site.run("token", olive.page.locator("main strong").first.inner_text()).stdout.strip()
    headers = {"Authorization": f"Bearer {token}"}

    def create(route, **body):
        return site.client.post(route, json=body, headers=headers).raise_for_status().json()["id"]

    players = [create(f"{club}/players", name="Ann Lee"), create(f"{club}/players", name="Rita", bot="easy")]
    plan = {"name": "Cup", "format": "knockout", "preset": "all-fours"}
    dated = create(
        f"{club}/competitions", **plan | {"name": "Easter Cup", "starts_at": "2099-04-04T14:00", "venue": "Parish Hall"}
    )
    online = create(f"{club}/competitions", **plan, online=True)
    for event, player in ((dated, players[0]), (online, players[0]), (online, players[1])):
        create(f"/competitions/{event}/entries", players=[player])
    olive.page.goto(f"/players/{players[0]}/link/")
    ann.page.goto(re.search(r"/me/.*", olive.page.locator(".share input").input_value())[0])
    expect(ann.page.get_by_role("listitem")).to_contain_text("Parish Hall")
    ann.press("Turn on notices")
    expect(ann.page.get_by_text("Notices are on")).to_be_visible()
    ann.page.get_by_label("Large cards and type").check()
    create(f"/competitions/{online}/start")
    assert eventually(lambda: device.texts) == ["Your online table is ready: Cup · Final"]
    assert accessibility_faults(ann.page) == []

    ann.press("Play")
    expect(ann.page.locator("#hand .corner").first).to_be_visible()
    expect(ann.page.locator("#hand .picture").first).to_be_hidden()
    assert accessibility_faults(ann.page) == []
