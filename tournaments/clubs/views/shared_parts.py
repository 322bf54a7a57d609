"""Renders the costly part of a much-watched page once for each change to its club, and shares it between viewers.

A part cannot go stale, because it is stored with its club's revision, which every change raises. It cannot leak,
because it is rendered for a blank request with no user, and because each view checks permission before asking for it.
Anything personal is added afterwards, for each request.
"""

import hashlib
import threading
from collections.abc import Callable, Mapping
from typing import Any, TypeVar

from django.core.cache import caches
from django.http import HttpRequest, QueryDict
from django.template.loader import render_to_string
from django.utils import timezone
from django.utils.safestring import SafeString

from tournaments.models import Competition, User

T = TypeVar("T")

#: Each key uses one of these locks, so requests that arrive together wait for the first to render.
_LOCKS = [threading.Lock() for _ in range(64)]


def get_or_build(competition: Competition, variant: tuple[object, ...], build: Callable[[], T]) -> T:
    """Return what `build` makes, calling it only if the club has changed since this variant was last built.

    `variant` must hold everything that `build` depends on, other than the club's data. The competition and its club
    must have been loaded in one query, before any of the data that `build` reads.
    """
    key = hashlib.sha256(repr((competition.pk, competition.created_at, variant)).encode()).hexdigest()
    revision = competition.club.revision
    with _LOCKS[hash(key) % len(_LOCKS)]:
        part: T
        built_at, part = caches["pages"].get(key, (-1, None))
        # A part from a later revision will do: the club changed while this request was waiting.
        if built_at < revision:
            part = build()
            caches["pages"].set(key, (revision, part))
        return part


def render_part(
    template: str, competition: Competition, context: Mapping[str, Any], query: str = "", reader_zone: str = ""
) -> SafeString:
    """Render a template with no signed-in user, so that all viewers can share it.

    Online matches' times are shown in `reader_zone`, if it is set.
    """
    request = HttpRequest()
    request.GET = QueryDict(query)
    shared = {"competition": competition, "club": competition.club, "user": User(time_zone=reader_zone)}
    with timezone.override(competition.time_zone):
        return render_to_string(template, {**shared, **context}, request)
