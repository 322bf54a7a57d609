"""What people are told, on the site and by e-mail."""

import re

import pytest
from django.test import Client

from tests.leagues.scenes import london, member_v_scorer, published, sweep_twice, told
from tournaments.errors import Conflict
from tournaments.leagues import arranging, dates
from tournaments.models import Notice, User
from tournaments.overview.agenda import agenda
from tournaments.results import friendlies, reports
from tournaments.results.score import Score


def link_in(message, about):
    return re.search(rf"https://cards.example.org(/account/{about}/\S+)", message.get_content())[1]


def test_each_occasion_is_told_once_in_the_readers_own_time(cast, clock, smtp):
    match, home, away = member_v_scorer(cast, online=True, options={"legs": 1})
    User.objects.filter(pk=away.pk).update(time_zone="America/Port_of_Spain")
    steps = [
        (lambda: None, "", "a new fixture, agree a time to play by Tue 27 Oct, 16:00 AST"),
        (
            lambda: arranging.propose(home, match, [london("2026-10-23 19:00")]),
            "Answer the proposed times",
            "proposes Fri 23 Oct, 14:00 AST",
        ),
        (lambda: arranging.accept(away, match, match.proposals.get().pk), "", "now set for Fri 23 Oct, 14:00 AST"),
        (lambda: clock("2026-10-22 19:30"), "", "a reminder, Fri 23 Oct, 14:00 AST"),
        (
            lambda: reports.report(home, match, Score(games=[2, 1])),
            "Confirm the result",
            "reports 2–1. Please confirm it",
        ),
        (lambda: reports.report(away, match, Score(games=[1, 2])), "", "the sides report different scores"),
    ]
    for count, (step, task, words) in enumerate(steps, 1):
        step()
        sweep_twice(cast)
        sent = [each for each in smtp.inbox if each["To"] == f"{away.username}@example.org"]
        assert (len(told(away)), len(sent), agenda(away)[0].task) == (count, count, task)
        assert words in told(away)[-1]
        assert words in sent[-1].get_content()
    assert "Fri 23 Oct, 19:00 BST" in told(home, "reminder")[0]
    assert (len(told(cast.organiser)), agenda(cast.organiser)[0].task) == (1, "Settle the dispute")


def test_a_whole_fixture_list_is_one_notice_and_a_kind_can_be_turned_off(cast):
    for user in (cast.member, cast.scorer):
        cast.player_of(user)
    cast.browser(cast.scorer).post("/account/notices/", {"kinds": ["dispute"]})
    published(cast, "Member Scorer C D", kind="player")
    sweep_twice(cast)
    assert (told(cast.member), told(cast.scorer)) == (["You have 6 new fixtures in Pub League 2026–27, Division 1"], [])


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
    visitor.post(link_in(asking, "address"))

    dates.postpone(cast.owner, match)
    sweep_twice(cast)
    _, postponed = smtp.inbox
    assert (postponed["To"], link_in(postponed, "unsubscribe") in postponed["List-Unsubscribe"]) == (
        "me@example.org",
        True,
    )
    Client(enforce_csrf_checks=True).post(link_in(postponed, "unsubscribe"), {"List-Unsubscribe": "One-Click"})
    dates.move(cast.owner, match, london("2026-11-01 20:00"))
    sweep_twice(cast)
    assert (len(smtp.inbox), len(told(cast.member, "fixture"))) == (2, 3)


def test_a_friendly_is_told_to_the_other_side_and_is_not_recorded_twice_by_a_slip(cast):
    sides = [[cast.player_of(user).pk] for user in (cast.member, cast.scorer)]
    friendlies.record_friendly(cast.member, cast.club, sides, [2, 1])
    with pytest.raises(Conflict, match="just this result today"):
        friendlies.record_friendly(cast.member, cast.club, sides, [2, 1])
    sweep_twice(cast)
    assert (told(cast.member), len(told(cast.scorer, "confirm"))) == ([], 1)
