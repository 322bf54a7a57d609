"""Runs the first request that carries a one-time key, and gives its answer to any repeat.

Every form carries a key (`{% form_keys %}`), and an API client may send an `Idempotency-Key` header. A refused request
changes nothing, so its key can be used again.
"""

import hashlib
import json
import time
from collections.abc import Callable
from datetime import timedelta
from typing import NamedTuple

from django.core.cache import cache
from django.core.exceptions import RequestDataTooBig
from django.http import HttpRequest, HttpResponse
from django.utils import timezone

from core.errors import Conflict, Invalid, Refusal
from core.refusals import redirects_to_sign_in, refusal_response
from tournaments.models import ApiToken, Submission

FORM_FIELD = "form_key"
HEADER = "Idempotency-Key"
MAX_KEY_LENGTH = 255
#: How long after the first request a repeat waits for its answer.
MAX_WAIT = timedelta(seconds=30)
#: How long the first response's cookies (the session and the messages) are kept. After a double tap the browser drops
#: that response, so the second must set them. They are secrets, so they are kept briefly and only in the cache.
_COOKIE_SECONDS = 120
_POLL_SECONDS = 0.05


class Identity(NamedTuple):
    """The digests of a request's one-time key and of its content, as `Submission` stores them."""

    key: str
    request: str


class IdempotencyMiddleware:
    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        try:
            identity = _identify(request)
            earlier = identity and _claim_or_wait(identity)
        except Refusal as refusal:
            return refusal_response(request, refusal)
        if earlier:
            return _replay(earlier)
        response = self.get_response(request)
        if identity:
            _record(identity, request, response)
        return response


def _identify(request: HttpRequest) -> Identity | None:
    if request.method != "POST":
        return None
    return _identify_api_call(request) if request.path.startswith("/api/") else _identify_form(request)


def _identify_form(request: HttpRequest) -> Identity | None:
    """Identify a form by its key and its values, since the same form sent with other values is a new request."""
    if not request.POST.get(FORM_FIELD):
        return None
    files = [(name, file.name, file.size) for name, chosen in request.FILES.lists() for file in chosen]
    digest = _digest(request.get_full_path(), sorted(request.POST.lists()), files)
    return Identity(digest, digest)


def _identify_api_call(request: HttpRequest) -> Identity | None:
    if HEADER not in request.headers:
        return None
    key = request.headers[HEADER]
    sender = ApiToken.owner_of(request.headers.get("Authorization", "").partition(" ")[2])
    if sender is None:
        return None
    if not 0 < len(key) <= MAX_KEY_LENGTH:
        raise Invalid(f"Give a key of 1 to {MAX_KEY_LENGTH} characters, such as a UUID.", HEADER)
    try:
        body = request.body.hex()
    except RequestDataTooBig:
        # Only a spreadsheet may be this large. Its route reads it as a stream, so its length stands in for it here.
        body = request.headers.get("Content-Length", "")
    return Identity(_digest(sender.pk, key), _digest(key, request.get_full_path(), body))


def _digest(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()


def _claim_or_wait(identity: Identity) -> Submission | None:
    """Return the answered submission that this request repeats, or None if this request is the one to be run."""
    while True:
        values = {"request": identity.request, "received_at": timezone.now()}
        submission, is_first = Submission.objects.get_or_create(key=identity.key, defaults=values)
        if is_first:
            return None
        if submission.request != identity.request:
            raise Invalid("This key was used for a different request. Give each request a key of its own.", HEADER)
        if submission.status:
            return submission
        if abs(timezone.now() - submission.received_at) > MAX_WAIT:
            raise Conflict("This was sent before, and may have been saved. Check, before you send it as new.")
        time.sleep(_POLL_SECONDS)


def _record(identity: Identity, request: HttpRequest, response: HttpResponse) -> None:
    submission, location = Submission.objects.filter(key=identity.key), response.get("Location", "")
    if request.path.startswith("/api/") and 200 <= response.status_code < 300:
        submission.update(status=response.status_code, body=response.content.decode())
    elif location and not redirects_to_sign_in(response):
        cookies = [cookie.OutputString() for cookie in response.cookies.values()]
        cache.set(_cookies_key(identity.key), cookies, _COOKIE_SECONDS)
        submission.update(status=response.status_code, location=location)
    elif response.status_code != 500:
        submission.delete()
    # After a crash nobody knows whether the change was committed, so the key stays taken.


def _replay(earlier: Submission) -> HttpResponse:
    response = HttpResponse(earlier.body, "application/json", earlier.status, headers={"Idempotent-Replayed": "true"})
    if earlier.location:
        response["Location"] = earlier.location
        for cookie in cache.get(_cookies_key(earlier.key), ()):
            response.cookies.load(cookie)
    return response


def _cookies_key(key: str) -> str:
    return f"submission-cookies:{key}"
