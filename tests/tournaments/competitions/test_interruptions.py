"""What an organiser is told before a change that stops a match, or that gives an entry's place to another."""

import re

import pytest
from django.urls import reverse

from tests.support.cast import entry_named, match_between, matches_of
from tests.tournaments.leagues.scenes import publish_season
from tournaments.competitions.entries import withdrawals
from tournaments.models import Match, Report
from tournaments.results import reports
from tournaments.results.match_score import Score


def answer(page):
    return dict(re.findall(r'type="hidden" name="(\w+)" value="([^"]*)"', page.text)) | {"interrupt": "yes"}


class TestAWaitingReport:
    @pytest.fixture
    def cup(self, cast):
        cup = cast.started([cast.player_of(cast.member), *cast.players("B")], best_of=3)
        reports.report_score(cast.member, matches_of(cup)[0], Score(games=[2, 1]))
        return cup

    @pytest.mark.parametrize("change", ["withdraw", "replace", "take back"])
    def test_the_report_is_shown_with_a_link_before_it_is_discarded(self, cast, cup, change):
        entry, browser = entry_named(cup, "B").pk, cast.browser(cast.owner)
        address, form = {
            "withdraw": (f"/entries/{entry}/withdraw/", {}),
            "replace": (f"/entries/{entry}/change/", {"first": cast.players("Z")[0].pk}),
            "take back": (f"/competitions/{cup.pk}/take-back/", {}),
        }[change]
        page = browser.post(address, form)
        for words in (
            "Member won: 2–1",
            "Reported by Member",
            "will be discarded",
            f"/matches/{matches_of(cup)[0].pk}/",
        ):
            assert words in page.text
        assert Report.objects.count() == 1
        assert (browser.post(address, answer(page)).status_code, Report.objects.count()) == (302, 0)

    def test_a_report_that_changes_after_the_question_is_asked_about_again(self, cast, cup):
        browser, address = cast.browser(cast.owner), f"/entries/{entry_named(cup, 'B').pk}/withdraw/"
        page = browser.post(address)
        reports.report_score(cast.member, matches_of(cup)[0], Score(games=[0, 2]))
        page = browser.post(address, answer(page))
        assert ("B won: 2–0" in page.text, "Check this list again" in page.text) == (True, True)
        assert browser.post(address, answer(page)).status_code == 302

    def test_moving_the_match_keeps_it_and_says_so(self, cast, cup):
        browser, address = cast.browser(cast.owner), reverse("results:move-match", args=[matches_of(cup)[0].pk])
        page = browser.post(address, {"to": "online"})
        assert ("discarded" in page.text, "Any reported score is kept" in page.text) == (False, True)
        assert (browser.post(address, answer(page)).status_code, Report.objects.count()) == (302, 1)


def test_a_correction_shows_the_report_that_voiding_would_discard(cast):
    cup = cast.started([cast.player_of(cast.member), *cast.players("BC")])
    cast.beat(cup, "B", "C")
    reports.report_score(cast.member, match_between(cup, "Member", "B"), Score(games=[1, 0]))
    page = cast.browser(cast.owner).post(reverse("results:clear-result", args=[match_between(cup, "B", "C").pk]))
    assert ("Member won: 1–0" in page.text, "will be discarded" in page.text) == (True, True)


@pytest.mark.parametrize("change", ["withdraw", "change", "take back"])
def test_one_question_covers_a_division_and_the_cup(cast, change):
    season = publish_season(cast, "A B", has_cup=True)
    Match.objects.update(state="playing")
    address = f"/entries/{entry_named(season.divisions[0], 'A').pk}/{change}/"
    page = cast.browser(cast.owner).post(
        f"/seasons/{season.pk}/take-back/" if change == "take back" else address, {"name": "Z"}
    )
    assert len(page.context["affected"]) == Match.objects.count() == 3


def test_the_form_says_that_a_new_team_takes_over_the_venue(cast):
    division, browser = publish_season(cast, "A@Crown B").divisions[0], cast.browser(cast.owner)
    with_venue, without = (f"/entries/{entry_named(division, name).pk}/change/" for name in "AB")
    assert "take over <strong>Crown</strong>" in browser.get(with_venue).text
    assert "take over" not in browser.get(without).text
    browser.post(with_venue, {"name": "Z"})
    assert str(entry_named(division, "Z").venue) == "Crown"


def test_the_api_answers_that_the_replacement_of_a_withdrawn_entry_is_in(cast):
    cup = cast.started(cast.players("ABCD"))
    withdrawals.withdraw(cast.owner, leaver := entry_named(cup, "A"))
    new = cast.api(cast.owner).ok("POST", f"/entries/{leaver.pk}/replace", {"players": [cast.players("Z")[0].pk]})
    assert (new["name"], new["withdrawn"]) == ("Z", False)
