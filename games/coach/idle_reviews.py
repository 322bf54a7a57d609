"""Reviews rated games while nobody is playing, so that every one counts in its players' accuracy.

`Game.awaits_accuracy` is the queue. Nothing is stored until a review is whole, so one can be dropped at any moment.
"""

import time
from datetime import timedelta

from celery.worker import state as worker_state
from django.conf import settings
from django.core.cache import cache
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from core import service_errors
from core.after_commit import queue_task
from games.coach import accuracy, reviews
from games.models import Game, Outing, Review, Table, Visit
from games.play.table_state import open_tables

#: The site is busy for this long after any change at a table.
QUIET = timedelta(seconds=30)
#: Someone who has a game open may move at any moment. After this long with no move, they are no longer waited for.
LONGEST_THOUGHT = timedelta(minutes=10)
#: A review works in short bursts, for a quarter of the time, since the embedded server's pages share its interpreter.
_BURST_SECONDS, _REST_SECONDS = 0.005, 0.015
_CHECK_SECONDS = 0.25
_LEASE, _LEASE_SECONDS = "idle-review", 30
_GAMES_A_BATCH = 500


class _SiteBusyError(Exception):
    """This stops an idle review part of the way through."""


def sweep() -> None:
    if settings.IDLE_REVIEWS and _backlog().exists() and not cache.get(_LEASE) and is_site_idle():
        queue_task("games.review_when_idle")


def is_site_idle() -> bool:
    """Return whether nobody is playing or about to, and nobody is waiting for a review."""
    now = timezone.now()
    present = Visit.objects.filter(is_open=True, is_idle=False, seen_at__gt=now - Visit.LINGER).filter(
        Q(began_at__gt=now - LONGEST_THOUGHT) | Q(seat__table__changed_at__gt=now - LONGEST_THOUGHT)
    )
    in_use = Q(changed_at__gt=now - QUIET) | Exists(present.filter(seat__table=OuterRef("pk")))
    # Each state is asked for by itself, so that its partial index is used.
    asked_for = (Review.objects.filter(state=state) for state in (Review.State.WAITING, Review.State.WORKING))
    return not (open_tables().filter(in_use).exists() or any(rows.exists() for rows in asked_for))


def review_next_game() -> None:
    """Review the newest game in the backlog, unless the site is busy or becomes so."""
    if not (is_site_idle() and cache.add(_LEASE, True, _LEASE_SECONDS)):
        return
    try:
        if game := _next_game():
            _review(game)
    finally:
        cache.delete(_LEASE)


def _backlog() -> QuerySet[Game]:
    return Game.objects.filter(Q(finished_at__isnull=False) | Q(table__state=Table.State.CLOSED), awaits_accuracy=True)


def _next_game() -> Game | None:
    """Return the newest game that is worth reviewing, and strike off a batch of those that are not."""
    batch = set(_backlog().order_by("-pk").values_list("pk", flat=True)[:_GAMES_A_BATCH])
    has_person = Exists(Outing.objects.filter(game=OuterRef("pk"), bot=""))
    wanted = set(accuracy.rated_games().filter(has_person, pk__in=batch).values_list("pk", flat=True))
    _strike_off(*(batch - wanted))
    return Game.objects.filter(pk=max(wanted)).first() if wanted else None


def _review(game: Game) -> None:
    if game.moves.count() > reviews.MAX_MOVES:
        _strike_off(game.pk)
        return
    try:
        reviews.review_game(game, _Pacer().pause)
    except _SiteBusyError:
        pass
    except Exception as error:
        # A game that the coach cannot review would otherwise hold up the rest for ever.
        if not service_errors.failed_service(error):
            _strike_off(game.pk)
        raise


def _strike_off(*game_ids: int) -> None:
    Game.objects.filter(pk__in=game_ids).update(awaits_accuracy=False)


class _Pacer:
    def __init__(self) -> None:
        self.rested_at = self.checked_at = time.monotonic()

    def pause(self, share_done: float) -> None:
        """Rest after each burst of work, and interrupt the review if the site is busy or is stopping."""
        if (now := time.monotonic()) - self.rested_at < _BURST_SECONDS:
            return
        if now - self.checked_at >= _CHECK_SECONDS:
            self.checked_at = now
            if worker_state.should_stop is not None or not is_site_idle():
                raise _SiteBusyError
            cache.set(_LEASE, True, _LEASE_SECONDS)
        time.sleep(_REST_SECONDS)
        self.rested_at = time.monotonic()
