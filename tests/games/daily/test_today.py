"""Tests today's deals: the first player, the turn of the day, streaks, names and who may play."""

import re
from datetime import UTC, date, datetime, timedelta

import pytest
from django.utils import timezone

from games.daily import playing, results, streaks
from games.daily.schedules import Schedule
from games.duplicate.matchpoints import Line
from games.duplicate.standings import Standing
from games.models import DealResult, DealSet, ScheduledSet, Table
from games.play.participants import Person
from overview.deletion.accounts import delete_account
from tests.games.daily.scenes import play_deals, standings_of
from tests.games.duplicate.scenes import matchpoints_by_hand, play
from tests.games.scenes import close_set
from tests.security.test_permissions import is_refusal
from tests.support.pages import Page
from tournaments.models import Outage, Rating, Result, User


def mark_finished(user):
    """Give a user a score on each of today's deals, which is quicker than playing them."""
    table = playing.play(Schedule(), Person(user))
    DealResult.objects.filter(table=table).update(score=1)
    return table


def test_a_day_that_nobody_plays_stores_nothing(cast):
    for user in (None, cast.member):
        assert "Today’s deals" in Page(cast, user, "/").text
        assert "a second account, or playing as a guest, could see the deals first" in Page(cast, user, "/today/").text
    cast.tasks.sweep()
    assert not DealSet.objects.exists()


def test_one_tap_leads_to_the_same_table_and_everyone_gets_the_same_cards(cast):
    first, again, other = (cast.browser(user).post("/today/").url for user in (cast.member, cast.member, cast.outsider))
    assert first == again != other
    one, two = Table.objects.all()
    assert (one.set_deals, DealSet.objects.count()) == (two.set_deals, 1)
    assert Page(cast, cast.owner, "/").press("Play").path == Table.objects.last().get_absolute_url()


def test_whoever_loses_the_race_to_be_first_leaves_no_set_behind(cast, monkeypatch):
    first, rows = playing.play(Schedule(), Person(cast.owner)), type(ScheduledSet.objects.all())
    real_get = rows.get

    def miss_once(self, *arguments, **lookup):
        if self.model is not ScheduledSet:
            return real_get(self, *arguments, **lookup)
        monkeypatch.setattr(rows, "get", real_get)
        raise ScheduledSet.DoesNotExist

    monkeypatch.setattr(rows, "get", miss_once)
    assert playing.play(Schedule(), Person(cast.member)).deal_set == first.deal_set == DealSet.objects.get()
    assert rows.get is real_get


def test_the_first_player_is_compared_with_the_bots_and_nothing_is_rated(cast):
    table = play_deals(cast, cast.member, level="easy")
    assert "The bots are still playing" in Page(cast, cast.member, "/today/").text
    cast.tasks.run(times=2)
    rows = standings_of(table)
    assert set(rows) == {"Member", "Easy bot", "Club bot", "Strong bot"}
    scores = [
        [deal.results.get(contender=rows[name].contender).score for name in sorted(rows)]
        for deal in table.deal_set.deals.all()
    ]
    share = sum(matchpoints_by_hand(each)[sorted(rows).index("Member")] for each in scores) / 6
    page = Page(cast, cast.member, "/today/")
    assert f"{share:.0%} of the matchpoints so far" in page.text
    assert re.search(rf'data-chat="All Fours, 1 Mar: {share:.0%} [●◐○]{{2}} http://testserver/today/"', page.html)
    assert "Copy for a chat" in Page(cast, cast.member, table.deal_set.get_absolute_url()).text
    assert cast.browser(cast.member).post("/today/").url == "/today/"
    assert (Result.objects.count(), Rating.objects.count()) == (0, 0)


def test_the_sweep_has_the_bots_play_if_their_task_is_lost(cast, set_clock):
    table = playing.play(Schedule(), Person(cast.member))
    cast.tasks.lose()
    set_clock(1, 12, 2)
    cast.tasks.sweep()
    assert [standings_of(table)[name].played for name in ("Easy bot", "Club bot", "Strong bot")] == [2, 2, 2]


def test_the_line_for_a_chat_says_nothing_of_any_one_deal():
    lines = [Line(-3, 0, 0, 3), Line(4, 0, 3, 3), Line(1, 0, 1.5, 3), Line(2, 0, 2, 3)]
    written = {
        results.write_chat_line(
            Schedule(), date(2027, 3, 1), Standing(1, None, 6.5, 12, 6.5 / 12, 4, dict(enumerate(order))), 5
        )
        for order in (lines, lines[::-1])
    }
    assert written == {"All Fours, 1 Mar: 54% ●●◐○ · 5 days in a row"}


def test_nobody_who_may_still_play_sees_a_deal(cast):
    table = play_deals(cast, cast.owner)
    play_deals(cast, cast.member, deals=1)
    cast.tasks.run()
    deals, at_table = table.deal_set.get_absolute_url(), table.get_absolute_url()
    assert cast.browser(cast.member).get(f"{deals}1/").status_code == 200
    for user in (None, cast.outsider, cast.member):
        for path in (f"{deals}2/", at_table, f"{at_table}games/2/", f"{at_table}games/2.json"):
            assert is_refusal(cast.browser(user).get(path)), path
        for path in ("/", "/today/", deals):
            assert not re.search("data-chat|small-card", Page(cast, user, path).html), path
    assert cast.api(cast.outsider)("GET", f"/tables/{table.code}").status_code in (403, 404)


def test_someone_half_way_at_midnight_has_an_hour_to_finish(cast, set_clock):
    set_clock(2, 3, 58)
    table = play_deals(cast, cast.member, deals=1)
    assert str(table.deal_set) == "Deals of 1 March 2027"
    before_midnight = Page(cast, cast.member, "/")
    set_clock(2, 4, 30)
    assert before_midnight.press("Continue").path == table.get_absolute_url()
    assert Page(cast, cast.member, "/today/").press("Finish them").path == table.get_absolute_url()
    assert str(playing.play(Schedule(), Person(cast.owner)).deal_set) == "Deals of 2 March 2027"
    cast.tasks.sweep()
    play(cast, table)
    assert streaks.count_streak(Schedule(), cast.member) == 1
    set_clock(2, 5, 1)
    cast.tasks.sweep()
    assert [each.state for each in DealSet.objects.all()] == ["closed", "open"]


def test_an_outage_at_the_close_leaves_time_to_finish(cast, set_clock):
    table = play_deals(cast, cast.member, deals=1)
    set_clock(2, 7)
    Outage.objects.create(began_at=timezone.now() - timedelta(hours=3), ended_at=timezone.now())
    cast.tasks.sweep()
    assert Page(cast, cast.member, "/today/").press("Finish them").path == table.get_absolute_url()


def test_a_day_follows_the_hosts_zone_when_its_clocks_change(settings, set_clock):
    settings.DAILY_TIME_ZONE = "Europe/London"
    assert Schedule().span(date(2027, 3, 28)) == (
        datetime(2027, 3, 28, tzinfo=UTC),
        datetime(2027, 3, 28, 23, tzinfo=UTC),
    )
    set_clock(28, 23, 1)
    assert Schedule().current_day() == date(2027, 3, 29)


@pytest.mark.parametrize(("minutes_down", "streak"), [(0, 1), (59, 1), (61, 3)])
def test_a_missed_day_ends_a_streak_unless_the_site_was_down(cast, set_clock, minutes_down, streak):
    for day in (1, 2, 4):
        set_clock(day)
        mark_finished(cast.member)
    began_at = datetime(2027, 3, 3, 20, tzinfo=UTC)
    Outage.objects.create(began_at=began_at, ended_at=began_at + timedelta(minutes=minutes_down))
    assert streaks.count_streak(Schedule(), cast.member) == streak
    set_clock(5)
    playing.play(Schedule(), Person(cast.member))
    assert f"Your streak is {streak} day" in Page(cast, cast.member, "/").text
    set_clock(6, 4, 30)
    assert streaks.count_streak(Schedule(), cast.member) == streak
    set_clock(6, 5, 1)
    assert streaks.count_streak(Schedule(), cast.member) == 0


def test_only_fellow_members_see_a_name_and_nobody_sees_a_hidden_suspended_or_deleted_one(cast):
    leaver = User.objects.create_user("leaver", name="Leaver")
    people = [cast.member, cast.owner, cast.scorer, cast.organiser, cast.outsider]
    deal_set = [mark_finished(user) for user in people][-1].deal_set
    table = play_deals(cast, leaver, deals=1)
    cast.tasks.run()
    before = standings_of(table)["Member"].matchpoints
    User.objects.filter(pk=cast.scorer.pk).update(listing="hidden")
    User.objects.filter(pk=cast.organiser.pk).update(is_active=False)
    delete_account(leaver)
    assert standings_of(table)["Member"].matchpoints == before
    close_set(deal_set)
    cast.tasks.run()

    def names_shown(user):
        html = Page(cast, user, deal_set.get_absolute_url()).html
        return {name.strip() for name in re.findall(r'<th scope="row">([^<]+)', html) if "bot" not in name}

    assert names_shown(None) == {f"Player {number}" for number in range(1, 7)}
    assert names_shown(cast.member) == {"Member", "Owner", "Player 3", "Player 4", "Player 5", "Player 6"}
    assert names_shown(cast.scorer) == {"Member", "Owner", "Scorer", "Player 4", "Player 5", "Player 6"}


def test_a_stranger_finds_no_name_on_a_deals_page_or_at_a_table_after_the_close(cast):
    table = play_deals(cast, cast.member)
    close_set(table.deal_set)
    cast.tasks.run()
    page = Page(cast, cast.outsider, f"{table.deal_set.get_absolute_url()}1/")
    assert ("Player 1" in page.text, "Member" in page.text, table.code in page.html) == (True, False, False)
    for path in ("", "games/1/", "games/1.json", "games/1/hands/1.json", "games/1/review/"):
        assert cast.browser(cast.outsider).get(table.get_absolute_url() + path).status_code == 403, path


def test_a_site_that_is_by_invitation_keeps_its_deals_to_its_accounts(cast, settings):
    settings.SIGNUP = "invite"
    visitor = cast.browser(None)
    assert "/today/" not in visitor.get("/").text
    assert visitor.get("/today/").url == "/account/sign-in/?next=/today/"
    assert (visitor.post("/today/").status_code, DealSet.objects.count()) == (403, 0)
    Page(cast, cast.member, "/").press("Play")
    path = DealSet.objects.get().get_absolute_url()
    assert is_refusal(visitor.get(path))
    assert is_refusal(visitor.post(path))
