"""The room as it stands: who is at each table, who is next, and who is sitting out."""

from functools import cached_property
from typing import NamedTuple

from django.db.models import Exists, OuterRef, Q

from tournaments.competitions.matches.match_queries import matches_with_sides
from tournaments.competitions.progress import advancement
from tournaments.hall import scorepads, table_calls
from tournaments.models import Call, Entry, Hall, Match, Player, Side, Stage
from tournaments.models.collation import by_name
from tournaments.pairing.formats import PAIRED_BY_ROUND, TABLE_ROUNDS


class OccupiedTable(NamedTuple):
    call: Call
    match: Match
    score: scorepads.ScorepadState | None


class TablePairing(NamedTuple):
    match: Match
    #: None while it is in the queue.
    table: int | None


class Whereabouts(NamedTuple):
    player: Player
    match: Match
    #: None while they are in the queue, or resting.
    table: int | None
    against: str
    #: Their partner for this round of a drive.
    partner: str = ""

    @property
    def has_bye(self) -> bool:
        return self.match.outcome == Match.Outcome.BYE


def rest_filter() -> Q:
    """Return a filter for matches that are still undecided, and for the byes of a round that is being played."""
    round_in_play = Match.objects.filter(stage=OuterRef("stage"), round=OuterRef("round"), state__in=Match.OPEN)
    bye = Q(Exists(round_in_play), outcome=Match.Outcome.BYE, stage__format__in=PAIRED_BY_ROUND)
    return Q(state=Match.State.WAITING) | bye


class Floor:
    def __init__(self, hall: Hall) -> None:
        self.hall, self.competition = hall, hall.competition
        matches = matches_with_sides().filter(stage__competition=self.competition, state__in=Match.OPEN, online=False)
        self.matches = {match.pk: match for match in matches}

    @cached_property
    def seated(self) -> list[OccupiedTable]:
        calls = [call for call in table_calls.active_calls(self.hall).order_by("table") if self._is_playing(call)]
        scores = scorepads.live_scores([self.matches[call.match_id] for call in calls])
        return [OccupiedTable(call, self.matches[call.match_id], scores.get(call.match_id)) for call in calls]

    @cached_property
    def queue(self) -> list[Match]:
        return [self.matches[each.match] for each in table_calls.load_queue(self.hall) if each.match in self.matches]

    @cached_property
    def pairings(self) -> list[TablePairing]:
        """The matches at tables, then each other entry's next one. A round robin's later matches are left out."""
        found = [TablePairing(each.match, each.call.table) for each in self.seated]
        taken = {entry for each in found for entry in table_calls.match_entries(each.match)}
        for match in self.queue:
            if taken.isdisjoint(entries := table_calls.match_entries(match)):
                found.append(TablePairing(match, None))
            taken.update(entries)
        return found

    @property
    def newest(self) -> OccupiedTable | None:
        return max(self.seated, key=lambda each: (each.call.called_at, each.call.pk), default=None)

    @property
    def free_tables(self) -> list[int]:
        return sorted(set(range(1, self.hall.tables + 1)) - {each.call.table for each in self.seated})

    @cached_property
    def coming_round(self) -> int | None:
        """The number of the next round that is to be paired, if there is one."""
        if self._in_rounds is None:
            return None
        made = advancement.last_round_number(self._in_rounds)
        return None if self._in_rounds.is_fully_drawn(made) else made + 1

    @cached_property
    def next_round(self) -> int | None:
        """The round that can be paired now."""
        return self.coming_round if self._in_rounds and advancement.is_all_played(self._in_rounds) else None

    @cached_property
    def joining(self) -> list[Entry]:
        """The late entries that start in `coming_round`."""
        sides = Side.objects.filter(Q(entry=OuterRef("pk")) | Q(partner=OuterRef("pk")))
        unpaired = self.competition.entries.filter(~Exists(sides), waiting=False, withdrew_in=None)
        return by_name(unpaired.prefetch_related("players")) if self.coming_round else []

    @cached_property
    def resting(self) -> list[Match]:
        """Matches that one side has reached before the other is known, and the byes of a round in play."""
        rests = matches_with_sides().filter(
            rest_filter(), stage__competition=self.competition, sides__entry__isnull=False
        )
        return list(rests.distinct())

    @property
    def sitting_out(self) -> list[Entry]:
        """The entries that have no match in the round that is being played."""
        byes = (match for match in self.resting if match.outcome == Match.Outcome.BYE)
        return by_name(entry for match in byes for entry in table_calls.match_entries(match) if not entry.withdrew_in)

    @property
    def bye_label(self) -> str:
        return "Sitting out" if self.competition.format in TABLE_ROUNDS else "Bye"

    @cached_property
    def whereabouts(self) -> list[Whereabouts]:
        """From A to Z, everyone who is at a table, in the queue for one, or resting."""
        found: dict[int, Whereabouts] = {}
        for match, table in [*self.pairings, *(TablePairing(each, None) for each in (*self.queue, *self.resting))]:
            for side in match.sides.all():
                against = " and ".join(str(other) for other in match.sides.all() if other != side)
                for entry in (each for each in side.entries if not each.withdrew_in):
                    partner = "".join(other.name for other in side.entries if other != entry)
                    for player in entry.players.all():
                        found.setdefault(player.pk, Whereabouts(player, match, table, against, partner))
        return sorted(found.values(), key=lambda each: each.player.sort_key)

    @property
    def has_partners(self) -> bool:
        """Whether people have a new partner each round."""
        return any(each.partner for each in self.whereabouts)

    @cached_property
    def _in_rounds(self) -> Stage | None:
        return self.competition.stages.filter(number=1, format__in=PAIRED_BY_ROUND).first()

    def _is_playing(self, call: Call) -> bool:
        match = self.matches.get(call.match_id)
        return match is not None and (match.state, match.attempt) == (Match.State.READY, call.attempt)
