"""Who is in each match and how it stands, worked out from its sources and its results.

Nothing here is a running total. Settling a match again changes nothing, so a new result, a
correction and a repeated task all take the same path. The caller holds the club's lock.
"""

import heapq
from collections.abc import Sequence

from django.db.models import Sum

from tournaments.live_play import live_play
from tournaments.models import Competition, Match, Result, ResultSide, Side
from tournaments.pairing.match_rules import MatchRule

State = Match.State


def settle(competition: Competition, match: Match) -> list[Match]:
    """Settle a match and all that follows from it.

    Returns the later matches that had begun with entries who no longer belong in them. They have
    been voided; a caller who did not mean that must roll back.
    """
    voided, due = [], [(match.number, match.pk)]
    while due:
        _, match_id = heapq.heappop(due)
        current = Match.objects.get(pk=match_id)
        sides = list(current.sides.select_related("source_match").prefetch_related("source_match__sides"))
        before, begun = _outlook(current, sides), has_begun(current)

        if _follow_sources(sides):
            restart(current)
            voided += [current] if begun else []
        decide(current, sides, competition.match_rule, _games_won(current))
        current.save()
        for side in sides:
            side.save(update_fields=["entry", "vacant", "games"])
        if current.online:
            live_play().align(current.pk)

        if match_id == match.pk or _outlook(current, sides) != before:
            for later in current.feeds.values_list("match__number", "match_id"):
                if later not in due:
                    heapq.heappush(due, later)
    _crown(competition)
    return voided


def has_begun(match: Match) -> bool:
    """Whether it is played, reported or in play. Passing a bye is none of these."""
    return match.outcome == Match.Outcome.PLAYED or (match.is_open and match.state != State.READY)


def restart(match: Match) -> None:
    """Leave the match's results and tables behind. The caller saves it."""
    match.attempt += 1
    match.state, match.outcome, match.winner_id = State.READY, "", None


def follow(side: Side, source: Match, source_sides: Sequence[Side]) -> None:
    """Fill a side with the winner or loser of its source, so far as that is known. Makes no query."""
    side.entry_id = None
    if source.state == State.DONE and side.source == Side.Source.WINNER:
        side.entry_id = source.winner_id
    elif source.state == State.DONE:
        side.entry_id = next(other.entry_id for other in source_sides if other.entry_id != source.winner_id)
    side.vacant = source.state in (State.DONE, State.VOID) and side.entry_id is None


def decide(match: Match, sides: Sequence[Side], rule: MatchRule, games: Sequence[int] = ()) -> None:
    """Set a match's state from its sides and the games that they have won. Makes no query."""
    present = [side for side in sides if side.entry_id]
    match.outcome, match.winner_id = "", None
    for side in sides:
        side.games = games[side.position] if games else None

    if not all(side.is_decided for side in sides):
        match.state = State.WAITING
    elif not present:
        match.state = State.VOID
    elif len(present) == 1:
        match.state, match.outcome, match.winner_id = State.DONE, Match.Outcome.BYE, present[0].entry_id
    elif games and rule.is_over(games):
        match.state, match.outcome = State.DONE, Match.Outcome.PLAYED
        match.winner_id = sides[games.index(max(games))].entry_id
    elif games:
        match.state = State.PLAYING
    elif not match.is_open:
        match.state = State.READY


def _follow_sources(sides: Sequence[Side]) -> bool:
    """True if a side that had been decided is now something else."""
    changed = False
    for side in sides:
        if side.source_match and not side.pinned:
            decided, before = side.is_decided, (side.entry_id, side.vacant)
            follow(side, side.source_match, list(side.source_match.sides.all()))
            changed |= decided and (side.entry_id, side.vacant) != before
    return changed


def _outlook(match: Match, sides: Sequence[Side]) -> object:
    """All that the matches after this one can depend on."""
    return match.state in (State.DONE, State.VOID) and (match.winner_id, [side.entry_id for side in sides])


def _games_won(match: Match) -> list[int]:
    counted = ResultSide.objects.filter(
        result__match=match, result__attempt=match.attempt, result__status=Result.Status.STANDS
    )
    return list(
        counted.order_by("position").values("position").annotate(won=Sum("games")).values_list("won", flat=True)
    )


def _crown(competition: Competition) -> None:
    matches = Match.objects.filter(stage__competition=competition)
    finished = not matches.exclude(state__in=[State.DONE, State.VOID]).exists()
    competition.state = Competition.State.FINISHED if finished else Competition.State.RUNNING
    competition.champion_id = matches.values_list("winner", flat=True).last() if finished else None
    competition.save(update_fields=["state", "champion"])
