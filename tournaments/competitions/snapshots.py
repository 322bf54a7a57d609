"""A whole competition as plain values, loaded in a fixed number of queries however large it is."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from django.db.models import Sum

from tournaments.models import Competition, Deduction, Entrant, Entry, Match, Side, Stage
from tournaments.pairing.formats import PROGRESSIVE, TABLE_ROUNDS
from tournaments.pairing.match_rules import format_score
from tournaments.pairing.ranking.records import EntryRecord


@dataclass(slots=True, eq=False)
class EntrySnapshot:
    id: int
    name: str
    seed: int | None
    group: int
    withdrew_in: int | None
    struck_out: bool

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
    #: Whether the match is one of hands, whose score is its points.
    by_points: bool = False

    @property
    def score(self) -> int | None:
        return self.points if self.by_points else self.games

    @property
    def figure(self) -> str:
        """The score as it is shown. It is empty if there is none yet."""
        return "" if self.score is None else format_score([self.score])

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


@dataclass
class _Rows:
    """The database rows of one competition, from which its snapshot is built."""

    stages: list[Stage] = field(default_factory=list)
    entries: dict[int, EntrySnapshot] = field(default_factory=dict)
    matches: dict[int, MatchSnapshot] = field(default_factory=dict)
    sides: list[tuple[Any, ...]] = field(default_factory=list)
    deductions: dict[int, int] = field(default_factory=dict)


class Snapshot:
    def __init__(self, competition: Competition, rows: _Rows | None = None) -> None:
        self.competition, self.options = competition, competition.options
        rows = rows or _load_rows([competition])[competition.pk]
        #: The first stage, then any knockout and consolation.
        self.stages = [stage for stage in rows.stages if not stage.is_play_off]
        self.play_offs = [stage for stage in rows.stages if stage.is_play_off]
        #: The entries by id, in seed order, without the waiting list.
        self.entries = rows.entries
        self.matches = self._add_sides(rows.matches, rows.sides)
        self.deductions = rows.deductions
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

    def _add_sides(self, matches: dict[int, MatchSnapshot], sides: list[tuple[Any, ...]]) -> list[MatchSnapshot]:
        by_points = self.competition.match_rule.is_hands
        for _, match_id, entry_id, partner_id, vacant, forfeited, group, rank, absence, came, *totals in sides:
            # If a round was paired between the query for matches and the query for sides, its matches are missing. Skip
            # its sides: open pages will fetch the competition again.
            if match := matches.get(match_id):
                entry, partner = self.entries.get(entry_id), self.entries.get(partner_id)
                if entry:
                    name = f"{entry} & {partner}" if partner else entry.name
                elif vacant:
                    name = "Forfeited" if forfeited else self._vacant_label(match)
                else:
                    name = self._awaited_label(group, rank)
                awaits = group is not None and not (entry or vacant)
                side = SideSnapshot(entry, partner, name, absence, self.entries.get(came), awaits, *totals)
                side.by_points = by_points
                match.sides.append(side)
                match.entries += filter(None, (entry, partner))
        return list(matches.values())

    def _vacant_label(self, match: MatchSnapshot) -> str:
        if match.state == Match.State.VOID:
            return "Nobody"
        return "Sitting out" if self.competition.format in (*TABLE_ROUNDS, *PROGRESSIVE) else "Bye"

    def _awaited_label(self, group: int | None, place: int | None) -> str:
        if group is None:
            return "To be decided"
        return f"{group_name(group)}, place {place}" if group and self.options.groups > 1 else f"Place {place}"


def group_name(group: int) -> str:
    return f"Group {chr(ord('A') + group - 1) if group <= 26 else group}"


def load_snapshots(competitions: Sequence[Competition]) -> list[Snapshot]:
    """Return a snapshot of each competition, using no more queries than a single snapshot takes."""
    rows = _load_rows(competitions)
    return [Snapshot(competition, rows[competition.pk]) for competition in competitions]


def _load_rows(competitions: Sequence[Competition]) -> dict[int, _Rows]:
    by_id = {competition.pk: competition for competition in competitions}
    rows = {pk: _Rows() for pk in by_id}
    for stage in Stage.objects.filter(competition__in=by_id):
        stage.competition = by_id[stage.competition_id]
        rows[stage.competition_id].stages.append(stage)
    _load_entries(rows)
    columns = [name for name in MatchSnapshot.__slots__ if name not in ("sides", "entries")]
    for pk, *match in Match.objects.filter(stage__competition__in=by_id).values_list("stage__competition", *columns):
        rows[pk].matches[match[0]] = MatchSnapshot(*match)
    sides = Side.objects.filter(match__stage__competition__in=by_id).values_list(
        *("match__stage__competition", "match", "entry", "partner", "vacant", "forfeited", "source_group"),
        *("source_rank", "absence", "came_alone", "games", "points", "hang_jacks"),
    )
    for side in sides:
        rows[side[0]].sides.append(side)
    deductions = Deduction.objects.filter(entry__competition__in=by_id).order_by()
    for pk, entry_id, points in deductions.values_list("entry__competition", "entry").annotate(Sum("points")):
        rows[pk].deductions[entry_id] = points
    return rows


def _load_entries(rows: dict[int, _Rows]) -> None:
    entries = Entry.objects.filter(competition__in=rows, waiting=False).order_by("seed", "pk")
    for row in entries.values_list("competition", "pk", "title", "seed", "group", "withdrew_in", "struck_out"):
        rows[row[0]].entries[row[1]] = EntrySnapshot(*row[1:])
    names = defaultdict(list)
    entrants = Entrant.objects.filter(competition__in=rows).order_by("player__sort_key", "player")
    for entry_id, name in entrants.values_list("entry", "player__name"):
        names[entry_id].append(name)
    for entry in (entry for own in rows.values() for entry in own.entries.values()):
        entry.name = entry.name or " & ".join(names[entry.id])
