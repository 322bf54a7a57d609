"""On phones: a club says what is on, a stranger asks to join and is accepted, and a captain registers a player."""

import uuid
from datetime import UTC, datetime, timedelta

import httpx
import pytest
from playwright.sync_api import expect

from tests.journeys.accessibility import accessibility_faults


def start_league(site, username, slug):
    """Start a season tomorrow, in which an organiser approves new players. Each listed player captains a team."""
    headers = {"Authorization": f"Bearer {site.token(username)}"}
    with httpx.Client(base_url=f"{site.url}/api/v1", headers=headers, timeout=60, verify=False) as api:

        def send(method, path, **body):
            return api.request(method, path, json=body or None).raise_for_status().json()

        tomorrow = (datetime.now(UTC) + timedelta(days=1)).date()
        plan = {"league": "Pub League", "name": "Winter", "preset": "all-fours", "approves_players": True}
        season = send("POST", f"/clubs/{slug}/seasons", starts_on=str(tomorrow), entry_kind="team", **plan)
        for name, player in zip(("Crown", "Swan"), send("GET", f"/clubs/{slug}/players")["items"], strict=True):
            team = send("POST", f"/clubs/{slug}/teams", name=name, squad=[], captain=player["id"])
            entry = send("POST", f"/competitions/{season['divisions'][0]['id']}/entries", team=team["id"])
            send("PUT", f"/entries/{entry['id']}/venue", venue=f"The {name}")
        send("POST", f"/seasons/{season['id']}/start")


@pytest.mark.slow
def test_a_stranger_finds_the_club_joins_and_captains_a_team(person, site):
    ann = person("Ann Lee", phone=True, timezone_id="UTC").sign_up()
    ann.press("Found a club")
    ann.fill("Name of the club", "Front Door Fours")
    ann.press("Found the club")
    ann.press("Write the About")
    ann.fill("Where and when you play", "Tuesdays at 8, upstairs at the Red Lion")
    ann.fill("Whom to contact", "Ann Lee: ann@example.org")
    ann.press("Save")
    ann.press("Post news")
    club = ann.page.url.removesuffix("news/new/")
    ann.fill("Headline", "The winter league starts tomorrow")
    ann.fill("More (optional)", "Be there by a quarter to eight.")
    assert accessibility_faults(ann.page) == []
    ann.press("Post it")
    ann.tab("Players")
    ann.fill("Names", "Zoe Hart")
    ann.press("Add players")
    ann.press("Ann Lee")
    ann.press("Your details and data")
    ann.fill("Phone", "07700 900123")
    ann.press("Save")
    ann.tab("Home")

    zoe = person("Zoe Hart", phone=True)
    zoe.page.goto(club)
    expect(zoe.page.get_by_text("The winter league starts tomorrow")).to_be_visible()
    zoe.press("Ask to join")
    typed = {"Your name": zoe.name, "Username": uuid.uuid4().hex[:12], "Password": "a long phrase"}
    for label, text in (typed | {"Phone (optional)": "07700 900456"}).items():
        zoe.fill(label, text)
    assert accessibility_faults(zoe.page) == []
    zoe.press("Sign up and ask")
    expect(zoe.page.get_by_text("You have asked to join.")).to_be_visible()

    # Neither page is reloaded.
    expect(ann.page.get_by_role("link", name="07700 900456")).to_be_visible()
    assert accessibility_faults(ann.page) == []
    ann.press("Accept as Zoe Hart")
    expect(ann.page.get_by_text("Zoe Hart is now a member.")).to_be_visible()
    expect(zoe.page.get_by_text("You have asked to join.")).to_be_hidden()

    ann.tab("Members")
    username = ann.page.locator(".rows small").first.inner_text().split()[0]
    start_league(site, username, club.split("/")[-2])
    expect(zoe.page.get_by_role("region", name="What is next")).to_contain_text("Tomorrow")
    assert accessibility_faults(zoe.page) == []
    zoe.tab("Teams")
    zoe.press("Crown Ann Lee (captain)")
    expect(zoe.page.get_by_role("link", name="07700 900123")).to_have_attribute("href", "tel:07700900123")
    zoe.tab("Teams")
    zoe.press("Swan Zoe Hart (captain)")
    zoe.press("Register a player")
    zoe.fill("Name of a new player", "Noel Prescod")
    zoe.press("Send for approval")
    expect(zoe.page.get_by_text("Waiting for approval")).to_be_visible()
    assert accessibility_faults(zoe.page) == []
    ann.press("Requests")
    assert accessibility_faults(ann.page) == []
    ann.press("Approve Noel Prescod")
    expect(zoe.page.get_by_role("link", name="Noel Prescod")).to_be_visible()
