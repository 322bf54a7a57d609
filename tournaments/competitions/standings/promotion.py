"""Which division a season's tables send each entry to, and whether the following season still agrees."""

from itertools import groupby
from typing import NamedTuple

from engine.text.words import join_with_and
from tournaments.competitions.snapshots import EntrySnapshot, Snapshot, load_snapshots
from tournaments.competitions.standings import placings
from tournaments.models import Competition, Entry, Season
from tournaments.pairing.ranking.promotion_zones import next_levels


class Finisher(NamedTuple):
    entry: EntrySnapshot
    division: Competition
    place: int
    #: The entry's division next season, where 1 is the top. None if it withdrew.
    level: int | None
    #: The entries tied with this entry on every criterion, if they cannot all go to the same division.
    level_with: list[EntrySnapshot]

    @property
    def verdict(self) -> int | None:
        """The entry's next division, or 0 if a tie leaves that undecided."""
        return 0 if self.level_with else self.level


class Disagreement(NamedTuple):
    """An entry of the following season that is not in the division to which the table now sends it."""

    finisher: Finisher
    entry: Entry
    sentence: str


def list_finishers(season: Season) -> list[Finisher]:
    """Return every division's entries in their current order, from the top division down."""
    divisions = list(Competition.objects.filter(season=season, level__isnull=False).order_by("level"))
    orders = [_final_order(snapshot) for snapshot in load_snapshots(divisions)]
    ids = [[entry.id for tied in order for entry in tied] for order in orders]
    leaving = {entry.id for order in orders for tied in order for entry in tied if entry.withdrew_in == 1}
    levels = {entry: index + 1 for entry, index in next_levels(ids, season.movers, leaving).items()}
    finishers = []
    for division, order in zip(divisions, orders, strict=True):
        place = 1
        for tied in order:
            staying = [entry for entry in tied if entry.id in levels]
            divided = staying if len({levels[entry.id] for entry in staying}) > 1 else []
            for entry in tied:
                others = [other for other in divided if other != entry] if entry in divided else []
                finishers.append(Finisher(entry, division, place, levels.get(entry.id), others))
            place += len(tied)
    return finishers


def current_verdicts(season: Season) -> dict[str, int | None]:
    """Return each entry's next division (`Finisher.verdict`), keyed by its id as a string, for `Season.verdicts`."""
    return {str(finisher.entry.id): finisher.verdict for finisher in list_finishers(season)}


def find_disagreements(season: Season) -> list[Disagreement]:
    """Return the entries whose division in the following season is not the one that this season's tables give.

    An entry is left out if an organiser has already settled promotion with the same verdict for it.
    """
    following = Season.objects.filter(previous=season).first()
    if following is None:
        return []
    names = {division.level: division.division for division in following.competitions.all()}
    entries = Entry.objects.select_related("competition").prefetch_related("players")
    identities = {entry.pk: _identity(entry) for entry in entries.filter(competition__season=season)}
    next_entries = entries.filter(competition__season=following, competition__level__gt=0)
    placed = {_identity(entry): entry for entry in next_entries}
    disagreements = []
    for finisher in list_finishers(season):
        entry, overruled = placed.get(identities[finisher.entry.id]), season.verdicts.get(str(finisher.entry.id))
        if entry is None or finisher.verdict in (None, entry.competition.level, overruled):
            continue
        if finisher.level_with:
            table = f"is level with {join_with_and(finisher.level_with)}, so its next division is not decided"
        else:
            table = f"belongs in {names.get(finisher.level, 'another division')} next season"
        sentence = f"By the table of {season}, {finisher.entry} {table}. In {following} it is in "
        disagreements.append(Disagreement(finisher, entry, f"{sentence}{entry.competition.division}."))
    return disagreements


def promotion_changes(season: Season) -> list[str]:
    return [disagreement.sentence for disagreement in find_disagreements(season)]


def _final_order(snapshot: Snapshot) -> list[list[EntrySnapshot]]:
    """Return blocks of tied entries, best first. Entries knocked out in the same round are ordered by the table."""
    first_stage = placings.stage_placings(snapshot, snapshot.stages[0]) if snapshot.stages else []
    table = {placing.entry: placing.place for placing in first_stage}
    overall = {placing.entry: placing.place for placing in placings.overall_placings(snapshot)}
    keys = {entry: (overall[entry], place) for entry, place in table.items()}
    placed = [list(tied) for _, tied in groupby(sorted(keys, key=keys.__getitem__), keys.__getitem__)]
    return placed + [[entry] for entry in snapshot.entries.values() if entry not in table]


def _identity(entry: Entry) -> int | frozenset[int]:
    return entry.team_id or frozenset(player.pk for player in entry.players.all())
