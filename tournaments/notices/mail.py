"""Sends notices by e-mail, retrying for five days unless the recipient is refused."""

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

from tournaments.accounts import reset_links
from tournaments.accounts.withholding import notice_is_deliverable
from tournaments.models import Notice
from tournaments.notices import preferences

logger = logging.getLogger(__name__)

#: RFC 5321 asks for at least four or five days of retries (4.5.4.1), and ten minutes' wait for a message to be
#: accepted (4.5.3.2.6). A client that gives up sooner sends it twice.
GIVE_UP_AFTER = timedelta(days=5)
REPLY_SECONDS = 600
#: How long a worker reserves a notice. Sending takes several replies, and each can take `REPLY_SECONDS`.
_CLAIM_DURATION = timedelta(hours=1)
_BATCH_SIZE = 200
_SENDER_LOCK = "mail-sender"
#: The subjects of the mail that answers a request, and so has no link to unsubscribe.
_ASKED_FOR = {Notice.Kind.ADDRESS.value: "Confirm your address", Notice.Kind.RESET.value: "Choose a new password"}

#: Matches the SMTP replies that blame the recipient: RFC 3463's codes, or the usual words from a server that gives no
#: such code. Status 550 alone is not enough, because it may mean that relaying is denied or a quota is spent.
_NO_SUCH_RECIPIENT = re.compile(
    rb"5\.1\.(1|2|3|6|10)\b|5\.2\.1\b"
    rb"|(no such|unknown|invalid) (user|recipient|mailbox)|(user|recipient|mailbox) (unknown|not found)",
    re.IGNORECASE,
)
#: `/readyz` is public, so it shows these fixed words and never the server's reply. The first matching type is used.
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
    retrying = Notice.objects.filter(mail_due_at__isnull=False).exclude(mail_error="")
    return retrying.values_list("mail_error", flat=True).first()


def send_due() -> None:
    """Send a batch of due mail, unless another worker is sending, so that a slow server cannot tie up every worker."""
    if not cache.add(_SENDER_LOCK, True, REPLY_SECONDS + 60):
        return
    connection, outage = get_connection(timeout=REPLY_SECONDS), ""
    try:
        for notice in due_notices().select_related("user").order_by("pk")[:_BATCH_SIZE]:
            cache.touch(_SENDER_LOCK, REPLY_SECONDS + 60)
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
        cache.delete(_SENDER_LOCK)


def _claim(notice: Notice) -> bool:
    """Reserve a notice for this worker, and return False if another worker has reserved it first."""
    row = Notice.objects.filter(pk=notice.pk, mail_due_at=notice.mail_due_at)
    return bool(row.update(mail_due_at=timezone.now() + _CLAIM_DURATION, mail_attempts=F("mail_attempts") + 1))


def _is_still_wanted(notice: Notice) -> bool:
    user = notice.user
    if not Notice.objects.filter(notice_is_deliverable(), pk=notice.pk).exists():
        return False
    if notice.kind == Notice.Kind.RESET:
        return settings.MAIL_IS_ON and reset_links.is_worth_mailing(notice)
    asked_for = notice.kind == Notice.Kind.ADDRESS or (user.wants_mail and user.email == notice.mail_to)
    return settings.MAIL_IS_ON and asked_for and timezone.now() - notice.created_at < GIVE_UP_AFTER


def _send(connection: BaseEmailBackend, notice: Notice) -> str:
    """Try to send one notice. Return the cause of a failure that would stop other mail too, or else an empty string."""
    try:
        connection.open()
        _build_message(notice, connection).send()
    except (OSError, ValueError) as error:
        if not _is_recipient_refused(error):
            logger.warning("Mail did not go, and will be tried again: %s", error)
            cause = next(words for kind, words in _CAUSES if isinstance(error, kind))
            _retry_later(notice, cause)
            return "" if isinstance(error, smtplib.SMTPRecipientsRefused | smtplib.SMTPDataError) else cause
        logger.warning("The recipient of notice %s was refused: %s", notice.pk, error)
    _finish(notice)
    return ""


def _is_recipient_refused(error: Exception) -> bool:
    """Return whether the server said that the recipient does not exist or takes no mail."""
    replies = error.recipients.values() if isinstance(error, smtplib.SMTPRecipientsRefused) else ()
    return any(
        code >= 500 and _NO_SUCH_RECIPIENT.search(text) and b"sender" not in text.lower() for code, text in replies
    )


def _retry_later(notice: Notice, cause: str) -> None:
    retry_at = timezone.now() + timedelta(minutes=min(60, 2**notice.mail_attempts))
    Notice.objects.filter(pk=notice.pk, mail_due_at__isnull=False).update(mail_due_at=retry_at, mail_error=cause)


def _finish(notice: Notice) -> None:
    Notice.objects.filter(pk=notice.pk).update(mail_due_at=None, mail_error="")


def _build_message(notice: Notice, connection: BaseEmailBackend) -> EmailMessage:
    """Build a notice's e-mail. Its Message-ID never changes, so a mail program can drop a copy sent after a crash."""
    site, body = settings.SITE_URL, f"{notice.text}.\n\n{settings.SITE_URL}{notice.path}\n"
    message_id = salted_hmac("allfours.mail", str(notice.pk)).hexdigest()
    headers = {"Message-ID": f"<{message_id}@{urlsplit(site).hostname}>", "Auto-Submitted": "auto-generated"}
    if (subject := _ASKED_FOR.get(notice.kind)) is None:
        subject = Truncator(" ".join(notice.text.split())).chars(140)
        unsubscribe = site + preferences.unsubscribe_path(notice.user)
        body += f"\n-- \nTo get no more e-mail from All Fours: {unsubscribe}\n"
        headers |= {"List-Unsubscribe": f"<{unsubscribe}>", "List-Unsubscribe-Post": "List-Unsubscribe=One-Click"}
    return EmailMessage(subject, body, to=[notice.mail_to], headers=headers, connection=connection)
