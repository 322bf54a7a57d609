"""Recalculating matches from their sources and results, and then the matches that they feed.

Rows are read and written in batches, so a change to thousands of matches takes a handful of queries.
"""

import heapq
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from django.db.models import Count, Q

from tournaments.competitions.matches.change_notices import Reason, notify_players
from tournaments.competitions.matches.in_play import filter_begun
from tournaments.competitions.matches.match_state import fill_from_source, set_absentees, update_state
from tournaments.competitions.progress.qualifying import Qualifier
from tournaments.live_play import live_play
from tournaments.models import Competition, Match, Pick, Proposal, Report, Result, ResultSide, Side, Stage
from tournaments.models.bulk import adapt_datetime, update_rows
from tournaments.pairing.formats import TABLE_ROUNDS

_MATCH_FIELDS = ("state", "outcome", "winner", "attempt", "announced", "sequence", "told", "revised_at")
_SIDE_FIELDS = ("entry", "vacant", "forfeited", "absence", "came_alone", "games", "points", "hang_jacks")


def restart_match(match: Match) -> None:
    """Start a new attempt at a match, so that its earlier results, reports and live tables no longer count."""
    _begin_attempt(match)
    match.save()
    _forget_attempts([match.pk])
    match.sides.update(absence="", came_alone=None)


def _begin_attempt(match: Match) -> None:
    match.attempt, match.announced = match.attempt + 1, False
    match.state, match.outcome, match.winner_id = Match.State.READY, "", None
    match.revise()


def _forget_attempts(match_ids: Collection[int]) -> None:
    Report.objects.filter(match__in=match_ids).delete()
    Proposal.objects.filter(match__in=match_ids).delete()


@dataclass(slots=True)
class _LoadedMatch:
    match: Match
    reports: int
    sides: list[Side] = field(default_factory=list)
    #: The games, points and hang jacks of each side in each result that counts towards the match.
    scores: list[Mapping[str, Any]] = field(default_factory=list)
    #: The (stage id, number, id) of each match that this match feeds. Sorting these gives their order of play.
    feeds: set[tuple[int, int, int]] = field(default_factory=set)


class Recalculation:
    """One pass over a competition's matches, which records the matches that it voids and the sides that it moves."""

    def __init__(self, competition: Competition) -> None:
        self.competition, self.rule = competition, competition.match_rule
        self.stages = {stage.pk: stage for stage in competition.stages.all()}
        #: The matches that had begun with entries who no longer belong in them.
        self.voided: list[Match] = []
        #: The ids of the sides whose entry was known and has changed.
        self.moved: set[int] = set()
        self._loaded: dict[int, _LoadedMatch] = {}
        self._qualifiers: Mapping[int, Qualifier] = {}
        self._notices: dict[Reason, list[int]] = defaultdict(list)
        #: For each restarted match, by id, the ids of its sides that moved.
        self._restarted: dict[int, list[int]] = {}
        #: For each withdrawn entry, by id, whether it is struck out of the table.
        self._withdrawn: dict[int, bool] = {}
        #: Whether each match had begun before this recalculation, by its id. It is filled in only when needed.
        self._begun: dict[int, bool] = {}
        #: Only a knockout has sides that are filled from another match or from a table.
        self._has_knockout = any(stage.is_knockout for stage in self.stages.values())
        self._kept_places = Side.objects.filter(match__stage__competition=competition, pinned=True)

    @cached_property
    def has_kept_places(self) -> bool:
        return self._has_knockout and self._kept_places.exists()

    def recalculate(self, match_ids: Collection[int], qualifiers: Mapping[int, Qualifier] | None = None) -> None:
        """Recalculate and save matches, each after those that feed it. `qualifiers` fills sides from a table."""
        if not match_ids:
            return
        self._loaded, self._restarted, self._begun, self._notices = {}, {}, {}, defaultdict(list)
        self._qualifiers, starts = qualifiers or {}, set(match_ids)
        entries = self.competition.entries.exclude(withdrew_in=None)
        self._withdrawn = dict(entries.values_list("pk", "struck_out"))
        self._load(starts)
        queued = {(row.match.stage_id, row.match.number, pk) for pk, row in self._loaded.items() if pk in starts}
        waiting, visited = sorted(queued), []
        while waiting:
            pk = heapq.heappop(waiting)[-1]
            if not self._is_loaded(pk):
                self._load({pk, *(key[-1] for key in waiting)})
            visited.append((loaded := self._loaded[pk], _stored_values(loaded)))
            if self._recalculate_one(loaded) or pk in starts:
                for later in loaded.feeds - queued:
                    queued.add(later)
                    heapq.heappush(waiting, later)
        self._save([loaded for loaded, before in visited if _stored_values(loaded) != before])
        for loaded, _ in visited:
            if loaded.match.online:
                live_play().sync_tables(loaded.match.pk)

    def _is_loaded(self, pk: int) -> bool:
        sources = (side.source_match_id for side in self._loaded[pk].sides) if pk in self._loaded else [pk]
        return all(source is None or source in self._loaded for source in sources)

    def _load(self, match_ids: Collection[int]) -> None:
        """Load these matches and their source matches, skipping any that are loaded already."""
        wanted = set(match_ids)
        if self._has_knockout:
            sources = Side.objects.filter(match__in=match_ids, source_match__isnull=False)
            wanted.update(sources.values_list("source_match", flat=True))
        wanted -= self._loaded.keys()
        for match in Match.objects.filter(pk__in=wanted).annotate(report_count=Count("reports")):
            self._loaded[match.pk] = _LoadedMatch(match, match.report_count)
        for side in Side.objects.filter(match__in=wanted):
            self._loaded[side.match_id].sides.append(side)
        if self._has_knockout:
            fed = Side.objects.filter(source_match__in=wanted)
            for source, stage, number, pk in fed.values_list("source_match", "match__stage", "match__number", "match"):
                self._loaded[source].feeds.add((stage, number, pk))
        counted = ResultSide.objects.filter(result__match__in=wanted, result__status=Result.Status.STANDS)
        figures = ("position", "games", "points", "hang_jacks", "other_hang_jacks")
        for score in counted.values("result__match", "result__attempt", *figures):
            if (loaded := self._loaded[score["result__match"]]).match.attempt == score["result__attempt"]:
                loaded.scores.append(score)

    def _had_begun(self, match: Match) -> bool:
        """Return whether the stored match is in play or has a result. One query answers for all the loaded matches."""
        if match.pk not in self._begun:
            unknown = self._loaded.keys() - self._begun.keys()
            begun = set(filter_begun(Match.objects.filter(pk__in=unknown)).values_list("pk", flat=True))
            self._begun |= {pk: pk in begun for pk in unknown}
        return self._begun[match.pk]

    def _recalculate_one(self, loaded: _LoadedMatch) -> bool:
        """Recalculate a match in memory. Return whether anything that later matches depend on has changed."""
        match, sides, stage = loaded.match, loaded.sides, self.stages[loaded.match.stage_id]
        before, was_open = _onward_facts(match, sides), match.is_open
        was_decided = {side.pk for side in sides if side.is_decided}
        if moved := [side for side in sides if self._fill(side) and side.pk in was_decided]:
            self._restart(loaded, moved)
            was_open = False

        games = _total_scores(loaded)
        played_out = bool(games) and self.rule.is_over(games, may_draw=not stage.is_knockout)
        given_up = match.state == Match.State.VOID and any(side.absence for side in sides)
        for side in () if played_out or given_up or match.state == Match.State.DONE else sides:
            if withdrawn := self._withdrawn.keys() & {side.entry_id, side.partner_id}:
                set_absentees(side, withdrawn, Side.Absence.WITHDRAWN)
        old_status, reports = _announced_facts(match), loaded.reports if match.is_open else 0
        called_off = self._is_called_off(loaded, stage)
        update_state(match, sides, played_out=played_out, called_off=called_off, reports=reports)
        if _announced_facts(match) != old_status:
            match.revise()
        if reports and not match.is_open:
            match.reports.all().delete()
        if was_open and (_has_withdrawal(sides) or match.state == Match.State.VOID) and self._had_begun(match):
            self._notices[Reason.WITHDRAWAL if _has_withdrawal(sides) else Reason.CALLED_OFF].append(match.pk)
        return _onward_facts(match, sides) != before

    def _fill(self, side: Side) -> bool:
        """Fill a side from its source, in memory. Return whether the side changed."""
        before = (side.entry_id, side.vacant, side.forfeited)
        if side.pinned:
            return False
        if side.source_match_id:
            source = self._loaded[side.source_match_id]
            fill_from_source(side, source.match, source.sides)
        elif side.pk in self._qualifiers:
            side.entry_id, side.vacant = self._qualifiers[side.pk]
        return (side.entry_id, side.vacant, side.forfeited) != before

    def _restart(self, loaded: _LoadedMatch, moved: Sequence[Side]) -> None:
        match = loaded.match
        self.moved |= {side.pk for side in moved}
        if self._had_begun(match):
            self.voided.append(match)
            self._notices[Reason.REDRAWN].append(match.pk)
        _begin_attempt(match)
        self._restarted[match.pk] = [side.pk for side in moved]
        loaded.scores, loaded.reports = [], 0
        for side in loaded.sides:
            side.absence, side.came_alone_id = "", None
        # Sides that were pinned against this match's old result are unpinned, since the match will be played again.
        places = Q(source_stage=match.stage_id, source_group__in=(0, match.group))
        if self.has_kept_places and self._kept_places.filter(Q(source_match=match) | places).update(pinned=False):
            for side in (side for other in self._loaded.values() for side in other.sides):
                side.pinned &= side.source_match_id != match.pk

    def _is_called_off(self, loaded: _LoadedMatch, stage: Stage) -> bool:
        struck_out = stage.number == 1 and any(self._withdrawn.get(side.entry_id or 0) for side in loaded.sides)
        # A withdrawal calls the match off, with no walkover, if the entry is struck out or the match is a bye. The same
        # goes for a drive or a three-handed table, which cannot play one short.
        is_bye = not stage.is_knockout and any(side.vacant for side in loaded.sides)
        if _has_withdrawal(loaded.sides) and (struck_out or is_bye or stage.format in TABLE_ROUNDS):
            return True
        return stage.closed and loaded.match.state != Match.State.DONE

    def _save(self, changed: Sequence[_LoadedMatch]) -> None:
        for reason, match_ids in self._notices.items():
            notify_players(match_ids, reason)
        if self._restarted:
            _forget_attempts(self._restarted)
            Pick.objects.filter(side__in=[pk for moved in self._restarted.values() for pk in moved]).delete()
        values = [_stored_values(loaded) for loaded in changed]
        update_rows(Match, _MATCH_FIELDS, [(*match[:-2], adapt_datetime(match[-2]), match[-1]) for match, _ in values])
        update_rows(Side, _SIDE_FIELDS, [side for _, sides in values for side in sides])


def _stored_values(loaded: _LoadedMatch) -> tuple[tuple[Any, ...], list[tuple[Any, ...]]]:
    """Return the match's values of `_MATCH_FIELDS` and its sides' of `_SIDE_FIELDS`, each followed by its id."""
    match = loaded.match
    sides = [
        (s.entry_id, s.vacant, s.forfeited, str(s.absence), s.came_alone_id, s.games, s.points, s.hang_jacks, s.pk)
        for s in loaded.sides
    ]
    state = (str(match.state), str(match.outcome), match.winner_id)
    return (*state, match.attempt, match.announced, match.sequence, match.told, match.revised_at, match.pk), sides


def _has_withdrawal(sides: Sequence[Side]) -> bool:
    return any(side.absence == Side.Absence.WITHDRAWN for side in sides)


def _announced_facts(match: Match) -> tuple[bool, bool, str]:
    """Return what players and calendars must be told of if it changes.

    That is whether the match still waits for its sides, whether it is void, and any outcome other than "played".
    """
    unplayed = "" if match.outcome == Match.Outcome.PLAYED else match.outcome
    return match.state == Match.State.WAITING, match.state == Match.State.VOID, unplayed


def _onward_facts(match: Match, sides: Sequence[Side]) -> object:
    """Return a value that changes whenever the later matches that this match feeds need recalculating."""
    entries = [(side.entry_id, side.forfeited) for side in sides]
    return match.state in Match.OVER and (match.outcome, match.winner_id, entries)


def _total_scores(loaded: _LoadedMatch) -> list[int]:
    """Set each side's totals from the results that count. Return the games won, or [] if there are no results."""
    columns = {"games": ["games"], "points": ["points"], "hang_jacks": ["hang_jacks", "other_hang_jacks"]}
    for side in loaded.sides:
        own = [score for score in loaded.scores if score["position"] == side.position]
        for total, names in columns.items():
            known = [score[name] for score in own for name in names if score[name] is not None]
            setattr(side, total, sum(known) if known else None)
    return [side.games or 0 for side in loaded.sides] if loaded.scores else []
