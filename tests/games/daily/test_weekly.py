"""Tests a club's weekly deals."""

from datetime import UTC, datetime

from games.daily import playing, streaks
from games.daily.schedules import Schedule
from games.models import DealSet
from tests.games.daily.scenes import play_deals
from tests.support.pages import Page
from tournaments.models import Club

CLUB, WEEKLY = "/clubs/red-lion/", "/clubs/red-lion/weekly/"


def test_one_switch_gives_members_new_deals_each_monday_in_the_clubs_game_and_zone(cast, set_clock):
    Club.objects.filter(pk=cast.club.pk).update(time_zone="America/New_York")
    cast.draft(preset="pitch", house_rules={"min_bid": 2})
    cast.draft(preset="other", game_name="Crib")
    assert "This week’s deals" not in Page(cast, cast.member, CLUB).text
    assert cast.browser(cast.member).post(WEEKLY).status_code == 409
    Page(cast, cast.organiser, WEEKLY).press("Turn on the weekly deals")
    assert not DealSet.objects.exists()
    assert Page(cast, cast.member, CLUB).press("Play").path.startswith("/tables/")
    deal_set = DealSet.objects.get()
    assert (str(deal_set), deal_set.preset) == ("Deals of the week of 1 March 2027", "pitch")
    assert (deal_set.game_rules.min_bid, deal_set.closes_at) == (2, datetime(2027, 3, 8, 6, tzinfo=UTC))

    cast.club.refresh_from_db()
    set_clock(8, 4, 59)
    assert play_deals(cast, cast.member, club=cast.club).deal_set == deal_set
    set_clock(8, 5, 1)
    assert play_deals(cast, cast.member, club=cast.club).deal_set != deal_set
    cast.tasks.run()
    assert "· 2 weeks in a row" in Page(cast, cast.member, WEEKLY).text
    assert streaks.count_streak(Schedule(), cast.member) == 0


def test_turning_them_off_lets_the_week_run_to_its_end(cast, set_clock):
    playing.switch_weekly_deals(cast.organiser, cast.club, True)
    table = play_deals(cast, cast.member, deals=1, club=cast.club)
    Page(cast, cast.organiser, WEEKLY).press("Turn off the weekly deals")
    assert Page(cast, cast.member, WEEKLY).press("Continue").path == table.get_absolute_url()
    Page(cast, cast.organiser, WEEKLY).press("Turn on the weekly deals").press("Turn off the weekly deals")
    set_clock(9)
    assert "has no weekly deals at the moment" in Page(cast, cast.member, WEEKLY).text
    assert cast.club.audit_entries.filter(action="club.weekly-deals").count() == 4


def test_only_members_play_and_a_private_clubs_deals_are_private(cast):
    playing.switch_weekly_deals(cast.organiser, cast.club, True)
    standings = play_deals(cast, cast.member, deals=0, club=cast.club).deal_set.get_absolute_url()
    for is_public, answers in ((True, [200, 403]), (False, [404, 404])):
        Club.objects.update(is_public=is_public)
        for browser in map(cast.browser, (None, cast.outsider)):
            for path in (WEEKLY, standings):
                assert [browser.get(path).status_code, browser.post(path).status_code] == answers
    assert standings not in Page(cast, cast.outsider, "/today/").html
