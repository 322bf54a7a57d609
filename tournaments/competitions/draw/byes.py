"""Keeping the byes of an all-play-all stage right when its entries or its scoring scheme change."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import count, islice

from tournaments.competitions.draw.saving import GroupPlan, save_plan
from tournaments.competitions.snapshots import MatchSnapshot, Snapshot
from tournaments.models import Match, Stage
from tournaments.pairing.plans import plan_round


def reassign_byes(stage: Stage) -> list[Match]:
    """Give each entry of an odd-sized group one bye per leg, if the scheme scores byes, and delete all other byes.

    The caller holds the club's lock, and must pass the returned matches to `advancement.advance`.
    """
    snapshot = Snapshot(stage.competition)
    matches = sorted(snapshot.matches_in(stage), key=lambda match: match.round)
    busy, held = rounds_by_entry([match for match in matches if len(match.entries) > 1]), defaultdict(list)
    for bye in (match for match in matches if len(match.entries) == 1):
        held[bye.entries[0].id].append(bye)
    plans, spare = [], []
    for group in snapshot.groups_of(stage):
        entries = snapshot.entries_in(stage, group)
        wanted = snapshot.options.legs if len(entries) % 2 and stage.competition.lists_weeks_off_as_byes else 0
        for entry in entries:
            kept = [bye for bye in held[entry.id] if bye.round not in busy[entry.id]][:wanted]
            spare += [bye.id for bye in held[entry.id] if bye not in kept]
            taken = busy[entry.id] | {bye.round for bye in kept}
            for number in islice((number for number in count(1) if number not in taken), wanted - len(kept)):
                plans.append(GroupPlan(group, plan_round(number, [[[entry.id]]]), {entry.id: entry.id}))
    Match.objects.filter(pk__in=spare).delete()
    added = save_plan(stage, plans)
    # Reopen the new byes so that they are recalculated, since an entry that has withdrawn must not get one.
    Match.objects.filter(pk__in=[bye.pk for bye in added]).update(state=Match.State.READY, outcome="", winner=None)
    return added


def rounds_by_entry(matches: Iterable[MatchSnapshot]) -> dict[int, set[int]]:
    rounds = defaultdict(set)
    for match in matches:
        for entry in match.entries:
            rounds[entry.id].add(match.round)
    return rounds
