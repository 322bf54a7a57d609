"""A series' points race, which adds up players' finishes in separate competitions."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple


class EventFinish(NamedTuple):
    """How one player finished in one competition."""

    place: int
    games_won: int
    #: The player's figure in the competition's table, for the criterion that the race adds up.
    figure: int = 0


class RaceRow(NamedTuple):
    place: int
    player: int
    points: int
    #: For each competition, the points and whether they count towards the total. None if the player missed it.
    scores: list[tuple[int, bool] | None]


class PointsRace(NamedTuple):
    #: The points for first place, second place and so on. Entries that share a place each get its points.
    place_points: Sequence[int] = ()
    per_game: int = 0
    attendance: int = 0
    #: Only this many of each player's best scores count.
    best: int | None = None
    #: The criterion whose figure is carried over from each competition, such as `game_points_for`, or "" for none.
    adds_up: str = ""

    def points(self, finish: EventFinish) -> int:
        for_place = self.place_points[finish.place - 1] if finish.place <= len(self.place_points) else 0
        return for_place + self.per_game * finish.games_won + self.attendance + finish.figure

    def table(self, competitions: Sequence[Mapping[int, EventFinish]]) -> list[RaceRow]:
        scored: dict[int, dict[int, int]] = defaultdict(dict)
        for index, finishes in enumerate(competitions):
            for player, finish in finishes.items():
                scored[player][index] = self.points(finish)
        totals = []
        for player, scores in scored.items():
            counted = sorted(scores, key=scores.__getitem__, reverse=True)[: self.best]
            row = [(scores[index], index in counted) if index in scores else None for index in range(len(competitions))]
            totals.append(RaceRow(0, player, sum(scores[index] for index in counted), row))
        totals.sort(key=lambda total: (-total.points, total.player))
        firsts = {total.points: place for place, total in reversed(list(enumerate(totals, 1)))}
        return [total._replace(place=firsts[total.points]) for total in totals]
