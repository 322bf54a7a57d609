"""Carrying a change through a competition.

Nothing here is a running total. Settling a match again changes nothing, so a new result, a
correction and a repeated task all take the same path. The caller holds the club's lock.
"""

import heapq
from collections.abc import Iterable, Sequence

from django.db.models import Max, Q

from tournaments.competitions import match_changes, standings
from tournaments.competitions.match_state import decide, follow, has_begun
from tournaments.competitions.sheet import Sheet
from tournaments.live_play import live_play
from tournaments.models import Competition, Hall, Honour, Match, Pick, Result, ResultSide, Side, Stage
from tournaments.pairing.formats import BY_ROUNDS, TABLE_ROUNDS
from tournaments.realtime.after_commit import queue

Format = Competition.Format


def settle(competition: Competition, matches: Iterable[Match] = ()) -> list[Match]:
    """Settle these matches and all that follows from them.

    Returns the later matches that had begun with entries who no longer belong in them. They have
    been voided; a caller who did not mean that must roll back.
    """
    run = _Settling(competition)
    run.settle([(match.stage_id, match.number, match.pk) for match in matches])
    if len(run.stages) > 1:
        run.fill_places()
    run.crown()
    call_to_tables(competition)
    return run.voided


def call_to_tables(competition: Competition) -> None:
    """In a hall, whatever has changed may have freed a table or made a match ready."""
    if Hall.objects.filter(competition=competition).exists():
        queue("hall.call", competition.pk)


def restart(match: Match) -> None:
    """Leave the match's results, reports and tables behind."""
    match.attempt, match.announced = match.attempt + 1, False
    match.revise()
    match.state, match.outcome, match.winner_id = Match.State.READY, "", None
    match.save()
    match.reports.all().delete()
    match.proposals.all().delete()
    match.sides.update(absence="")


def rounds_made(stage: Stage) -> int:
    last: int = stage.matches.aggregate(last=Max("round", default=0))["last"]
    return last


def all_played(stage: Stage) -> bool:
    return not stage.matches.exclude(state__in=Match.OVER).exists()


def is_complete(stage: Stage) -> bool:
    if stage.format == Format.OWN_FIXTURES and stage.competition.season_id:
        return all_played(stage) and (stage.closed or stage.matches.exists())
    more_to_come = stage.format in (*BY_ROUNDS, Format.OWN_FIXTURES) and not stage.closed
    return all_played(stage) and not (more_to_come and (stage.rounds is None or rounds_made(stage) < stage.rounds))


class _Settling:
    def __init__(self, competition: Competition) -> None:
        self.competition = competition
        self.stages = {stage.pk: stage for stage in competition.stages.all()}
        self.voided: list[Match] = []
        #: Who holds each (group, place) of the first stage. None until it is needed, or while the stage goes on.
        self.places: dict[tuple[int | None, int | None], int] | None = None
        self.following_places = False

    def settle(self, starts: Sequence[tuple[int, int, int]]) -> None:
        """In order of stage and number, so that each match is settled after all that feed it."""
        due, queued = sorted(starts), set(starts)
        while due:
            key = heapq.heappop(due)
            match = Match.objects.get(pk=key[-1])
            if self._settle_one(match) or key in starts:
                for later in set(match.feeds.values_list("match__stage", "match__number", "match")) - queued:
                    queued.add(later)
                    heapq.heappush(due, later)

    def fill_places(self) -> None:
        first = next(iter(self.stages.values()))
        if is_complete(first):
            sheet = Sheet(self.competition)
            self.places = {
                (group, place): each.entry.id
                for group in ([0] if sheet.options.places else sheet.groups_of(first))
                for place, each in enumerate(standings.contenders(sheet, group), 1)
            }
        self.following_places = True
        sides = first.feeds.filter(pinned=False).select_related("match")
        self.settle(
            list({(side.match.stage_id, side.match.number, side.match_id) for side in sides if self._fill(side)})
        )

    def crown(self) -> None:
        competition, stages = self.competition, list(self.stages.values())
        finished = all(is_complete(stage) for stage in stages)
        competition.state = Competition.State.FINISHED if finished else Competition.State.RUNNING
        places = competition.options.places
        deciding = stages[1] if len(stages) > 1 and not (places and places[0] > 1) else stages[0]
        competition.champion_id = self._champion(deciding)
        # Pairings that were drafted before this change may no longer be the right ones.
        competition.draft = None
        competition.save(update_fields=["state", "champion", "draft"])
        Honour.objects.filter(entry__competition=competition).delete()
        if finished:
            won = standings.roll_of_honour(Sheet(competition))
            Honour.objects.bulk_create(Honour(entry_id=entry.id, title=title) for title, entry in won)

    def _champion(self, stage: Stage) -> int | None:
        if stage.is_knockout:
            brackets = (Match.Bracket.MAIN, Match.Bracket.FINAL)
            if stage.matches.filter(bracket__in=brackets).exclude(state__in=Match.OVER).exists():
                return None
            return standings.winner_of(Sheet(self.competition).matches_in(stage), *brackets)
        top = standings.contenders(Sheet(self.competition), 0)[:2] if is_complete(stage) else []
        return top[0].entry.id if top and (len(top) == 1 or top[0].place < top[1].place) else None

    def _settle_one(self, match: Match) -> bool:
        """True if anything that later matches depend on has changed."""
        stage, sides = self.stages[match.stage_id], list(match.sides.select_related("entry", "partner"))
        before, begun = _outlook(match, sides), has_begun(match, sides)
        was_decided = [side.is_decided for side in sides]
        changed = [self._fill(side) for side in sides]
        if any(map(all, zip(was_decided, changed, strict=True))):
            match_changes.tell([match.pk] if begun else [], match_changes.Reason.REDRAWN)
            restart(match)
            Pick.objects.filter(side__in=[side for side, moved in zip(sides, changed, strict=True) if moved]).delete()
            self.voided += [match] if begun else []
            # A draw that was left to stand after this match cannot outlive the match itself.
            Side.objects.filter(Q(source_match=match) | Q(source_stage=stage)).update(pinned=False)
            for side in sides:
                side.absence = ""

        games = _add_up(match, sides)
        played_out = bool(games) and self.competition.match_rule.is_over(games, may_draw=not stage.is_knockout)
        for side in sides:
            if match.state != Match.State.DONE and not played_out and any(each.withdrew_in for each in side.entries):
                side.absence = Side.Absence.WITHDRAWN
        called_off = stage.closed or any(entry.struck_out for side in sides for entry in side.entries)
        # A table of individuals cannot go on one short, and it is no fault of the others at it.
        called_off |= stage.format in TABLE_ROUNDS and any(side.absence == Side.Absence.WITHDRAWN for side in sides)
        reports = match.reports.count() if match.is_open else 0
        was = _status(match)
        decide(match, sides, played_out=played_out, called_off=called_off, reports=reports)
        if _status(match) != was:
            match.revise()

        match.save()
        for side in sides:
            side.save(update_fields=["entry", "vacant", "forfeited", "absence", "games", "points", "hang_jacks"])
        if reports and not match.is_open:
            match.reports.all().delete()
        if match.online:
            live_play().align(match.pk)
        return _outlook(match, sides) != before

    def _fill(self, side: Side) -> bool:
        """Fill a side from its source, in memory. True if that changes it."""
        before = (side.entry_id, side.vacant, side.forfeited)
        if side.pinned:
            return False
        if side.source_match:
            follow(side, side.source_match, list(side.source_match.sides.all()))
        elif side.source == Side.Source.PLACE and self.following_places:
            side.entry_id = (self.places or {}).get((side.source_group, side.source_rank))
            side.vacant = self.places is not None and side.entry_id is None
        return (side.entry_id, side.vacant, side.forfeited) != before


def _status(match: Match) -> tuple[bool, bool, str]:
    """Return what players and calendars must hear of: whether the sides are known, and whether the match is off."""
    unplayed = "" if match.outcome == Match.Outcome.PLAYED else match.outcome
    return match.state == Match.State.WAITING, match.state == Match.State.VOID, unplayed


def _outlook(match: Match, sides: Sequence[Side]) -> object:
    return match.state in Match.OVER and (match.outcome, match.winner_id, [(s.entry_id, s.forfeited) for s in sides])


def _add_up(match: Match, sides: Sequence[Side]) -> list[int]:
    """Total the results that count towards the match onto its sides. Gives the games, or nothing if there are none."""
    counted = ResultSide.objects.filter(
        result__match=match, result__attempt=match.attempt, result__status=Result.Status.STANDS
    )
    rows = list(counted.values("position", "games", "points", "hang_jacks", "other_hang_jacks"))
    for row in rows:
        if row["other_hang_jacks"] is not None:
            row["hang_jacks"] = (row["hang_jacks"] or 0) + row["other_hang_jacks"]
    for side in sides:
        for name in ("games", "points", "hang_jacks"):
            known = [row[name] for row in rows if row["position"] == side.position and row[name] is not None]
            setattr(side, name, sum(known) if known else None)
    return [side.games or 0 for side in sides] if rows else []
