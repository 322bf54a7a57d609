"""Each entry's place in a stage or in the whole competition, computed from the finished matches."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from itertools import groupby
from math import inf
from typing import Any, NamedTuple

from tournaments.competitions.snapshots import EntrySnapshot, MatchSnapshot, Snapshot
from tournaments.competitions.standings.group_tables import build_table
from tournaments.live_play import DuplicatePlace, live_play
from tournaments.models import Competition, Match, Stage, User
from tournaments.pairing.ranking.ranked_tables import RankedRow, RankedTable

Bracket = Match.Bracket


class Placing(NamedTuple):
    place: int
    entry: EntrySnapshot
    #: The entry's row in a table, and that table. Both are None in a knockout.
    ranked: RankedRow | None = None
    table: RankedTable | None = None
    #: If the entry was tied with the entry above on every criterion, what separated them: a key of `DECIDERS`.
    decided_by: str = ""
    #: In a knockout: the round that the entry has reached, and whether it is still in, and so has no place yet.
    reached: str = ""
    still_in: bool = False
    #: In a duplicate: the entry's matchpoints.
    duplicate: DuplicatePlace | None = None


DECIDERS = {"play_off": "A play-off", "organiser": "The organiser’s choice"}


def stage_placings(snapshot: Snapshot, stage: Stage, group: int = 0) -> list[Placing]:
    """Return the places in one stage, or in one of its groups."""
    if snapshot.competition.is_duplicate:
        return duplicate_placings(snapshot)
    if stage.is_knockout:
        placings = _knockout_places(snapshot, stage, group)
    else:
        table = build_table(snapshot, stage, group)
        placings = [Placing(row.place, snapshot.entries[row.record.entry], row, table) for row in table.ranked()]
    if stage.number != 1 or not (snapshot.play_offs or stage.chosen_orders):
        return placings
    finished = filter(snapshot.is_complete, snapshot.play_offs)
    deciders = [("play_off", _places_by_id(snapshot, play_off)) for play_off in finished]
    deciders += [("organiser", {entry: at for at, entry in enumerate(order)}) for order in stage.chosen_orders]
    blocks = (list(block) for _, block in groupby(placings, key=lambda placing: placing.place))
    return [placing for block in blocks for placing in _break_tie(snapshot, block, deciders)]


def duplicate_placings(snapshot: Snapshot, viewer: User | None = None) -> list[Placing]:
    """Return a duplicate's places. Until it closes they count only the deals that the viewer has played, if any."""
    places = live_play().rank_duplicate(snapshot.competition, viewer)
    entries = snapshot.entries
    return [Placing(row.place, entries[row.entry_id], duplicate=row) for row in places if row.entry_id in entries]


def overall_placings(snapshot: Snapshot) -> list[Placing]:
    """Return the whole competition's places: the knockout's, then the consolation's, then the first stage's."""
    if not snapshot.stages:
        return [Placing(1, entry, still_in=True) for entry in snapshot.entries.values()]
    first, *later = (stage_placings(snapshot, stage) for stage in snapshot.stages)
    if not any(later):
        return first
    above_the_knockout = snapshot.options.places[0] - 1 if snapshot.options.places else 0
    above = {placing.entry for placing in contenders(snapshot, 0)[:above_the_knockout]} if above_the_knockout else set()
    tiers = {entry: (0 if entry in above else 3, Placing(place, entry)) for place, entry, *_ in first}
    for tier, (stage, places) in enumerate(zip(snapshot.stages[1:], later, strict=True), 1):
        for placing in places:
            reached = f"Consolation {placing.reached.lower()}" if stage.number == 3 else placing.reached
            # Entries that share a place keep the first stage's order, but those still in are ordered by their progress.
            if placing.still_in:
                tiers.pop(placing.entry, None)
            tiers[placing.entry] = (tier, placing._replace(reached=reached))
    unordered = [placing for _, placing in tiers.values()]
    return _number_places(unordered, lambda placing: (tiers[placing.entry][0], placing.place))


def contenders(snapshot: Snapshot, group: int) -> list[Placing]:
    """Return the first stage's places without the entries that withdrew from it. Tied entries are in seed order."""
    placings = stage_placings(snapshot, snapshot.stages[0], group)
    return [placing for placing in placings if placing.entry.withdrew_in != 1]


def leaders(snapshot: Snapshot, stage: Stage) -> list[EntrySnapshot]:
    """Return a knockout's winner, if it has one, or else the entries that hold or share the top of a table."""
    if stage.is_knockout:
        winner = bracket_winner(snapshot.matches_in(stage), Bracket.MAIN, Bracket.FINAL)
        return [snapshot.entries[winner]] if winner else []
    placings = contenders(snapshot, 0)
    return [placing.entry for placing in placings if placing.place == placings[0].place]


def winners(snapshot: Snapshot) -> list[EntrySnapshot]:
    """Return the champion, or those who share first place in a finished competition."""
    competition, places = snapshot.competition, snapshot.options.places
    if competition.champion_id:
        return [snapshot.entries[competition.champion_id]]
    by_table = (competition.has_table or competition.is_duplicate) and (
        not snapshot.options.has_finals or (places and places[0] > 1)
    )
    return leaders(snapshot, snapshot.stages[0]) if by_table and competition.state == Competition.State.FINISHED else []


def open_play_off(snapshot: Snapshot, entries: Collection[EntrySnapshot]) -> Stage | None:
    """Return the unfinished play-off that these entries are in, if there is one."""
    unfinished = (stage for stage in snapshot.play_offs if not snapshot.is_complete(stage))
    return next((stage for stage in unfinished if set(entries) <= set(snapshot.entries_in(stage))), None)


def bracket_winner(matches: Sequence[MatchSnapshot], *brackets: str) -> int | None:
    """Return the id of the winner of these brackets' last match, ignoring a second final that was not needed."""
    deciding = [match for match in matches if match.bracket in brackets]
    if deciding and deciding[-1].bracket == Bracket.FINAL and not deciding[-1].entries:
        return deciding[-2].winner_id if deciding[-1].is_over else None
    return deciding[-1].winner_id if deciding else None


def _places_by_id(snapshot: Snapshot, stage: Stage) -> dict[int, int]:
    return {placing.entry.id: placing.place for placing in stage_placings(snapshot, stage)}


def _break_tie(
    snapshot: Snapshot, tied: Sequence[Placing], deciders: Sequence[tuple[str, Mapping[int, int]]]
) -> Iterator[Placing]:
    """Order tied entries by the first play-off or chosen order that covers them all, and then by any later ones."""
    staying = [placing.entry for placing in tied if placing.entry.withdrew_in != 1]
    covering = [at for at, (_, order) in enumerate(deciders) if all(entry.id in order for entry in staying)]
    if len(staying) < 2 or not covering or open_play_off(snapshot, staying):
        yield from tied
        return
    (name, order), place = deciders[covering[0]], tied[0].place
    keys = {placing.entry: order.get(placing.entry.id, inf) for placing in tied}
    for _, part in groupby(sorted(tied, key=lambda row: keys[row.entry]), key=lambda row: keys[row.entry]):
        # Only the first entry of each part shows a reason for being below the entry above. The top part inherits the
        # reason that the whole tie had, and each later part gives this decider as its reason.
        top = tied[0] if place == tied[0].place else tied[-1]._replace(decided_by=name)
        head, *rest = (_with_reason(placing, place, None) for placing in part)
        yield from _break_tie(snapshot, [_with_reason(head, place, top), *rest], deciders[covering[0] + 1 :])
        place += 1 + len(rest)


def _with_reason(placing: Placing, place: int, like: Placing | None) -> Placing:
    """Return the placing at `place`, with the `split` and `decided_by` of `like`, or with neither if that is None."""
    split = like.ranked.split if like and like.ranked else None
    ranked = placing.ranked and placing.ranked._replace(place=place, split=split)
    return placing._replace(place=place, ranked=ranked, decided_by=like.decided_by if like else "")


def _knockout_places(snapshot: Snapshot, stage: Stage, group: int) -> list[Placing]:
    lasted, matches = _rounds_survived(snapshot, stage, group), snapshot.matches_in(stage, group)
    last = {entry: match for match in matches if match.bracket != Bracket.PLATE for entry in match.entries}
    # The winner of a group is still in while it waits for the other groups.
    more_to_come = stage.number == 1 and snapshot.options.has_finals and not snapshot.is_complete(stage)
    placings = []
    for entry in snapshot.entries_in(stage, group):
        if match := last.get(entry):
            still_in = lasted[entry.id] == inf and (more_to_come or not match.is_over)
            placings.append(Placing(0, entry, reached=match.label, still_in=still_in))
    # Among the entries that are still in, those in later rounds come first.
    placings.sort(key=lambda placing: -last[placing.entry].round * placing.still_in)
    return _number_places(placings, lambda placing: -lasted[placing.entry.id])


def _rounds_survived(snapshot: Snapshot, stage: Stage, group: int) -> dict[int | None, float]:
    """Return how far each entry got, as a number to sort by. It is infinite for a winner or an entry still in."""
    lasted: dict[int | None, float] = {}
    double = stage.format == "double-knockout"
    groups = {
        number: snapshot.matches_in(stage, number) for number in snapshot.groups_of(stage) if group in (0, number)
    }
    winners = {number: bracket_winner(matches, Bracket.MAIN, Bracket.FINAL) for number, matches in groups.items()}
    for match in snapshot.matches_in(stage, group):
        for entry in match.entries if match.bracket != Bracket.PLATE else ():
            if match.bracket == Bracket.THIRD:
                lasted[entry.id] = match.round - (0.5 if entry.id == match.winner_id else 1)
            elif match.state != Match.State.DONE and winners[match.group] is None:
                lasted[entry.id] = inf
            elif double and match.bracket != Bracket.LOSERS:
                # An entry that forfeits in the winners' bracket counts as out in the losers' round that it would have
                # joined.
                lasted[entry.id] = max(1, 2 * match.round - 2)
            else:
                lasted[entry.id] = match.round
    return lasted | dict.fromkeys(winners.values(), inf)


def _number_places(unordered: Sequence[Placing], key: Callable[[Placing], Any]) -> list[Placing]:
    """Sort placings by the key and number them, giving equal keys the same place."""
    placings: list[Placing] = []
    for _, tied in groupby(sorted(unordered, key=key), key=key):
        place = len(placings) + 1
        placings += [placing._replace(place=place) for placing in tied]
    return placings
