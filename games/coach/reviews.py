"""The queue of game reviews. The rows are the queue, so a lost task or a killed worker only delays it."""

import time
from datetime import timedelta

from django.db import IntegrityError, transaction
from django.utils import timezone

import engine
from core.after_commit import queue_task
from core.errors import Conflict
from engine.bots import coach
from games import rate_limits
from games.history import records
from games.models import Game, Review
from games.play.priority import BOTS, PEOPLE, yielding_clock

State = Review.State

MOST_WAITING = 200
#: A game of 14 points has about 200 moves. This allows one of 121, and not a marathon that would block the queue.
MOST_MOVES = 2000
_REPORT_SECONDS = 0.5
#: A worker that has not reported for this long has died.
_SILENCE = timedelta(seconds=30)


def request_review(game: Game, who: str) -> None:
    """Asking again changes nothing, unless the review failed. `who` is what the rate limit counts against."""
    if Review.objects.filter(game=game).exclude(state=State.FAILED).exists():
        return
    if game.moves.count() > MOST_MOVES:
        raise Conflict(f"This game is too long to review: the limit is {MOST_MOVES:,} moves.")
    if Review.objects.filter(state=State.WAITING).count() >= MOST_WAITING:
        raise Conflict("The coach has too many games waiting. Try again later.")
    rate_limits.REVIEWS.spend(who)
    Review.objects.get_or_create(game=game, defaults={"touched_at": timezone.now()})
    Review.objects.filter(game=game, state=State.FAILED).update(state=State.WAITING, touched_at=timezone.now())
    queue_task("games.review")


def count_ahead(review: Review) -> int:
    """How many games will be reviewed before a waiting one."""
    earlier = Review.objects.filter(state=State.WAITING, touched_at__lt=review.touched_at)
    return earlier.count() + Review.objects.filter(state=State.WORKING).count()


def load_findings(review: Review) -> coach.Review:
    stored = review.findings
    assert stored is not None
    moments = [coach.Moment(**moment) for moment in stored["moments"]]
    return coach.Review(
        **stored | {"moments": moments, "mistakes": [coach.Mistake(**each) for each in stored["mistakes"]]}
    )


def load_mistakes(game: Game) -> list[coach.Mistake]:
    """None until it has been reviewed."""
    review = Review.objects.filter(game=game, state=State.DONE).first()
    return load_findings(review).mistakes if review else []


def review_next_game() -> None:
    """Review the game that has waited longest, unless one is being reviewed."""
    review = _take_next()
    if review is None:
        return
    row = Review.objects.filter(pk=review.pk, state=State.WORKING)
    clock, reported_at = yielding_clock(PEOPLE, BOTS), time.perf_counter()

    def progress(share: float) -> None:
        nonlocal reported_at
        if (now := clock()) > reported_at + _REPORT_SECONDS:
            reported_at = now
            row.update(progress=share, touched_at=timezone.now())

    try:
        found = coach.review(engine.replay(records.build_record(review.game)), progress=progress)
        listed = {name: [each._asdict() for each in getattr(found, name)] for name in ("moments", "mistakes")}
        Review.objects.filter(pk=review.pk).update(state=State.DONE, progress=1, findings=found._asdict() | listed)
    except Exception:
        row.update(state=State.FAILED, progress=0)
        raise
    finally:
        queue_task("games.review")


def sweep() -> None:
    working = Review.objects.filter(state=State.WORKING)
    if silent := list(working.filter(touched_at__lt=timezone.now() - _SILENCE).values_list("pk", flat=True)):
        working.filter(pk__in=silent).update(state=State.WAITING, progress=0)
    if Review.objects.filter(state=State.WAITING).exists() and not working.exists():
        queue_task("games.review")


def _take_next() -> Review | None:
    waiting = Review.objects.filter(state=State.WAITING)
    review = waiting.order_by("touched_at").select_related("game").first()
    try:
        with transaction.atomic():
            taken = review and waiting.filter(pk=review.pk).update(state=State.WORKING, touched_at=timezone.now())
    except IntegrityError:
        return None
    return review if taken else None
