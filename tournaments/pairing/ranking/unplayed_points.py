"""The game points that a table gives for a bye, a walkover or an absence, in which none were scored."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from tournaments.pairing.ranking.schemes import Scheme
from tournaments.pairing.ranking.tie_breaks import MatchRecord


class UnplayedPoints:
    """Scores unplayed matches so that nobody loses by being left without a game, and nobody gains by staying away."""

    def __init__(self, played: Mapping[int, Sequence[MatchRecord]], scheme: Scheme) -> None:
        """`played` has each entry's played matches, by the entry's id."""
        self._played, self._scheme = played, scheme
        everyone = [match for matches in played.values() for match in matches]
        self._field_average = _averages(everyone)
        self._worst: dict[int, tuple[int, int]] = defaultdict(lambda: (0, 0))
        for match in everyone:
            lowest, highest = self._worst[match.round]
            self._worst[match.round] = min(lowest, match.game_points_for), max(highest, match.game_points_for)

    def add_to(self, match: MatchRecord, entry: int, *, absent: bool) -> MatchRecord:
        """Return an entry's record of an unplayed match, with its game points filled in."""
        fixed = self._scheme.bye_points if match.outcome == "bye" else self._scheme.walkover_points
        if absent:
            scored, conceded = fixed[::-1] if fixed else self._worst[match.round]
        else:
            scored, conceded = fixed or (_averages(own) if (own := self._played[entry]) else self._field_average)
        return match._replace(game_points_for=scored, game_points_against=conceded)


def _averages(matches: Sequence[MatchRecord]) -> tuple[int, int]:
    """Return the average points for and against, to the nearest whole point. A half is rounded up."""
    count = max(1, len(matches))
    scored, conceded = sum(m.game_points_for for m in matches), sum(m.game_points_against for m in matches)
    return (2 * scored + count) // (2 * count), (2 * conceded + count) // (2 * count)
