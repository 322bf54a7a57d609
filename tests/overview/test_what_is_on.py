"""What leads a club's page, and what a team's page shows."""

from datetime import UTC, datetime, timedelta

from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from tests.support.cast import matches_of
from tests.support.pages import Page
from tests.tournaments.joining.scenes import league_with_captains
from tournaments.clubs import private_links
from tournaments.clubs.join_requests import ask_to_join
from tournaments.competitions.entries import registration
from tournaments.joining import squads
from tournaments.models import Competition, Match, User

HOME = "/clubs/red-lion/"


def in_days(days):
    return timezone.now() + timedelta(days=days)


def dated_event(cast, name, days, **fields):
    event = cast.draft(name=name)
    Competition.objects.filter(pk=event.pk).update(starts_at=in_days(days), **fields)
    return event


def what_leads(cast, user=None):
    page = Page(cast, user, HOME)
    page.html = page.html.partition('aria-label="What is next">')[2].partition("</section>")[0]
    return page.text


def test_the_soonest_event_or_league_night_leads_the_page(cast):
    cast.draft(name="Some Day")
    dated_event(cast, "Last Week", -7)
    assert what_leads(cast) == ""
    dated_event(cast, "Far Off", 40)
    soon = dated_event(cast, "Saturday Pairs", 20, venue="Parish Hall")
    assert what_leads(cast).endswith("Saturday Pairs Parish Hall · 0 entries Enter")
    registration.enter(cast.member, soon, [cast.player_of(cast.member)])
    assert what_leads(cast, cast.member).endswith("1 entry · You are entered Details")

    league_with_captains(cast, "Swan@Lion Crown@Anchor", "C D", starts_on=in_days(2).date())
    lead = what_leads(cast)
    assert "Pub League 2026–27 2 matches Fixtures" in lead
    assert "Swan v Crown" in lead or "Crown v Swan" in lead
    text = Page(cast, None, HOME).text
    assert text.index("Saturday Pairs") < text.index("Far Off") < text.index("Some Day")
    Match.objects.update(postponed=True)
    assert "Saturday Pairs" in what_leads(cast)


def test_an_event_leads_until_its_evening_is_over_or_it_has_finished(cast):
    event = dated_event(cast, "Club Night", -0.1)
    assert "Club Night" in what_leads(cast)
    Competition.objects.filter(pk=event.pk).update(state="finished")
    assert what_leads(cast) == ""


def test_a_teams_page_gives_each_score_from_its_own_side(cast):
    swan, crown = league_with_captains(cast)
    first = matches_of(swan.entries.get().competition)[0]
    at_home = str(first.sides.all()[0]) == "Swan"
    cast.enter(first, [2, 1] if at_home else [1, 2])
    fixtures, _, results = Page(cast, None, swan.get_absolute_url()).text.rpartition("Results")
    assert "Home venue: Lion" in fixtures
    assert f"v Crown ({'away' if at_home else 'home'}) Tue" in fixtures
    assert "Member Captain" in fixtures
    assert f"v Crown ({'home' if at_home else 'away'}) 20 Oct 2026" in results
    assert "Won 2–1" in results
    assert "Lost 1–2" in Page(cast, None, crown.get_absolute_url()).text


def test_the_pages_make_no_query_for_each_row(cast):
    swan, _ = league_with_captains(cast, starts_on=in_days(2).date(), approves_players=True)
    browser = cast.browser(cast.owner)

    def add_rows_and_count(name):
        ask_to_join(User.objects.create_user(name), cast.club)
        squads.register(cast.member, swan, player=cast.players([f"{name} waits"])[0])
        squads.register(cast.owner, swan, f"{name} plays")
        dated_event(cast, f"Event {len(name)}", 30)
        with CaptureQueriesContext(connection) as queries:
            for path in (HOME, f"{HOME}requests/", swan.get_absolute_url()):
                assert browser.get(path).status_code == 200
        return len(queries)

    assert add_rows_and_count("ann") == add_rows_and_count("bo")


def test_an_event_that_is_drawn_early_still_gives_its_date(cast):
    player = cast.player_of(cast.member)
    cup = cast.started([player, *cast.players("B")])
    Competition.objects.filter(pk=cup.pk).update(starts_at=datetime(2099, 1, 3, 19, tzinfo=UTC))
    when, browser = "Saturday 3 January 2099 at 19:00", cast.browser(cast.member)
    for path in ("/my-matches/", private_links.path_for(player), matches_of(cup)[0].get_absolute_url()):
        assert when in browser.get(path, follow=True).text
    assert f"The next fixtures\n{when}" in browser.get(cup.get_absolute_url()).text
