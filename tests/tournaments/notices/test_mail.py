"""Mail, through a real SMTP server on loopback."""

import asyncio
import smtplib

import pytest
import trustme
from django.core.cache import cache
from django.core.exceptions import ImproperlyConfigured
from django.db import connection

from allfours import mail_url
from tests.support.concurrency import run_concurrently
from tests.support.mail_server import PASSWORD
from tournaments.clubs import notify
from tournaments.models import Notice, User
from tournaments.notices import mail

BOTH = ["member@example.org", "scorer@example.org"]

pytestmark = [pytest.mark.slow, pytest.mark.filterwarnings("ignore:Session.login_data is deprecated")]


@pytest.fixture
def waiting(cast, mail_server):
    """Return the mail server, with one message due for the member and one for the scorer."""
    users = User.objects.exclude(email="").order_by("username")
    notify.send(notify.NewNotice(user, cast.club.pk, "fixture", "key", "A v B", "/") for user in users)
    return mail_server


@pytest.fixture
def held_up_until_mended(waiting, clock):
    """Return a check that mail waits with the given cause, and then goes once after `mend` is called."""

    def check(cause, mend):
        mail.send_due()
        assert (waiting.inbox, mail.due_notices().exists()) == ([], False)
        assert cause in mail.current_failure()
        mend()
        for time in ("2026-10-05 12:00", "2026-10-05 18:00"):
            clock(time)
            mail.send_due()
        assert (waiting.recipients(), mail.current_failure()) == (BOTH, None)

    return check


@pytest.mark.parametrize(("scheme", "tls"), [("smtp", "starttls"), ("smtp+tls", "starttls"), ("smtps", "implicit")])
def test_a_password_goes_encrypted(waiting, scheme, tls):
    waiting.start(tls)
    waiting.use(f"{scheme}://club:{PASSWORD}@")
    mail.send_due()
    assert (waiting.recipients(), waiting.passwords) == (BOTH, [(PASSWORD, True)])


def test_a_server_without_encryption_gets_a_password_only_if_the_operator_says_so(waiting, held_up_until_mended):
    def allow_it():
        assert waiting.passwords == []
        waiting.use(f"smtp+insecure://club:{PASSWORD}@")

    waiting.start()
    waiting.use(f"smtp://club:{PASSWORD}@")
    held_up_until_mended("does not offer encryption", allow_it)


@pytest.mark.parametrize(("scheme", "tls"), [("smtp", "starttls"), ("smtps", "implicit")])
@pytest.mark.parametrize("fault", ["unknown authority", "another host"])
def test_a_bad_certificate_gets_no_password_and_loses_no_mail(waiting, held_up_until_mended, scheme, tls, fault):
    def replace_it():
        assert waiting.passwords == []
        waiting.start(tls)

    issuer, host = (trustme.CA(), "127.0.0.1") if fault == "unknown authority" else (waiting.authority, "example.org")
    waiting.start(tls, issuer.issue_cert(host))
    waiting.use(f"{scheme}://club:{PASSWORD}@")
    held_up_until_mended("certificate is not trusted", replace_it)


def test_a_wrong_password_loses_no_mail(waiting, held_up_until_mended):
    waiting.start("starttls")
    waiting.use("smtp+tls://club:wrong@")
    held_up_until_mended("refuses the password", lambda: waiting.use(f"smtp+tls://club:{PASSWORD}@"))


@pytest.mark.parametrize(
    ("command", "reply"),
    [
        ("RCPT", "554 5.7.1 Relay access denied"),
        ("RCPT", "550 relay not permitted"),
        ("RCPT", "550 5.1.0 Sender address rejected: User unknown"),
        ("RCPT", "450 4.1.1 User unknown, for now"),
        ("MAIL", "530 5.7.0 Authentication required"),
        ("DATA", "550 5.4.5 Daily sending quota exceeded"),
    ],
)
def test_a_refusal_that_is_not_of_the_recipient_loses_no_mail(waiting, held_up_until_mended, command, reply):
    waiting.start()
    waiting.replies[command] = reply
    held_up_until_mended("refuses to take a message", waiting.replies.clear)


def test_the_readiness_check_names_mail_that_is_held_up(cast, waiting, clock):
    waiting.start()
    waiting.replies["RCPT"] = "554 5.7.1 Relay access denied"
    mail.send_due()
    answer = cast.browser(None).get("/readyz").json()
    assert ("mail" in answer["failing"], answer["checks"]["mail"]) == (True, "the server refuses to take a message")
    waiting.replies.clear()
    clock("2026-10-01 12:02")
    mail.send_due()
    assert cast.browser(None).get("/readyz").json()["checks"]["mail"] == "ok"


def test_a_server_that_is_down_loses_no_mail(waiting, held_up_until_mended):
    held_up_until_mended("not answering", waiting.start)


@pytest.mark.parametrize("reply", ["550 5.1.1 The account does not exist", "550 No such user"])
def test_a_refused_recipient_is_not_tried_again_and_holds_up_no_other(waiting, reply):
    waiting.start()
    waiting.replies["member@example.org"] = reply
    mail.send_due()
    assert (waiting.recipients(), mail.current_failure()) == (["scorer@example.org"], None)
    assert not Notice.objects.exclude(mail_due_at=None).exists()


def test_mail_is_given_up_after_five_days(waiting, clock):
    mail.send_due()
    waiting.start()
    clock("2026-10-06 12:01")
    mail.send_due()
    assert (waiting.inbox, mail.current_failure()) == ([], None)


def test_two_workers_at_once_send_each_message_once(waiting):
    waiting.start()
    assert run_concurrently(mail.send_due, mail.send_due) == [None, None]
    assert waiting.recipients() == BOTH


def test_a_slow_acceptance_is_waited_for_and_no_other_worker_sends_the_message_again(waiting, clock, monkeypatch):
    timeouts, getreply = set(), smtplib.SMTP.getreply

    def note_timeout(client):
        timeouts.add(client.sock.gettimeout())
        return getreply(client)

    def another_worker_nine_minutes_later():
        waiting.before_accepting = None
        clock("2026-10-01 12:09")
        mail.send_due()
        sent_meanwhile.append(len(waiting.inbox) - 1)
        # Redis may come back empty, and then only the claim on the row protects the message.
        cache.clear()
        mail.send_due()
        connection.close()

    sent_meanwhile = []
    monkeypatch.setattr(smtplib.SMTP, "getreply", note_timeout)
    waiting.before_accepting = lambda: asyncio.to_thread(another_worker_nine_minutes_later)
    waiting.start()
    mail.send_due()
    assert (waiting.recipients(), sent_meanwhile, timeouts) == (BOTH, [0], {600})


@pytest.mark.parametrize("url", ["mail.example.org", "https://mail.example.org", "smtp://club:top/secret@example.org"])
def test_a_bad_mail_address_is_refused_without_repeating_it(url):
    with pytest.raises(ImproperlyConfigured, match="ALLFOURS_MAIL_URL") as refusal:
        mail_url.parse(url)
    assert "top" not in str(refusal.value)
