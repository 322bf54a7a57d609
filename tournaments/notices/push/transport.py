"""Hands one encrypted message to a push service, and reads its answer (RFC 8030)."""

from enum import Enum, auto
from typing import NamedTuple

import requests
from pywebpush import WebPusher

from tournaments.models import PushSubscription
from tournaments.notices.push import keys

TIMEOUT_SECONDS = 10


class Outcome(Enum):
    SENT = auto()
    #: The service is busy or cannot be reached.
    RETRY = auto()
    #: The service will never take this message.
    REFUSED = auto()
    #: The subscription no longer exists.
    GONE = auto()


class Answer(NamedTuple):
    outcome: Outcome
    #: A status or the name of an error, for the log. It never holds the endpoint, which is a secret.
    cause: str
    retry_after: int = 0


def open_connection() -> requests.Session:
    connection = requests.Session()
    # A redirect could lead away from the known services.
    connection.max_redirects = 0
    return connection


def post(connection: requests.Session, to: PushSubscription, payload: bytes, seconds: int, urgent: bool) -> Answer:
    """Send a payload, which the service keeps for up to `seconds` while the phone is out of reach."""
    pusher = WebPusher({"endpoint": to.endpoint, "keys": {"p256dh": to.p256dh, "auth": to.auth}}, connection)
    headers = keys.authorization(to.endpoint) | {"Urgency": "high" if urgent else "normal"}
    try:
        response = pusher.send(payload, headers, ttl=seconds, timeout=TIMEOUT_SECONDS)
    except requests.TooManyRedirects:
        return Answer(Outcome.REFUSED, "a redirect")
    except (OSError, ValueError) as error:
        return Answer(Outcome.RETRY, type(error).__name__)
    status, wait = response.status_code, response.headers.get("Retry-After", "")[:6]
    if status in (404, 410):
        return Answer(Outcome.GONE, str(status))
    if status in (408, 429) or status >= 500:
        return Answer(Outcome.RETRY, str(status), int(wait) if wait.isdecimal() else 0)
    return Answer(Outcome.SENT if status < 300 else Outcome.REFUSED, str(status))
