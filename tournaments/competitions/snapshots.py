"""A whole competition as plain values, read in a fixed number of queries however large it is."""

from collections import defaultdict
from dataclasses import dataclass, field
from datetime import datetime

from django.db.models import Sum

from tournaments.models import Competition, Deduction, Entrant, Match, Side, Stage
from tournaments.pairing.formats import TABLE_ROUNDS
from tournaments.pairing.ranking.records import EntryRecord


@dataclass(slots=True, eq=False)
class EntrySnapshot:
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
class SideSnapshot:
    entry: EntrySnapshot | None
    partner: EntrySnapshot | None
    name: str
    #: Empty, or one of `Side.Absence`.
    absence: str
    came_alone: EntrySnapshot | None
    #: Whether it is waiting for a place in the first stage.
    awaits_place: bool
    games: int | None
    points: int | None
    hang_jacks: int | None

    @property
    def absent(self) -> bool:
        return bool(self.absence)

    @property
    def entries(self) -> list[EntrySnapshot]:
        return [entry for entry in (self.entry, self.partner) if entry]


@dataclass(slots=True)
class MatchSnapshot:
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
    sides: list[SideSnapshot] = field(default_factory=list)
    #: Those of all its sides.
    entries: list[EntrySnapshot] = field(default_factory=list)

    @property
    def is_open(self) -> bool:
        return self.state in Match.OPEN

    @property
    def is_over(self) -> bool:
        return self.state in Match.OVER

    @property
    def has_result(self) -> bool:
        """Whether it was played or a side missed it. A bye or a withdrawal is not a result."""
        return self.outcome == Match.Outcome.PLAYED or any(s.absence == Side.Absence.NO_SHOW for s in self.sides)

    @property
    def has_withdrawal(self) -> bool:
        return any(side.absence == Side.Absence.WITHDRAWN for side in self.sides)


class Snapshot:
    def __init__(self, competition: Competition) -> None:
        self.competition, self.options = competition, competition.options
        stages = list(competition.stages.all())
        #: The first stage, then any knockout and consolation.
        self.stages = [stage for stage in stages if not stage.is_play_off]
        self.play_offs = [stage for stage in stages if stage.is_play_off]
        #: By id, in seed order. The waiting list is left out.
        self.entries = _entries(competition)
        self.matches = self._matches()
        deductions = Deduction.objects.filter(entry__competition=competition).order_by()
        self.deductions = dict(deductions.values_list("entry").annotate(Sum("points")))
        #: What `tallying` has worked out so far, by the stage's id and whether it is compared by the match.
        self.records: dict[tuple[int, bool], dict[int, EntryRecord]] = {}
        self._by_group: dict[tuple[int, int], list[MatchSnapshot]] = defaultdict(list)
        for match in self.matches:
            for group in (0, match.group) if match.group else (0, *{entry.group for entry in match.entries}):
                self._by_group[match.stage_id, group].append(match)

    def matches_in(self, stage: Stage, group: int = 0) -> list[MatchSnapshot]:
        """Return a group's matches, with any that its entries play across groups. Group 0 is all of them."""
        return list(self._by_group[stage.pk, group])

    def is_complete(self, stage: Stage) -> bool:
        matches = self.matches_in(stage)
        last_round = max((match.round for match in matches), default=0)
        return all(match.is_over for match in matches) and stage.is_fully_drawn(last_round)

    def entries_in(self, stage: Stage, group: int = 0) -> list[EntrySnapshot]:
        if stage.number == 1:
            return [entry for entry in self.entries.values() if group in (0, entry.group)]
        drawn = {entry.id for match in self.matches_in(stage) for entry in match.entries}
        return [entry for entry in self.entries.values() if entry.id in drawn]

    def groups_of(self, stage: Stage) -> range:
        return range(1, self.options.groups + 1 if stage.number == 1 else 2)

    def _matches(self) -> list[MatchSnapshot]:
        columns = [name for name in MatchSnapshot.__slots__ if name not in ("sides", "entries")]
        rows = Match.objects.filter(stage__competition=self.competition).values_list(*columns)
        matches = {row[0]: MatchSnapshot(*row) for row in rows}
        sides = Side.objects.filter(match__stage__competition=self.competition).values_list(
            *("match", "entry", "partner", "vacant", "forfeited", "source_group", "source_rank", "absence"),
            *("came_alone", "games", "points", "hang_jacks"),
        )
        for match_id, entry_id, partner_id, vacant, forfeited, group, rank, absence, came, *totals in sides:
            # A round may be paired between two of these queries; the page hears of it and looks again.
            if match := matches.get(match_id):
                entry, partner = self.entries.get(entry_id), self.entries.get(partner_id)
                if entry:
                    name = f"{entry} & {partner}" if partner else entry.name
                else:
                    name = "Forfeited" if forfeited else self._vacancy(match) if vacant else self._awaited(group, rank)
                awaits = group is not None and not (entry or vacant)
                match.sides.append(SideSnapshot(entry, partner, name, absence, self.entries.get(came), awaits, *totals))
                match.entries += filter(None, (entry, partner))
        return list(matches.values())

    def _vacancy(self, match: MatchSnapshot) -> str:
        if match.state == Match.State.VOID:
            return "Nobody"
        return "Sitting out" if self.competition.format in TABLE_ROUNDS else "Bye"

    def _awaited(self, group: int | None, place: int | None) -> str:
        if group is None:
            return "To be decided"
        return f"{group_name(group)}, place {place}" if group and self.options.groups > 1 else f"Place {place}"


def group_name(group: int) -> str:
    return f"Group {chr(ord('A') + group - 1) if group <= 26 else group}"


def _entries(competition: Competition) -> dict[int, EntrySnapshot]:
    columns = ("pk", "title", "seed", "group", "withdrew_in", "struck_out")
    rows = competition.entries.filter(waiting=False).order_by("seed", "pk").values_list(*columns)
    lines = {row[0]: EntrySnapshot(*row) for row in rows}
    names = defaultdict(list)
    entrants = Entrant.objects.filter(competition=competition).order_by("player__sort_key", "player")
    for entry_id, name, user_id in entrants.values_list("entry", "player__name", "player__user"):
        names[entry_id].append(name)
        if user_id and entry_id in lines:
            lines[entry_id].users.add(user_id)
    for line in lines.values():
        line.name = line.name or " & ".join(names[line.id])
    return lines
