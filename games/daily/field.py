"""Enters a bot of each level in a day's or a week's deals, so that even the first player has a field to beat."""

from datetime import timedelta

from django.db.models import QuerySet
from django.utils import timezone

import engine.bots
from core.after_commit import queue_task
from games.duplicate import coach, sets
from games.models import Contender, DealResult, DealSet

#: Bots that have not finished this long after their set was made have probably lost their task.
_OVERDUE = timedelta(minutes=1)


def add_bots(deal_set: DealSet) -> None:
    sets.add_against_bots(deal_set, [Contender(deal_set=deal_set, bot=level) for level in engine.bots.LEVELS])
    queue_task("daily.play_bots", deal_set.pk)


def play_next_deal(deal_set_id: int) -> None:
    """Score one bot on one deal, and queue the next. One at a time, they cannot hold up the live tables' bots."""
    waiting = _unplayed().filter(contender__deal_set=deal_set_id).select_related("contender", "deal__deal_set")
    if result := waiting.order_by("deal", "pk").first():
        _, score = coach.play_out(result.deal, result.side, result.contender.bot)
        # If two runs of this task overlap, only one of them goes on.
        if _unplayed().filter(pk=result.pk).update(score=score):
            queue_task("daily.play_bots", deal_set_id)


def find_overdue_sets() -> list[int]:
    open_sets = DealSet.objects.exclude(state=DealSet.State.CLOSED).filter(created_at__lt=timezone.now() - _OVERDUE)
    late = _unplayed().filter(contender__deal_set__in=open_sets)
    return sorted(set(late.values_list("contender__deal_set", flat=True)))


def _unplayed() -> QuerySet[DealResult]:
    """Return the bots' results that are still to come. A closed set's standings never change."""
    return DealResult.objects.filter(score=None, contender__deal_set__state=DealSet.State.OPEN).exclude(
        contender__bot=""
    )
