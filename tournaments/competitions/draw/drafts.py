"""Drafting, adjusting and publishing the draw and each later round.

A function's `seen` is the fingerprint of the draft that the user's page showed. If the draft has changed since, the
request is refused.
"""

import random
from typing import Any

from django.db.models import F
from django.utils import timezone

from core.errors import Conflict, Invalid
from core.stale_pages import fingerprint, require_unchanged
from tournaments.clubs.audit_log import audit
from tournaments.clubs.permissions import Power, require
from tournaments.competitions import duplicate
from tournaments.competitions.draw import next_round
from tournaments.competitions.draw.groups import chosen_groups
from tournaments.competitions.draw.saving import GroupPlan, draw_later_stages, plan_one_match, save_plan
from tournaments.competitions.entries.seed_order import order_entries, save_seeds
from tournaments.competitions.progress import advancement
from tournaments.competitions.progress.processing import dry_run, lock_as_organiser
from tournaments.competitions.setup import reload_competition, require_draft, require_drawn
from tournaments.competitions.snapshots import Snapshot
from tournaments.live_play import live_play
from tournaments.models import Competition, Match, Stage, User
from tournaments.pairing import brackets, formats
from tournaments.pairing.plans import PlannedMatch
from tournaments.pairing.round_robin import plan_fixed_rounds, round_robin
from tournaments.pairing.seeding import deal_groups, snake

Format = Competition.Format


def publish_draw(actor: User, competition: Competition, *, seen: str | None = None) -> None:
    """Publish the draft of the draw, making one first if there is none. Online matches then open automatically."""
    with lock_as_organiser(actor, competition.club):
        require_draft(competition)
        require_unchanged(seen, fingerprint(competition.draft), "The draft")
        if competition.is_duplicate:
            _start_duplicate(competition)
        else:
            _publish_draw(competition, competition.draft or _draft_draw(competition))
        audit(competition.club, actor, "competition.drawn", competition, f"Made the draw for {competition}")


def pair_round(
    actor: User, competition: Competition, number: int, *, rematches: bool = False, seen: str | None = None
) -> list[Match]:
    """Publish the next round, from its draft if it has one. Passing `number` lets a repeated request be refused."""
    with lock_as_organiser(actor, competition.club):
        stage = _check_next_round(competition, number)
        require_unchanged(seen, fingerprint(competition.draft), "The draft")
        matches = _publish_round(stage, competition.draft or _draft_round(competition, number, rematches))
        audit(competition.club, actor, "round.paired", competition, f"Paired round {number} of {competition}")
    return matches


def make_draft(actor: User, competition: Competition, *, rematches: bool = False) -> None:
    """Draft the draw or the next round, replacing any existing draft."""
    with lock_as_organiser(actor, competition.club):
        reload_competition(competition)
        if competition.is_duplicate:
            raise Conflict(f"{competition} is a duplicate, so it has no draw to check.")
        if competition.state == Competition.State.DRAFT:
            competition.draft = _draft_draw(competition)
        else:
            number = advancement.last_round_number(competition.stages.get(number=1)) + 1
            _check_next_round(competition, number)
            competition.draft = _draft_round(competition, number, rematches)
        competition.save(update_fields=["draft"])


def swap_entries(actor: User, competition: Competition, one: int, other: int, *, seen: str | None = None) -> None:
    """Swap two entries, given by id, in the draft."""

    def swapped(value: Any) -> Any:
        if isinstance(value, list):
            return [swapped(item) for item in value]
        return {one: other, other: one}.get(value, value)

    with lock_as_organiser(actor, competition.club):
        draft = _current_draft(competition)
        require_unchanged(seen, fingerprint(draft), "The draft")
        groups = competition.entries.filter(pk__in=[one, other], waiting=False, withdrew_in=None).values_list("group")
        if len(groups) != 2 or len(set(groups)) != 1:
            raise Invalid("Choose two different entries. After the first round, they must be in the same group.")
        for part in draft.keys() - {"round"}:
            draft[part] = swapped(draft[part])
        competition.save(update_fields=["draft"])


def preview_draft(actor: User, competition: Competition) -> Snapshot:
    """Return the competition as it would be with its draft published, by publishing it and rolling back."""
    require(actor, competition.club, Power.ORGANISE)
    trial = Competition.objects.get(pk=competition.pk)
    with dry_run(trial.club):
        draft = _current_draft(trial)
        if "order" in draft:
            _publish_draw(trial, draft)
        else:
            _publish_round(trial.stages.get(number=1), draft)
        return Snapshot(trial)


def _current_draft(competition: Competition) -> dict[str, Any]:
    reload_competition(competition)
    if competition.draft is None:
        raise Conflict("There is no draft. It may have been published, or an entry or a result may have changed since.")
    draft: dict[str, Any] = competition.draft
    return draft


def _draft_draw(competition: Competition) -> dict[str, Any]:
    """Return a draw as entry ids: in seed `order`, in `groups` and, for set rounds, as each round's `fixtures`."""
    entries = order_entries(competition, random.SystemRandom())
    options, order = competition.options, [entry.pk for entry in entries]
    formats.check_entry_count(competition.format, options, len(order))
    groups = deal_groups(order, options.groups, chosen_groups(competition))
    formats.check_group_sizes(competition.format, options, [len(group) for group in groups])
    draft: dict[str, Any] = {"order": order, "groups": groups}
    if competition.format == Format.ROUND_ROBIN and options.rounds:
        formats.check_options(competition.format, options, competition.entry_kind)
        draft["fixtures"] = plan_fixed_rounds(groups, options.rounds)
    return draft


def _draft_round(competition: Competition, number: int, rematches: bool) -> dict[str, Any]:
    return {"round": number, "pairings": next_round.propose_pairings(Snapshot(competition), rematches=rematches)}


def _publish_draw(competition: Competition, draft: dict[str, Any]) -> None:
    options, order = competition.options, draft["order"]
    # A draft that an earlier release stored has only the order.
    entries, groups = competition.entries.in_bulk(order), draft.get("groups") or snake(order, options.groups)
    for seed, entry_id in enumerate(order, 1):
        entries[entry_id].seed = seed
    competition.entries.update(seed_by_hand=F("seed"))
    save_seeds(competition, list(entries.values()))
    for group, members in enumerate(groups[1:], 2):
        competition.entries.filter(pk__in=members).update(group=group)

    rounds = formats.planned_rounds(competition.format, options, len(order))
    stage = Stage.objects.create(competition=competition, number=1, format=competition.format, rounds=rounds)
    if competition.format in formats.PAIRED_BY_ROUND:
        next_round.save_round(stage, 1, next_round.propose_pairings(Snapshot(competition)))
    elif competition.format == Format.ROUND_ROBIN and rounds:
        group_of = {entry: group for group, members in enumerate(groups, 1) for entry in members}
        planned = enumerate(draft["fixtures"] if "fixtures" in draft else plan_fixed_rounds(groups, rounds), 1)
        save_plan(stage, [plan_one_match(number, table, group_of) for number, tables in planned for table in tables])
    else:
        seeds = {group: dict(enumerate(ids, 1)) for group, ids in enumerate(groups, 1)}
        save_plan(stage, [GroupPlan(group, _plan_group(competition, len(ids)), ids) for group, ids in seeds.items()])
    if options.has_finals:
        draw_later_stages(competition, Snapshot(competition))
    competition.state, competition.started_at, competition.draft = Competition.State.RUNNING, timezone.now(), None
    competition.save(update_fields=["state", "started_at", "draft"])
    advancement.call_to_tables(competition)


def _start_duplicate(competition: Competition) -> None:
    duplicate.check_can_start(competition)
    Stage.objects.create(competition=competition, number=1, format=competition.format)
    competition.state, competition.started_at = Competition.State.RUNNING, timezone.now()
    competition.save(update_fields=["state", "started_at"])
    live_play().sync_duplicate(competition)


def _plan_group(competition: Competition, entries: int) -> list[PlannedMatch]:
    options = competition.options
    if competition.format == Format.KNOCKOUT:
        if options.has_finals:
            return brackets.knockout(entries)
        return brackets.knockout(entries, third_place=options.third_place, plate=options.plate)
    if competition.format == Format.DOUBLE_KNOCKOUT:
        return brackets.double_knockout(entries)
    if competition.format == Format.ROUND_ROBIN:
        return round_robin(entries, legs=options.legs, byes=competition.lists_weeks_off_as_byes)
    return []


def _check_next_round(competition: Competition, number: int) -> Stage:
    require_drawn(competition)
    if competition.format not in formats.PAIRED_BY_ROUND:
        raise Conflict(f"{competition} is not paired a round at a time.")
    stage = competition.stages.get(number=1)
    last = advancement.last_round_number(stage)
    if number != last + 1:
        raise Conflict(f"Round {number} has been paired." if number <= last else f"Round {last + 1} is next.", "number")
    if not advancement.is_all_played(stage):
        raise Conflict(f"Round {last} is not finished.")
    # If the organiser did not set the number of rounds, more than the default number may be played.
    fixed = competition.options.rounds or competition.options.has_finals
    if stage.closed or (fixed and advancement.is_complete(stage)):
        raise Conflict(f"All the rounds of {competition} have been played.")
    formats.check_match_count(stage.matches.count() + stage.matches.filter(round=last).count())
    return stage


def _publish_round(stage: Stage, draft: dict[str, Any]) -> list[Match]:
    stage.rounds = max(stage.rounds or 0, draft["round"])
    stage.save(update_fields=["rounds"])
    matches = next_round.save_round(stage, draft["round"], draft["pairings"])
    advancement.advance(stage.competition)
    return matches
