"""A listed player joins a club, is linked to their record, is removed and is let back."""

import pytest
from playwright.sync_api import expect

from tests.journeys.accessibility import accessibility_faults


@pytest.mark.slow
def test_a_listed_player_joins_is_linked_is_removed_and_is_let_back(person):
    owner = person("Olive Owner", phone=True).sign_up()
    owner.page.goto("/found-a-club/")
    owner.fill("Name of the club", "Namesakes")
    owner.press("Found the club")
    owner.tab("Players")
    owner.fill("Names", "Zoe Ali\nÉmile Roy\nÉmile Roy")
    owner.press("Add players")
    owner.tab("Members")
    link = owner.page.get_by_label("Joining link").input_value()

    emile = person("Emile Roy", phone=True).sign_up(link)
    emile.tab("Players")
    expect(emile.page.get_by_text("as soon as an organiser confirms")).to_be_visible()
    owner.page.reload()
    assert accessibility_faults(owner.page) == []
    owner.press("This is Émile Roy (2, no rated games)")
    expect(owner.page.get_by_text("Émile Roy can now enter events and play.")).to_be_visible()

    owner.press("Remove")
    expect(owner.page.get_by_text("Emile Roy is no longer a member.")).to_be_visible()
    emile.page.goto(owner.page.get_by_label("Joining link").input_value())
    expect(emile.page.get_by_text("You were removed from Namesakes.")).to_be_visible()
    owner.press("Let back Emile Roy")
    expect(owner.page.get_by_text("Emile Roy is a member again.")).to_be_visible()
    emile.page.goto(owner.page.url)
    expect(emile.page.get_by_role("button", name="Leave")).to_be_visible()
