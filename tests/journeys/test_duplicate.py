"""A duplicate of each kind, played to its end on phones, with its matchpoints worked out here from the scores shown."""

import re
import time
from collections import defaultdict

import pytest
from playwright.sync_api import expect

from tests.journeys.accessibility import accessibility_faults
from tests.journeys.people import Person

#: This clicks a call or a card if one is due. It never asks for the next deal.
#: Other journeys prove that taps work, and a real tap costs several times as much.
TAKE_TURN = """() =>
  document.querySelector("[data-action], [data-settle]:enabled, .playable, .pickable[aria-pressed=false]")?.click()"""
HAS_FINISHED_DEAL = """() => [...document.links].some(link => link.text === "Compare with the others")"""


@pytest.fixture(scope="module")
def members(chromium, site):
    """Return the three members of a new club, each on a phone. The first is its organiser."""
    organiser, *others = people = [
        Person(chromium, site, name, phone=True) for name in ("Ann Lee", "Bo King", "Cy Dale")
    ]
    organiser.sign_up().press("Found a club")
    organiser.fill("Name of the club", "Same Cards")
    organiser.press("Found the club")
    organiser.tab("Members")
    for other in others:
        other.sign_up(organiser.page.locator(".share input").first.input_value())
        other.page.goto("about:blank")  # An open club page would fetch itself again after every change.
    yield people
    for each in people:
        each.page.context.close()
    assert [fault for each in people for fault in each.faults] == []


def start_duplicate(people, against):
    """Have the first person start a duplicate of two deals for them all, and return the event's address."""
    organiser = people[0]
    organiser.page.goto("/clubs/same-cards/competitions/new/")
    organiser.page.get_by_role("link", name="A duplicate").click()
    organiser.fill("Name", f"Against {against}")
    organiser.page.get_by_label(against).check()
    organiser.fill("Deals", "2")
    assert accessibility_faults(organiser.page) == []
    organiser.press("Create and take entries")
    for each in people:
        organiser.page.get_by_label(each.name, exact=True).check()
    organiser.press("Enter them")
    organiser.press("Shuffle and start")
    expect(organiser.page.locator(".face-down")).to_have_count(2)
    return organiser.page.url


def read_score(player):
    """Return the deal that a player has just finished, their side, and their points less their opponent's."""
    page = player.page
    points = [int(text.replace("−", "-")) for text in page.locator("#scores .score b").all_inner_texts()]
    side = page.locator("#scores .score").evaluate_all("sides => sides.findIndex(side => side.matches('.ours'))")
    return int(re.search(r"deal (\d+)", page.locator("#scores").inner_text())[1]), side, 2 * points[side] - sum(points)


def play_deal(scores, *players):
    """Play until everyone has finished the deal, and note their scores."""
    for player in players:
        expect(player.page.locator("#scores")).to_contain_text("deal")
    deadline = time.monotonic() + 120
    while playing := [player.page for player in players if not player.page.evaluate(HAS_FINISHED_DEAL)]:
        assert time.monotonic() < deadline, "the deal did not end"
        for page in playing:
            page.evaluate(TAKE_TURN)
        time.sleep(0.1)
    for player in players:
        deal, side, score = read_score(player)
        scores[deal, side][player.name] = score


def check_standings(page, scores):
    """Compare the standings with matchpoints that are counted here, two by two."""
    won, possible = defaultdict(float), defaultdict(int)
    for same_cards in scores.values():
        for name, score in same_cards.items():
            rivals = [other for rival, other in same_cards.items() if rival != name]
            won[name] += sum(1 if score > other else 0.5 if score == other else 0 for other in rivals)
            possible[name] += len(rivals)
    shares = {name: won[name] / possible[name] for name in won}
    expect(page.locator(".champion")).to_be_visible()
    rows = [row.locator("td, th").all_inner_texts() for row in page.locator("#standings tbody tr").all()]
    assert {name: (int(place), float(points), float(share[:-1])) for place, name, _, points, share in rows} == {
        name: (1 + sum(other > share for other in shares.values()), won[name], round(100 * share, 1))
        for name, share in shares.items()
    }
    assert accessibility_faults(page) == []


@pytest.mark.slow
def test_against_bots_each_plays_when_they_like(members):
    ann, bo, _ = members
    event, scores = start_duplicate([ann, bo], "Bots, whenever"), defaultdict(dict)
    bo.page.goto(event)
    bo.press("Play the deals")
    play_deal(scores, bo)
    bo.press("Compare with the others")
    expect(bo.page.locator(".playing h3").first).to_have_text("You")

    # Ann is the organiser, and still cannot look.
    ann.page.goto(first_deal := bo.page.url)
    expect(ann.page.get_by_role("heading", name="These deals are still secret")).to_be_visible()
    bo.page.goto(event)
    bo.press("Continue")
    ann.page.goto(event)
    ann.press("Play the deals")
    play_deal(scores, ann)
    for player in (ann, bo):
        player.press("Next deal")
        expect(player.page.locator("#scores")).to_contain_text("deal 2")
    play_deal(scores, ann, bo)
    for player in (ann, bo):
        player.press("See your matchpoints")

    ann.press("Settings")
    ann.press("End the event now")
    check_standings(bo.page, scores)
    bo.page.goto(first_deal)
    expect(bo.page.locator(".playing h3")).to_have_text(["You", "The coach", "Ann Lee"])
    assert accessibility_faults(bo.page) == []


@pytest.mark.slow
def test_against_each_other_with_bots_for_the_odd_one_out(members):
    event, scores = start_duplicate(members, "Each other"), defaultdict(dict)
    for number in (1, 2):
        for player in members:
            if number == 1:
                player.page.goto(event)
            expect(player.page.locator("#your-deals")).to_contain_text(f"Round {number} of 2")
            player.press("Go to your table")
        play_deal(scores, *members)
        for player in members:
            player.press("Back to the event")
    check_standings(members[2].page, scores)
    assert sorted(map(len, scores.values())) == [1, 1, 2, 2]
