"""The scorepad of one table of a team match, whose games and hang jacks are written to that table's card."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from typing import Annotated, Any, NamedTuple, Self

from django.utils import timezone
from pydantic import Field, model_validator

from core.api import Body
from core.errors import Conflict, Forbidden, Invalid, NotFound
from engine.scorepad import Scorepad
from tournaments.clubs.permissions import Actor
from tournaments.competitions.matches.match_queries import reload_match
from tournaments.competitions.progress.later_matches import ChoiceNeeded
from tournaments.competitions.progress.processing import lock_and_process_results
from tournaments.hall.scorepads import MAX_BATCH, MAX_TAPS, RefusedTap, Tap
from tournaments.models import CardLine, Match, Pad
from tournaments.results.fingerprints import has_same_sides
from tournaments.results.match_score import MAX_SIDES, LineUp
from tournaments.results.table_cards import changes, lines, pairs
from tournaments.results.table_cards.lines import TableScore
from tournaments.results.table_cards.tally import load_cards

#: A phone may say that a tap was made this long before it was sent, and no longer.
_MAX_AGE = timedelta(days=7)
_Side = Annotated[int, Field(strict=True, ge=0, lt=MAX_SIDES)]
_Milliseconds = Annotated[int, Field(strict=True, ge=0, le=10**14)]


class TableTap(Tap):
    """A tap at one table. It may also give a game (`won`) or a hang jack (`hung`) to a side, or only name the pairs."""

    won: _Side | None = None
    hung: _Side | None = None
    #: The players whom the phone showed at the table. They are not stored with the tap, since players can be merged.
    pairs: Annotated[list[LineUp], Field(max_length=MAX_SIDES)] | None = None
    #: The time on the phone's clock.
    at: _Milliseconds | None = None
    #: With `submit`, the fingerprint of the score that the phone showed.
    score: Annotated[str, Field(max_length=100)] | None = None

    @model_validator(mode="after")
    def _does_one_thing(self) -> Self:
        actions = (self.point, self.count, self.won, self.hung, self.undo, self.submit)
        count = sum(action is not None for action in actions)
        if self.thrown_in or count > 1 or (count == 0 and self.pairs is None):
            raise ValueError("A tap does one thing.")
        return self

    @property
    def is_mark(self) -> bool:
        return any(action is not None for action in (self.point, self.count, self.won, self.hung))

    @property
    def names_pairs(self) -> bool:
        return not (self.is_mark or self.undo or self.submit)

    def to_store(self) -> dict[str, Any]:
        stored = self.model_dump(exclude_none=True, exclude={"pairs", "at", "score"})
        return stored | {"pairs": []} if self.names_pairs else stored


class TableTapBatch(Body):
    seen: Annotated[str, Field(max_length=100)]
    taps: Annotated[list[TableTap], Field(max_length=MAX_BATCH)]
    #: The time on the phone's clock. Only the age of a tap is used, so the clock need not be right.
    sent_at: _Milliseconds | None = None


class Step(NamedTuple):
    tap: TableTap
    #: The game in play after this tap, or None if no hand of it has been counted.
    pad: Scorepad | None
    #: What the tap adds to the table's card, if anything.
    score: TableScore | None


class TablePad:
    """The taps of one table's scorepad."""

    def __init__(self, match: Match, taps: Sequence[dict[str, Any]] = ()) -> None:
        self.competition, self.sides = match.stage.competition, range(len(match.sides.all()))
        #: The ids of all the taps, undone or not.
        self.ids: list[str] = []
        #: The marks that have not been undone.
        self.steps: list[Step] = []
        for tap in taps:
            self.add(TableTap.model_validate(tap))

    def check(self, tap: TableTap) -> None:
        """Refuse a new tap that cannot follow the stored taps."""
        if len(self.ids) >= MAX_TAPS and not tap.submit:
            raise Conflict("This scorepad is full. Ask a scorer to type in the table’s card.")
        if not tap.names_pairs and (tap.undo or tap.after) != (self.steps[-1].tap.id if self.steps else None):
            raise Conflict("Another phone changed the score before this was sent.")
        if any(side not in (None, *self.sides) for side in (tap.won, tap.hung)):
            raise Invalid("There is no such side in this match.")
        if mark := tap.point or tap.count:
            try:
                self._game_in_play().enter(mark)
            except ValueError as error:
                raise Invalid(str(error)) from error

    def add(self, tap: TableTap) -> None:
        self.ids.append(tap.id)
        if tap.is_mark:
            self.steps.append(self.step_for(tap))
        elif tap.undo:
            self.steps.pop()

    def step_for(self, tap: TableTap) -> Step:
        if not (mark := tap.point or tap.count):
            in_play = self.steps[-1].pad if self.steps and tap.won is None else None
            return Step(tap, in_play, TableScore(games=self._one_for(tap.won), hang_jacks=self._one_for(tap.hung)))
        before = self._game_in_play()
        after = before.add(mark)
        game = after.games[-1] if after.games else None
        hang_jacks = [
            (now - earlier) * self.competition.counts_hang_jacks
            for now, earlier in zip((game or after).hang_jacks, before.hang_jacks, strict=True)
        ]
        if game:
            score = TableScore(games=self._one_for(game.winner), hang_jacks=hang_jacks, points=list(game.scores))
            return Step(tap, None, score)
        hung = TableScore(games=self._one_for(None), hang_jacks=hang_jacks) if any(hang_jacks) else None
        return Step(tap, replace(after, added=()), hung)

    def _game_in_play(self) -> Scorepad:
        return (self.steps[-1].pad if self.steps else None) or Scorepad.blank(self.competition.game_rules)

    def _one_for(self, side: int | None) -> list[int]:
        return [int(each == side) for each in self.sides]


def load_pad(match: Match, table: int) -> TablePad:
    stored = match.pads.filter(attempt=match.attempt, table=table).first()
    return TablePad(match, stored.taps if stored else ())


def require_table_keeper(actor: Actor, match: Match, table: int) -> None:
    pairs.require_card_keeper(actor, match)
    if not 1 <= table <= match.stage.competition.options.tables:
        raise NotFound("This match has no such table.")


def save_taps(actor: Actor, match: Match, table: int, batch: TableTapBatch) -> RefusedTap | None:
    """Save a phone's taps in order. Stop at the first refused tap, on which the rest depend, and return that tap."""
    received_at, refused = timezone.now(), None
    require_table_keeper(actor, match, table)
    with lock_and_process_results(match.stage.competition.club):
        require_table_keeper(actor, match := reload_match(match), table)
        keys = {"match": match, "attempt": match.attempt, "table": table}
        stored = Pad.objects.filter(**keys).first() or Pad(**keys)
        pad, writer, count = TablePad(match, stored.taps), _CardWriter(actor, match, table), len(stored.taps)
        takes_taps = has_same_sides(batch.seen, match) and not writer.cards.is_stopped
        for tap in (tap for tap in batch.taps if tap.id not in pad.ids):
            age = timedelta(milliseconds=max(0, batch.sent_at - tap.at) if batch.sent_at and tap.at else 0)
            try:
                if not takes_taps:
                    raise Conflict("This match was stopped, or has been started again.")
                pad.check(tap)
                writer.apply(tap, pad, received_at - min(age, _MAX_AGE))
            except (Conflict, Forbidden, Invalid) as refusal:
                refused = RefusedTap(tap.id, refusal.message)
                break
            pad.add(tap)
            stored.taps.append(tap.to_store())
        writer.flush()
        if len(stored.taps) > count:
            stored.save()
    return refused


class _CardWriter:
    """Writes a batch of taps to a table's card.

    New lines are saved together, so that a phone which was offline calls or corrects the match only once.
    """

    def __init__(self, actor: Actor, match: Match, table: int) -> None:
        self.actor, self.match, self.table = actor, match, table
        self.cards, self.by_scorer = load_cards(match), pairs.is_scorer(actor, match)
        self.squads = changes.allowed_players(self.cards)
        self.seated = [[player.pk for player in side] for side in pairs.current_pairs(match)[table]]
        self.pending: dict[str, tuple[CardLine, TableScore]] = {}
        marked = (line.finished_at for line in self.cards.lines if line.table == table and line.tap)
        self.latest = max(marked, default=None)

    def apply(self, tap: TableTap, pad: TablePad, made_at: datetime) -> None:
        if tap.is_mark:
            if score := pad.step_for(tap).score:
                self._add(tap, score, made_at)
        elif tap.undo:
            self._undo(tap.undo)
        elif tap.submit:
            self.flush()
            changes.submit_cards(self.actor, self.match, seen=tap.score or "")
        else:
            self._seat(tap.pairs or [])

    def flush(self) -> None:
        if self.pending:
            with lock_and_process_results(self.match.stage.competition.club):
                changes.add_marked(self.actor, reload_match(self.match), list(self.pending.values()))
            self.pending = {}

    def _add(self, tap: TableTap, score: TableScore, made_at: datetime) -> None:
        if len(self.cards.lines) + len(self.pending) >= lines.MAX_LINES:
            raise Conflict("This match’s cards are full.")
        lines.validate_line(self.match, score, False, self.squads)
        score.line_ups = self._usable(tap.pairs or self.seated)
        # A table's own games keep their order, whatever its phone's clock has done.
        self.latest = max(made_at, self.latest or made_at)
        line = CardLine(match=self.match, attempt=self.match.attempt, table=self.table, tap=tap.id)
        line.finished_at, line.by_scorer = self.latest, self.by_scorer
        self.pending[tap.id] = (line, score)

    def _usable(self, line_ups: list[list[int]]) -> list[list[int]] | None:
        """Return the line-ups that a game can be stored with. A game is never lost because of who is named in it."""
        known = [[pk for pk in named if pk in squad] for named, squad in zip(line_ups, self.squads, strict=False)]
        try:
            if len(known) == len(self.squads):
                lines.check_line_ups(self.match, known, self.squads)
                pairs.check_eligible(self.actor, self.match, known, self.squads)
                return known
        except (Conflict, Invalid):
            pass
        return None

    def _undo(self, tap_id: str) -> None:
        if self.pending.pop(tap_id, None):
            return
        if line := self.match.card_lines.filter(attempt=self.match.attempt, table=self.table, tap=tap_id).first():
            try:
                changes.remove_line(self.actor, self.match, line.pk)
            except ChoiceNeeded as choice:
                raise Conflict("Later matches have begun. Correct this on the match’s page.") from choice

    def _seat(self, line_ups: list[list[int]]) -> None:
        self.flush()
        with lock_and_process_results(self.match.stage.competition.club):
            pairs.seat_pairs(self.actor, load_cards(reload_match(self.match)), self.table, line_ups)
        self.seated = line_ups
