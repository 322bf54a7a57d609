"""Saving a planned draw. The caller holds the club's lock."""

from collections.abc import Mapping, Sequence
from operator import attrgetter
from typing import NamedTuple, TypeAlias

from django.db import connection
from django.db.models import Max, Model, QuerySet

from core.errors import Conflict
from tournaments.competitions.matches.match_state import fill_from_source, update_state
from tournaments.competitions.snapshots import Snapshot
from tournaments.live_play import live_play
from tournaments.models import Competition, Match, Result, ResultSide, Side, Stage
from tournaments.models.bulk import insert_rows
from tournaments.pairing import brackets
from tournaments.pairing.formats import check_match_count, later_stage_seeds
from tournaments.pairing.plans import PlannedMatch, Seating, Slot, plan_round

#: Who has each seed: an entry by its id, or whoever takes a (group, place) in the first stage.
Seeds: TypeAlias = Mapping[int, int | tuple[int, int]]
_SIDE_FIELDS = (
    *("match", "position", "source", "source_match", "source_stage", "source_group", "source_rank"),
    *("entry", "partner", "vacant", "forfeited"),
)


class GroupPlan(NamedTuple):
    group: int
    plan: Sequence[PlannedMatch]
    seeds: Seeds


def plan_one_match(number: int, table: Seating, group_of: Mapping[int, int]) -> GroupPlan:
    """Return the part for one match or bye in a round, from its entries' ids. A match across groups is in group 0."""
    ids = [entry for side in table for entry in side]
    groups = {group_of[entry] for entry in ids}
    return GroupPlan(groups.pop() if len(groups) == 1 else 0, plan_round(number, [table]), {each: each for each in ids})


def save_plan(stage: Stage, parts: Sequence[GroupPlan], first_stage: Stage | None = None) -> list[Match]:
    """Byes are passed in memory, so that the whole draw is two inserts."""
    number = stage.matches.aggregate(last=Max("number", default=0))["last"]
    if stage.format == Competition.Format.OWN_FIXTURES and parts:
        # Other formats know their size before the draw. These grow as they are typed or imported.
        check_match_count(stage.matches.count() + sum(len(part.plan) for part in parts))
    drawn: list[tuple[Match, list[Side]]] = []
    for part in parts:
        start = len(drawn)
        for planned in part.plan:
            match = Match(
                stage=stage,
                group=part.group,
                bracket=planned.bracket,
                round=planned.round,
                number=number + len(drawn) + 1,
                label=planned.label,
                online=stage.competition.online,
            )
            sides = [Side(match=match, position=place, source=slot.source) for place, slot in enumerate(planned.slots)]
            for side, slot in zip(sides, planned.slots, strict=True):
                if slot.source == "seed":
                    _seed(side, slot, part.seeds, first_stage)
                else:
                    side.source_match, side.source_rank = drawn[start + slot.number][0], slot.other
                    fill_from_source(side, *drawn[start + slot.number])
            update_state(match, sides)
            drawn.append((match, sides))
    matches = [match for match, _ in drawn]
    _insert(matches, ("group", "bracket", "round", "number", "label", "state", "outcome", "winner"))
    for match, pk in zip(matches, stage.matches.filter(number__gt=number).values_list("pk", flat=True), strict=True):
        match.pk, match._state.adding = pk, False
    every_side = [side for _, sides in drawn for side in sides]
    for side in every_side:
        side.match_id, side.source_match_id = side.match.pk, side.source_match.pk if side.source_match else None
    _insert(every_side, _SIDE_FIELDS)
    for match in matches:
        if match.online and match.is_open:
            live_play().sync_tables(match.pk)
    return matches


def delete_matches(matches: QuerySet[Match]) -> None:
    """Delete matches in which no game stands. Their cleared results and their live tables are cut loose."""
    ids = list(matches.values_list("pk", flat=True))
    results = Result.objects.filter(match__in=ids)
    if results.filter(status=Result.Status.STANDS).exists():
        raise Conflict("Games have been finished in a match that this would remove. Clear them first.")
    ResultSide.objects.filter(result__in=results).update(entry=None)
    results.update(match=None, attempt=None)
    live_play().release_tables(ids)
    Match.objects.filter(pk__in=ids).delete()


def draw_later_stages(competition: Competition, snapshot: Snapshot) -> None:
    """The knockout and the consolation, whose sides wait for places in the first stage."""
    first, options = snapshot.stages[0], snapshot.options
    sizes = [len(snapshot.entries_in(first, group)) for group in snapshot.groups_of(first)]
    for number, places in enumerate(later_stage_seeds(options, sizes) if options.has_finals else (), 2):
        if places:
            stage = Stage.objects.create(competition=competition, number=number, format=Competition.Format.KNOCKOUT)
            extras = {"third_place": options.third_place, "plate": options.plate} if number == 2 else {}
            plan = brackets.knockout(len(places), **extras)
            save_plan(stage, [GroupPlan(1, plan, dict(enumerate(places, 1)))], first)


def _insert(rows: Sequence[Model], varying: Sequence[str]) -> None:
    """Insert rows that differ only in these plain fields. `bulk_create` would hold the club's lock twice as long."""
    if not rows:
        return
    model = type(rows[0])
    fields = {field.name: field for field in model._meta.fields if not field.primary_key}
    same = {
        name: field.get_db_prep_save(field.pre_save(rows[0], True), connection)
        for name, field in fields.items()
        if name not in varying
    }
    read = attrgetter(*(fields[name].attname for name in varying))
    values = [(*(str(v) if isinstance(v, str) else v for v in read(row)), *same.values()) for row in rows]
    insert_rows(model, [*varying, *same], values)


def _seed(side: Side, slot: Slot, seeds: Seeds, first_stage: Stage | None) -> None:
    holder, partner = seeds.get(slot.number), seeds.get(slot.other or 0)
    if isinstance(holder, tuple):
        side.source, side.source_stage = Side.Source.PLACE, first_stage
        side.source_group, side.source_rank = holder
        return
    side.entry_id, side.vacant = holder, holder is None
    side.partner_id = partner if isinstance(partner, int) else None
    side.source_rank = slot.number if side.match.stage.is_knockout else None
