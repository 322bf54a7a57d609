"""Notices, and their e-mail, which goes to a real SMTP server on loopback."""

import re
import socket
from email import message_from_bytes, policy

import pytest
from aiosmtpd.controller import Controller
from django.test import Client

from tests.cast import at_once
from tests.leagues.scenes import london, member_v_scorer, published, told
from tournaments.errors import Conflict
from tournaments.leagues import arranging, dates
from tournaments.models import Notice, User
from tournaments.notices import mail
from tournaments.overview.agenda import agenda
from tournaments.results import friendlies, reports
from tournaments.results.score import Score


class MailServer:
    def __init__(self):
        self.inbox, self.controller = [], None
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]

    def start(self):
        self.controller = Controller(self, "127.0.0.1", self.port, ready_timeout=30, server_hostname="localhost")
        self.controller.start()

    def stop(self):
        if self.controller:
            self.controller.stop()
        self.controller = None

    async def handle_RCPT(self, server, session, envelope, address, options):  # noqa: N802 - aiosmtpd's name
        envelope.rcpt_tos.append(address)
        return "550 No such user" if address.startswith("gone@") else "250 OK"

    async def handle_DATA(self, server, session, envelope):  # noqa: N802 - aiosmtpd's name
        self.inbox.append(message_from_bytes(envelope.content, policy=policy.default))
        return "250 OK"


@pytest.fixture
def smtp(cast, settings):
    server = MailServer()
    settings.MAIL_IS_ON, settings.SITE_URL = True, "https://cards.example.org"
    settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
    settings.EMAIL_HOST, settings.EMAIL_PORT = "127.0.0.1", server.port
    for user in (cast.member, cast.scorer):
        User.objects.filter(pk=user.pk).update(email=f"{user.username}@example.org")
    server.start()
    yield server
    server.stop()


def sweep_twice(cast):
    for _ in range(2):
        cast.tasks.waiting.extend((task, (), None) for task in ("leagues.sweep", "notices.sweep"))
        cast.tasks.run(times=2)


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


def test_mail_waits_for_a_server_that_is_down_and_then_goes_once(cast, clock, smtp):
    smtp.stop()
    member_v_scorer(cast, options={"legs": 1})
    for time in ("2026-10-01 12:00", "2026-10-01 12:02", "2026-10-01 13:00"):
        clock(time)
        sweep_twice(cast)
    assert list(Notice.objects.values_list("mail_attempts", flat=True)) == [3, 3]
    smtp.start()
    clock("2026-10-01 14:00")
    assert at_once(mail.send_due, mail.send_due) == [None, None]
    clock("2026-10-01 20:00")
    sweep_twice(cast)
    assert sorted(each["To"] for each in smtp.inbox) == ["member@example.org", "scorer@example.org"]


def test_an_address_that_is_refused_holds_up_no_other_and_is_not_tried_again(cast, smtp):
    User.objects.filter(pk=cast.member.pk).update(email="gone@example.org")
    member_v_scorer(cast)
    sweep_twice(cast)
    assert ([each["To"] for each in smtp.inbox], Notice.objects.exclude(mail_due_at=None).count()) == (
        ["scorer@example.org"] * 2,
        0,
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
