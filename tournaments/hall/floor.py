"""The present state of a hall: who is at each table, who is next, and who is sitting out."""

from functools import cached_property
from typing import NamedTuple

from django.db.models import Exists, F, OuterRef, Q

from engine.text.words import join_with_and
from tournaments.competitions.matches.match_queries import matches_with_sides
from tournaments.competitions.progress import advancement
from tournaments.hall import rooms, scorepads, table_calls
from tournaments.models import Call, Competition, Entry, Hall, Match, Pick, Player, Side, Stage
from tournaments.models.collation import by_name
from tournaments.pairing.formats import PAIRED_BY_ROUND, PROGRESSIVE, TABLE_ROUNDS
from tournaments.pairing.table_queue import Block, join_into_blocks


class OccupiedTable(NamedTuple):
    call: Call
    match: Match
    score: scorepads.LiveScore | None


class TablePairing(NamedTuple):
    match: Match
    #: None while the match is in the queue.
    table: Block | None


class Whereabouts(NamedTuple):
    """Where one player is: at a table, in the queue, or resting."""

    player: Player
    match: Match
    #: None while the player is in the queue, or resting. In a team match it is the whole block, unless a line-up
    #: gives the player's own table.
    table: Block | None
    against: str
    #: The player's partner for this round of a drive.
    partner: str = ""

    @property
    def has_bye(self) -> bool:
        return self.match.outcome == Match.Outcome.BYE


def rest_filter() -> Q:
    """Return a filter for the matches in which an entry rests: its opponent is not yet known, or it has a bye.

    A bye counts only while its round is being played.
    """
    round_in_play = Match.objects.filter(stage=OuterRef("stage"), round=OuterRef("round"), state__in=Match.OPEN)
    bye = Q(Exists(round_in_play), outcome=Match.Outcome.BYE, stage__format__in=PAIRED_BY_ROUND)
    return Q(state=Match.State.WAITING) | bye


class Floor:
    """A hall's open matches, arranged for the board, the big screen and the printed sheets."""

    def __init__(self, hall: Hall) -> None:
        self.hall, self.competition = hall, hall.competition
        matches = matches_with_sides().filter(stage__competition=self.competition, state__in=Match.OPEN, online=False)
        self.matches = {match.pk: match for match in matches}

    @cached_property
    def seated(self) -> list[OccupiedTable]:
        ready = {(match.pk, match.attempt) for match in self.matches.values() if match.state == Match.State.READY}
        active = table_calls.active_calls(self.hall).order_by("table")
        calls = [call for call in active if (call.match_id, call.attempt) in ready]
        scores = scorepads.live_scores([self.matches[call.match_id] for call in calls])
        return [OccupiedTable(call, self.matches[call.match_id], scores.get(call.match_id)) for call in calls]

    @cached_property
    def queue(self) -> list[Match]:
        return [
            self.matches[queued.match] for queued in table_calls.load_queue(self.hall) if queued.match in self.matches
        ]

    @cached_property
    def pairings(self) -> list[TablePairing]:
        """The matches at tables, then each queued match that is next for all its entries."""
        pairings = [TablePairing(table.match, table.call.block) for table in self.seated]
        taken = {entry for match, _ in pairings for entry in table_calls.match_entries(match)}
        for match in self.queue:
            if taken.isdisjoint(entries := table_calls.match_entries(match)):
                pairings.append(TablePairing(match, None))
            taken.update(entries)
        return pairings

    @property
    def newest(self) -> OccupiedTable | None:
        return max(self.seated, key=lambda table: (table.call.called_at, table.call.pk), default=None)

    @property
    def free_tables(self) -> list[int]:
        taken = {number for table in (*self.seated, *self.neighbours) for number in table.call.block.tables}
        return sorted(set(range(1, self.hall.tables + 1)) - taken)

    @property
    def free_blocks(self) -> list[Block]:
        return join_into_blocks(self.free_tables)

    @property
    def block_size(self) -> int:
        return rooms.block_size(self.hall)

    @cached_property
    def halls(self) -> list[Hall]:
        """The halls of all the events in this room, including this one."""
        return rooms.halls_in_room(self.hall)

    @property
    def shared_with(self) -> list[Competition]:
        """The other events that use this room's tables and have not finished."""
        return rooms.other_events(self.hall, self.halls)

    @cached_property
    def neighbours(self) -> list[OccupiedTable]:
        """The tables at which other events in the room are playing, without their scores."""
        if not (others := [hall for hall in self.halls if hall != self.hall]):
            return []
        active = table_calls.calls_in_room(others).select_related("hall").order_by("table")
        calls = list(active.filter(match__state=Match.State.READY, match__attempt=F("attempt"), match__online=False))
        matches = matches_with_sides().in_bulk([call.match_id for call in calls])
        return [OccupiedTable(call, matches[call.match_id], None) for call in calls if call.match_id in matches]

    @cached_property
    def coming_round(self) -> int | None:
        """The number of the next round to be paired, or None if no round is left to pair."""
        if self._stage_in_rounds is None:
            return None
        made = advancement.last_round_number(self._stage_in_rounds)
        return None if self._stage_in_rounds.is_fully_drawn(made) else made + 1

    @cached_property
    def next_round(self) -> int | None:
        """`coming_round` if it can be paired now, and otherwise None."""
        return self.coming_round if self._stage_in_rounds and advancement.is_all_played(self._stage_in_rounds) else None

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
        return "Sitting out" if self.competition.format in (*TABLE_ROUNDS, *PROGRESSIVE) else "Bye"

    @cached_property
    def whereabouts(self) -> list[Whereabouts]:
        """Every player who is at a table, in the queue or resting, in order of name."""
        places: dict[int, Whereabouts] = {}
        picks = Pick.objects.filter(side__match__in=[table.match for table in self.seated if table.call.size > 1])
        boards = {(side, player): board for side, player, board in picks.values_list("side", "player", "board")}
        for match, table in [*self.pairings, *(TablePairing(match, None) for match in (*self.queue, *self.resting))]:
            for side in match.sides.all():
                against = join_with_and(other for other in match.sides.all() if other != side)
                for entry in (entry for entry in side.entries if not entry.withdrew_in):
                    partner = "".join(other.name for other in side.entries if other != entry)
                    for player in entry.players.all():
                        board = boards.get((side.pk, player.pk))
                        own = Block(table.table_for(board)) if table and board else table
                        places.setdefault(player.pk, Whereabouts(player, match, own, against, partner))
        return sorted(places.values(), key=lambda place: place.player.sort_key)

    @property
    def has_partners(self) -> bool:
        """Whether players have a new partner each round, as in a drive."""
        return any(place.partner for place in self.whereabouts)

    @cached_property
    def _stage_in_rounds(self) -> Stage | None:
        return self.competition.stages.filter(number=1, format__in=PAIRED_BY_ROUND).first()
