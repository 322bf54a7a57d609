"""Pairing the next round of a Swiss, table rounds or progressive tables. The caller holds the club's lock."""

import random
from collections import Counter, defaultdict
from collections.abc import Sequence
from math import inf
from typing import TypeAlias

from core.errors import Conflict
from tournaments.clubs.audit_log import audit
from tournaments.competitions.draw import play_offs
from tournaments.competitions.draw.saving import GroupPlan, save_plan
from tournaments.competitions.progress import advancement
from tournaments.competitions.snapshots import MatchSnapshot, Snapshot
from tournaments.competitions.standings import placings
from tournaments.competitions.standings.group_tables import build_table
from tournaments.models import Competition, Match, Stage
from tournaments.pairing import progressive, swiss, table_rounds
from tournaments.pairing.formats import PAIRED_BY_ROUND, PROGRESSIVE, TABLE_ROUNDS, table_size
from tournaments.pairing.plans import Seating, plan_round

#: For each group, who sits at each table in one round. Entries are given by id.
Pairings: TypeAlias = list[list[Seating]]
#: A Swiss pairs on its first criterion if that is one of these, and otherwise on table points.
_PAIRED_ON = ("wins", "games_for", "game_difference", "game_points_for", "game_point_difference")


class DeadEnd(Conflict):
    """Every possible pairing of the next round contains a rematch."""

    is_question = True

    def __init__(self, rematches: int) -> None:
        super().__init__(
            f"No pairing avoids a rematch; the fewest possible is {rematches}. "
            "Choose 'rematch' to pair the round anyway, or 'finish' to end here.",
            "at_dead_end",
        )
        self.rematches = rematches
        self.extra = {"rematches": rematches}


class TooFewEntries(Conflict):
    """Too few entries are left to fill one table."""


def propose_pairings(snapshot: Snapshot, *, rematches: bool = False) -> Pairings:
    stage, groups = snapshot.stages[0], snapshot.groups_of(snapshot.stages[0])
    fields = [[placing.entry.id for placing in placings.contenders(snapshot, group)] for group in groups]
    if max(map(len, fields)) < table_size(stage.format):
        raise TooFewEntries("Too few entries are left for another round. Add a late entry, or end the event.")
    pairings, repeated = [], 0
    for group, field in enumerate(fields, 1):
        played = [match for match in snapshot.matches_in(stage, group) if match.state == Match.State.DONE]
        seated = [[[entry.id for entry in side.entries] for side in match.sides if side.entry] for match in played]
        if stage.format in PROGRESSIVE:
            last_round = _winners_first(snapshot.matches_in(stage, group), field)
            seats = TABLE_ROUNDS.get(stage.format, progressive.FIXED_SIDES)
            pairings.append(progressive.seat_round(field, last_round, seated, seats))
        elif shape := TABLE_ROUNDS.get(stage.format):
            # The random numbers are seeded, so that the same results always lead to the same seating.
            pairings.append(table_rounds.seat_round(field, seated, shape, random.Random(len(played))))
        else:
            pairing = swiss.pair(_swiss_contenders(snapshot, group, field, played))
            repeated += pairing.rematches
            tables: list[Seating] = [[[home], [away]] for home, away in pairing.pairs]
            pairings.append([*tables, [[pairing.bye]]] if pairing.bye else tables)
    if repeated and not rematches:
        raise DeadEnd(repeated)
    return pairings


def save_round(stage: Stage, number: int, pairings: Pairings) -> list[Match]:
    ids = {entry: entry for tables in pairings for table in tables for side in table for entry in side}
    plans = [GroupPlan(group, plan_round(number, tables), ids) for group, tables in enumerate(pairings, 1)]
    return save_plan(stage, plans)


def continue_automatically(competition: Competition, changed: Sequence[Match] = ()) -> None:
    """In an online event, draw any play-offs that are needed and pair the next round if it is due.

    A round that would need a rematch is left to an organiser, and so are a season's play-offs. In any event, online or
    not, organisers are told of a tie that they must settle.

    A play-off is drawn only if `changed` has a match of the first stage or of a play-off. An organiser can therefore
    take a play-off back and choose the order instead, without it being drawn again at once.
    """
    runs_itself = competition.online and not competition.season_id
    stages = competition.stages.filter(pk__in={match.stage_id for match in changed})
    automatic = runs_itself and any(stage.number == 1 or stage.is_play_off for stage in stages)
    play_offs.handle_blocking_ties(competition, automatic=automatic)
    if not (competition.online and competition.format in PAIRED_BY_ROUND):
        return
    stage = competition.stages.get(number=1)
    if not advancement.is_all_played(stage) or advancement.is_complete(stage):
        return
    number = advancement.last_round_number(stage) + 1
    try:
        save_round(stage, number, propose_pairings(Snapshot(competition)))
    except (DeadEnd, TooFewEntries):
        return
    audit(competition.club, None, "round.paired", competition, f"Paired round {number} of {competition}")


def _winners_first(matches: Sequence[MatchSnapshot], field: Sequence[int]) -> list[Seating]:
    """Return the last round's full tables in order, each with its winners first.

    If a match had no winner, the side with the best-placed entry in `field` is taken to have won it.
    """
    last, places = max((match.round for match in matches), default=0), {pk: at for at, pk in enumerate(field)}

    def ordered(match: MatchSnapshot) -> Seating:
        sides = [[entry.id for entry in side.entries] for side in match.sides]
        return sorted(sides, key=lambda ids: (match.winner_id not in ids, min(places.get(pk, inf) for pk in ids)))

    return [ordered(match) for match in matches if match.round == last and all(side.entry for side in match.sides)]


def _swiss_contenders(
    snapshot: Snapshot, group: int, field: Sequence[int], earlier: Sequence[MatchSnapshot]
) -> list[swiss.Contender]:
    table, met = build_table(snapshot, snapshot.stages[0], group), defaultdict(list)
    byes = Counter(match.winner_id for match in earlier if match.outcome == Match.Outcome.BYE)
    homes: Counter[int] = Counter()
    for home, away in (match.entries for match in earlier if len(match.entries) == 2):
        met[home.id].append(away.id)
        met[away.id].append(home.id)
        homes[home.id] += 1
    first = table.criteria[0] if table.criteria[0] in _PAIRED_ON else "points"
    # The score is doubled, because a shared bonus can leave half a point.
    contenders = [swiss.Contender(pk, round(2 * table.value(pk, first)), met[pk], byes[pk], homes[pk]) for pk in field]
    return sorted(contenders, key=lambda contender: -contender.score)
