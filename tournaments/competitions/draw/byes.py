"""The byes of an all-play-all stage, kept as they would be had its present field and scheme been drawn."""

from collections import defaultdict
from itertools import count, islice

from tournaments.competitions.draw.saving import GroupPlan, save_plan
from tournaments.competitions.snapshots import Snapshot
from tournaments.models import Match, Stage
from tournaments.pairing.plans import plan_round


def reassign_byes(stage: Stage) -> list[Match]:
    """Give each entry of an odd group one bye a leg, if the scheme counts them, and take away any other byes.

    The caller holds the club's lock, and must settle the matches that this returns.
    """
    snapshot = Snapshot(stage.competition)
    busy: dict[int, set[int]] = defaultdict(set)
    held = defaultdict(list)
    for match in sorted(snapshot.matches_in(stage), key=lambda match: match.round):
        if len(match.entries) == 1:
            held[match.entries[0].id].append(match)
        else:
            for entry in match.entries:
                busy[entry.id].add(match.round)
    parts, spare = [], []
    for group in snapshot.groups_of(stage):
        entries = snapshot.entries_in(stage, group)
        due = snapshot.options.legs if len(entries) % 2 and stage.competition.lists_weeks_off_as_byes else 0
        for entry in entries:
            kept = [bye for bye in held[entry.id] if bye.round not in busy[entry.id]][:due]
            spare += [bye.id for bye in held[entry.id] if bye not in kept]
            taken = busy[entry.id] | {bye.round for bye in kept}
            for number in islice((number for number in count(1) if number not in taken), due - len(kept)):
                parts.append(GroupPlan(group, plan_round(number, [[[entry.id]]]), {entry.id: entry.id}))
    Match.objects.filter(pk__in=spare).delete()
    added = save_plan(stage, parts)
    # A new bye is settled from the start, so that an entry which has withdrawn gives it up.
    Match.objects.filter(pk__in=[bye.pk for bye in added]).update(state=Match.State.READY, outcome="", winner=None)
    return added
