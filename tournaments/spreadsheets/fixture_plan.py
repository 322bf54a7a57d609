"""Setting a file's fixtures beside a competition's matches: which are new, and which give a score or a date."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from math import inf
from zoneinfo import ZoneInfo

from tournaments.competitions.course import MAX_ROUND
from tournaments.errors import Conflict, Invalid
from tournaments.leagues.venues import venue_key
from tournaments.models import Competition, Match
from tournaments.pairing.formats import TABLE_ROUNDS
from tournaments.results.score import check_figures, check_totals
from tournaments.spreadsheets.fixture_rows import Fixture, FixtureReader, Kind, Party, one_division
from tournaments.spreadsheets.reading.report import Report
from tournaments.spreadsheets.reading.tables import Line
from tournaments.spreadsheets.result_rows import in_words
from tournaments.spreadsheets.roster import Named

#: These are saved in one transaction, so that the competition is never seen half filled.
MAX_FIXTURES, MAX_NEW_ENTRIES = 5000, 256


@dataclass
class FixturePlan:
    kind: str = ""
    players: list[Named] = field(default_factory=list)
    entries: list[Party] = field(default_factory=list)
    new: list[Fixture] = field(default_factory=list)
    #: New or not, these get a score or a walkover.
    settled: list[Fixture] = field(default_factory=list)
    #: Matches that the competition has, which get another date or venue.
    moved: list[Fixture] = field(default_factory=list)


def can_be_filled(competition: Competition) -> bool:
    needs_no_draw = competition.format == Competition.Format.OWN_FIXTURES and competition.options.groups == 1
    return competition.format not in TABLE_ROUNDS and (needs_no_draw or competition.state != Competition.State.DRAFT)


def check_can_be_filled(competition: Competition) -> None:
    if competition.format in TABLE_ROUNDS:
        raise Conflict("Table rounds cannot be filled from a spreadsheet.")
    if not can_be_filled(competition):
        raise Conflict(f"Make the draw for {competition} first. Then a spreadsheet can fill in its matches.")


def plan_fixtures(
    competition: Competition, lines: Sequence[Line], report: Report, of_one_division: bool = False
) -> FixturePlan:
    check_can_be_filled(competition)
    if len(lines) > MAX_FIXTURES:
        raise Invalid(f"An event takes up to {MAX_FIXTURES:,} matches in one import, and this file has {len(lines):,}.")
    reader, zone = (
        FixtureReader(competition, lines if of_one_division else one_division(lines, report), report),
        competition.zone,
    )
    fixtures = reader.read()
    matches = Match.objects.filter(stage__competition=competition).select_related("stage", "venue")
    matches = matches.prefetch_related("sides")
    _find_matches(competition, fixtures, matches, zone)

    plan = FixturePlan(reader.kind, [] if reader.kind == Kind.TEAM else reader.roster.new)
    plan.new = [each for each in fixtures if each.match is None]
    plan.entries = list(dict.fromkeys(party for each in plan.new for party in each.parties if party.entry is None))
    _check_new(competition, plan.new, matches)
    report.show("Round", "Date", "Home", "Games", "Away")
    for fixture in fixtures:
        settles, moves = _settles(competition, fixture), _moves(fixture, zone)
        if moves and fixture.match and fixture.match.rearranged:
            moves = False
            report.notes.append(
                f"{' v '.join(map(str, fixture.parties))} has been rearranged here, and keeps its new date."
            )
        plan.settled += [fixture] * settles
        plan.moved += [fixture] * moves
        if fixture.match and not (settles or moves):
            report.known += 1
            continue
        score = "–".join(map(str, fixture.games or ())) or ("Walkover" if fixture.is_settled else "To play")
        home, away = (*fixture.parties, "Bye")[:2]
        number, day = fixture.match.round if fixture.match else fixture.round, fixture.when
        report.show(number, in_words(day, zone) if day else "", home, score if away != "Bye" else "", away)

    if len(plan.entries) > MAX_NEW_ENTRIES:
        report.fault(f"An import adds up to {MAX_NEW_ENTRIES} entries, and this file has {len(plan.entries):,} new.")
    report.add(len(plan.new), "fixture")
    report.add(len(plan.settled), "result")
    report.add(len(plan.moved), "new date or venue", "new dates or venues")
    report.add(len(plan.entries), "entry", "entries")
    reader.roster.count_new()
    if plan.new and competition.state == Competition.State.DRAFT:
        report.notes.append(f"Importing starts {competition}, and closes entry to it.")
    return plan


def _find_matches(
    competition: Competition, fixtures: Sequence[Fixture], matches: Iterable[Match], zone: ZoneInfo
) -> None:
    free = defaultdict(list)
    for match in matches:
        if all(side.is_decided for side in match.sides.all()):
            free[frozenset(side.entry_id for side in match.sides.all() if side.entry_id)].append(match)

    def same_day(fixture: Fixture, match: Match) -> bool | None:
        if not (fixture.when and match.starts_at):
            return None
        return fixture.when.at.astimezone(zone).date() == match.starts_at.astimezone(zone).date()

    def same_round(fixture: Fixture, match: Match) -> bool:
        return match.round == fixture.round if fixture.round else bool(same_day(fixture, match))

    def same_host(fixture: Fixture, match: Match) -> bool:
        hosts = match.sides.all()[0].entry_id == entry_ids(fixture)[0]
        return hosts and not (own and fixture.round) and (match.is_open or same_day(fixture, match) is None)

    own = competition.format == Competition.Format.OWN_FIXTURES
    for fits in (same_round, same_host, lambda _, match: not own or match.stage.number > 1):
        for fixture in (each for each in fixtures if each.match is None):
            candidates = free.get(frozenset(entry_ids(fixture)), [])
            fixture.match = next((match for match in candidates if fits(fixture, match)), None)
            if fixture.match:
                candidates.remove(fixture.match)
    for fixture in fixtures:
        if (
            fixture.match
            and len(fixture.parties) == 2
            and fixture.match.sides.all()[0].entry_id != entry_ids(fixture)[0]
        ):
            for values in (fixture.parties, fixture.games, fixture.points, fixture.hang_jacks, fixture.absent):
                (values or []).reverse()


def entry_ids(fixture: Fixture) -> list[int]:
    """0 for an entry that is still to be made."""
    return [party.entry.pk if party.entry else 0 for party in fixture.parties]


def _check_new(competition: Competition, new: Sequence[Fixture], matches: Iterable[Match]) -> None:
    """A fixture with no round goes in the one after its sides' last."""
    rounds: dict[object, set[int]] = defaultdict(set)
    for match in matches:
        for side in match.sides.all() if match.stage.number == 1 else ():
            rounds[side.entry_id].add(match.round)
    closed = competition.stages.filter(number=1, closed=True).exists()
    for fixture in sorted(new, key=lambda each: (each.round is None, each.when.at.timestamp() if each.when else inf)):
        line, entries = fixture.line, [party.entry for party in fixture.parties]
        busy = [rounds[party.entry.pk if party.entry else party] for party in fixture.parties]
        fixture.round = fixture.round or 1 + max(max(each, default=0) for each in busy)
        if competition.format != Competition.Format.OWN_FIXTURES:
            line.fault("side_a", f"the draw has no match for {' v '.join(map(str, fixture.parties))}, or none yet.")
        elif closed:
            line.fault("side_a", f"{competition} has been ended. Reopen it to add a fixture.")
        elif out := next((each for each in entries if each and (each.waiting or each.withdrew_in)), None):
            line.fault("side_a" if out is entries[0] else "side_b", f"{out} has withdrawn, or is on the waiting list.")
        elif competition.options.groups > 1 and (None in entries or len({each and each.group for each in entries}) > 1):
            line.fault("side_b", "both sides must already be entered in one group.")
        elif fixture.round > MAX_ROUND:
            line.fault("side_a", f"an event has at most {MAX_ROUND} rounds.")
        for party, taken in zip(fixture.parties, busy, strict=True):
            if fixture.round in taken and not line.at_fault:
                line.fault("round", f"{party} already has a match in round {fixture.round}.")
            taken.add(fixture.round)


def _settles(competition: Competition, fixture: Fixture) -> bool:
    line, match = fixture.line, fixture.match
    column = "games_a" if line.has("games_a") else "score"
    if not fixture.is_settled:
        return False
    if match and match.state != Match.State.READY:
        absent = [bool(side.absence) for side in match.sides.all()]
        if match.state != Match.State.DONE:
            line.fault(column, f"this match is {match.state}. Give its score on its own page.")
        elif (match.games, absent) != (fixture.games, fixture.absent):
            had = "–".join(map(str, match.games or ())) or "a walkover"
            line.fault(column, f"this match already has another result, {had}. Correct it on its own page.")
        return False
    try:
        if fixture.games:
            check_totals(competition, 2, fixture.games, fixture.points, not (match and match.stage.is_knockout))
            check_figures(competition, fixture.parties, fixture.games, fixture.points, fixture.hang_jacks)
    except Invalid as refusal:
        line.fault(f"{refusal.field}_a" if line.has(f"{refusal.field}_a") else column, refusal.message)
    return True


def _moves(fixture: Fixture, zone: ZoneInfo) -> bool:
    """A match that is over stays where it is, and a date alone does not take away the time that one has that day."""
    match, when = fixture.match, fixture.when
    if match is None or match.state in Match.OVER:
        return False
    if when and (had := match.starts_at):
        same_day = when.at.astimezone(zone).date() == had.astimezone(zone).date()
        if same_day and (not when.timed or when.at == had.replace(microsecond=0)):
            fixture.when = when._replace(at=had)
    other_time = fixture.when is not None and fixture.when.at != match.starts_at
    return other_time or bool(fixture.venue and venue_key(fixture.venue) != venue_key(str(match.venue or "")))
