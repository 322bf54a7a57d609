"""Lists what prizes can be given for, and who has won each of those things. It is all computed from the results."""

from collections.abc import Iterator
from typing import NamedTuple

from django.contrib.humanize.templatetags.humanize import ordinal
from django.utils.text import slugify

from tournaments.competitions.snapshots import Snapshot
from tournaments.competitions.standings.honours import side_honours
from tournaments.competitions.standings.placings import overall_placings
from tournaments.models import Competition, Season
from tournaments.money.pots import Owner
from tournaments.money.prize_table import CUP, MAX_PLACE, STANDINGS, Award
from tournaments.results import prize_lists

#: The honours' keys are their titles as slugs.
_TITLES = {
    "plate": "Plate",
    "consolation": "Consolation",
    "most-games-won": "Most games won",
    "most-points-scored": "Most points scored",
    "most-hang-jacks": "Most hang jacks",
    **prize_lists.TITLES,
}


class Finisher(NamedTuple):
    place: int
    name: str
    entry_id: int | None
    #: What the ranking counts, such as games won. The standings have no one figure.
    figure: int | None = None


def level_of(competition: Competition) -> int | None:
    return competition.level or (CUP if competition.season_id else None)


def ranking_title(ranking: str, place: int = 1) -> str:
    return f"{ordinal(place)} place" if ranking == STANDINGS else _TITLES[ranking]


def award_titles(owner: Owner) -> dict[Award, str]:
    """Return the title of everything in an event or a season that a prize can be given for."""
    titles = {}
    parts = [(each, each.level, each.division) for each in owner.divisions] if isinstance(owner, Season) else []
    if isinstance(owner, Competition):
        parts.append((owner, None, ""))
    elif owner.has_cup:
        # The cup is not made until the fixtures are published. It is played as the top division is.
        parts.append((parts[0][0], CUP, "Cup"))
    for competition, level, part in parts:
        awards = [Award(STANDINGS, place, level) for place in range(1, MAX_PLACE + 1)]
        for award in (*awards, *(Award(ranking, 1, level) for ranking in _other_rankings(competition))):
            titles[award] = ", ".join(filter(None, [part, ranking_title(award.ranking, award.place)]))
    return titles


def final_rankings(snapshot: Snapshot, lists: list[prize_lists.PrizeList]) -> dict[str, list[Finisher]]:
    """Return each ranking of a finished competition by its key, best first. Those who are level share a place."""
    placings = overall_placings(snapshot)
    if snapshot.competition.has_table or snapshot.competition.is_duplicate:
        # As with promotion and honours, an entry that withdrew from a table is passed over.
        placings = [placing for placing in placings if placing.entry.withdrew_in != 1]
    places: dict[int, int] = {}
    rankings = {
        STANDINGS: [
            Finisher(places.setdefault(place, position), entry.name, entry.id)
            for position, (place, entry, *_) in enumerate(placings, 1)
        ]
    }
    for title, holders, figure in side_honours(snapshot):
        rankings[slugify(title)] = [Finisher(1, entry.name, entry.id, figure) for entry in holders]
    for each in lists:
        rankings[each.key] = [Finisher(row.place, row.name, row.entry_id, row.figure) for row in each.rows]
    return rankings


def _other_rankings(competition: Competition) -> Iterator[str]:
    lacking = {"plate": not competition.options.plate, "consolation": not competition.options.consolation}
    for key in _TITLES:
        needs_hang_jacks = "hang" in key and not competition.counts_hang_jacks
        needs_teams = key in prize_lists.TITLES and competition.entry_kind != Competition.EntryKind.TEAM
        if not (lacking.get(key) or needs_hang_jacks or needs_teams):
            yield key
