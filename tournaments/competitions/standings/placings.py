"""Places, computed from the finished matches each time."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from itertools import groupby
from math import inf
from typing import Any, NamedTuple

from tournaments.competitions.snapshots import EntrySnapshot, MatchSnapshot, Snapshot
from tournaments.competitions.standings.group_tables import build_table
from tournaments.models import Competition, Match, Stage
from tournaments.pairing.ranking.ranked_tables import RankedRow, RankedTable

Bracket = Match.Bracket


class Placing(NamedTuple):
    place: int
    entry: EntrySnapshot
    #: The entry's line in a table. A knockout has none.
    ranked: RankedRow | None = None
    table: RankedTable | None = None
    #: What put it below the entry above, where the two were level on everything: a key of `DECIDERS`.
    decided_by: str = ""
    #: In a knockout: the round that it has got to, and whether it can still win. If so, its place means nothing yet.
    reached: str = ""
    still_in: bool = False


DECIDERS = {"play_off": "A play-off", "organiser": "The organiser’s choice"}


def stage_placings(snapshot: Snapshot, stage: Stage, group: int = 0) -> list[Placing]:
    """Return the places in one stage, or in one of its groups."""
    if stage.is_knockout:
        placed = _knockout_places(snapshot, stage, group)
    else:
        table = build_table(snapshot, stage, group)
        placed = [Placing(row.place, snapshot.entries[row.record.entry], row, table) for row in table.ranked()]
    if stage.number != 1 or not (snapshot.play_offs or stage.chosen_orders):
        return placed
    deciders = [
        *(("play_off", _places_by_id(snapshot, each)) for each in snapshot.play_offs if snapshot.is_complete(each)),
        *(("organiser", {entry: at for at, entry in enumerate(order)}) for order in stage.chosen_orders),
    ]
    blocks = (list(level) for _, level in groupby(placed, key=lambda each: each.place))
    return [each for level in blocks for each in _decided(snapshot, level, deciders)]


def overall_placings(snapshot: Snapshot) -> list[Placing]:
    """Return the whole competition's places: the knockout's, then the consolation's, then the first stage's."""
    if not snapshot.stages:
        return _sharing([Placing(1, entry, still_in=True) for entry in snapshot.entries.values()], lambda each: 0)
    first, *later = (stage_placings(snapshot, stage) for stage in snapshot.stages)
    if not any(later):
        return first
    above_the_knockout = snapshot.options.places[0] - 1 if snapshot.options.places else 0
    above = {each.entry for each in contenders(snapshot, 0)[:above_the_knockout]} if above_the_knockout else set()
    tiers = {each.entry: (0 if each.entry in above else 3, Placing(each.place, each.entry)) for each in first}
    for tier, (stage, places) in enumerate(zip(snapshot.stages[1:], later, strict=True), 1):
        for each in places:
            reached = f"Consolation {each.reached.lower()}" if stage.number == 3 else each.reached
            # Entries that share a place keep the first stage's order, but those still in go by how far they have got.
            if each.still_in:
                tiers.pop(each.entry, None)
            tiers[each.entry] = (tier, each._replace(reached=reached))
    return _sharing([each for _, each in tiers.values()], lambda each: (tiers[each.entry][0], each.place))


def contenders(snapshot: Snapshot, group: int) -> list[Placing]:
    """Return the first stage's places without the entries that withdrew from it. Level entries are in seed order."""
    placed = stage_placings(snapshot, snapshot.stages[0], group)
    return [each for each in placed if each.entry.withdrew_in != 1]


def leaders(snapshot: Snapshot, stage: Stage) -> list[EntrySnapshot]:
    """Return a knockout's winner, if it has one, or else the entries that hold or share the top of a table."""
    if stage.is_knockout:
        winner = bracket_winner(snapshot.matches_in(stage), Bracket.MAIN, Bracket.FINAL)
        return [snapshot.entries[winner]] if winner else []
    placed = contenders(snapshot, 0)
    return [each.entry for each in placed if each.place == placed[0].place]


def winners(snapshot: Snapshot) -> list[EntrySnapshot]:
    """Return the champion, or those who share first place in a finished competition."""
    competition, places = snapshot.competition, snapshot.options.places
    if competition.champion_id:
        return [snapshot.entries[competition.champion_id]]
    by_table = competition.has_table and (not snapshot.options.has_finals or (places and places[0] > 1))
    return leaders(snapshot, snapshot.stages[0]) if by_table and competition.state == Competition.State.FINISHED else []


def open_play_off(snapshot: Snapshot, entries: Collection[EntrySnapshot]) -> Stage | None:
    """Return the unfinished play-off that these entries are in, if there is one."""
    unfinished = (stage for stage in snapshot.play_offs if not snapshot.is_complete(stage))
    return next((stage for stage in unfinished if set(entries) <= set(snapshot.entries_in(stage))), None)


def bracket_winner(matches: Sequence[MatchSnapshot], *brackets: str) -> int | None:
    """Who won the last match of these brackets. A second final that was not needed is passed over."""
    deciding = [match for match in matches if match.bracket in brackets]
    if deciding and deciding[-1].bracket == Bracket.FINAL and not deciding[-1].entries:
        return deciding[-2].winner_id if deciding[-1].is_over else None
    return deciding[-1].winner_id if deciding else None


def _places_by_id(snapshot: Snapshot, stage: Stage) -> dict[int, int]:
    return {each.entry.id: each.place for each in stage_placings(snapshot, stage)}


def _decided(
    snapshot: Snapshot, level: Sequence[Placing], deciders: Sequence[tuple[str, Mapping[int, int]]]
) -> Iterator[Placing]:
    """Split level entries by the first play-off or choice that covers them all, then by any later one."""
    staying = [each.entry for each in level if each.entry.withdrew_in != 1]
    covering = [at for at, (_, order) in enumerate(deciders) if all(entry.id in order for entry in staying)]
    if len(staying) < 2 or not covering or open_play_off(snapshot, staying):
        yield from level
        return
    (name, order), place = deciders[covering[0]], level[0].place
    keys = {each.entry: order.get(each.entry.id, inf) for each in level}
    for _, part in groupby(sorted(level, key=lambda each: keys[each.entry]), key=lambda each: keys[each.entry]):
        # The reason for the place at the top of the block belongs to that place, whoever takes it.
        top = level[0] if place == level[0].place else level[-1]._replace(decided_by=name)
        head, *rest = (_with_reason(each, place, None) for each in part)
        yield from _decided(snapshot, [_with_reason(head, place, top), *rest], deciders[covering[0] + 1 :])
        place += 1 + len(rest)


def _with_reason(placed: Placing, place: int, like: Placing | None) -> Placing:
    """Move an entry to a place, with another's reason for being below the entry above, or with none."""
    split = like.ranked.split if like and like.ranked else None
    ranked = placed.ranked and placed.ranked._replace(place=place, split=split)
    return placed._replace(place=place, ranked=ranked, decided_by=like.decided_by if like else "")


def _knockout_places(snapshot: Snapshot, stage: Stage, group: int) -> list[Placing]:
    lasted, matches = _lasted(snapshot, stage, group), snapshot.matches_in(stage, group)
    last = {entry: match for match in matches if match.bracket != Bracket.PLATE for entry in match.entries}
    # The winner of a group is still in while it waits for the other groups.
    more_to_come = stage.number == 1 and snapshot.options.has_finals and not snapshot.is_complete(stage)
    placed = []
    for entry in snapshot.entries_in(stage, group):
        if match := last.get(entry):
            still_in = lasted[entry.id] == inf and (more_to_come or not match.is_over)
            placed.append(Placing(0, entry, reached=match.label, still_in=still_in))
    # Of those who are still in, the ones who have got furthest come first.
    placed.sort(key=lambda each: -last[each.entry].round * each.still_in)
    return _sharing(placed, lambda each: -lasted[each.entry.id])


def _lasted(snapshot: Snapshot, stage: Stage, group: int) -> dict[int | None, float]:
    """How far each entry got. Those put out in the same round are level, as are all who are still in."""
    lasted: dict[int | None, float] = {}
    double = stage.format == "double-knockout"
    groups = [group] if group else snapshot.groups_of(stage)
    winners = {each: bracket_winner(snapshot.matches_in(stage, each), Bracket.MAIN, Bracket.FINAL) for each in groups}
    for match in snapshot.matches_in(stage, group):
        for entry in match.entries if match.bracket != Bracket.PLATE else ():
            if match.bracket == Bracket.THIRD:
                lasted[entry.id] = match.round - (0.5 if entry.id == match.winner_id else 1)
            elif match.state != Match.State.DONE and winners[match.group] is None:
                lasted[entry.id] = inf
            elif double and match.bracket != Bracket.LOSERS:
                # Out through a forfeit in the winners' bracket is out in the round that it would have dropped to.
                lasted[entry.id] = max(1, 2 * match.round - 2)
            else:
                lasted[entry.id] = match.round
    return lasted | dict.fromkeys(winners.values(), inf)


def _sharing(unordered: Sequence[Placing], key: Callable[[Placing], Any]) -> list[Placing]:
    """Put entries in order of the key, and give those with the same key the same place."""
    placed: list[Placing] = []
    for _, level in groupby(sorted(unordered, key=key), key=key):
        place = len(placed) + 1
        placed += [each._replace(place=place) for each in level]
    return placed
