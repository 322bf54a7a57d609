"""Saving a planned draw as matches and sides. The caller holds the club's lock."""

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

#: Maps each seed to an entry's id, or to the (group, place) in the first stage that will supply the entry.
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
    """Return the plan for one match or bye, given its entries' ids. A match across groups is put in group 0."""
    ids = [pk for side in table for pk in side]
    groups = {group_of[pk] for pk in ids}
    return GroupPlan(groups.pop() if len(groups) == 1 else 0, plan_round(number, [table]), {pk: pk for pk in ids})


def save_plan(stage: Stage, plans: Sequence[GroupPlan], first_stage: Stage | None = None) -> list[Match]:
    """Save planned matches and return them. Byes are resolved in memory, so the whole draw takes two inserts."""
    number = stage.matches.aggregate(last=Max("number", default=0))["last"]
    if stage.format == Competition.Format.OWN_FIXTURES and plans:
        # Other formats are checked before the draw, but own fixtures grow as they are typed or imported.
        check_match_count(stage.matches.count() + sum(len(group_plan.plan) for group_plan in plans))
    drawn: list[tuple[Match, list[Side]]] = []
    for group_plan in plans:
        start = len(drawn)
        for planned in group_plan.plan:
            match = Match(
                stage=stage,
                group=group_plan.group,
                bracket=planned.bracket,
                round=planned.round,
                number=number + len(drawn) + 1,
                label=planned.label,
                online=stage.competition.online,
            )
            sides = [Side(match=match, position=place, source=slot.source) for place, slot in enumerate(planned.slots)]
            for side, slot in zip(sides, planned.slots, strict=True):
                if slot.source == "seed":
                    _fill_from_seed(side, slot, group_plan.seeds, first_stage)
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
    live_play().open_tables([match.pk for match in matches if match.online and match.is_open])
    return matches


def delete_matches(matches: QuerySet[Match]) -> None:
    """Delete matches that have no finished game, and detach their cleared results and their live tables."""
    ids = list(matches.values_list("pk", flat=True))
    results = Result.objects.filter(match__in=ids)
    if results.filter(status=Result.Status.STANDS).exists():
        raise Conflict("Games have been finished in a match that this would remove. Clear them first.")
    ResultSide.objects.filter(result__in=results).update(entry=None)
    results.update(match=None, attempt=None)
    live_play().release_tables(ids)
    Match.objects.filter(pk__in=ids).delete()


def draw_later_stages(competition: Competition, snapshot: Snapshot) -> None:
    """Save the knockout and the consolation, whose sides will be filled from places in the first stage."""
    first, options = snapshot.stages[0], snapshot.options
    sizes = [len(snapshot.entries_in(first, group)) for group in snapshot.groups_of(first)]
    for number, places in enumerate(later_stage_seeds(options, sizes) if options.has_finals else (), 2):
        if places:
            stage = Stage.objects.create(competition=competition, number=number, format=Competition.Format.KNOCKOUT)
            extras = {"third_place": options.third_place, "plate": options.plate} if number == 2 else {}
            plan = brackets.knockout(len(places), **extras)
            save_plan(stage, [GroupPlan(1, plan, dict(enumerate(places, 1)))], first)


def _insert(rows: Sequence[Model], varying: Sequence[str]) -> None:
    """Insert rows that differ only in the `varying` fields. `bulk_create` would hold the lock twice as long."""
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


def _fill_from_seed(side: Side, slot: Slot, seeds: Seeds, first_stage: Stage | None) -> None:
    holder, partner = seeds.get(slot.number), seeds.get(slot.other or 0)
    if isinstance(holder, tuple):
        side.source, side.source_stage = Side.Source.PLACE, first_stage
        side.source_group, side.source_rank = holder
        return
    side.entry_id, side.vacant = holder, holder is None
    side.partner_id = partner if isinstance(partner, int) else None
    side.source_rank = slot.number if side.match.stage.is_knockout else None
