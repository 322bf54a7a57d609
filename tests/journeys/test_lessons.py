"""A newcomer learns a game on a phone."""

import pytest
from playwright.sync_api import expect

from games.lessons.catalogue import LESSONS
from tests.journeys.accessibility import accessibility_faults

pytestmark = pytest.mark.slow


def follow_the_tips(learner, hand):
    """Do what the table marks at each step of a hand."""
    page = learner.page
    for step in hand.steps:
        expect(page.locator(".guide.due #tip")).to_have_text(step.tip)
        marked = page.locator(".suggested").evaluate_all("all => all.map(each => ({ ...each.dataset }))")
        assert len(marked) == len(step.actions)
        if "action" in marked[0]:
            page.locator(".suggested").tap()
        elif step.move.startswith("discard"):
            for card in marked:
                learner.touch(card["held"])
            page.locator("[data-settle]").tap()
        else:
            learner.play(marked[0]["held"])
    expect(page.locator("#tip")).to_have_text(f"{hand.rule} {hand.result}")


def test_a_guest_takes_a_lesson_from_the_front_page_and_then_plays_the_easy_bot(person):
    learner, lesson = person("Ida", phone=True), LESSONS["all-fours"]
    page = learner.page
    page.goto("/")
    offer = page.locator("form", has_text="Learn in five minutes")
    assert offer.bounding_box()["height"] < 200
    learner.press("Learn All Fours")
    expect(page.locator(".guide.due")).to_be_in_viewport(ratio=1)
    expect(learner.card("2H")).to_be_in_viewport(ratio=1)
    assert accessibility_faults(page) == []
    for hand in lesson.hands:
        follow_the_tips(learner, hand)
        if hand is not lesson.hands[-1]:
            learner.press("Next hand")
    expect(page.get_by_role("button", name="Play the easy bot")).to_be_in_viewport()
    expect(page.locator("#lesson-done")).to_be_in_viewport(ratio=1)
    learner.press("Play the easy bot")
    expect(page.locator("#ask-hint")).to_be_visible()
    expect(page.locator("#guide")).to_have_count(0)


def test_a_learner_who_goes_their_own_way_and_reloads_is_still_guided_and_can_redo_the_hand(person):
    learner, hand = person("Ida", phone=True), LESSONS["pitch"].hands[0]
    page = learner.page
    page.goto("/rules/pitch/")
    learner.press("Learn Pitch in five minutes")
    learner.press("Bid 4")
    expect(page.locator("#tip")).to_contain_text("the suit that you lead is trumps")
    page.reload()
    expect(page.locator("#tip")).to_contain_text("the suit that you lead is trumps")
    expect(page.locator(".suggested")).to_have_count(1)
    learner.press("Redo hand")
    expect(page.locator("#tip")).to_have_text(hand.steps[0].tip)
    expect(page.locator("#restart-hand")).to_be_hidden()
