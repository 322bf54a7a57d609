"""Works out what a file does to a competition: which matches it adds, scores, corrects and moves."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import partial
from itertools import count
from math import inf

from core.errors import Conflict, Invalid
from tournaments.competitions.matches.in_play import filter_in_play
from tournaments.competitions.progress.organiser_changes import MAX_ROUND
from tournaments.leagues.venues import venue_key
from tournaments.models import Competition, Match, Result
from tournaments.pairing.formats import TABLE_ROUNDS
from tournaments.spreadsheets.fixture_dates import agrees_with
from tournaments.spreadsheets.fixture_matching import FixtureMatcher
from tournaments.spreadsheets.fixture_rows import FixtureReader, FixtureRow, Kind, PlannedEntry
from tournaments.spreadsheets.fixture_scores import ScoreComparer, describe_outcome
from tournaments.spreadsheets.reading.lines import SheetLine
from tournaments.spreadsheets.reading.meetings import ParsedMatch
from tournaments.spreadsheets.reading.report import ImportReport
from tournaments.spreadsheets.reading.rounds import SheetRound, number_rounds, numbered_round
from tournaments.spreadsheets.roster import Competitor
from tournaments.spreadsheets.sentences import describe_time

#: These are saved in one transaction, so that the competition is never seen half filled.
MAX_FIXTURES, MAX_NEW_ENTRIES, MAX_CORRECTIONS = 5000, 256, 100


@dataclass
class FixturePlan:
    kind: str = ""
    players: list[Competitor] = field(default_factory=list)
    entries: list[PlannedEntry] = field(default_factory=list)
    new: list[FixtureRow] = field(default_factory=list)
    #: New or not, these get their first score or a walkover.
    settled: list[FixtureRow] = field(default_factory=list)
    corrected: list[FixtureRow] = field(default_factory=list)
    #: Matches that the competition has, each with what changes: "round", "date", "venue" or "postponed".
    moved: dict[FixtureRow, list[str]] = field(default_factory=dict)


def can_be_filled(competition: Competition) -> bool:
    needs_no_draw = competition.format == Competition.Format.OWN_FIXTURES and competition.options.groups == 1
    return competition.format not in TABLE_ROUNDS and (needs_no_draw or competition.state != Competition.State.DRAFT)


def check_can_be_filled(competition: Competition) -> None:
    if competition.format in TABLE_ROUNDS:
        raise Conflict("Table rounds cannot be filled from a spreadsheet.")
    if not can_be_filled(competition):
        raise Conflict(f"Make the draw for {competition} first. Then a spreadsheet can fill in its matches.")


def check_length(lines: Sequence[SheetLine]) -> None:
    if len(lines) > MAX_FIXTURES:
        raise Invalid(f"An import takes up to {MAX_FIXTURES:,} matches, and this file has {len(lines):,}.")


def plan_fixtures(competition: Competition, meetings: Sequence[ParsedMatch], report: ImportReport) -> FixturePlan:
    check_can_be_filled(competition)
    reader = FixtureReader(competition, meetings, report)
    fixtures = reader.read()
    stored = Match.objects.filter(stage__competition=competition)
    matches = list(stored.select_related("stage", "venue").prefetch_related("sides"))
    if competition.format == Competition.Format.OWN_FIXTURES:
        labels = {match.label: match.round for match in matches if match.stage.number == 1}
        rounds = number_rounds((each.round for each in fixtures if each.round), labels)
        for fixture in fixtures:
            fixture.round = fixture.round and rounds[fixture.round]
    FixtureMatcher(competition, fixtures, matches).run(report)

    plan, playing = FixturePlan(reader.kind), set(filter_in_play(stored).values_list("pk", flat=True))
    imported = Result.objects.counted().filter(match__in=stored, imported_by__isnull=False)
    scoring = ScoreComparer(competition)
    #: The matches that a file settled, each with the time of its result unless it was a walkover.
    played = dict.fromkeys(map(int, scoring.said)) | dict(imported.values_list("match", "played_at"))
    _check_new(competition, fixtures, matches)
    for fixture in (each for each in fixtures if not each.line.at_fault):
        match = fixture.match
        effect = scoring.effect_of(fixture, bool(match and match.pk in playing))
        # A match that was settled on the site stays where it is.
        stays = not match or (
            match.state in Match.OVER and match.outcome != Match.Outcome.BYE and match.pk not in played
        )
        moves = _moves(competition, fixture, match, played.get(match.pk), playing) if match and not stays else []
        if fixture.line.at_fault:
            continue
        plan.new += [fixture] * (match is None)
        plan.settled += [fixture] * (effect == "settles")
        plan.corrected += [fixture] * (effect == "corrects")
        if moves:
            plan.moved[fixture] = moves
            report.change(_move_in_words(competition, fixture, moves))
        if match is None or effect == "settles":
            report.show(partial(_in_words, competition, fixture))
        report.known += bool(match) and not (effect or moves)
    _sum_up(competition, plan, reader, report)
    return plan


def _sum_up(competition: Competition, plan: FixturePlan, reader: FixtureReader, report: ImportReport) -> None:
    plan.entries = list(dict.fromkeys(party for each in plan.new for party in each.parties if party.entry is None))
    if len(plan.entries) > MAX_NEW_ENTRIES:
        report.fault(f"An import adds up to {MAX_NEW_ENTRIES} entries, and this file has {len(plan.entries):,} new.")
    if len(plan.corrected) > MAX_CORRECTIONS:
        report.fault(
            f"An import corrects up to {MAX_CORRECTIONS} matches. Undo the earlier one, and import this afresh."
        )
    report.add(len(plan.new), "fixture")
    report.add(len(plan.settled), "result")
    report.add(len(plan.corrected), "changed result")
    report.add(len(plan.moved), "moved match", "moved matches")
    report.add(len(plan.entries), "entry", "entries")
    new = reader.roster.new_among(member for party in plan.entries for member in party.members)
    plan.players = [] if plan.kind == Kind.TEAM else new
    if plan.new and competition.state == Competition.State.DRAFT:
        report.notes.append(f"Importing starts {competition}, and closes entry to it.")


def _in_words(competition: Competition, fixture: FixtureRow) -> str:
    label = fixture.match.label if fixture.match else fixture.round and fixture.round.label
    where = [label, fixture.when and describe_time(fixture.when, competition.zone), fixture.venue]
    return f"{', '.join(each for each in where if each)}: {describe_outcome(fixture, fixture.outcome)}"


def _check_new(competition: Competition, fixtures: Sequence[FixtureRow], matches: Sequence[Match]) -> None:
    """Fault the fixtures that cannot be added, and give a round to each that has none."""
    #: Whom each entry meets in each round.
    rounds: dict[object, dict[int, frozenset[object]]] = defaultdict(dict)
    leaving = {each.match for each in fixtures if each.match and each.number not in (None, each.match.round)}
    for match in (each for each in matches if each.stage.number == 1 and each not in leaving):
        ids: list[object] = [side.entry_id for side in match.sides.all() if side.entry_id]
        for pk in ids:
            rounds[pk][match.round] = frozenset(ids)
    labels = {match.round: match.label for match in matches if match.stage.number == 1}
    closed = competition.stages.filter(number=1, closed=True).exists()
    new = [each for each in fixtures if each.match is None]
    for fixture in sorted(new, key=lambda each: (each.round is None, each.when.at.timestamp() if each.when else inf)):
        line, entries = fixture.line, [party.entry for party in fixture.parties]
        sides: list[object] = [party.entry.pk if party.entry else party for party in fixture.parties]
        busy = [rounds[side] for side in sides]
        number = fixture.number or _free_round(busy, earliest=line.layout.is_cross_table)
        fixture.round = fixture.round or SheetRound(number, labels.get(number) or numbered_round(number).label)
        if competition.format != Competition.Format.OWN_FIXTURES:
            line.fault("side_a", f"the draw has no match for {fixture}, or none yet.")
        elif closed:
            line.fault("side_a", f"{competition} has been ended. Reopen it to add a fixture.")
        elif out := next((each for each in entries if each and (each.waiting or each.withdrew_in)), None):
            line.fault("side_a" if out is entries[0] else "side_b", f"{out} has withdrawn, or is on the waiting list.")
        elif competition.options.groups > 1 and (None in entries or len({each and each.group for each in entries}) > 1):
            line.fault("side_b", "both sides must already be entered in one group.")
        elif number > MAX_ROUND:
            line.fault("round", f"an event has at most {MAX_ROUND} rounds.")
        for party, taken in zip(fixture.parties, busy, strict=True):
            # A tie may be replayed, and a round with a name such as "Group stage" may hold several matches each.
            if taken.setdefault(number, frozenset(sides)) != frozenset(sides) and fixture.round == numbered_round(
                number
            ):
                _ask_about_second_match(line, f"{party} already has a match in round {number}.")


def _free_round(busy: Sequence[Collection[int]], *, earliest: bool) -> int:
    """Return the round after the sides' last or, where the file has no order of play, the first that suits both."""
    if earliest:
        return next(number for number in count(1) if not any(number in each for each in busy))
    return 1 + max(max(each, default=0) for each in busy)


def _ask_about_second_match(line: SheetLine, cause: str) -> None:
    options = [("allow", "A side can play twice in a round"), ("refuse", "It is a mistake")]
    if not line.at_fault and line.report.ask("second-matches", f"{line.where('round')}: {cause}", options) == "refuse":
        line.fault("round", cause)


def _moves(
    competition: Competition, fixture: FixtureRow, match: Match, played_at: datetime | None, playing: Collection[int]
) -> list[str]:
    """Return what a row changes of its match's place. `played_at` is the time of the result, if a file gave that."""
    line, when, zone = fixture.line, fixture.when, competition.zone
    own = competition.format == Competition.Format.OWN_FIXTURES and match.stage.number == 1
    had = [match.starts_at, match.opens_at] if match.starts_at or match.opens_at else [played_at]
    differences = {
        "round": own and fixture.number not in (None, match.round),
        "date": when and not any(agrees_with(when, at, zone) for at in had),
        "venue": fixture.venue and venue_key(fixture.venue) != venue_key(str(match.venue or "")),
        "postponed": match.is_open and fixture.is_postponed != match.postponed,
    }
    moves = [name for name, differs in differences.items() if differs]
    if match.rearranged and set(moves) - {"round"}:
        line.report.notes.append(f"{fixture} has been rearranged here, and keeps its new date.")
        moves = [name for name in moves if name == "round"]
    if moves and match.pk in playing:
        line.fault("date", "this match is in play, so it cannot move.")
    elif "round" in moves and (fixture.number or 0) > MAX_ROUND:
        line.fault("round", f"an event has at most {MAX_ROUND} rounds.")
    return moves


def _move_in_words(competition: Competition, fixture: FixtureRow, moves: Sequence[str]) -> str:
    places = {
        "round": fixture.round and fixture.round.label,
        "date": fixture.when and describe_time(fixture.when, competition.zone),
        "venue": fixture.venue,
    }
    to = ", ".join(each for name, each in places.items() if each and name in moves)
    postponed = ["is postponed" if fixture.is_postponed else "is no longer postponed"] * ("postponed" in moves)
    return f"{fixture.line.where()}: {fixture} {' and '.join([*([f'moves to {to}'] if to else []), *postponed])}."
