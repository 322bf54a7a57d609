"""Stores and adds up a scorepad's taps. A phone may send a tap again and again, and the tap counts only once."""

from collections.abc import Sequence
from typing import Annotated, Any, Literal, NamedTuple, Self, TypeAlias

from django.db import transaction
from pydantic import Field, model_validator

from core.api import Body
from core.errors import Conflict, Forbidden, Invalid
from engine.scorepad import Count, Point, Scorepad, ThrownIn
from tournaments.clubs.permissions import Actor, acts_for
from tournaments.competitions.matches.match_queries import reload_match
from tournaments.competitions.progress.processing import lock_and_process_results
from tournaments.models import Match, Pad, Report, User
from tournaments.results import entry, reports
from tournaments.results.fingerprints import has_same_sides
from tournaments.results.match_score import GameScore, Score, parse_report
from tournaments.results.table_cards.pairs import is_scorer
from tournaments.results.table_cards.tally import MatchCards, load_kept_cards

MAX_TAPS = 5000
MAX_BATCH = 200
_TapId = Annotated[str, Field(pattern=r"^[\w-]{1,40}$")]


class Tap(Body):
    """One press on a scorepad: a `point`, a hand's `count` or `thrown_in`, a `submit`, or an `undo` of a tap.

    A "mark" is a tap that moves the game on: a point, a count or a hand that was thrown in.
    """

    id: _TapId
    phone: _TapId | None = None
    #: The id of the last mark that the phone showed. It stops two phones from counting the same hand twice.
    after: _TapId | None = None
    point: Point | None = None
    count: Count | None = None
    thrown_in: Literal[True] | None = None
    undo: _TapId | None = None
    submit: Literal[True] | None = None

    @model_validator(mode="after")
    def _does_one_thing(self) -> Self:
        if sum(action is not None for action in (self.point, self.count, self.thrown_in, self.undo, self.submit)) != 1:
            raise ValueError("A tap is one mark, an undo or a submission.")
        return self

    @property
    def mark(self) -> Point | Count | ThrownIn | None:
        return ThrownIn() if self.thrown_in else self.point or self.count


class TapBatch(Body):
    #: The fingerprint of the match for which the taps were made.
    seen: Annotated[str, Field(max_length=100)]
    taps: Annotated[list[Tap], Field(max_length=MAX_BATCH)]


class RefusedTap(NamedTuple):
    """The tap at which a batch stopped."""

    id: str
    reason: str


class ScorepadState:
    """The score that a match's stored taps add up to."""

    def __init__(self, match: Match, taps: Sequence[dict[str, Any]] = ()) -> None:
        self.match, self.competition = match, match.stage.competition
        #: The ids of all the taps, undone or not.
        self.ids: list[str] = []
        #: The marks that have not been undone, each with the score after it.
        self.steps: list[tuple[Tap, Scorepad]] = []
        for tap in taps:
            self.add(Tap.model_validate(tap))

    @property
    def pad(self) -> Scorepad:
        return self.steps[-1][1] if self.steps else Scorepad.blank(self.match.game_rules)

    @property
    def games_won(self) -> list[int]:
        return [sum(game.winner == side for game in self.pad.games) for side in range(self.pad.rules.sides)]

    @property
    def is_over(self) -> bool:
        """Whether the match has been decided. A timed match never is, and ends only when its score is submitted."""
        rule = self.competition.match_rule
        may_draw = not self.match.stage.is_knockout
        return rule.kind != "timed" and bool(self.pad.games) and rule.is_over(self.games_won, may_draw)

    @property
    def scores(self) -> tuple[int, ...]:
        return self.pad.games[-1].scores if self.is_over else self.pad.scores

    @property
    def result(self) -> Score | None:
        """The finished games as a score to submit, or None if no game has finished."""
        counted = self.competition.counts_hang_jacks
        games = [
            GameScore(points=list(game.scores), hang_jacks=list(game.hang_jacks) if counted else None)
            for game in self.pad.games
        ]
        if games and self.competition.match_rule.is_hands:
            return Score(points=games[0].points, hang_jacks=games[0].hang_jacks)
        return Score(by_game=games) if games else None

    def check(self, tap: Tap) -> None:
        """Refuse a new tap that cannot follow the stored taps."""
        if len(self.ids) >= MAX_TAPS and not tap.submit:
            raise Conflict("This scorepad is full. Report the score instead.")
        if (tap.undo or tap.after) != (self.steps[-1][0].id if self.steps else None):
            raise Conflict("Another phone changed the score before this was sent.")
        if mark := tap.mark:
            if self.is_over:
                raise Conflict("The match is over.")
            try:
                self.pad.enter(mark)
            except ValueError as error:
                raise Invalid(str(error)) from error

    def add(self, tap: Tap) -> None:
        self.ids.append(tap.id)
        if mark := tap.mark:
            self.steps.append((tap, self.pad.add(mark)))
        elif tap.undo:
            self.steps.pop()

    def agrees_with(self, report: Report) -> bool:
        return self.result is not None and self.result.agrees_with(parse_report(report))


LiveScore: TypeAlias = ScorepadState | MatchCards


def load_state(match: Match) -> ScorepadState:
    pad = match.pads.filter(attempt=match.attempt, table=0).first()
    return ScorepadState(match, pad.taps if pad else ())


def live_scores(matches: Sequence[Match]) -> dict[int, LiveScore]:
    """Return, by match id, the score so far of each of these matches that has a scorepad or tables' cards."""
    by_id, scores = {match.pk: match for match in matches}, dict[int, LiveScore]()
    for pad in Pad.objects.filter(match__in=by_id, table=0):
        if pad.attempt == by_id[pad.match_id].attempt and pad.taps:
            scores[pad.match_id] = ScorepadState(by_id[pad.match_id], pad.taps)
    return scores | load_kept_cards(matches)


def require_keeper(actor: Actor, match: Match) -> None:
    """Refuse anyone who cannot keep this match's score. A player whose match was changed is told what happened."""
    if not (is_scorer(actor, match) or reports.find_own_side(actor, match)):
        changes = [change for change in match.changes.order_by("-pk") if acts_for(actor, change.entry)]
        raise Forbidden(str(changes[0]) if changes else "Only this match’s players, or a scorer, can keep its score.")
    if not (competition := match.stage.competition).has_rules:
        raise Conflict(f"The site does not know the rules of {competition.game_name}, so it has no scorepad.")
    if match.online:
        raise Conflict("This match is to be played online, so it has no scorepad.")
    if not all(side.entry for side in match.sides.all()):
        raise Conflict(latest_change(match) or "A match has no scorepad until its sides are known.")


def latest_change(match: Match) -> str | None:
    """Return a sentence that says why the match was last stopped, or None if it never was."""
    change = match.changes.order_by("pk").last()
    return f"This match {change.get_reason_display()}." if change else None


def save_taps(actor: Actor, match: Match, batch: TapBatch) -> RefusedTap | None:
    """Save a phone's taps in order. Stop at the first refused tap, on which the rest depend, and return that tap."""
    require_keeper(actor, match)
    with lock_and_process_results(match.stage.competition.club):
        match = reload_match(match)
        require_keeper(actor, match)
        pad = match.pads.filter(attempt=match.attempt, table=0).first() or Pad(match=match, attempt=match.attempt)
        state, stored_count, refused = ScorepadState(match, pad.taps), len(pad.taps), None
        is_open = match.is_open and has_same_sides(batch.seen, match)
        for tap in (tap for tap in batch.taps if tap.id not in state.ids):
            try:
                if not is_open:
                    raise Conflict("This match has a result, or has been started again.")
                _apply_tap(actor, state, tap)
            except (Conflict, Invalid) as refusal:
                refused = RefusedTap(tap.id, refusal.message)
                break
            pad.taps.append(tap.model_dump(exclude_none=True))
            # A submission that became the result closes the scorepad.
            is_open = not (tap.submit and match.results.filter(processed=False).exists())
        if len(pad.taps) > stored_count:
            pad.save()
    return refused


def _apply_tap(actor: Actor, state: ScorepadState, tap: Tap) -> None:
    """Apply one tap. If the actor's own report matched the score before the tap and no longer does, withdraw it."""
    state.check(tap)
    if tap.submit:
        with transaction.atomic():
            _submit(actor, state)
    submitted = [report for report in state.match.reports.all() if state.agrees_with(report)]
    state.add(tap)
    for report in submitted:
        side = state.match.sides.all()[report.position]
        may_withdraw = side == reports.find_own_side(actor, state.match) or is_scorer(actor, state.match)
        if may_withdraw and not state.agrees_with(report):
            reports.withdraw_report(actor, state.match, side.entry_id)


def _submit(actor: Actor, state: ScorepadState) -> None:
    """Submit the finished games, as the result if the actor is a scorer, and otherwise as their side's report."""
    if state.result is None:
        raise Conflict("No game has been finished on this scorepad.")
    if isinstance(actor, User) and is_scorer(actor, state.match):
        entry.enter_result(actor, state.match, state.result)
    else:
        reports.report_score(actor, state.match, state.result)
