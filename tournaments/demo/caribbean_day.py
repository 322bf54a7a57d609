"""Builds the sample club's Caribbean day, in which one round is over and the next is at a hall's tables."""

import random
from collections.abc import Sequence

from tournaments.clubs.players import add_players
from tournaments.competitions.draw import drafts
from tournaments.competitions.entries import registration
from tournaments.competitions.matches.match_queries import matches_with_sides
from tournaments.competitions.setup import CompetitionSettings, create_competition
from tournaments.hall import desk, table_calls
from tournaments.models import Club, Competition, Match, Player, User
from tournaments.pairing.formats import Options
from tournaments.pairing.ranking.schemes import READY_MADE
from tournaments.results.table_cards.changes import TableTotals, set_totals
from tournaments.results.table_cards.lines import TableScore

_TEAMS = ("Bullseye Posse", "Coconut Grove", "Maracas Aces", "Savannah Kings", "Steelpan Sevens", "Sunday Limers")
_VISITORS = (
    *("Marva Joseph", "Neville Charles", "Odette Singh", "Percy Toussaint", "Queenie Roach", "Rawle Maharaj"),
    *("Sybil Prescod", "Trevor Boodram", "Una Felix", "Vernon Noel", "Wilma Seepaul", "Xavier Greaves"),
    *("Yvonne Sealy", "Zeno Lalla"),
)
#: For each match in order, the games that each team has won at each of its two tables.
_GAMES = (
    ([9, 5], [8, 7]),
    ([6, 9], [7, 8]),
    ([10, 7], [7, 9]),
    ([4, 3], [2, 5]),
    ([6, 2], [3, 3]),
    ([1, 4], [5, 2]),
)


def add_caribbean_day(organiser: User, club: Club, members: Sequence[Player]) -> Competition:
    """Start a day of two groups of three teams. `members` are ten of its players, and visitors are the rest."""
    scoring = READY_MADE["caribbean"]
    settings = CompetitionSettings(
        name="Independence Day Tournament",
        format=Competition.Format.ROUND_ROBIN,
        entry_kind=Competition.EntryKind.TEAM,
        preset=scoring.preset,
        house_rules={"target": scoring.target},
        match_rule=scoring.match_rule,
        scheme=scoring.scheme,
        options=Options(groups=2, rounds=3, places=(1, 4), tables=2),
    )
    day, players = create_competition(organiser, club, settings), [*members, *add_players(organiser, club, _VISITORS)]
    for index, name in enumerate(_TEAMS):
        registration.enter(organiser, day, players[index :: len(_TEAMS)], title=name, seed=index + 1)
    day.entries.update(checked_in=True)
    drafts.publish_draw(organiser, day)
    rng = random.Random(17)
    for match, games in zip(matches_with_sides().filter(stage__competition=day, stage__number=1), _GAMES, strict=False):
        _fill_cards(organiser, match, games, rng)
    desk.set_up_hall(organiser, day, len(_TEAMS), None)
    table_calls.call_matches(day.pk)
    return day


def _fill_cards(organiser: User, match: Match, games: Sequence[list[int]], rng: random.Random) -> None:
    squads, totals = [[player.pk for player in side.players] for side in match.sides.all()], []
    for index, won in enumerate(games):
        line_ups = [squad[2 * index : 2 * index + 2] for squad in squads]
        hang_jacks = [rng.randint(0, count // 2) for count in won]
        totals.append(TableTotals(index + 1, TableScore(games=won, hang_jacks=hang_jacks, line_ups=line_ups)))
    set_totals(organiser, match, totals)
