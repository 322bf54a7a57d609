"""Sends the push messages that are due, and retries each until it is too old to be of use.

A worker has few slots, and may share them with bots and results. So its task only starts a thread for each push
service, and a service that is slow holds up nothing but its own messages.
"""

import json
import logging
import threading
from datetime import timedelta
from typing import TYPE_CHECKING

from django.core.cache import cache
from django.db import connection
from django.db.models import F, QuerySet
from django.utils import timezone
from django.utils.text import Truncator

from core import retries, service_errors
from tournaments.clubs import private_links
from tournaments.models import Notice, PushMessage, PushSubscription
from tournaments.notices.push import services, subscriptions

if TYPE_CHECKING:
    import requests

logger = logging.getLogger(__name__)

#: A message and its service are reserved for this long. If their worker dies, another then takes over.
_CLAIM_SECONDS = 60
_FIRST_RETRY_SECONDS, _LONGEST_RETRY_SECONDS = 10, 1800
#: Even at four bytes a character, this keeps a payload within the 4,096 bytes that every service accepts.
_MAX_TEXT_LENGTH = 400
#: These kinds wake a phone that is saving its battery.
_URGENT = (Notice.Kind.TABLE, Notice.Kind.CHALLENGE, Notice.Kind.CONFIRM)


def due_messages() -> QuerySet[PushMessage]:
    return PushMessage.objects.filter(due_at__lte=timezone.now())


def start_senders() -> None:
    """Start a thread for each push service that has messages due, unless some worker is already sending to it."""
    # A message that was queued just as its subscription ended has been left behind.
    due_messages().exclude(subscription__in=PushSubscription.objects.all()).delete()
    for service in due_messages().order_by().values_list("subscription__service", flat=True).distinct():
        if cache.add(_lock_key(service), True, _CLAIM_SECONDS):
            threading.Thread(target=_run_sender, args=[service], name=f"push-{service}", daemon=True).start()


def _run_sender(service: str) -> None:
    try:
        with service_errors.suppress_service_errors():
            _send_due(service)
    finally:
        connection.close()
        cache.delete(_lock_key(service))


def _send_due(service: str) -> None:
    # pywebpush is slow to load, so only a process that has something to send loads it.
    from tournaments.notices.push import transport

    with transport.open_connection() as http:
        # Each message is read just before it is sent, since its owner may have signed out while the last one went.
        while message := _next_message(service):
            cache.touch(_lock_key(service), _CLAIM_SECONDS)
            if _claim(message):
                retries.attempt("notices.push", message.pk, _deliver, http, message)


def _next_message(service: str) -> PushMessage | None:
    due = due_messages().filter(subscription__service=service).order_by("due_at", "pk")
    return due.select_related("notice__club", "subscription__user", "subscription__player__club").first()


def _claim(message: PushMessage) -> bool:
    """Reserve a message for this thread, and return False if another has reserved it first."""
    row = PushMessage.objects.filter(pk=message.pk, due_at=message.due_at)
    return bool(row.update(due_at=timezone.now() + timedelta(seconds=_CLAIM_SECONDS), attempts=F("attempts") + 1))


def _deliver(http: "requests.Session", message: PushMessage) -> None:
    from tournaments.notices.push.transport import Outcome, post

    subscription, seconds_left = message.subscription, int((message.expires_at - timezone.now()).total_seconds())
    row = PushMessage.objects.filter(pk=message.pk).exclude(due_at=None)
    club = subscription.player.club if subscription.player else message.notice and message.notice.club
    if seconds_left <= 0 or (club and club.is_closed and message.kind != Notice.Kind.ACCESS):
        row.update(due_at=None, text="")
        return
    if not (services.find_service(subscription.endpoint) and subscriptions.is_current(subscription)):
        subscription.delete()
        return
    answer = post(http, subscription, _build_payload(message), seconds_left, message.kind in _URGENT)
    if answer.outcome == Outcome.GONE:
        subscription.delete()
    elif answer.outcome == Outcome.RETRY:
        logger.warning("A push to %s failed with %s, and will be tried again.", subscription.service, answer.cause)
        wait = max(answer.retry_after, min(_FIRST_RETRY_SECONDS * 2**message.attempts, _LONGEST_RETRY_SECONDS))
        row.update(due_at=timezone.now() + timedelta(seconds=wait))
    else:
        if answer.outcome == Outcome.REFUSED:
            logger.warning("A push to %s was refused with %s.", subscription.service, answer.cause)
        row.update(due_at=None, text="")


def _build_payload(message: PushMessage) -> bytes:
    """Return what the service worker shows. A notification replaces an earlier one that has the same `tag`."""
    notice, player = message.notice, message.subscription.player
    if player:
        club, text, path = str(player.club), message.text, private_links.path_for(player)
    else:
        assert notice is not None
        club, text, path = str(notice.club or "All Fours"), notice.text, notice.path
    tag = message.kind if message.kind == Notice.Kind.TABLE else message.key
    payload = {"title": club, "body": Truncator(text).chars(_MAX_TEXT_LENGTH), "path": path, "tag": tag}
    return json.dumps(payload, ensure_ascii=False).encode()


def _lock_key(service: str) -> str:
    return f"push-sender:{service}"
