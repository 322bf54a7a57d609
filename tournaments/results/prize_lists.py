"""Prize lists: who won the most games and hung the most jacks, by pair and by player."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from django.db.models import Exists, OuterRef

from tournaments.models import Appearance, Competition, Entry, Match, Result, ResultSide, Side
from tournaments.models.collation import sort_key

TITLES = {
    "pair_games": "Most games, by pair",
    "pair_hang_jacks": "Most hang jacks, by pair",
    "player_games": "Most games, by player",
    "player_hang_jacks": "Most hang jacks, by player",
}
_PLACES_SHOWN = 5


class PrizeRow(NamedTuple):
    #: Those who are level share a place.
    place: int
    name: str
    #: This is empty unless the players are in a team.
    team: str
    #: The games won or the hang jacks, and the games played.
    figure: int
    played: int
    players: tuple[int, ...]
    entry_id: int


class PrizeList(NamedTuple):
    key: str
    title: str
    rows: list[PrizeRow]

    @property
    def heading(self) -> str:
        """What the rows' figure is."""
        return "Hung" if self.key.endswith("hang_jacks") else "Won"

    @property
    def parts(self) -> list[list[PrizeRow]]:
        """The leaders, whom a page shows at once, and then any others."""
        leaders = self.down_to(_PLACES_SHOWN)
        return [rows for rows in (leaders, self.rows[len(leaders) :]) if rows]

    def down_to(self, place: int) -> list[PrizeRow]:
        """Return the rows as far as a place, including all who share it."""
        return [row for row in self.rows if row.place <= place]


@dataclass
class _Record:
    name: str
    team: str
    entry_id: int
    figures: Counter[str] = field(default_factory=Counter)


class _Played(NamedTuple):
    """One side of one result."""

    names: dict[int, str]
    entry_id: int
    figures: Counter[str]


def prize_lists(competitions: Iterable[Competition]) -> list[PrizeList]:
    """Return the lists that have anyone on them. Both partners get a pair's games and hang jacks.

    Only matches that were played out count, in every stage, as for an event's honours.
    """
    competitions = list(competitions)
    entries = Entry.objects.filter(competition__in=competitions)
    teams = dict(entries.exclude(team=None).values_list("pk", "title"))
    # Where partners never change, a list of players would only repeat the list of pairs.
    by_player = any(competition.entry_kind != Competition.EntryKind.PAIR for competition in competitions)
    # Where partners change every round, there are no pairs to list.
    by_pair = any(competition.entry_kind != Competition.EntryKind.PLAYER for competition in competitions)
    records: dict[str, dict[tuple[tuple[int, ...], str], _Record]] = {"pair": {}, "player": {}}
    for names, entry_id, figures in _load_sides(competitions):
        team = teams.get(entry_id, "")
        groups: list[tuple[str, tuple[int, ...]]] = [("player", (player,)) for player in names if by_player]
        if by_pair and len(names) == 2:
            groups.append(("pair", tuple(names)))
        for kind, players in groups:
            name = " & ".join(names[player] for player in players)
            records[kind].setdefault((players, team), _Record(name, team, entry_id)).figures.update(figures)
    lists = [PrizeList(key, title, _rank(records, *key.split("_", 1))) for key, title in TITLES.items()]
    return [each for each in lists if each.rows]


def _load_sides(competitions: list[Competition]) -> Iterator[_Played]:
    struck_out = Side.objects.filter(match=OuterRef("match"), match__stage__number=1, entry__struck_out=True)
    results = Result.objects.counted().filter(
        ~Exists(struck_out), match__stage__competition__in=competitions, match__outcome=Match.Outcome.PLAYED
    )
    sides, names = ResultSide.objects.filter(result__in=results), defaultdict[int, dict[int, str]](dict)
    appearances = Appearance.objects.filter(side__in=sides).order_by("player__sort_key", "player")
    for side, player, name in appearances.values_list("side", "player", "player__name"):
        names[side][player] = name
    rows, played = list(sides.values_list("pk", "result", "entry", "games", "hang_jacks")), Counter[int]()
    for _, result, _, games, _ in rows:
        played[result] += games
    for side, result, entry_id, games, hang_jacks in rows:
        # A game that ended level was played, although nobody won it.
        figures = Counter(games=games, hang_jacks=hang_jacks or 0, played=max(1, played[result]))
        yield _Played(names[side], entry_id, figures)


def _rank(records: dict[str, dict[tuple[tuple[int, ...], str], _Record]], kind: str, figure: str) -> list[PrizeRow]:
    scored = [(players, record) for (players, _), record in records[kind].items() if record.figures[figure]]
    scored.sort(key=lambda item: (-item[1].figures[figure], sort_key(item[1].name)))
    rows: list[PrizeRow] = []
    for number, (players, record) in enumerate(scored, 1):
        count = record.figures[figure]
        place = rows[-1].place if rows and rows[-1].figure == count else number
        rows.append(
            PrizeRow(place, record.name, record.team, count, record.figures["played"], players, record.entry_id)
        )
    return rows
