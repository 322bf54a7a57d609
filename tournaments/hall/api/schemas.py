from datetime import datetime
from typing import Literal

from ninja import Field, Schema

from core.api import Body, Count, Id
from tournaments.competitions.api.schemas import EntryOut, NeedsChoice, Text
from tournaments.hall import rooms, table_calls
from tournaments.hall.desk import MAX_TABLES
from tournaments.hall.floor import OccupiedTable
from tournaments.models import Hall


class HallSettings(Body):
    tables: Count = Field(description="How many tables the room has, for all the events that share it.")
    minutes: Count | None = Field(None, description="A match's time limit. By default there is no timer.")
    check_in_open: bool = Field(True, description="Whether players can check in by their private links.")


class HallOut(Schema):
    competition: int = Field(validation_alias="competition_id")
    tables: int
    tables_per_match: int
    minutes: int | None
    check_in_open: bool
    held: bool = Field(description="No new match is being called.")
    shared_with: list[int] = Field(description="The other unfinished competitions that use these tables.")

    @staticmethod
    def resolve_tables_per_match(hall: Hall) -> int:
        return rooms.block_size(hall)

    @staticmethod
    def resolve_shared_with(hall: Hall) -> list[int]:
        return [event.pk for event in rooms.other_events(hall, rooms.halls_in_room(hall))]


class SharedRoom(Body):
    event: Id = Field(description="The competition whose room this one joins.")


class CallOut(Schema):
    match: int = Field(validation_alias="match.pk")
    competition: int = Field(validation_alias="call.hall_id")
    entries: list[int]
    tables: list[int] = Field(description="In a team match, the hall's number for each of the match's own tables.")
    started_at: datetime = Field(validation_alias="call.started_at")
    ends_at: datetime | None = Field(validation_alias="call.ends_at", description="When its time is, or was, up.")
    time_called: bool

    @staticmethod
    def resolve_entries(table: OccupiedTable) -> list[int]:
        return [entry.pk for entry in table_calls.match_entries(table.match)]

    @staticmethod
    def resolve_tables(table: OccupiedTable) -> list[int]:
        return list(table.call.block.tables)

    @staticmethod
    def resolve_time_called(table: OccupiedTable) -> bool:
        return table.call.time_called_at is not None


class MatchNoteOut(Schema):
    match: int = Field(validation_alias="match.pk")
    reason: str = Field(validation_alias="text")


class BoardOut(Schema):
    held: bool
    calls: list[CallOut] = Field(description="This competition's matches that are at tables, in order of table.")
    other_calls: list[CallOut] = Field(description="Those of the competitions that share the room.")
    free_tables: list[int]
    queue: list[MatchNoteOut] = Field(description="In order. `reason` is empty if the match waits only for a table.")
    delays: list[MatchNoteOut] = Field(description="The matches that others are waiting for.")
    sitting_out: list[int] = Field(description="The entries that have a bye in a round that is paired and in play.")
    next_round: int | None = Field(description="The round that can be paired now.")


class TableChoice(Body):
    table: Count = Field(description="For a team match, the first table of the block.")
    swap: bool = Field(False, description="If another match has exactly those tables, give it this match's old ones.")


class TimeCall(Body):
    matches: list[Id] | None = Field(None, max_length=MAX_TABLES, description="By default, all that are at tables.")


class TablePin(Body):
    table: Count | None = Field(description="Null unpins the entry.")


class DeskEntryOut(EntryOut):
    checked_in: bool
    pinned_table: int | None


class SingleOut(Schema):
    id: int
    player: int = Field(validation_alias="player_id")
    name: str = Field(validation_alias="player.name")
    checked_in: bool


class ListedEntryOut(DeskEntryOut):
    paid: bool


class ListedSingleOut(SingleOut):
    paid: bool


class DeskOut(Schema):
    entries: list[ListedEntryOut]
    singles: list[ListedSingleOut] = Field(description="In an event for pairs, the players who have no partner yet.")


class SingleCheckIn(Body):
    checked_in: bool
    paid: bool | None = Field(None, description="The desk's Paid switch. With a fee, it records whatever is unpaid.")

    def marks(self) -> dict[str, bool]:
        return self.model_dump(include={"checked_in", "paid"}, exclude_none=True)


class CheckIn(SingleCheckIn):
    interrupt: bool = Field(False, description="Let an absent entry join late although that stops a match in play.")


class Arrival(Body):
    names: Text = Field(description="A player, “Ann Lee & Bo King”, or a team or one of its players.")
    who: list[Id | Literal["new"] | None] = Field(
        [], max_length=2, description="For each name that was asked about, a candidate's id, or `new`."
    )
    interrupt: bool = Field(False, description="After the draw: go ahead although it stops a match that is in play.")


class ArrivalOut(Schema):
    id: int = Field(description="The id of the entry, or else of the single.")
    entry: DeskEntryOut | None = None
    single: SingleOut | None = None


class CandidateOut(Schema):
    id: int
    name: str


class NeedsName(NeedsChoice):
    position: int | None = Field(None, description="Which name is unclear, from 0. Answer at that position of `who`.")
    candidates: list[CandidateOut] = Field([], description="The players, or the teams, that it could mean.")
