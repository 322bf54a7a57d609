"""A whole competition as plain values, read in a fixed number of queries however large it is."""

from collections import defaultdict
from dataclasses import dataclass, field
from datetime import datetime

from django.db.models import Sum

from tournaments.models import Competition, Deduction, Entrant, Match, Side, Stage
from tournaments.pairing.formats import TABLE_ROUNDS


@dataclass(slots=True, eq=False)
class EntryLine:
    id: int
    name: str
    seed: int | None
    group: int
    withdrew_in: int | None
    struck_out: bool
    #: The accounts of its players.
    users: set[int] = field(default_factory=set)

    def __str__(self) -> str:
        return self.name


@dataclass(slots=True)
class SideLine:
    entry: EntryLine | None
    partner: EntryLine | None
    name: str
    absent: bool
    games: int | None
    points: int | None
    hang_jacks: int | None

    @property
    def entries(self) -> list[EntryLine]:
        return [entry for entry in (self.entry, self.partner) if entry]


@dataclass(slots=True)
class MatchLine:
    id: int
    stage_id: int
    group: int
    bracket: str
    round: int
    label: str
    state: str
    outcome: str
    winner_id: int | None
    online: bool
    starts_at: datetime | None
    opens_at: datetime | None
    due_by: datetime | None
    postponed: bool
    sides: list[SideLine] = field(default_factory=list)

    @property
    def is_open(self) -> bool:
        return self.state in Match.OPEN

    @property
    def is_over(self) -> bool:
        return self.state in Match.OVER

    @property
    def entries(self) -> list[EntryLine]:
        return [entry for side in self.sides for entry in side.entries]


class Sheet:
    def __init__(self, competition: Competition) -> None:
        self.competition, self.options = competition, competition.options
        self.stages = list(competition.stages.all())
        #: By id, in seed order. The waiting list is left out.
        self.entries = _entries(competition)
        self.matches = self._matches()
        deductions = Deduction.objects.filter(entry__competition=competition).order_by()
        self.deductions = dict(deductions.values_list("entry").annotate(Sum("points")))

    def matches_in(self, stage: Stage, group: int = 0) -> list[MatchLine]:
        """Group 0 is all of them."""
        return [match for match in self.matches if match.stage_id == stage.pk and group in (0, match.group)]

    def entries_in(self, stage: Stage, group: int = 0) -> list[EntryLine]:
        if stage.number == 1:
            return [entry for entry in self.entries.values() if group in (0, entry.group)]
        drawn = {entry.id for match in self.matches_in(stage) for entry in match.entries}
        return [entry for entry in self.entries.values() if entry.id in drawn]

    def groups_of(self, stage: Stage) -> range:
        return range(1, self.options.groups + 1 if stage.number == 1 else 2)

    def _matches(self) -> list[MatchLine]:
        columns = [name for name in MatchLine.__slots__ if name != "sides"]
        rows = Match.objects.filter(stage__competition=self.competition).values_list(*columns)
        matches = {row[0]: MatchLine(*row) for row in rows}
        sides = Side.objects.filter(match__stage__competition=self.competition).values_list(
            *("match", "entry", "partner", "vacant", "forfeited", "source_group", "source_rank", "absence"),
            *("games", "points", "hang_jacks"),
        )
        for match_id, entry_id, partner_id, vacant, forfeited, group, rank, absence, *totals in sides:
            # A round may be paired between two of these queries; the page hears of it and looks again.
            if match := matches.get(match_id):
                entry, partner = self.entries.get(entry_id), self.entries.get(partner_id)
                if entry:
                    name = f"{entry} & {partner}" if partner else entry.name
                else:
                    name = "Forfeited" if forfeited else self._vacancy(match) if vacant else self._awaited(group, rank)
                match.sides.append(SideLine(entry, partner, name, bool(absence), *totals))
        return list(matches.values())

    def _vacancy(self, match: MatchLine) -> str:
        if match.state == Match.State.VOID:
            return "Nobody"
        return "Sitting out" if self.competition.format in TABLE_ROUNDS else "Bye"

    def _awaited(self, group: int | None, place: int | None) -> str:
        if group is None:
            return "To be decided"
        return f"{group_name(group)}, place {place}" if group and self.options.groups > 1 else f"Place {place}"


def group_name(group: int) -> str:
    return f"Group {chr(ord('A') + group - 1) if group <= 26 else group}"


def _entries(competition: Competition) -> dict[int, EntryLine]:
    rows = competition.entries.filter(waiting=False).order_by("seed", "pk")
    lines = {
        row[0]: EntryLine(*row) for row in rows.values_list("pk", "title", "seed", "group", "withdrew_in", "struck_out")
    }
    names = defaultdict(list)
    entrants = Entrant.objects.filter(competition=competition).order_by("player__name", "player")
    for entry_id, name, user_id in entrants.values_list("entry", "player__name", "player__user"):
        names[entry_id].append(name)
        if user_id and entry_id in lines:
            lines[entry_id].users.add(user_id)
    for line in lines.values():
        line.name = line.name or " & ".join(names[line.id])
    return lines
