"""Publishing or adjusting a draft from a page that is out of date."""

import re

import pytest

from tests.support.cast import entry_named, matches_of, state_and_champion
from tournaments.competitions.draw import drafts
from tournaments.competitions.entries import registration, withdrawals


class DraftPage:
    def __init__(self, cast, competition):
        self.browser, self.address = cast.browser(cast.owner), f"/competitions/{competition.pk}/"
        drafts.make_draft(cast.owner, competition)
        self.page = self.browser.get(f"{self.address}draft/")

    def send(self, action="publish", **fields):
        hidden = dict(re.findall(r'name="(seen|round)" value="(\w+)"', self.page.text))
        self.page = self.browser.post(f"{self.address}{action}/", hidden | fields, follow=True)
        assert self.page.status_code == 200
        return self.page.text


@pytest.mark.parametrize("action", ["publish", "draft"])
def test_a_new_entry_leads_to_a_fresh_draft_which_can_be_published(cast, action):
    cup = cast.draft(cast.players("ABC"))
    page = DraftPage(cast, cup)
    registration.enter(cast.organiser, cup, cast.players(["Newcomer"]))
    shown = page.send(action)
    assert ("This is a fresh draft" in shown, "Newcomer" in shown, state_and_champion(cup)[0]) == (True, True, "draft")
    page.send()
    assert state_and_champion(cup)[0] == "running"


def test_a_draft_that_someone_else_has_adjusted_is_shown_and_kept(cast):
    cup = cast.draft(cast.players("ABCD"))
    page = DraftPage(cast, cup)
    drafts.swap_entries(cast.organiser, cup, entry_named(cup, "A").pk, entry_named(cup, "B").pk)
    assert ("the draft has changed" in page.send(), state_and_champion(cup)[0]) == (True, "draft")
    page.send()
    assert entry_named(cup, "B").seed == 1


def test_a_round_is_drafted_again_after_a_correction(cast):
    swiss = cast.started(cast.players("ABCD"), format="swiss")
    cast.favourites_win(swiss)
    page = DraftPage(cast, swiss)
    cast.enter(first := matches_of(swiss)[0], first.games[::-1])
    assert ("This is a fresh draft" in page.send(), len(matches_of(swiss))) == (True, 2)
    page.send()
    assert len(matches_of(swiss, round=2)) == 2


def test_a_draft_that_has_been_published_does_not_draft_the_next_round(cast):
    swiss = cast.draft(cast.players("ABCD"), format="swiss")
    page = DraftPage(cast, swiss)
    drafts.publish_draw(cast.organiser, swiss)
    cast.favourites_win(swiss)
    assert "published already" in page.send()
    swiss.refresh_from_db()
    assert swiss.draft is None


def test_a_field_that_can_no_longer_be_drawn_leads_to_the_entries(cast):
    cup = cast.draft(cast.players("AB"))
    page = DraftPage(cast, cup)
    withdrawals.withdraw(cast.organiser, entry_named(cup, "B"))
    assert "Nothing was published" in page.send()
    assert page.page.redirect_chain == [(cup.get_absolute_url(), 302)]
