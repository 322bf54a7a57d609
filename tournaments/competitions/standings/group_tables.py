"""Building a stage's tables: which matches count, and how entries in unequal groups are compared."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from tournaments.competitions.snapshots import MatchSnapshot, SideSnapshot, Snapshot
from tournaments.models import Competition, Match, Stage
from tournaments.pairing.formats import TABLE_ROUNDS
from tournaments.pairing.ranking.ranked_tables import RankedTable
from tournaments.pairing.ranking.records import FinishedMatch, FinishedSide, build_records

Outcome = Match.Outcome


def build_table(snapshot: Snapshot, stage: Stage, group: int = 0) -> RankedTable:
    """Return one group's table or, for group 0, the table of all the groups together."""
    scheme, averaged = snapshot.competition.scheme, not group and _groups_are_unequal(snapshot, stage)
    # Records are built for all the groups at once, because an entry may have played one from another group.
    if (key := (stage.pk, averaged)) not in snapshot.records:
        finished = _finished_matches(snapshot, stage)
        counted = [match for match in finished if not (averaged and match.outcome == Outcome.BYE)]
        everyone = [entry.id for entry in snapshot.entries_in(stage) if not entry.struck_out]
        snapshot.records[key] = build_records(everyone, counted, scheme, snapshot.deductions)
    entries = [entry.id for entry in snapshot.entries_in(stage, group) if not entry.struck_out]
    return RankedTable(snapshot.records[key], scheme.rank_by or (), entries, by_the_match=averaged)


def counted_matches(snapshot: Snapshot, stage: Stage) -> list[MatchSnapshot]:
    """Return the finished matches of rounds that have been played, except those of struck-out entries."""
    matches = snapshot.matches_in(stage)
    played = rounds_played(matches)
    return [match for match in matches if match.is_over and is_round_played(match, played) and not match.is_struck_out]


def rounds_played(matches: Sequence[MatchSnapshot]) -> set[tuple[int, int]]:
    """Return each (group, round) that has been played. Byes and withdrawal walkovers count only in such rounds.

    A round is played once it has a result. If withdrawals have left nothing to play in a round, it counts as played as
    soon as the round before it does.
    """
    rounds: dict[tuple[int, int], list[MatchSnapshot]] = defaultdict(list)
    for match in matches:
        for group in {entry.group for entry in match.entries}:
            rounds[group, match.round].append(match)
    played, last_was_played = set(), defaultdict[int, bool](lambda: True)
    for (group, number), in_round in sorted(rounds.items()):
        nothing_to_play = all(match.outcome == Outcome.BYE or match.has_withdrawal for match in in_round)
        has_result = any(match.has_result for match in in_round)
        last_was_played[group] = has_result or (nothing_to_play and last_was_played[group])
        if last_was_played[group]:
            played.add((group, number))
    return played


def is_round_played(match: MatchSnapshot, played: set[tuple[int, int]]) -> bool:
    """Return whether a match's round is among `rounds_played`. For a match across groups, either group will do."""
    return any((entry.group, match.round) in played for entry in match.entries)


def _groups_are_unequal(snapshot: Snapshot, stage: Stage) -> bool:
    """Return whether entries in different groups play different numbers of matches."""
    typed = stage.format == Competition.Format.OWN_FIXTURES
    if snapshot.options.groups == 1 or not (typed or stage.is_all_play_all):
        return False
    fixtures = [match for match in snapshot.matches_in(stage) if len(match.entries) > 1 and not match.is_struck_out]
    counts = Counter(entry for match in fixtures for entry in match.entries)
    most = {entry.group: count for entry, count in reversed(counts.most_common())}
    return len(set(most.values())) > 1


def _finished_matches(snapshot: Snapshot, stage: Stage) -> Iterator[FinishedMatch]:
    for match in counted_matches(snapshot, stage):
        # A player who has no game, because a partner is absent or someone withdrew, is scored as having a bye.
        resting = [side.came_alone for side in match.sides if side.came_alone]
        if match.outcome == Outcome.BYE or (stage.format in TABLE_ROUNDS and match.has_withdrawal):
            resting += [entry for side in match.sides if not side.absent for entry in side.entries]
        elif match.outcome:
            yield FinishedMatch(match.round, match.outcome, tuple(map(_finished_side, match.sides)))
        for entry in resting:
            yield FinishedMatch(match.round, Outcome.BYE, (FinishedSide((entry.id,)),))


def _finished_side(side: SideSnapshot) -> FinishedSide:
    entries = tuple(entry.id for entry in side.entries if entry is not side.came_alone)
    return FinishedSide(entries, side.games or 0, side.points, side.hang_jacks or 0, side.absent)
