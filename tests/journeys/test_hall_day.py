"""Forty pairs on twelve tables, from check-in to champion. The `person` fixture fails a request to any other origin."""

import json
import re

import httpx
import pytest
from playwright.sync_api import expect

from tests.journeys.accessibility import accessibility_faults
from tests.support.sites import eventually

FIRST = ["Ann", "Bo", "Cy", "Di", "Ed", "Flo", "Gus", "Hal", "Ivy", "Jo"]
LAST = ["Ali", "Best", "Cole", "Dunn", "Eve", "Finch", "Gill", "Hope"]
CHECK_IN_MOST = """
from tournaments.models import Entry
Entry.objects.filter(competition=%s).exclude(players__name__in=["Ann Best", "Ann Cole"]).update(checked_in=True)
"""
CALLS = """
import json
from tournaments.models import Call
calls = Call.objects.filter(hall=%s).prefetch_related("match__sides")
rows = [[c.match_id, c.table, [s.entry_id for s in c.match.sides.all()], c.called_at, c.ended_at] for c in calls]
print(json.dumps(rows, default=str))
"""


def prepare(site, olive):
    """Found a club and enter forty pairs. Return the organiser's API function and the event's id."""
    olive.sign_up().press("Found a club")
    olive.fill("Name of the club", "Parish Hall")
    olive.press("Found the club")
    olive.page.goto("/account/")
    token = site.run("token", olive.page.locator("main strong").first.inner_text()).stdout.strip()
    client = httpx.Client(base_url=f"{site.url}/api/v1", headers={"Authorization": f"Bearer {token}"}, timeout=60)

    def api(method, path, **body):
        return client.request(method, path, json=body or None).raise_for_status().json()

    plan = {
        "name": "Open Pairs",
        "format": "knockout",
        "preset": "trinidad",
        "entry_kind": "pair",
        "house_rules": {"target": 7},
    }
    event = api("POST", "/clubs/parish-hall/competitions", **plan)["id"]
    people = [api("POST", "/clubs/parish-hall/players", name=f"{one} {other}")["id"] for one in FIRST for other in LAST]
    for at in range(40):
        api("POST", f"/competitions/{event}/entries", players=people[at::40])
    return api, event


@pytest.mark.slow
def test_a_day_in_the_hall(site, person):
    olive, screen = person("Olive Organiser", phone=True), person("Screen")
    api, event = prepare(site, olive)
    route, page = f"/competitions/{event}", olive.page

    def link_of(entry):
        (players,) = (each["players"] for each in api("GET", f"{route}/entries")["items"] if each["id"] == entry)
        return re.search(r'value="(http[^"]+/me/[^"]+)"', page.request.get(f"/players/{players[0]}/link/").text())[1]

    def called():
        """Return the id of the match at each table, as the board shows it."""
        board = page.request.get(f"{route}/board/").text()
        return {int(table): int(match) for match, table in re.findall(r'/matches/(\d+)/" data-table="(\d+)"', board)}

    # The desk: one pair checks itself in, one never comes, and one walks in.
    page.goto(f"{route}/")
    olive.press("Run it in a hall")
    olive.fill("Tables in the room", "12")
    olive.fill("Minutes for a match", "40")
    olive.press("Save")
    screen.page.goto(f"{route}/screen/")
    screen.page.evaluate("window.neverReloaded = true")
    one, other = person("One", phone=True), person("Other", phone=True)
    one.page.goto(link_of(api("GET", f"{route}/entries")["items"][0]["id"]))
    one.press("Check in Ann Ali & Flo Ali")
    expect(page.locator("#tally")).to_contain_text("1 of 40 here")
    olive.fill("Find someone, or add a walk-in", "hope ed")
    expect(page.locator(".arrival:visible")).to_have_count(1)
    olive.press("Paid: Ed Hope & Jo Hope")
    page.get_by_label("Find someone, or add a walk-in").press("Enter")
    expect(page.locator("#tally")).to_contain_text("2 of 40 here · 1 paid")
    assert site.run("shell", "-v0", "-c", CHECK_IN_MOST % event).returncode == 0
    olive.fill("Find someone, or add a walk-in", "")
    olive.press("Here: Ann Cole & Flo Cole")
    expect(page.locator("#tally")).to_contain_text("39 of 40 here")
    olive.fill("Find someone, or add a walk-in", "Zed Late & Zoe Late")
    olive.press("Add and check in")
    faults = accessibility_faults(page)
    olive.press("Drop 1 no-show and make the draw")
    olive.press("Publish")
    expect(page.locator(".at-table")).to_have_count(12)
    expect(screen.page.locator(".names li")).to_have_count(80)
    names = {entry["name"] for entry in api("GET", f"{route}/entries")["items"] if not entry["absent"]}
    assert (len(names), "Zed Late & Zoe Late" in names, "Ann Best & Flo Best" in names) == (40, True, False)
    faults += accessibility_faults(page) + accessibility_faults(screen.page)
    expect(screen.page.locator("#slides > [data-kind=calls]")).to_have_count(2)
    # Each slide is noted by the first letter of its kind: calls, names or bracket.
    slides = ""
    for _ in range(30):
        screen.page.keyboard.press("ArrowRight")
        slides += screen.page.locator("#slides").get_attribute("data-showing")[0]
    assert ("ccnnnbbbccnnnb" in slides, "bbbb" in slides) == (True, False)

    # Forty pairs need a bracket of 64, which is two sheets and a third for the last rounds.
    screen.page.context.add_cookies(page.context.cookies())
    printer = screen.page.context.new_page()
    for layout, size, sheets in (
        ("bracket", "A4", 3),
        ("bracket", "Letter", 3),
        ("tables", "Letter", 1),
        ("card", "Letter", 1),
    ):
        if f"/print/{layout}/" not in printer.url:
            printer.goto(f"{route}/print/{layout}/")
        assert len(re.findall(rb"/Type\s*/Page\b", printer.pdf(format=size))) == sheets
    printer.close()

    # Table 1 disagrees about its score.
    first = {table: api("GET", f"/matches/{match}") for table, match in called().items() if table <= 3}
    for phone, entry in zip((one, other), first[1]["entries"], strict=True):
        phone.page.goto(link_of(entry))
        expect(phone.page.locator(".your-table")).to_contain_text("Table 1")
    faults += accessibility_faults(one.page)
    for position, phone in enumerate((one, other)):
        phone.page.get_by_role("link", name=re.compile("Report the score|different score")).click()
        phone.page.get_by_role("radio").nth(position).check()
        phone.press("Send the report")
    page.get_by_role("link", name="The sides disagree").click()
    olive.press("Accept")
    expect(one.page.locator("#next")).to_contain_text("Last result")

    # Table 2 keeps its score on a phone, which loses the network for a hand.
    for phone, entry in zip((one, other), first[2]["entries"], strict=True):
        phone.page.goto(link_of(entry))
    one.press("Keep score here")

    def count(**taken):
        for award, side in taken.items():
            one.page.locator(f"[name={award}]" + (f"[value='{side}']" if award != "hung" else "")).check()
        one.press("Count the hand")

    for side in (1, 0):
        one.page.locator(f"[data-kind=kick][data-rank=J][data-side='{side}']").dblclick()
        if side:
            one.press("Undo the last mark")
    expect(screen.page.locator("[data-kind=scores] .side b")).to_have_text(["3", "0"])
    one.page.context.set_offline(True)
    count(high=1, low=1, jack=0, hung=True, game=1)
    expect(one.page.locator(".connection-sign")).to_contain_text("No connection. 1 mark")
    faults += accessibility_faults(one.page)
    one.page.context.set_offline(False)
    one.page.reload()
    expect(one.page.locator("[data-score]")).to_have_text(["6", "3"])
    count(high=1, low=0, game=1)
    expect(one.page.locator("#said")).to_contain_text("7–4")
    one.press("Submit the result")
    other.press("That is right")
    eventually(lambda: api("GET", f"/matches/{first[2]['id']}")["winner"] == first[2]["entries"][0])

    # Table 3's score goes in the wrong way round, and is corrected.
    for games in ([0, 1], [1, 0]):
        api("PUT", f"/matches/{first[3]['id']}/result", games=games)

    # Only the big screen stays open for the rest of the results, since each result makes every open page refresh.
    for phone in (olive, one, other):
        phone.page.goto("about:blank")
    entered = {match["id"] for match in first.values()}
    while len(entered) < 39:
        for match in eventually(lambda: set(called().values()) - entered):
            api("PUT", f"/matches/{match}/result", games=[1, 0])
            entered.add(match)
    page.goto(f"{route}/board/")
    expect(screen.page.locator(".huge")).to_have_text(page.locator(".champion strong").inner_text())
    assert (screen.page.evaluate("window.neverReloaded"), faults) == (True, [])

    calls = json.loads(site.run("shell", "-v0", "-c", CALLS % event).stdout)
    assert len({match for match, *_ in calls}) == 39
    for at, (match, table, entries, start, end) in enumerate(calls):
        for later_match, later_table, later_entries, later_start, _ in calls[at + 1 :]:
            at_once = start <= later_start < end
            assert not (at_once and (table == later_table or set(entries) & set(later_entries)))
            assert match != later_match or table == later_table
