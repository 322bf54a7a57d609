"""Carrying a change through a competition: later matches, qualifiers from its tables, and its champion.

Everything is recalculated from the stored results, so a new result, a correction and a repeated task all take the same
path. The caller holds the club's lock.

A "kept place" is a pinned side (`Side.pinned`): an organiser chose to leave it as drawn after a correction, although
the results now send another entry there. To release a kept place is to unpin it, so that it follows the results again.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence

from django.db import transaction
from django.db.models import Count, Max, Q

from core.after_commit import queue_task
from tournaments.competitions.progress import qualifying
from tournaments.competitions.progress.qualifying import UNDECIDED, Qualifier
from tournaments.competitions.progress.recalculation import Recalculation
from tournaments.competitions.snapshots import Snapshot
from tournaments.competitions.standings import honours, placings
from tournaments.live_play import live_play
from tournaments.models import Competition, Hall, Honour, Match, Side, Stage


def advance(competition: Competition, matches: Iterable[Match] = (), *, reconsider: bool = False) -> Recalculation:
    """Recalculate these matches and all that depends on them. Pass no matches if only the table has changed.

    The result's `voided` lists later matches that had begun with entries who no longer belong in them. A caller that
    did not mean to void them must roll back. With `reconsider`, kept places are released if the table has changed
    again, so only a caller that can ask the organiser should pass it.
    """
    if competition.is_duplicate:
        live_play().sync_duplicate(competition)
    recalculation, matches = Recalculation(competition), list(matches)
    ids, stages = [match.pk for match in matches], [recalculation.stages[match.stage_id] for match in matches]
    recalculation.recalculate(ids)
    tables_changed = not stages or any(stage.number == 1 or stage.is_play_off for stage in stages)
    if tables_changed:
        recalculation.recalculate(_strike_out(competition, recalculation))
        _fill_places(recalculation, reconsider=reconsider)
    if recalculation.has_kept_places:
        _release_kept_places(competition, ids, tables_changed)
    _update_outcome(competition, list(recalculation.stages.values()))
    call_to_tables(competition)
    return recalculation


def call_to_tables(competition: Competition) -> None:
    """If the competition is in a hall, queue the task that sends waiting matches to free tables.

    Any change may have freed a table or made a match ready.
    """
    if Hall.objects.filter(competition=competition).exists():
        queue_task("hall.call", competition.pk)


def last_round_number(stage: Stage) -> int:
    last: int = stage.matches.aggregate(last=Max("round", default=0))["last"]
    return last


def is_all_played(stage: Stage) -> bool:
    return not stage.matches.exclude(state__in=Match.OVER).exists()


def is_complete(stage: Stage) -> bool:
    return is_all_played(stage) and stage.is_fully_drawn(last_round_number(stage))


def _strike_out(competition: Competition, recalculation: Recalculation) -> list[int]:
    """Mark withdrawn entries that forfeited over half their matches as struck out of the table, and unmark others.

    This applies only to an all-play-all stage. Return the match ids of the entries whose mark changed.
    """
    first = next(iter(recalculation.stages.values()))
    withdrawn = competition.entries.filter(withdrew_in=1).in_bulk() if first.is_all_play_all else {}
    if not withdrawn:
        return []
    sides = Side.objects.filter(match__stage=first, entry__in=withdrawn).exclude(match__sides__vacant=True)
    given_up = Count("pk", filter=Q(absence=Side.Absence.WITHDRAWN))
    counts = sides.order_by().values_list("entry").annotate(fixtures=Count("pk"), given_up=given_up)
    changed = [pk for pk, fixtures, missed in counts if withdrawn[pk].struck_out != (2 * missed > fixtures)]
    for pk in changed:
        competition.entries.filter(pk=pk).update(struck_out=not withdrawn[pk].struck_out)
    return list(sides.filter(entry__in=changed).values_list("match", flat=True))


def _fill_places(recalculation: Recalculation, *, reconsider: bool = False) -> None:
    """Fill the sides of knockouts and play-offs from the first stage's tables, or empty them if it is unfinished."""
    first, *later = recalculation.stages.values()
    if not later:
        return
    fed = first.feeds.select_related("match")
    if not is_all_played(first):
        decided = list(fed.exclude(entry=None, vacant=False))
        _fill(recalculation, decided, dict.fromkeys((side.pk for side in decided), UNDECIDED))
        return
    snapshot = None
    for stage in (stage for stage in later if stage.is_play_off):
        snapshot, sides = snapshot or Snapshot(recalculation.competition), list(fed.filter(match__stage=stage))
        # A play-off may be between entries that an earlier play-off left tied, so reload after any change.
        if _fill(recalculation, sides, qualifying.play_off_qualifiers(snapshot, stage, sides)):
            snapshot = None
    if sides := list(fed.filter(match__stage__number__lt=Stage.FIRST_PLAY_OFF)):
        qualifiers = qualifying.knockout_qualifiers(snapshot or Snapshot(recalculation.competition), sides)
        _review_kept_places([side for side in sides if side.pinned], qualifiers, reconsider)
        _fill(recalculation, sides, qualifying.adjust_for_kept_places(qualifiers, sides))


def _fill(recalculation: Recalculation, sides: Sequence[Side], qualifiers: Mapping[int, Qualifier]) -> bool:
    """Put the qualifiers into these sides. Return whether any side changed."""
    unpinned = (side for side in sides if not side.pinned)
    changed = {side.match_id for side in unpinned if (side.entry_id, side.vacant) != qualifiers[side.pk]}
    recalculation.recalculate(changed, qualifiers)
    return bool(changed)


def _review_kept_places(kept: Sequence[Side], qualifiers: Mapping[int, Qualifier], reconsider: bool) -> None:
    """Store in each kept place's `passed_over` the entry that the table now sends there.

    If that differs from the entry stored before, the table has changed since the organiser chose. With `reconsider`,
    all the kept places that are filled from that group are then released.
    """
    changed = [side for side in kept if qualifiers[side.pk].entry_id not in (None, side.passed_over_id)]
    lapsed = {side.source_group for side in changed if side.passed_over_id} if reconsider else set()
    for side in kept:
        side.pinned = side.source_group not in lapsed
        side.passed_over_id = qualifiers[side.pk].entry_id or side.passed_over_id
    Side.objects.bulk_update(kept, ["pinned", "passed_over"])


def _release_kept_places(competition: Competition, match_ids: Collection[int], tables_changed: bool) -> None:
    """Release the kept places that these matches or a changed table feed, unless that would void a begun match."""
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
            trial.recalculate([side.match_id for side in sides])
            if tables_changed:
                _fill_places(trial)
            transaction.set_rollback(bool(trial.voided))


def _update_outcome(competition: Competition, stages: Sequence[Stage]) -> None:
    """Save the competition's state, champion and honours."""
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
