"""Moves a set on: opens its next round and the tables of its bots, and closes it. Running twice or late is harmless."""

from datetime import timedelta

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from games.duplicate import sets, tables
from games.models import Contender, DealResult, DealSet
from games.play.table_state import open_tables
from games.tables import capacity
from tournaments.clubs.locking import broadcast_change, lock_club_row
from tournaments.competitions.progress import duplicate_ending
from tournaments.models import Entrant
from tournaments.uptime import outages

#: Entries that are all bots play this many at a time, so that they leave the workers free for people's tables.
_BOT_TABLES = 4
#: If the site was down within this long of the closing time, everyone gets this long again.
_TIME_TO_PLAY = timedelta(minutes=30)


def sets_to_advance() -> QuerySet[DealSet]:
    """Return the sets that might have something due, if a task has been lost."""
    is_due = Q(state=DealSet.State.CLOSING) | Q(closes_at__lte=timezone.now()) | Q(competition__isnull=False)
    return DealSet.objects.exclude(state=DealSet.State.CLOSED).filter(is_due)


def advance(deal_set_id: int, has_changed: bool = False) -> None:
    """Do whatever is due. `has_changed` says that the club's open pages need to refresh in any case."""
    if (deal_set := DealSet.objects.exclude(state=DealSet.State.CLOSED).filter(pk=deal_set_id).first()) is None:
        return
    if deal_set.state == DealSet.State.CLOSING:
        sets.shut_tables(deal_set)
        if deal_set.competition:
            duplicate_ending.finish(deal_set.competition)
        DealSet.objects.filter(pk=deal_set_id).update(state=DealSet.State.CLOSED)
        has_changed = True
    elif _is_over(deal_set):
        _end_if_over(deal_set)
    elif deal_set.movement:
        withdrawn = deal_set.contenders.filter(ranked=False)
        has_changed |= any([*map(tables.stand_down, withdrawn), _open_next_round(deal_set)])
    elif deal_set.competition_id:
        _open_bots_tables(deal_set)
    if has_changed and deal_set.club_id:
        broadcast_change(deal_set.club_id)


@transaction.atomic
def _end_if_over(deal_set: DealSet) -> None:
    """End play, unless an organiser has just put the closing time back or let someone in, or the site was down."""
    if deal_set.club_id:
        lock_club_row(deal_set.club_id)
    with sets.lock_set(deal_set.pk) as locked:
        if locked.is_closed or not _is_over(locked):
            return
        if due := locked.closes_at:
            downtime = outages.downtime_since(due - _TIME_TO_PLAY)
            if (extended := downtime.extend_deadline(due, _TIME_TO_PLAY)) > timezone.now():
                DealSet.objects.filter(pk=locked.pk).update(closes_at=extended)
                if locked.competition_id:
                    duplicate_ending.copy_closing_time(locked.competition_id, extended)
                return
            if not downtime.is_known_at(due):
                return
        sets.end_play(locked)


def _is_over(deal_set: DealSet) -> bool:
    if deal_set.closes_at:
        return deal_set.closes_at <= timezone.now()
    if deal_set.movement:
        return deal_set.round == len(deal_set.movement) and not _is_round_in_play(deal_set)
    unplayed = DealResult.objects.filter(deal__deal_set=deal_set, contender__ranked=True, score=None)
    return deal_set.competition_id is not None and not unplayed.exists()


def _is_round_in_play(deal_set: DealSet) -> bool:
    return open_tables().filter(deal_set=deal_set).exists()


def _open_next_round(deal_set: DealSet) -> bool:
    if _is_round_in_play(deal_set):
        return False
    with sets.lock_set(deal_set.pk) as locked:
        if not locked.can_be_played or locked.round >= len(locked.movement) or _is_round_in_play(locked):
            return False
        planned, locked.round = locked.movement[locked.round], locked.round + 1
        locked.save(update_fields=["round"])
        playing = locked.contenders.filter(ranked=True).prefetch_related("entry__players").in_bulk()
        deals, title = range(planned["deals"][0], planned["deals"][1] + 1), f"{locked} · Round {locked.round}"
        for ids in planned["tables"]:
            if any(sides := [playing.get(pk) for pk in ids]):
                tables.open_table(locked, sides, deals, title=title)
    return True


def _open_bots_tables(deal_set: DealSet) -> None:
    """Open tables for entries that have no person to press Play."""
    people = Entrant.objects.filter(entry=OuterRef("entry"), player__bot="")
    of_bots = Contender.objects.filter(~Exists(people), deal_set=deal_set, ranked=True)
    waiting = of_bots.filter(~Exists(DealResult.objects.filter(contender=OuterRef("pk"), table__isnull=False)))
    if not waiting.exists():
        return
    with sets.lock_set(deal_set.pk) as locked:
        busy = open_tables().filter(deal_results__contender__in=of_bots).distinct().count()
        room = min(_BOT_TABLES - busy, capacity.count_free_tables()) if locked.can_be_played else 0
        for contender in waiting[: max(0, room)]:
            tables.open_table(locked, [contender, None], tables.all_deals(locked))
