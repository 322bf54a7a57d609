"""Queues and runs game reviews. The `Review` rows are the queue, so a lost task or a dead worker causes only delay."""

import time
from collections.abc import Callable
from datetime import timedelta

from django.db import IntegrityError, transaction
from django.utils import timezone

import engine
from core.after_commit import queue_task
from core.errors import Conflict
from engine.bots import coach
from games import rate_limits
from games.coach import accuracy
from games.history import records
from games.models import Game, Review

State = Review.State

MAX_WAITING = 200
#: The most moves in a game that can be reviewed. A game to 14 points has about 200, and a game to 121 also fits. A
#: longer game would hold up the queue.
MAX_MOVES = 2000
_PROGRESS_INTERVAL_SECONDS = 0.5
#: A worker that has reported no progress for this long is presumed dead.
_WORKER_TIMEOUT = timedelta(seconds=30)


def request_review(game: Game, rate_limit_key: str) -> None:
    """Queue a review of a game. A repeated request does nothing, unless the earlier review failed."""
    if Review.objects.filter(game=game).exclude(state=State.FAILED).exists():
        return
    if game.moves.count() > MAX_MOVES:
        raise Conflict(f"This game is too long to review: the limit is {MAX_MOVES:,} moves.")
    if Review.objects.filter(state=State.WAITING).count() >= MAX_WAITING:
        raise Conflict("The coach has too many games waiting. Try again later.")
    rate_limits.REVIEWS.spend(rate_limit_key)
    Review.objects.get_or_create(game=game, defaults={"touched_at": timezone.now()})
    Review.objects.filter(game=game, state=State.FAILED).update(state=State.WAITING, touched_at=timezone.now())
    queue_task("games.review")


def count_ahead(review: Review) -> int:
    """Return how many games will be reviewed before this waiting review."""
    earlier = Review.objects.filter(state=State.WAITING, touched_at__lt=review.touched_at)
    return earlier.count() + Review.objects.filter(state=State.WORKING).count()


def load_findings(review: Review) -> coach.Review:
    stored = review.findings
    assert stored is not None
    moments = [coach.Moment(**moment) for moment in stored["moments"]]
    mistakes = [coach.Mistake(**mistake) for mistake in stored["mistakes"]]
    return coach.Review(**stored | {"moments": moments, "mistakes": mistakes})


def load_mistakes(game: Game) -> list[coach.Mistake]:
    """Return the mistakes that a game's review found, or an empty list if there is no review yet."""
    review = Review.objects.filter(game=game, state=State.DONE).first()
    return load_findings(review).mistakes if review else []


def review_next_game() -> None:
    """Review the game that has waited longest, unless another review is running."""
    review = _claim_next()
    if review is None:
        return
    row = Review.objects.filter(pk=review.pk, state=State.WORKING)
    reported_at = time.perf_counter()

    def progress(share: float) -> None:
        nonlocal reported_at
        if (now := time.perf_counter()) > reported_at + _PROGRESS_INTERVAL_SECONDS:
            reported_at = now
            row.update(progress=share, touched_at=timezone.now())

    try:
        review_game(review.game, progress)
    except Exception:
        row.update(state=State.FAILED, progress=0)
        raise
    finally:
        queue_task("games.review")


def review_game(game: Game, progress: Callable[[float], object]) -> None:
    """Review a game, and count it in its players' accuracy. Findings that people may already have read are kept."""
    findings = coach.review(engine.replay(records.build_record(game)), progress=progress)
    as_json = {name: [item._asdict() for item in getattr(findings, name)] for name in ("moments", "mistakes")}
    stored = {name: value for name, value in findings._asdict().items() if name != "costs"} | as_json
    done = {"state": State.DONE, "progress": 1, "findings": stored, "touched_at": timezone.now()}
    with transaction.atomic():
        accuracy.count_game(game, findings.costs)
        Review.objects.get_or_create(game=game, defaults=done)
        Review.objects.filter(game=game).exclude(state=State.DONE).update(**done)


def sweep() -> None:
    """Requeue a review whose worker has died, and restart the queue if its task was lost."""
    working = Review.objects.filter(state=State.WORKING)
    if stalled := list(working.filter(touched_at__lt=timezone.now() - _WORKER_TIMEOUT).values_list("pk", flat=True)):
        working.filter(pk__in=stalled).update(state=State.WAITING, progress=0)
    if Review.objects.filter(state=State.WAITING).exists() and not working.exists():
        queue_task("games.review")


def _claim_next() -> Review | None:
    """Mark the oldest waiting review as running and return it. A constraint allows only one to run at a time."""
    waiting = Review.objects.filter(state=State.WAITING)
    review = waiting.order_by("touched_at").select_related("game").first()
    try:
        with transaction.atomic():
            claimed = review and waiting.filter(pk=review.pk).update(state=State.WORKING, touched_at=timezone.now())
    except IntegrityError:
        return None
    return review if claimed else None
