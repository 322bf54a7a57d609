"""Keeps a competition's set of deals in step with the competition. `LivePlay` calls this under the club's lock."""

import random
from functools import partial

from django.conf import settings
from django.db import transaction
from django.db.models import F

from core.after_commit import queue_task
from core.errors import Conflict
from games.duplicate import secrecy, sets, standings
from games.duplicate.movement import plan_movement
from games.models import Contender, DealResult, DealSet, Table
from games.play import saving
from games.play.participants import Person
from games.play.table_state import open_tables
from tournaments.live_play import DuplicatePlace
from tournaments.models import Competition, Entry, User


def sync_set(competition: Competition) -> None:
    existing = DealSet.objects.filter(competition=competition).first()
    if existing is None:
        existing = _create(competition)
    with sets.lock_set(existing.pk) as deal_set:
        entries = competition.entries.filter(waiting=False)
        newcomers = list(entries.filter(contender=None))
        ranked = set(entries.filter(withdrew_in=None).values_list("pk", flat=True))
        changed = [each for each in deal_set.contenders.all() if each.ranked != (each.entry_id in ranked)]
        if not deal_set.can_be_played and (newcomers or changed or deal_set.closes_at != competition.closes_at):
            raise Conflict(f"{competition} has closed, and its deals are no longer secret, so that cannot change.")
        if newcomers and deal_set.movement:
            raise Conflict(f"It is too late to enter {competition}: who meets whom was settled when it began.")
        sets.add_against_bots(deal_set, [Contender(deal_set=deal_set, entry=entry) for entry in newcomers])
        for contender in changed:
            contender.ranked = not contender.ranked
        Contender.objects.bulk_update(changed, ["ranked"])
        deal_set.title, deal_set.closes_at = competition.name, competition.closes_at
        deal_set.save(update_fields=["title", "closes_at"])
        if competition.stages.filter(closed=True).exists():
            sets.end_play(deal_set)
    queue_task("duplicate.advance", deal_set.pk)


def discard_set(competition: Competition) -> None:
    """Delete a competition's deals, and close its tables. If it starts again, it gets new deals."""
    tables = Table.objects.filter(deal_set__competition=competition)
    open_ids = list(open_tables().filter(deal_set__competition=competition).values_list("pk", flat=True))
    closed = {"state": Table.State.CLOSED, "closing_note": "An organiser took the start back."}
    tables.update(**closed, deal_set=None, set_deals=[], bot_seed="", revision=F("revision") + 1)
    DealSet.objects.filter(competition=competition).delete()
    for table_id in open_ids:
        transaction.on_commit(partial(saving.rebroadcast, table_id), robust=True)


def entries_at_tables(competition: Competition) -> dict[int, bool]:
    seated = DealResult.objects.filter(deal__deal_set__competition=competition, table__isnull=False)
    rows = seated.order_by("table__move_number").values_list("contender__entry", "table__move_number").distinct()
    return {entry_id: moves > 0 for entry_id, moves in rows if entry_id}


def list_places(competition: Competition, viewer: User | None) -> list[DuplicatePlace]:
    if (deal_set := DealSet.objects.filter(competition=competition).first()) is None:
        return []
    rows = standings.rank_set(deal_set, secrecy.visible_deals(deal_set, Person(viewer)))
    last = 1 + sum(row.place is not None for row in rows)
    return [
        DuplicatePlace(entry_id, row.place or last, row.played, row.matchpoints, row.possible, row.share)
        for row in rows
        if (entry_id := row.contender.entry_id)
    ]


def _create(competition: Competition) -> DealSet:
    rules, count = competition.game_rules, competition.options.deals
    assert count is not None
    deal_set = sets.create_set(
        competition.name, competition.preset, rules, count, competition.club, competition.closes_at, competition
    )
    if not competition.is_against_bots:
        _plan_rounds(deal_set, list(competition.entries.filter(waiting=False)))
    return deal_set


def _plan_rounds(deal_set: DealSet, entries: list[Entry]) -> None:
    """Draw the entries into a movement at random, and give each its side on every deal."""
    if len(entries) > 2 * settings.MAX_TABLES:
        raise Conflict(f"All the tables play at once, and this site has room for {settings.MAX_TABLES} of them.")
    random.SystemRandom().shuffle(entries)
    contenders = Contender.objects.bulk_create(Contender(deal_set=deal_set, entry=entry) for entry in entries)
    deals, results = {deal.number: deal for deal in deal_set.deals.all()}, []
    for numbers, tables in plan_movement(len(entries), len(deals)):
        ids = [[None if at is None else contenders[at].pk for at in table] for table in tables]
        deal_set.movement.append({"deals": [numbers[0], numbers[-1]], "tables": ids})
        results += [
            DealResult(deal=deals[number], contender_id=pk, side=side)
            for table in ids
            for side, pk in enumerate(table)
            for number in numbers
            if pk
        ]
    DealResult.objects.bulk_create(results)
    deal_set.save(update_fields=["movement"])
