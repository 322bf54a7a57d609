"""Where a season's tables send each entry next season, and whether the season that followed still agrees."""

from itertools import groupby
from typing import NamedTuple

from tournaments.competitions.snapshots import EntrySnapshot, Snapshot
from tournaments.competitions.standings import placings
from tournaments.models import Competition, Entry, Season
from tournaments.pairing.ranking.promotion_zones import next_levels


class Finisher(NamedTuple):
    entry: EntrySnapshot
    division: Competition
    place: int
    #: Its division next season, 1 being the top. None if it withdrew.
    level: int | None
    #: The entries that are level with it on everything, if they cannot all go to the same division.
    level_with: list[EntrySnapshot]

    @property
    def verdict(self) -> int | None:
        """Return `level`, or 0 if the table does not decide it."""
        return 0 if self.level_with else self.level


class Disagreement(NamedTuple):
    """An entry of the next season that is not where the table now sends it."""

    finisher: Finisher
    entry: Entry
    sentence: str


def list_finishers(season: Season) -> list[Finisher]:
    """Return every division's entries in their final order, as things stand, from the top division down."""
    divisions = list(Competition.objects.filter(season=season, level__isnull=False).order_by("level"))
    orders = [_final_order(Snapshot(division)) for division in divisions]
    ids = [[entry.id for tied in order for entry in tied] for order in orders]
    leaving = {entry.id for order in orders for tied in order for entry in tied if entry.withdrew_in == 1}
    levels = {entry: index + 1 for entry, index in next_levels(ids, season.movers, leaving).items()}
    found = []
    for division, order in zip(divisions, orders, strict=True):
        place = 1
        for tied in order:
            staying = [entry for entry in tied if entry.id in levels]
            divided = staying if len({levels[entry.id] for entry in staying}) > 1 else []
            for entry in tied:
                others = [each for each in divided if each != entry] if entry in divided else []
                found.append(Finisher(entry, division, place, levels.get(entry.id), others))
            place += len(tied)
    return found


def current_verdicts(season: Season) -> dict[str, int | None]:
    """Return what the tables say now, as `Season.verdicts` stores it."""
    return {str(each.entry.id): each.verdict for each in list_finishers(season)}


def find_disagreements(season: Season) -> list[Disagreement]:
    """Compare a closed season's tables with the next season. What an organiser has already overruled is left out."""
    following = Season.objects.filter(previous=season).first()
    if following is None:
        return []
    names = {each.level: each.division for each in following.competitions.all()}
    entries = Entry.objects.select_related("competition").prefetch_related("players")
    who = {entry.pk: _identity(entry) for entry in entries.filter(competition__season=season)}
    placed = {_identity(each): each for each in entries.filter(competition__season=following, competition__level__gt=0)}
    found = []
    for each in list_finishers(season):
        entry = placed.get(who[each.entry.id])
        if entry is None or each.verdict in (None, entry.competition.level, season.verdicts.get(str(each.entry.id))):
            continue
        if each.level_with:
            table = f"is level with {' and '.join(map(str, each.level_with))}, so its next division is not decided"
        else:
            table = f"belongs in {names.get(each.level, 'another division')} next season"
        sentence = (
            f"By the table of {season}, {each.entry} {table}. In {following} it is in {entry.competition.division}."
        )
        found.append(Disagreement(each, entry, sentence))
    return found


def promotion_changes(season: Season) -> list[str]:
    return [each.sentence for each in find_disagreements(season)]


def _final_order(snapshot: Snapshot) -> list[list[EntrySnapshot]]:
    """Group the entries that are level. Play-offs decide places, and those who go out together go by the table."""
    table = (
        {each.entry: each.place for each in placings.stage_placings(snapshot, snapshot.stages[0])}
        if snapshot.stages
        else {}
    )
    overall = {each.entry: each.place for each in placings.overall_placings(snapshot)}
    keys = {entry: (overall[entry], place) for entry, place in table.items()}
    placed = [list(tied) for _, tied in groupby(sorted(keys, key=keys.__getitem__), keys.__getitem__)]
    return placed + [[entry] for entry in snapshot.entries.values() if entry not in table]


def _identity(entry: Entry) -> int | frozenset[int]:
    return entry.team_id or frozenset(player.pk for player in entry.players.all())
