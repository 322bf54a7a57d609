"""What the public reads of a division: its table with form and zones, its matches, and its players' averages."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import Any

from django.db.models import F

from tournaments.competitions import layout
from tournaments.competitions.snapshots import MatchSnapshot, Snapshot
from tournaments.competitions.standings import placings
from tournaments.competitions.standings.group_tables import counted_matches
from tournaments.models import Appearance, Competition, Match, Result, ResultSide, Season
from tournaments.models.collation import sort_key
from tournaments.pairing.ranking.promotion_zones import zones

FORM_LENGTH = 5
_LEVEL = "Level for "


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
    def __init__(self, season: Season, competition: Competition) -> None:
        self.season, self.competition, self.sheet = season, competition, Snapshot(competition)
        venues = Match.objects.filter(stage__competition=competition).exclude(venue=None)
        self.venues = dict(venues.values_list("pk", "venue__name"))

    @property
    def columns(self) -> list[tuple[str, str, str]]:
        return layout.table_columns(self.competition.scheme.rank_by or ())

    @cached_property
    def table(self) -> list[dict[str, Any]]:
        if not (self.sheet.stages and self.competition.level):
            return []
        placed, form = placings.stage_placings(self.sheet, self.sheet.stages[0]), self._form()
        zones_by_place = self._zones(placed) if form else {}
        return [
            layout.table_row(each)
            | {
                "zone": "" if each.entry.withdrew_in == 1 else zones_by_place.get(each.place, ""),
                "form": form.get(each.entry.id, []),
            }
            for each in placed
        ]

    @property
    def has_a_tie(self) -> bool:
        """Return whether the league's matches are over, and have left a tie across a line that has no play-off."""
        playing_off = any(not match.is_over for stage in self.sheet.play_offs for match in self.sheet.matches_in(stage))
        return not playing_off and any(row["zone"].startswith(_LEVEL) for row in self.table)

    def weeks(self, played: bool, entry_id: int | None = None) -> list[tuple[str, list[MatchSnapshot]]]:
        """Matches by round, in order of date: the next first, or for results the latest."""
        rounds = defaultdict(list)
        for match in sorted(self.sheet.matches, key=self._when, reverse=played):
            wanted = entry_id is None or any(entry.id == entry_id for entry in match.entries)
            if wanted and match.is_over == played and match.state != "void" and match.outcome != "bye":
                rounds[match.stage_id, match.label].append(match)
        in_play_offs = {stage.pk for stage in self.sheet.stages[1:]}
        return [
            (f"Play-offs: {label}" if stage in in_play_offs else label, sorted(matches, key=self._when))
            for (stage, label), matches in rounds.items()
        ]

    @property
    def averages(self) -> list[PlayerAverage]:
        """From results that name who played. A pair's hang jacks go to both."""
        sides = ResultSide.objects.filter(
            result__match__stage__competition=self.competition,
            result__status=Result.Status.STANDS,
            result__attempt=F("result__match__attempt"),
        )
        played: dict[int, int] = defaultdict(int)
        for result, games in sides.values_list("result", "games"):
            played[result] += games
        found: dict[tuple[int, int], PlayerAverage] = {}
        columns = ("player", "player__name", "side__entry", "side__result", "side__games", "side__hang_jacks")
        for player, name, entry, result, won, hung in Appearance.objects.filter(side__in=sides).values_list(*columns):
            line = found.setdefault(
                (player, entry), PlayerAverage(player, name, str(self.sheet.entries.get(entry, "")))
            )
            line.games, line.won, line.hang_jacks = (
                line.games + played[result],
                line.won + won,
                line.hang_jacks + (hung or 0),
            )
        return sorted(
            (each for each in found.values() if each.games),
            key=lambda each: (-each.won, each.games, sort_key(each.name)),
        )

    def _zones(self, placed: list[placings.Placing]) -> dict[int, str]:
        """Name each place's zone. A place that is shared across a line has none until the end, and then says so."""
        sizes = [each.entries.filter(waiting=False).count() for each in self.season.divisions]
        up, down = zones(sizes, self.season.movers)[self.season.divisions.index(self.competition)]
        play_offs, spanned = self.sheet.options.qualifiers, defaultdict(set)
        top, top_zone = (play_offs, "Play-offs") if play_offs else (up, "Promotion")
        # Those who withdrew take the relegation places, so the zones go by the entries that remain.
        for at, each in enumerate(each for each in placed if each.entry.withdrew_in != 1):
            spanned[each.place].add(
                top_zone if at < top else "Relegation" if at >= len(self.sheet.entries) - down else ""
            )
        is_over = all(match.is_over for match in self.sheet.matches_in(self.sheet.stages[0]))
        # Closing the season decides who moves.
        is_waiting = is_over and not self.season.closed_at
        undecided = {place: names for place, names in spanned.items() if len(names) > 1 and is_waiting}
        return {place: min(names) for place, names in spanned.items() if len(names) == 1} | {
            place: _LEVEL + " and ".join(sorted(filter(None, names))).lower() for place, names in undecided.items()
        }

    def _form(self) -> dict[int, list[str]]:
        form = defaultdict(list)
        for match in sorted(counted_matches(self.sheet, self.sheet.stages[0]), key=self._when):
            if match.state == "done" and match.outcome != "bye":
                for side in match.sides:
                    assert side.entry is not None
                    drawn = match.winner_id is None and not side.absent
                    form[side.entry.id].append(
                        "Drew" if drawn else "Won" if side.entry.id == match.winner_id else "Lost"
                    )
        return {entry: results[-FORM_LENGTH:] for entry, results in form.items()}

    @staticmethod
    def _when(match: MatchSnapshot) -> tuple[float, int, int, int]:
        """A postponed match, like one with no date, goes last."""
        moment: datetime | None = None if match.postponed and not match.is_over else match.starts_at or match.opens_at
        return moment.timestamp() if moment else float("inf"), match.stage_id, match.round, match.id
