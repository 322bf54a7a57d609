"""What people are told, on the site and by e-mail."""

import re
from datetime import date

import pytest
from django.test import Client

from core.errors import Conflict
from overview.agenda import build_agenda
from tests.support.cast import matches_of
from tests.tournaments.leagues.scenes import london, member_v_scorer, notice_texts, publish_season, sweep_twice
from tests.tournaments.notices.test_addresses import post_password
from tournaments.clubs import notify
from tournaments.competitions.entries import teams
from tournaments.leagues import fixtures
from tournaments.leagues.scheduling import arranging, rescheduling
from tournaments.models import Entry, Notice, Player, Team, User, Venue
from tournaments.results import friendlies, reports
from tournaments.results.match_score import Score


def link_in(message, about):
    return re.search(rf"https://cards.example.org(/account/{about}/\S+)", message.get_content())[1]


def test_each_event_gives_one_notice_in_the_readers_time_zone(cast, clock, smtp):
    match, home, away = member_v_scorer(cast, online=True, options={"legs": 1})
    User.objects.filter(pk=away.pk).update(time_zone="America/Port_of_Spain")
    steps = [
        (lambda: None, "", "a new fixture, agree a time to play by Tue 27 Oct 2026, 16:00 AST"),
        (
            lambda: arranging.propose_times(home, match, [london("2026-10-23 19:00")]),
            "Answer the proposed times",
            "proposes Fri 23 Oct 2026, 14:00 AST",
        ),
        (
            lambda: arranging.accept_proposal(away, match, match.proposals.get().pk),
            "",
            "now set for Fri 23 Oct 2026, 14:00 AST",
        ),
        (lambda: clock("2026-10-22 19:30"), "", "a reminder, Fri 23 Oct 2026, 14:00 AST"),
        (
            lambda: reports.report_score(home, match, Score(games=[2, 1])),
            "Confirm the result",
            "reports 2–1. Please confirm it",
        ),
        (lambda: reports.report_score(away, match, Score(games=[1, 2])), "", "the sides report different scores"),
    ]
    for count, (step, task, words) in enumerate(steps, 1):
        step()
        sweep_twice(cast)
        sent = [each for each in smtp.inbox if each["To"] == f"{away.username}@example.org"]
        assert (len(notice_texts(away)), len(sent), build_agenda(away)[0].task) == (count, count, task)
        assert words in notice_texts(away)[-1]
        assert words in sent[-1].get_content()
    assert "Fri 23 Oct 2026, 19:00 BST" in notice_texts(home, "reminder")[0]
    assert (len(notice_texts(cast.organiser)), build_agenda(cast.organiser)[0].task) == (1, "Settle the dispute")


def test_a_whole_fixture_list_is_one_notice_and_a_kind_can_be_turned_off(cast):
    for user in (cast.member, cast.scorer):
        cast.player_of(user)
    cast.browser(cast.scorer).post("/account/notices/", {"kinds": ["dispute"]})
    publish_season(cast, "Member Scorer C D", kind="player")
    sweep_twice(cast)
    assert (notice_texts(cast.member), notice_texts(cast.scorer)) == (
        ["You have 6 new fixtures in Pub League 2026–27, Division 1"],
        [],
    )


def test_with_no_mail_server_the_site_says_so_and_queues_none(cast):
    User.objects.update(email="someone@example.org")
    member_v_scorer(cast)
    sweep_twice(cast)
    assert (Notice.objects.count(), Notice.objects.exclude(mail_due_at=None).count()) == (4, 0)
    assert all(
        b"Mail is off" in cast.browser(cast.member).get(page).content for page in ("/my-matches/", "/account/notices/")
    )


def test_an_address_is_used_once_confirmed_and_one_click_stops_it(cast, smtp):
    User.objects.update(email="")
    cast.browser(cast.member).post(
        "/account/notices/", {"kinds": ["fixture"], "address": "me@example.org", "wants_mail": "on"}
    )
    match, *_ = member_v_scorer(cast, options={"legs": 1})
    sweep_twice(cast)
    (asking,) = smtp.inbox
    visitor = cast.browser(None)
    visitor.get(link_in(asking, "address"))
    assert User.objects.get(pk=cast.member.pk).email == ""
    post_password(cast, link_in(asking, "address"))

    rescheduling.postpone_match(cast.owner, match)
    sweep_twice(cast)
    _, postponed = smtp.inbox
    assert (postponed["To"], link_in(postponed, "unsubscribe") in postponed["List-Unsubscribe"]) == (
        "me@example.org",
        True,
    )
    Client(enforce_csrf_checks=True).post(link_in(postponed, "unsubscribe"), {"List-Unsubscribe": "One-Click"})
    rescheduling.move_match(cast.owner, match, london("2026-11-01 20:00"))
    sweep_twice(cast)
    assert (len(smtp.inbox), len(notice_texts(cast.member, "fixture"))) == (2, 3)


def test_a_friendly_notifies_the_other_side_and_is_not_recorded_twice_by_mistake(cast):
    sides = [[cast.player_of(user).pk] for user in (cast.member, cast.scorer)]
    friendlies.record_friendly(cast.member, cast.club, sides, [2, 1])
    with pytest.raises(Conflict, match="If that is the same friendly, confirm it"):
        friendlies.record_friendly(cast.member, cast.club, sides, [2, 1])
    sweep_twice(cast)
    assert (notice_texts(cast.member), len(notice_texts(cast.scorer, "confirm"))) == ([], 1)


def test_a_link_to_an_address_stops_working_once_another_is_given(cast, smtp):
    for address in ("mistyped@example.org", "me@example.org"):
        cast.browser(cast.member).post("/account/notices/", {"address": address})
    sweep_twice(cast)
    assert [post_password(cast, link_in(each, "address")).status_code for each in smtp.inbox] == [404, 302]
    assert User.objects.get(pk=cast.member.pk).email == "me@example.org"


def test_a_fixture_is_new_until_its_players_have_heard_of_it(cast):
    cast.player_of(cast.member)
    season = publish_season(cast, "Member@Lion B@Crown", kind="player", options={"legs": 1})
    (final,) = matches_of(fixtures.draw_cup(cast.owner, season))
    Entry.objects.update(venue=Venue.objects.get(name="Lion"))
    for day in ("2027-01-05", "2027-01-12"):
        rescheduling.move_match(cast.owner, final, london(f"{day} 20:00"))
        sweep_twice(cast)
    assert [text.split(": ", 1)[1].split(" (")[0] for text in notice_texts(cast.member) if "Cup" in text] == [
        "a new fixture, Tue 5 Jan 2027, 20:00 GMT at Lion",
        "now set for Tue 12 Jan 2027, 20:00 GMT at Lion",
    ]


def test_anonymising_a_player_erases_the_notices_that_name_them_and_no_others(cast):
    cast.player_of(cast.member)
    publish_season(cast, "Member May June", kind="player", options={"legs": 1}, starts_on=date(2027, 5, 4))
    sweep_twice(cast)
    notify.erase_player(Player.objects.get(name="May"))
    sweep_twice(cast)
    erased, kept = sorted(notice_texts(cast.member), key=len)
    assert (erased, "June" in kept, "May 2027" in kept) == ("This notice named someone who has left", True, True)


def test_a_notice_that_comes_after_the_page_was_shown_stays_unread(cast):
    match, *_ = member_v_scorer(cast, options={"legs": 1})
    sweep_twice(cast)
    newest = cast.member.notices.get().pk
    assert f'name="newest" value="{newest}"' in cast.browser(cast.member).get("/my-matches/").text
    rescheduling.postpone_match(cast.owner, match)
    sweep_twice(cast)
    cast.browser(cast.member).post("/my-matches/", {"newest": newest})
    assert "postponed" in cast.member.notices.get(read_at=None).text


def test_a_report_that_cannot_be_read_holds_up_no_other_notice(cast, clock, failing_rows):
    match, home, away = member_v_scorer(cast)
    clock("2026-10-26 21:00")
    reports.report_score(home, match, Score(games=[2, 1]))
    match.reports.update(score={"games": "lost"})
    sweep_twice(cast)
    assert (len(notice_texts(away, "reminder")), notice_texts(away, "confirm")) == (1, [])


def test_a_captain_is_led_to_the_match_card_itself(cast, clock):
    match = matches_of(publish_season(cast, "A B").divisions[0])[0]
    captain = cast.player_of(cast.member)
    teams.save_team(cast.owner, Team.objects.get(name="A"), "A", [captain], captain)
    clock("2026-10-20 22:00")
    assert build_agenda(cast.member)[0][1:] == ("Fill in the match card", f"/matches/{match.pk}/games/")
