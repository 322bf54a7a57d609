"""A competition's matches as a file gives them, before they are set beside those that it has."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from tournaments.clubs.names import name_key
from tournaments.models import Competition, Entry, Match
from tournaments.pairing.match_rules import MAX_LENGTH
from tournaments.spreadsheets.reading import marks, meetings
from tournaments.spreadsheets.reading.cells import PAIR_SEPARATOR
from tournaments.spreadsheets.reading.dates import RowTime
from tournaments.spreadsheets.reading.lines import SheetLine
from tournaments.spreadsheets.reading.marks import Unplayed
from tournaments.spreadsheets.reading.meetings import ParsedMatch
from tournaments.spreadsheets.reading.outcomes import RowOutcome
from tournaments.spreadsheets.reading.report import ImportReport, format_count, shorten
from tournaments.spreadsheets.reading.rounds import SheetRound, read_round
from tournaments.spreadsheets.result_rows import check_not_in_future
from tournaments.spreadsheets.roster import Competitor, Roster, read_name

Kind = Competition.EntryKind


@dataclass(eq=False)
class PlannedEntry:
    """An entry, or one that is to be made: a team, a player or a pair."""

    members: Sequence[Competitor]
    entry: Entry | None = None

    def __str__(self) -> str:
        return (self.entry and self.entry.title) or " & ".join(each.name for each in self.members)


@dataclass(eq=False)
class FixtureRow:
    line: SheetLine
    round: SheetRound | None
    when: RowTime | None
    venue: str | None
    outcome: RowOutcome
    #: One for a bye.
    parties: list[PlannedEntry] = field(default_factory=list)
    #: The match that the competition already has for it.
    match: Match | None = None

    def __str__(self) -> str:
        return " v ".join(map(str, self.parties))

    @property
    def number(self) -> int | None:
        return self.round.number if self.round else None

    @property
    def is_settled(self) -> bool:
        return bool(self.outcome.games) or any(self.outcome.absent)

    @property
    def is_postponed(self) -> bool:
        return self.outcome.unplayed in (Unplayed.POSTPONED, Unplayed.CALLED_OFF)

    @property
    def entry_ids(self) -> list[int]:
        """0 for an entry that is still to be made."""
        return [party.entry.pk if party.entry else 0 for party in self.parties]

    def turn_round(self) -> None:
        """Put the sides the other way round."""
        self.parties.reverse()
        figures = {name: getattr(self.outcome, name)[::-1] for name in ("games", "points", "hang_jacks", "absent")}
        self.outcome = self.outcome._replace(**figures)


def read_matches(competition: Competition, lines: Sequence[SheetLine], report: ImportReport) -> list[ParsedMatch]:
    """Read a file's rows by the rules of an event, or of any one division of a season."""
    if _heads_groups(lines, "date") and not any(line["round"] and not line["date"] for line in lines):
        meetings.fill_dates_down(
            lines, report, "the date is missing. Is such a match on the same day as the one above?"
        )
    rounds_head_groups = _heads_groups(lines, "round")
    for above, line in pairwise(lines):
        for name in ("round", "date"):
            is_implied = name == "round" and rounds_head_groups and not line[name]
            if line.has(name) and (is_implied or line[name].casefold() in marks.DITTO):
                line[name] = above[name]
    rule = competition.match_rule
    found = meetings.parse_matches(lines, report, MAX_LENGTH if rule.kind == "timed" else rule.full_score)
    meetings.set_dates(found, report, competition.zone)
    for line in (each.line for each in found if each.when is None and not each.line.at_fault):
        if not marks.is_blank(line["time"]):
            report.pass_over(line.where("time"), "a time needs a date.")
    return found


def _heads_groups(lines: Sequence[SheetLine], name: str) -> bool:
    """Return whether a field is written only on the first of each group of rows, as merged cells leave it."""
    filled = [bool(line[name]) for line in lines]
    return sum(one and not other for one, other in pairwise(filled)) > max(1, sum(filled) / 2)


class FixtureReader:
    def __init__(self, competition: Competition, found: Sequence[ParsedMatch], report: ImportReport) -> None:
        self.meetings, self.report, club = found, report, competition.club
        self.kind = competition.entry_kind or _kind_of(competition, found)
        self.may_end_nil_all = competition.match_rule.kind == "timed"
        if self.kind == Kind.TEAM:
            self.roster = Roster(report, "team", (Competitor(each.name, each.pk) for each in club.teams.order_by("pk")))
        else:
            self.roster = Roster.of_players(club, report)
        self.parties: dict[frozenset[Competitor], PlannedEntry] = {}
        for entry in competition.entries.prefetch_related("players"):
            ids = [entry.team_id] if entry.team_id else [player.pk for player in entry.players.all()]
            members = [self.roster.by_id[pk] for pk in ids]
            self.parties[frozenset(members)] = PlannedEntry(members, entry)
        self.titles = {name_key(str(each)): each for each in self.parties.values() if each.entry and each.entry.title}

    def read(self) -> list[FixtureRow]:
        rows = [
            (self._fixture(each), {side: self._members(each.line, side) for side in each.sides})
            for each in self.meetings
        ]
        self.roster.point_out_near_duplicates()
        entered = {member: party for party in self.parties.values() for member in party.members}
        for fixture, sides in rows:
            for side, named in sides.items() if not fixture.line.at_fault else ():
                members = [each.real for each in named]
                party = self.parties.setdefault(frozenset(members), PlannedEntry(members))
                twice = next((each for each in members if entered.setdefault(each, party) is not party), None)
                if twice:
                    fixture.line.fault(f"side_{side}", f"{twice.name} is already entered, in {entered[twice]}.")
                elif party in fixture.parties or len(set(members)) < len(members):
                    fixture.line.fault(f"side_{side}", f"{members[0].name} is named twice in this row.")
                fixture.parties.append(party)
        return [fixture for fixture, _ in rows if not fixture.line.at_fault]

    def _fixture(self, meeting: ParsedMatch) -> FixtureRow:
        line, outcome = meeting.line, meeting.outcome
        if outcome.games and not (any(outcome.games) or self.may_end_nil_all):
            outcome = RowOutcome(unplayed=Unplayed.TO_PLAY)
        elif outcome.games:
            check_not_in_future(line, meeting.when)
        venue = None if marks.is_blank(line["venue"]) else line.read("venue", read_name)
        return FixtureRow(line, line.read("round", read_round), meeting.when, venue, outcome)

    def _members(self, line: SheetLine, side: str) -> Sequence[Competitor]:
        column = f"side_{side}"
        if titled := self.titles.get(name_key(line[column])):
            return titled.members
        if self.kind == Kind.TEAM and line[column]:
            if line[f"partner_{side}"]:
                line.fault(f"partner_{side}", "an entry in this event is a team, which has no partner.")
            names = list(filter(None, [line.read(column, read_name)]))
        elif len(names := self.roster.line_up(line, side)) == 1 and self.kind == Kind.PAIR:
            line.fault(column, "an entry in this event is a pair, such as “Ann Lee & Bo King”.")
        elif len(names) == 2 and self.kind == Kind.PLAYER:
            line.fault(column, "an entry in this event is one player.")
        return [self.roster.find(name, line, column) for name in names]


def _kind_of(competition: Competition, found: Sequence[ParsedMatch]) -> str:
    """Return the kind of entry for an event that has left it to its first."""
    sides = [(each.line[f"side_{side}"], each.line[f"partner_{side}"]) for each in found for side in each.sides]
    if all(partner or PAIR_SEPARATOR.search(side) for side, partner in sides):
        return Kind.PAIR
    return Kind.TEAM if competition.rules["partnerships"] else Kind.PLAYER


def choose_division(lines: Sequence[SheetLine], report: ImportReport) -> Sequence[SheetLine]:
    names = {name_key(line["division"]): line["division"] for line in lines}
    if len(names) < 2:
        return lines
    options = [(shorten(key) or "-", shorten(name) or "No division") for key, name in list(names.items())[:100]]
    chosen = report.ask(
        "division", "The file has several divisions. Which is this event?", [*options, ("*", "All of them")]
    )
    kept = [line for line in lines if chosen in ("*", shorten(name_key(line["division"])) or "-")]
    if 0 < len(kept) < len(lines):
        report.pass_over(format_count(len(lines) - len(kept), "row"), "the division is another.")
    return kept
