"""Carrying a change through a competition: its matches, the places that its tables fill, and its champion.

Nothing here is a running total. Settling a match again changes nothing, so a new result, a
correction and a repeated task all take the same path. The caller holds the club's lock.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence

from django.db import transaction
from django.db.models import Count, Max, Q

from core.after_commit import queue_task
from tournaments.competitions.progress import qualifying
from tournaments.competitions.progress.qualifying import UNDECIDED, Qualifier
from tournaments.competitions.progress.recalculation import Recalculation
from tournaments.competitions.progress.recalculation import restart_match as restart_match
from tournaments.competitions.snapshots import Snapshot
from tournaments.competitions.standings import honours, placings
from tournaments.models import Competition, Hall, Honour, Match, Side, Stage


def advance(competition: Competition, matches: Iterable[Match] = (), *, reconsider: bool = False) -> Recalculation:
    """Settle these matches and all that follows from them. With no match, the change is to the table as a whole.

    The answer's `voided` lists the later matches that had begun with entries who no longer belong in them. A caller
    who did not mean to void them must roll back. With `reconsider`, places that an organiser kept are given up if
    the table has changed again since, so only a caller who can ask the organiser should pass it.
    """
    run, matches = Recalculation(competition), list(matches)
    ids, stages = [match.pk for match in matches], [run.stages[match.stage_id] for match in matches]
    run.settle(ids)
    tables_changed = not stages or any(stage.number == 1 or stage.is_play_off for stage in stages)
    if tables_changed:
        run.settle(_strike_out(competition, run))
        _fill_places(run, reconsider=reconsider)
    if run.has_kept_places:
        _release_kept_places(competition, ids, tables_changed)
    _crown(competition, list(run.stages.values()))
    call_to_tables(competition)
    return run


def call_to_tables(competition: Competition) -> None:
    """In a hall, whatever has changed may have freed a table or made a match ready."""
    if Hall.objects.filter(competition=competition).exists():
        queue_task("hall.call", competition.pk)


def last_round_number(stage: Stage) -> int:
    last: int = stage.matches.aggregate(last=Max("round", default=0))["last"]
    return last


def is_all_played(stage: Stage) -> bool:
    return not stage.matches.exclude(state__in=Match.OVER).exists()


def is_complete(stage: Stage) -> bool:
    return is_all_played(stage) and stage.is_fully_drawn(last_round_number(stage))


def _strike_out(competition: Competition, run: Recalculation) -> list[int]:
    """Strike out each entry that gave up more than half its matches, and no other. Return the matches to settle."""
    first = next(iter(run.stages.values()))
    gone = {entry.pk: entry for entry in competition.entries.filter(withdrew_in=1)} if first.is_all_play_all else {}
    if not gone:
        return []
    sides = Side.objects.filter(match__stage=first, entry__in=gone).exclude(match__sides__vacant=True)
    given_up = Count("pk", filter=Q(absence=Side.Absence.WITHDRAWN))
    counts = sides.order_by().values_list("entry").annotate(fixtures=Count("pk"), given_up=given_up)
    changed = [pk for pk, fixtures, missed in counts if gone[pk].struck_out != (2 * missed > fixtures)]
    for pk in changed:
        competition.entries.filter(pk=pk).update(struck_out=not gone[pk].struck_out)
    return list(sides.filter(entry__in=changed).values_list("match", flat=True))


def _fill_places(run: Recalculation, *, reconsider: bool = False) -> None:
    first, *later = run.stages.values()
    if not later:
        return
    fed = first.feeds.select_related("match")
    if not is_all_played(first):
        decided = list(fed.exclude(entry=None, vacant=False))
        _fill(run, decided, dict.fromkeys((side.pk for side in decided), UNDECIDED))
        return
    snapshot = None
    for stage in (each for each in later if each.is_play_off):
        snapshot, sides = snapshot or Snapshot(run.competition), list(fed.filter(match__stage=stage))
        # A play-off may be between entries that an earlier one left level, so it must see any change to that one.
        if _fill(run, sides, qualifying.play_off_qualifiers(snapshot, stage, sides)):
            snapshot = None
    if sides := list(fed.filter(match__stage__number__lt=Stage.FIRST_PLAY_OFF)):
        due = qualifying.knockout_qualifiers(snapshot or Snapshot(run.competition), sides)
        _review_kept_places([side for side in sides if side.pinned], due, reconsider)
        _fill(run, sides, qualifying.adjust_for_kept_places(due, sides))


def _fill(run: Recalculation, sides: Sequence[Side], due: Mapping[int, Qualifier]) -> bool:
    """Give these sides to those who are due to have them. Return whether any changed."""
    changed = {side.match_id for side in sides if not side.pinned and (side.entry_id, side.vacant) != due[side.pk]}
    run.settle(changed, due)
    return bool(changed)


def _review_kept_places(kept: Sequence[Side], due: Mapping[int, Qualifier], reconsider: bool) -> None:
    """Note whom each kept place passes over. If that is someone new, the organiser has not yet chosen to keep it."""
    changed = [side for side in kept if due[side.pk].entry_id not in (None, side.passed_over_id)]
    lapsed = {side.source_group for side in changed if side.passed_over_id} if reconsider else set()
    for side in kept:
        side.pinned = side.source_group not in lapsed
        side.passed_over_id = due[side.pk].entry_id or side.passed_over_id
    Side.objects.bulk_update(kept, ["pinned", "passed_over"])


def _release_kept_places(competition: Competition, match_ids: Collection[int], tables_changed: bool) -> None:
    """Let the places that one match or one table fills follow it again, if that now voids nothing."""
    sources = Q(source_match__in=match_ids, source_match__state__in=Match.OVER)
    if tables_changed:
        sources |= Q(source_stage__competition=competition)
    by_source = defaultdict(list)
    for side in Side.objects.filter(sources, pinned=True).select_related("source_stage"):
        by_source[side.source_match_id, side.source_group].append(side)
    for sides in by_source.values():
        if (stage := sides[0].source_stage) and not is_complete(stage):
            continue
        with transaction.atomic():
            Side.objects.filter(pk__in=[side.pk for side in sides]).update(pinned=False)
            trial = Recalculation(competition)
            trial.settle([side.match_id for side in sides])
            if tables_changed:
                _fill_places(trial)
            transaction.set_rollback(bool(trial.voided))


def _crown(competition: Competition, stages: Sequence[Stage]) -> None:
    complete = {stage: is_complete(stage) for stage in stages}
    finished, places = all(complete.values()), competition.options.places
    by_knockout = competition.options.has_finals and not (places and places[0] > 1)
    deciding = next((stage for stage in stages if stage.number == 2 and by_knockout), stages[0])
    decided = complete[deciding]
    if deciding.is_knockout and not decided:
        # The champion is known even while the plate or the match for third is unplayed.
        title_matches = deciding.matches.filter(bracket__in=(Match.Bracket.MAIN, Match.Bracket.FINAL))
        decided = not title_matches.exclude(state__in=Match.OVER).exists()
    snapshot = Snapshot(competition) if decided else None
    leaders = placings.leaders(snapshot, deciding) if snapshot else []
    competition.state = Competition.State.FINISHED if finished else Competition.State.RUNNING
    competition.champion_id = leaders[0].id if len(leaders) == 1 else None
    # Pairings that were drafted before this change may no longer be the right ones.
    competition.draft = None
    competition.save(update_fields=["state", "champion", "draft"])
    Honour.objects.filter(entry__competition=competition).delete()
    if snapshot and finished:
        won = honours.final_honours(snapshot)
        Honour.objects.bulk_create(Honour(entry_id=entry.id, title=title) for title, entry in won)
