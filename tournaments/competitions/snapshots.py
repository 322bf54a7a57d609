"""A whole competition as plain values, loaded in a fixed number of queries however large it is."""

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
    #: The user ids of the entry's players.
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
    #: Whether the side will be filled from a place in the first stage that is not decided yet.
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
    #: The entries of all the match's sides.
    entries: list[EntrySnapshot] = field(default_factory=list)

    @property
    def is_open(self) -> bool:
        return self.state in Match.OPEN

    @property
    def is_over(self) -> bool:
        return self.state in Match.OVER

    @property
    def has_result(self) -> bool:
        """Whether the match was played or had a no-show. A bye or a withdrawal is not a result."""
        return self.outcome == Match.Outcome.PLAYED or any(s.absence == Side.Absence.NO_SHOW for s in self.sides)

    @property
    def is_struck_out(self) -> bool:
        return any(entry.struck_out for entry in self.entries)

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
        #: The entries by id, in seed order, without the waiting list.
        self.entries = _load_entries(competition)
        self.matches = self._load_matches()
        deductions = Deduction.objects.filter(entry__competition=competition).order_by()
        self.deductions = dict(deductions.values_list("entry").annotate(Sum("points")))
        #: A cache for `group_tables.build_table`, by stage id and whether the table compares averages.
        self.records: dict[tuple[int, bool], dict[int, EntryRecord]] = {}
        self._by_group: dict[tuple[int, int], list[MatchSnapshot]] = defaultdict(list)
        for match in self.matches:
            for group in (0, match.group) if match.group else (0, *{entry.group for entry in match.entries}):
                self._by_group[match.stage_id, group].append(match)

    def matches_in(self, stage: Stage, group: int = 0) -> list[MatchSnapshot]:
        """Return a group's matches, including any that its entries play across groups. Group 0 means all groups."""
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

    def _load_matches(self) -> list[MatchSnapshot]:
        columns = [name for name in MatchSnapshot.__slots__ if name not in ("sides", "entries")]
        rows = Match.objects.filter(stage__competition=self.competition).values_list(*columns)
        matches = {row[0]: MatchSnapshot(*row) for row in rows}
        sides = Side.objects.filter(match__stage__competition=self.competition).values_list(
            *("match", "entry", "partner", "vacant", "forfeited", "source_group", "source_rank", "absence"),
            *("came_alone", "games", "points", "hang_jacks"),
        )
        for match_id, entry_id, partner_id, vacant, forfeited, group, rank, absence, came, *totals in sides:
            # A round may be paired between the two queries. Its sides are skipped, and open pages then fetch again.
            if match := matches.get(match_id):
                entry, partner = self.entries.get(entry_id), self.entries.get(partner_id)
                if entry:
                    name = f"{entry} & {partner}" if partner else entry.name
                elif vacant:
                    name = "Forfeited" if forfeited else self._vacant_label(match)
                else:
                    name = self._awaited_label(group, rank)
                awaits = group is not None and not (entry or vacant)
                match.sides.append(SideSnapshot(entry, partner, name, absence, self.entries.get(came), awaits, *totals))
                match.entries += filter(None, (entry, partner))
        return list(matches.values())

    def _vacant_label(self, match: MatchSnapshot) -> str:
        if match.state == Match.State.VOID:
            return "Nobody"
        return "Sitting out" if self.competition.format in TABLE_ROUNDS else "Bye"

    def _awaited_label(self, group: int | None, place: int | None) -> str:
        if group is None:
            return "To be decided"
        return f"{group_name(group)}, place {place}" if group and self.options.groups > 1 else f"Place {place}"


def group_name(group: int) -> str:
    return f"Group {chr(ord('A') + group - 1) if group <= 26 else group}"


def _load_entries(competition: Competition) -> dict[int, EntrySnapshot]:
    columns = ("pk", "title", "seed", "group", "withdrew_in", "struck_out")
    rows = competition.entries.filter(waiting=False).order_by("seed", "pk").values_list(*columns)
    entries = {row[0]: EntrySnapshot(*row) for row in rows}
    names = defaultdict(list)
    entrants = Entrant.objects.filter(competition=competition).order_by("player__sort_key", "player")
    for entry_id, name, user_id in entrants.values_list("entry", "player__name", "player__user"):
        names[entry_id].append(name)
        if user_id and entry_id in entries:
            entries[entry_id].users.add(user_id)
    for entry in entries.values():
        entry.name = entry.name or " & ".join(names[entry.id])
    return entries
