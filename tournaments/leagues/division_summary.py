"""Builds what a division's public pages show: its table, its matches and its players' averages.

In the table, an entry's "form" is its latest results, and its "zone" is Promotion, Play-offs, Relegation or none.
"""

from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from engine.text.words import join_with_and
from tournaments.competitions import layout
from tournaments.competitions.snapshots import MatchSnapshot, Snapshot, load_snapshots
from tournaments.competitions.standings import placings
from tournaments.competitions.standings.group_tables import counted_matches
from tournaments.models import Appearance, Competition, Entry, Match, Result, ResultSide, Season
from tournaments.models.collation import sort_key
from tournaments.pairing.ranking.promotion_zones import zones

_FORM_LENGTH = 5
_TIED_ZONE = "Level for "


@dataclass
class PlayerAverage:
    player_id: int
    name: str
    entry: str
    games: int = 0
    won: int = 0
    hang_jacks: int = 0

    @property
    def percent(self) -> int:
        return round(100 * self.won / self.games)


class DivisionSummary:
    def __init__(self, season: Season, competition: Competition, snapshot: Snapshot | None = None) -> None:
        self.season, self.competition, self.snapshot = season, competition, snapshot or Snapshot(competition)

    @classmethod
    def for_season(cls, season: Season) -> list["DivisionSummary"]:
        """Return a summary of each division. More divisions do not take more queries."""
        summaries = [cls(season, snapshot.competition, snapshot) for snapshot in load_snapshots(season.divisions)]
        for summary in summaries:
            summary.division_sizes = [len(other.snapshot.entries) for other in summaries]
        return summaries

    @cached_property
    def division_sizes(self) -> list[int]:
        entered = Entry.objects.filter(competition__season=self.season, waiting=False)
        sizes = Counter(entered.values_list("competition", flat=True))
        return [sizes[division.pk] for division in self.season.divisions]

    @cached_property
    def venues(self) -> dict[int, str]:
        matches = Match.objects.filter(stage__competition=self.competition).exclude(venue=None)
        return dict(matches.values_list("pk", "venue__name"))

    @property
    def columns(self) -> list[tuple[str, str, str]]:
        return layout.table_columns(self.competition.scheme.rank_by or ())

    @cached_property
    def table(self) -> list[dict[str, Any]]:
        if not (self.snapshot.stages and self.competition.level):
            return []
        placed, form = placings.stage_placings(self.snapshot, self.snapshot.stages[0]), self._form()
        zone_at, rows = self._zones(placed) if form else {}, []
        for placing in placed:
            zone = "" if placing.entry.withdrew_in == 1 else zone_at.get(placing.place, "")
            rows.append(layout.table_row(placing) | {"zone": zone, "form": form.get(placing.entry.id, [])})
        return rows

    @property
    def has_a_tie(self) -> bool:
        """Return whether the finished table has a tie across a zone's boundary, with no play-off under way."""
        is_tied = any(row["zone"].startswith(_TIED_ZONE) for row in self.table)
        play_offs = [match for stage in self.snapshot.play_offs for match in self.snapshot.matches_in(stage)]
        return all(match.is_over for match in play_offs) and is_tied

    def weeks(self, played: bool, entry_id: int | None = None) -> list[tuple[str, list[MatchSnapshot]]]:
        """Return the unplayed matches by round, soonest first. If `played`, return the results, latest first."""
        rounds = defaultdict(list)
        for match in sorted(self.snapshot.matches, key=self._date_order, reverse=played):
            wanted = entry_id is None or any(entry.id == entry_id for entry in match.entries)
            if wanted and match.is_over == played and match.state != "void" and match.outcome != "bye":
                rounds[match.stage_id, match.label].append(match)
        in_play_offs = {stage.pk for stage in self.snapshot.stages[1:]}
        return [
            (f"Play-offs: {label}" if stage in in_play_offs else label, sorted(matches, key=self._date_order))
            for (stage, label), matches in rounds.items()
        ]

    @property
    def averages(self) -> list[PlayerAverage]:
        """Return each player's totals from results that name who played. Both partners get a pair's hang jacks."""
        results = Result.objects.counted().filter(match__stage__competition=self.competition)
        sides, played = ResultSide.objects.filter(result__in=results), Counter[int]()
        for result, games in sides.values_list("result", "games"):
            played[result] += games
        averages: dict[tuple[int, int], PlayerAverage] = {}
        columns = ("player", "player__name", "side__entry", "side__result", "side__games", "side__hang_jacks")
        for player, name, entry, result, won, hung in Appearance.objects.filter(side__in=sides).values_list(*columns):
            entry_name = str(self.snapshot.entries.get(entry, ""))
            average = averages.setdefault((player, entry), PlayerAverage(player, name, entry_name))
            average.games += played[result]
            average.won += won
            average.hang_jacks += hung or 0
        with_games = (average for average in averages.values() if average.games)
        return sorted(with_games, key=lambda average: (-average.won, average.games, sort_key(average.name)))

    def _zones(self, placed: list[placings.Placing]) -> dict[int, str]:
        """Map each place in the table to its zone, such as "Promotion".

        If entries share a place across a zone's boundary, that place has no zone until the last match is over. It then
        reads, for example, "Level for promotion".
        """
        up, down = zones(self.division_sizes, self.season.movers)[self.season.divisions.index(self.competition)]
        play_offs, spanned = self.snapshot.options.qualifiers, defaultdict(set)
        top, top_zone = (play_offs, "Play-offs") if play_offs else (up, "Promotion")
        first_relegated = len(self.snapshot.entries) - down
        # Withdrawn entries take relegation places first, so the zones are counted over the entries that remain.
        for index, placing in enumerate(placing for placing in placed if placing.entry.withdrew_in != 1):
            spanned[placing.place].add(top_zone if index < top else "Relegation" if index >= first_relegated else "")
        is_over = all(match.is_over for match in self.snapshot.matches_in(self.snapshot.stages[0]))
        # Once the season is closed, the organiser has decided who moves, so a tie is no longer shown.
        is_waiting = is_over and not self.season.closed_at
        undecided = {place: names for place, names in spanned.items() if len(names) > 1 and is_waiting}
        return {place: min(names) for place, names in spanned.items() if len(names) == 1} | {
            place: _TIED_ZONE + join_with_and(sorted(filter(None, names))).lower() for place, names in undecided.items()
        }

    def _form(self) -> dict[int, list[str]]:
        form = defaultdict(list)
        for match in sorted(counted_matches(self.snapshot, self.snapshot.stages[0]), key=self._date_order):
            if match.state == "done" and match.outcome != "bye":
                for side in match.sides:
                    assert side.entry is not None
                    won, drawn = side.entry.id == match.winner_id, match.winner_id is None and not side.absent
                    form[side.entry.id].append("Drew" if drawn else "Won" if won else "Lost")
        return {entry: results[-_FORM_LENGTH:] for entry, results in form.items()}

    @staticmethod
    def _date_order(match: MatchSnapshot) -> tuple[float, int, int, int]:
        """Return a key that sorts matches by date, with postponed and undated matches last."""
        moment = None if match.postponed and not match.is_over else match.starts_at or match.opens_at
        return moment.timestamp() if moment else float("inf"), match.stage_id, match.round, match.id
