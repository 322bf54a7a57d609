"""Sends the e-mail that goes with notices. Unless its recipient is refused, a message is tried again until it goes."""

import logging
import re
import smtplib
import ssl
from contextlib import suppress
from datetime import timedelta
from urllib.parse import urlsplit

from django.conf import settings
from django.core.cache import cache
from django.core.mail import EmailMessage, get_connection
from django.core.mail.backends.base import BaseEmailBackend
from django.db.models import F, QuerySet
from django.utils import timezone
from django.utils.crypto import salted_hmac
from django.utils.text import Truncator

from tournaments.models import Notice
from tournaments.notices import preferences

logger = logging.getLogger(__name__)

#: RFC 5321 asks for at least four or five days of retries (4.5.4.1), and ten minutes' wait for a message to be
#: accepted (4.5.3.2.6). A client that gives up sooner sends it twice.
GIVE_UP_AFTER = timedelta(days=5)
REPLY_SECONDS = 600
#: How long other workers leave a notice alone while one is sending it. That takes several replies.
_CLAIM = timedelta(hours=1)
_BATCH = 200
_SENDER = "mail-sender"

#: A 550 alone may mean that relaying is denied or a quota is spent. These say that the recipient does not exist or
#: takes no mail: RFC 3463's codes, or the usual words from a server that gives none.
_NO_SUCH_RECIPIENT = re.compile(
    rb"5\.1\.(1|2|3|6|10)\b|5\.2\.1\b"
    rb"|(no such|unknown|invalid) (user|recipient|mailbox)|(user|recipient|mailbox) (unknown|not found)",
    re.IGNORECASE,
)
#: Fixed words for each kind of failure, since anyone may read `/readyz`. The first that fits is used.
_CAUSES: tuple[tuple[type[Exception], str], ...] = (
    (ssl.SSLCertVerificationError, "the server's certificate is not trusted"),
    (smtplib.SMTPAuthenticationError, "the server refuses the password"),
    (smtplib.SMTPNotSupportedError, "the server does not offer encryption or signing in"),
    (smtplib.SMTPRecipientsRefused, "the server refuses to take a message"),
    (smtplib.SMTPResponseException, "the server refuses to take a message"),
    (OSError, "the server is not answering"),
    (ValueError, "the sender's address or the password cannot be used"),
)


def due_notices() -> QuerySet[Notice]:
    return Notice.objects.filter(mail_due_at__lte=timezone.now())


def current_failure() -> str | None:
    """Return why mail is waiting to be tried again, or None if none is."""
    held_up = Notice.objects.filter(mail_due_at__isnull=False).exclude(mail_error="")
    return held_up.values_list("mail_error", flat=True).first()


def send_due() -> None:
    """Send a batch, unless another worker is doing so: a slow server must not tie up every worker."""
    if not cache.add(_SENDER, True, REPLY_SECONDS + 60):
        return
    connection, outage = get_connection(timeout=REPLY_SECONDS), ""
    try:
        for notice in due_notices().select_related("user").order_by("pk")[:_BATCH]:
            cache.touch(_SENDER, REPLY_SECONDS + 60)
            if not _claim(notice):
                continue
            if not _is_still_wanted(notice):
                _finish(notice)
            elif outage:
                _retry_later(notice, outage)
            else:
                outage = _send(connection, notice)
    finally:
        with suppress(OSError):
            connection.close()
        cache.delete(_SENDER)


def _claim(notice: Notice) -> bool:
    row = Notice.objects.filter(pk=notice.pk, mail_due_at=notice.mail_due_at)
    return bool(row.update(mail_due_at=timezone.now() + _CLAIM, mail_attempts=F("mail_attempts") + 1))


def _is_still_wanted(notice: Notice) -> bool:
    user = notice.user
    asked_for = notice.kind == Notice.Kind.ADDRESS or (user.wants_mail and user.email == notice.mail_to)
    return settings.MAIL_IS_ON and asked_for and timezone.now() - notice.created_at < GIVE_UP_AFTER


def _send(connection: BaseEmailBackend, notice: Notice) -> str:
    """Try one message. If the server cannot be used for any other either, return why."""
    try:
        connection.open()
        _message(notice, connection).send()
    except (OSError, ValueError) as error:
        if not _is_final(error):
            logger.warning("Mail did not go, and will be tried again: %s", error)
            cause = next(words for kind, words in _CAUSES if isinstance(error, kind))
            _retry_later(notice, cause)
            return "" if isinstance(error, smtplib.SMTPRecipientsRefused | smtplib.SMTPDataError) else cause
        logger.warning("The recipient of notice %s was refused: %s", notice.pk, error)
    _finish(notice)
    return ""


def _is_final(error: Exception) -> bool:
    replies = error.recipients.values() if isinstance(error, smtplib.SMTPRecipientsRefused) else ()
    return any(
        code >= 500 and _NO_SUCH_RECIPIENT.search(text) and b"sender" not in text.lower() for code, text in replies
    )


def _retry_later(notice: Notice, cause: str) -> None:
    again = timezone.now() + timedelta(minutes=min(60, 2**notice.mail_attempts))
    Notice.objects.filter(pk=notice.pk, mail_due_at__isnull=False).update(mail_due_at=again, mail_error=cause)


def _finish(notice: Notice) -> None:
    Notice.objects.filter(pk=notice.pk).update(mail_due_at=None, mail_error="")


def _message(notice: Notice, connection: BaseEmailBackend) -> EmailMessage:
    """Its id is the same on every attempt, so a mail program can drop a second copy after a crash."""
    site, body = settings.SITE_URL, f"{notice.text}.\n\n{settings.SITE_URL}{notice.path}\n"
    own_id = salted_hmac("allfours.mail", str(notice.pk)).hexdigest()
    headers = {"Message-ID": f"<{own_id}@{urlsplit(site).hostname}>", "Auto-Submitted": "auto-generated"}
    if notice.kind != Notice.Kind.ADDRESS:
        stop = site + preferences.unsubscribe_path(notice.user)
        body += f"\n-- \nTo get no more e-mail from All Fours: {stop}\n"
        headers |= {"List-Unsubscribe": f"<{stop}>", "List-Unsubscribe-Post": "List-Unsubscribe=One-Click"}
    subject = (
        "Confirm your address"
        if notice.kind == Notice.Kind.ADDRESS
        else Truncator(" ".join(notice.text.split())).chars(140)
    )
    return EmailMessage(subject, body, to=[notice.mail_to], headers=headers, connection=connection)
