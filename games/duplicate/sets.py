"""Creates a set of deals, adds its contenders, and closes it."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from datetime import datetime

from django.db import transaction

import engine
from core.after_commit import queue_task
from core.errors import Invalid
from games.models import Contender, Deal, DealResult, DealSet, Table
from games.play import moves, saving
from games.play.table_state import lock_table, open_tables
from tournaments.clubs.permissions import find
from tournaments.models import Club, Competition


@transaction.atomic
def create_set(
    title: str,
    preset: str,
    rules: engine.Rules,
    count: int,
    club: Club | None = None,
    closes_at: datetime | None = None,
    competition: Competition | None = None,
) -> DealSet:
    """Shuffle `count` deals. Each is one hand from nil all, and the deal passes round from one to the next."""
    if rules.sides != 2:
        raise Invalid("A duplicate has two sides: two players, or four in partnerships.", "house_rules")
    one_hand = replace(rules, hands=1, extra_hands=False).as_dict()
    deal_set = DealSet.objects.create(
        title=title, preset=preset, rules=one_hand, club=club, closes_at=closes_at, competition=competition
    )
    Deal.objects.bulk_create(
        Deal(deal_set=deal_set, number=number, dealer=(number - 2) % rules.players, deck=" ".join(moves.shuffle(rules)))
        for number in range(1, count + 1)
    )
    return deal_set


@contextmanager
def lock_set(deal_set_id: int) -> Iterator[DealSet]:
    """Lock a set for one transaction. Take any club's lock before it, and no table's lock inside it."""
    with transaction.atomic():
        yield find(DealSet.objects.select_for_update(no_key=True), pk=deal_set_id)


def add_against_bots(deal_set: DealSet, contenders: Sequence[Contender]) -> None:
    """Save new contenders, who all play every deal on the first side. The caller holds the set's lock."""
    Contender.objects.bulk_create(contenders)
    deals = list(deal_set.deals.only("pk")) if contenders else []
    DealResult.objects.bulk_create(DealResult(deal=deal, contender=each) for each in contenders for deal in deals)


def end_play(deal_set: DealSet) -> None:
    """End play for good, which makes the deals public. The caller holds the set's lock. A task shuts its tables."""
    if deal_set.state != DealSet.State.OPEN:
        return
    deal_set.state = DealSet.State.CLOSING
    deal_set.save(update_fields=["state"])
    if unplayed_rounds := deal_set.movement[deal_set.round :]:
        deal_set.deals.filter(number__gte=unplayed_rounds[0]["deals"][0]).delete()
    queue_task("duplicate.advance", deal_set.pk)


def shut_tables(deal_set: DealSet) -> None:
    for table_id in open_tables().filter(deal_set=deal_set).values_list("pk", flat=True):
        with lock_table(table_id) as state:
            if state.table.state != Table.State.CLOSED:
                state.table.set_deals = []
                saving.close_table(
                    state, "The duplicate has closed. A deal that was not finished counts as not played."
                )
