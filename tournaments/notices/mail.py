"""Sending the e-mail that goes with notices. What cannot be sent now is tried again later, for three days."""

import logging
import smtplib
from datetime import timedelta
from urllib.parse import urlsplit

from django.conf import settings
from django.core.mail import EmailMessage, get_connection
from django.core.mail.backends.base import BaseEmailBackend
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.crypto import salted_hmac
from django.utils.text import Truncator

from tournaments.models import Notice
from tournaments.notices import preferences

logger = logging.getLogger(__name__)

GIVE_UP_AFTER = timedelta(days=3)
_BATCH = 200


def due() -> QuerySet[Notice]:
    return Notice.objects.filter(mail_due_at__lte=timezone.now())


def send_due() -> None:
    """Each notice is put off before it is tried, which both claims it from other workers and sets up the retry."""
    waiting = list(due().select_related("user").order_by("pk")[:_BATCH])
    connection, server_is_up = get_connection(), True
    try:
        for notice in waiting:
            if not _claim(notice):
                continue
            if not _is_still_wanted(notice):
                _done(notice)
            elif server_is_up:
                server_is_up = _send(connection, notice)
    finally:
        connection.fail_silently = True
        connection.close()


def _claim(notice: Notice) -> bool:
    again = timezone.now() + timedelta(minutes=min(60, 2**notice.mail_attempts))
    row = Notice.objects.filter(pk=notice.pk, mail_due_at=notice.mail_due_at)
    return bool(row.update(mail_due_at=again, mail_attempts=notice.mail_attempts + 1))


def _is_still_wanted(notice: Notice) -> bool:
    user = notice.user
    asked_for = notice.kind == Notice.Kind.ADDRESS or (user.wants_mail and user.email == notice.mail_to)
    return settings.MAIL_IS_ON and asked_for and timezone.now() - notice.created_at < GIVE_UP_AFTER


def _send(connection: BaseEmailBackend, notice: Notice) -> bool:
    """Gives whether the server is worth trying for the next."""
    try:
        connection.open()
        _message(notice, connection).send()
    except (smtplib.SMTPRecipientsRefused, smtplib.SMTPDataError, ValueError) as error:
        logger.warning("The mail for notice %s was refused: %s", notice.pk, error)
        if _is_for_good(error):
            _done(notice)
    except OSError as error:
        logger.warning("The mail server could not be used, and will be tried again: %s", error)
        return False
    else:
        _done(notice)
    return True


def _is_for_good(error: Exception) -> bool:
    if isinstance(error, smtplib.SMTPRecipientsRefused):
        return all(code >= 500 for code, _ in error.recipients.values())
    return not isinstance(error, smtplib.SMTPDataError) or error.smtp_code >= 500


def _done(notice: Notice) -> None:
    Notice.objects.filter(pk=notice.pk).update(mail_due_at=None)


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
