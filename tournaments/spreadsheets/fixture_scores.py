"""Whether a row's score is possible, and whether it is new to its match, the same as its result, or a correction."""

from typing import Any, Literal

from core.errors import Invalid
from tournaments.competitions.matches.in_play import filter_begun
from tournaments.models import Competition, Import, Match, Result
from tournaments.pairing.match_rules import leader
from tournaments.results.score import check_figures, check_totals
from tournaments.spreadsheets.fixture_rows import FixtureRow
from tournaments.spreadsheets.reading.cells import comparison_key
from tournaments.spreadsheets.reading.marks import Unplayed
from tournaments.spreadsheets.reading.meetings import score_field
from tournaments.spreadsheets.reading.outcomes import RowOutcome
from tournaments.spreadsheets.sentences import describe_score

_PARTS = ("games", "points", "hang_jacks", "absent")


def stored_outcome(match: Match) -> RowOutcome:
    sides = match.sides.all()
    figures = ([getattr(side, name) for side in sides] for name in _PARTS[:3])
    games, points, hang_jacks = (() if None in each else tuple(each) for each in figures)
    return RowOutcome(games, points, hang_jacks, absent=() if games else tuple(bool(side.absence) for side in sides))


def serialize_outcome(outcome: RowOutcome) -> list[Any]:
    return [list(getattr(outcome, name)) for name in _PARTS]


def describe_outcome(fixture: FixtureRow, outcome: RowOutcome) -> str:
    if outcome.games:
        return describe_score(fixture.parties, outcome.games, outcome.points, outcome.hang_jacks)
    if len(fixture.parties) == 1:
        return f"{fixture} has a bye"
    if absent := [str(party) for party, away in zip(fixture.parties, outcome.absent, strict=False) if away]:
        return f"{fixture}, {'a walkover' if len(absent) == 1 else 'forfeited'}, with {' and '.join(absent)} absent"
    return f"{fixture}, {'postponed' if fixture.is_postponed else 'to play'}"


class ScoreComparer:
    def __init__(self, competition: Competition) -> None:
        self.competition = competition
        #: What the last file that scored each match said of it, by the match's id.
        self.said: dict[str, list[Any]] = {}
        earlier = competition.club.imports.filter(kind=Import.Kind.FIXTURES, state=Import.State.DONE).order_by("pk")
        for changes in earlier.values_list("changes", flat=True):
            self.said |= changes["competitions"].get(str(competition.pk), {}).get("said", {})

    def effect_of(self, fixture: FixtureRow, in_play: bool) -> Literal["settles", "corrects"] | None:
        """Return what a row's score does. One that cannot be used is a fault."""
        line, match = fixture.line, fixture.match
        if fixture.outcome.unplayed == Unplayed.WALKOVER and not fixture.is_settled:
            self._ask_who_was_absent(fixture)
        if not fixture.is_settled:
            return None
        if match and match.state == Match.State.DONE:
            return "corrects" if self._corrects(fixture, match) else None
        if match and (in_play or match.state != Match.State.READY):
            state = "in play" if match.is_open else match.get_state_display().lower()
            line.fault(score_field(line), f"this match is {state}. Give its score on its own page.")
        self._check(fixture)
        return "settles"

    def _ask_who_was_absent(self, fixture: FixtureRow) -> None:
        if fixture.match and any(had := stored_outcome(fixture.match).absent):
            fixture.outcome = fixture.outcome._replace(absent=had)
            return
        line, (home, away) = fixture.line, fixture.parties
        options = [("home", str(home)), ("away", str(away)), ("both", "Both")]
        key = f"absent-{line.number}-{comparison_key(str(away))}"
        answer = line.report.ask(key, f"{line.where()}: {fixture} was a walkover. Who was absent?", options)
        fixture.outcome = fixture.outcome._replace(absent=(answer in ("home", "both"), answer != "home"))

    def _check(self, fixture: FixtureRow) -> None:
        line, match, (games, points, hang_jacks, *_) = fixture.line, fixture.match, fixture.outcome
        try:
            if games:
                check_totals(self.competition, 2, games, points or None, not (match and match.stage.is_knockout))
                check_figures(self.competition, fixture.parties, games, points or None, hang_jacks or None)
        except Invalid as refusal:
            line.fault(f"{refusal.field}_a" if line.has(f"{refusal.field}_a") else score_field(line), refusal.message)

    def _corrects(self, fixture: FixtureRow, match: Match) -> bool:
        """A result that a file gave follows that file. One that was entered or corrected here is asked about."""
        line, had, new = fixture.line, stored_outcome(match), fixture.outcome
        if new.games == had.games:
            new = fixture.outcome = new._replace(
                points=new.points or had.points, hang_jacks=new.hang_jacks or had.hang_jacks
            )
        said = self.said.get(str(match.pk))
        if serialize_outcome(new) == serialize_outcome(had):
            return False
        was, now = describe_outcome(fixture, had), describe_outcome(fixture, new)
        if said and all(part in (old, []) for part, old in zip(serialize_outcome(new), said, strict=True)):
            line.report.notes.append(f"{line.where()} was corrected here after it was imported, and stays as “{was}”.")
            return False
        options = [("change", "Take the file’s score"), ("keep", "Keep the old one")]
        text = f"{line.where()} was “{was}”, and is now “{now}”."
        if (
            line.report.ask(f"change-{match.pk}", text, options, "change" if said == serialize_outcome(had) else "")
            != "change"
        ):
            return False
        self._check(fixture)
        results = match.results.counted()
        if results.count() > 1 or results.filter(source=Result.Source.LIVE).exists():
            line.fault(score_field(line), "this match was scored game by game. Correct it on its own page.")
        elif _winner(new) != _winner(had) and filter_begun(Match.objects.filter(sides__source_match=match)).exists():
            line.fault(score_field(line), "a later match has begun with this one’s winner. Correct it on its own page.")
        if not line.at_fault:
            line.report.change(text)
        return True


def _winner(outcome: RowOutcome) -> int | None:
    return leader(outcome.games or [not each for each in outcome.absent])
