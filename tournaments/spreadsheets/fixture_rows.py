"""A competition's matches as a file gives them, before they are set beside those that it has."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from tournaments.clubs.names import name_key
from tournaments.competitions.course import MAX_ROUND
from tournaments.models import Competition, Entry, Match
from tournaments.spreadsheets.reading.cells import JOINS_A_PAIR, tidy, whole
from tournaments.spreadsheets.reading.dates import Dates, When
from tournaments.spreadsheets.reading.report import Report, counted, shortened
from tournaments.spreadsheets.reading.scores import NOT_PLAYED, Scores, figures
from tournaments.spreadsheets.reading.tables import Line
from tournaments.spreadsheets.result_rows import check_played
from tournaments.spreadsheets.roster import Named, Roster, read_name

Kind = Competition.EntryKind
ABSENT = ("absent", "forfeit", "no show", "no-show")


@dataclass(eq=False)
class Party:
    """An entry, or one that is to be made: a team, a player or a pair."""

    members: Sequence[Named]
    entry: Entry | None = None

    def __str__(self) -> str:
        return (self.entry and self.entry.title) or " & ".join(each.name for each in self.members)


@dataclass(eq=False)
class Fixture:
    line: Line
    round: int | None
    when: When | None
    venue: str | None
    #: One for a bye.
    parties: list[Party] = field(default_factory=list)
    games: list[int] | None = None
    points: list[int] | None = None
    hang_jacks: list[int] | None = None
    absent: list[bool] = field(default_factory=list)
    #: The match that the competition already has for it.
    match: Match | None = None

    @property
    def is_settled(self) -> bool:
        return bool(self.games) or any(self.absent)


class FixtureReader:
    def __init__(self, competition: Competition, lines: Sequence[Line], report: Report) -> None:
        self.lines, self.report, club = lines, report, competition.club
        self.kind = competition.entry_kind or _kind_of(competition, self.lines)
        self.dates, self.scores = Dates(self.lines, report, competition.zone), Scores(self.lines, report)
        if self.kind == Kind.TEAM:
            self.roster = Roster(report, "team", (Named(each.name, each.pk) for each in club.teams.order_by("pk")))
        else:
            self.roster = Roster.of_players(club, report)
        by_id = {each.pk: each for each in self.roster.known}
        self.parties: dict[frozenset[Named], Party] = {}
        for entry in competition.entries.prefetch_related("players"):
            members = [by_id[pk] for pk in ([entry.team_id] if entry.team_id else [p.pk for p in entry.players.all()])]
            self.parties[frozenset(members)] = Party(members, entry)
        self.titles = {name_key(str(each)): each for each in self.parties.values() if each.entry and each.entry.title}

    def read(self) -> list[Fixture]:
        rows = [self._fixture(line) for line in self.lines]
        self.roster.point_out_near_duplicates()
        entered = {member: party for party in self.parties.values() for member in party.members}
        for fixture, sides in rows:
            for side, named in zip("ab", sides if not fixture.line.at_fault else (), strict=False):
                members = [each.real for each in named]
                party = self.parties.setdefault(frozenset(members), Party(members))
                twice = next((each for each in members if entered.setdefault(each, party) is not party), None)
                if twice:
                    fixture.line.fault(f"side_{side}", f"{twice.name} is already entered, in {entered[twice]}.")
                elif party in fixture.parties or len(set(members)) < len(members):
                    fixture.line.fault(f"side_{side}", f"{members[0].name} is named twice in this row.")
                fixture.parties.append(party)
        return [fixture for fixture, _ in rows if not fixture.line.at_fault]

    def _fixture(self, line: Line) -> tuple[Fixture, list[Sequence[Named]]]:
        dated = line["date"].casefold() not in NOT_PLAYED
        when = self.dates.of(line) if dated else None
        fixture = Fixture(line, line.read("round", _round), when, line.read("venue", read_name))
        sides = [side for side in "ab" if line[f"side_{side}"].casefold() != "bye"] or ["a"]
        if len(sides) == 2:
            self._score(fixture)
        return fixture, [self._members(line, side) for side in sides]

    def _score(self, fixture: Fixture) -> None:
        line = fixture.line
        words = [tidy(line[column]).casefold() for column in ("games_a", "games_b", "score")]
        fixture.absent = [word in ABSENT for word in words[:2]]
        if walkover := next((at for at, word in enumerate(words, 1) if word in ("w/o", "wo", "walkover")), 0):
            column = ("games_a", "games_b", "score")[walkover - 1]
            line.fault(column, "for a walkover, write “absent” as the games of the side that did not turn up.")
        elif not any(fixture.absent) and not all(word in NOT_PLAYED for word in words):
            fixture.games = self.scores.of(line, "ab")
            fixture.points, fixture.hang_jacks = figures(line, "points", "ab"), figures(line, "hang_jacks", "ab")
            check_played(line, fixture.when)

    def _members(self, line: Line, side: str) -> Sequence[Named]:
        column = f"side_{side}"
        if titled := self.titles.get(name_key(line[column])):
            return titled.members
        if self.kind == Kind.PAIR or not line[column]:
            names = self.roster.line_up(line, side)
            if len(names) == 1:
                line.fault(column, "an entry in this event is a pair, such as “Ann Lee & Bo King”.")
        else:
            names = list(filter(None, [line.read(column, read_name)]))
            if self.kind == Kind.PLAYER and names and len(names := self.roster.line_up(line, side)) == 2:
                line.fault(column, "an entry in this event is one player.")
        return [self.roster.find(name, line, column) for name in names]


def _round(text: str) -> int:
    return whole(re.sub(r"^(round|week|wk|rd|r|w)\.? ?", "", text, flags=re.IGNORECASE) or text, 1, MAX_ROUND)


def _kind_of(competition: Competition, lines: Sequence[Line]) -> str:
    """For an event that has left it to its first entry."""
    sides = [line[column] for line in lines for column in ("side_a", "side_b") if line[column].casefold() != "bye"]
    if all(JOINS_A_PAIR.search(side) for side in sides):
        return Kind.PAIR
    return Kind.TEAM if competition.rules["partnerships"] else Kind.PLAYER


def one_division(lines: Sequence[Line], report: Report) -> Sequence[Line]:
    names = {name_key(line["division"]): line["division"] for line in lines}
    if len(names) < 2:
        return lines
    options = [(shortened(key) or "-", shortened(name) or "No division") for key, name in list(names.items())[:100]]
    chosen = report.ask("division", "The file has several divisions. Which is this event?", options)
    kept = [line for line in lines if (shortened(name_key(line["division"])) or "-") == chosen]
    if kept:
        report.notes.append(f"Other divisions are left out: {counted(len(lines) - len(kept), 'row')}.")
    return kept
