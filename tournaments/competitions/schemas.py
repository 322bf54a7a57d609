"""The bodies and answers of the competition routes."""

from typing import Any, Literal

from ninja import Field, Schema

from tournaments.competitions.entries import MAX_ENTRIES
from tournaments.competitions.setup import Plan
from tournaments.errors import Invalid
from tournaments.models import Competition, Entry, Match
from tournaments.pairing.match_rules import MatchRule
from tournaments.web.api import Body, Count, Id


class NewCompetition(Body):
    name: str
    format: Competition.Format
    preset: str
    house_rules: dict[str, Any] | None = None
    entry_kind: Competition.EntryKind | None = Field(None, description="By default, whatever the first entry is.")
    best_of: Count | None = Field(None, description="An odd number; 1 by default.")
    race_to: Count | None = None
    seeding: Literal["rating", "random"] = Field("rating", description="For entries given no seed.")
    online: bool = False
    rated: bool = True

    def plan(self) -> Plan:
        if self.race_to is None:
            rule = MatchRule("best-of", 1 if self.best_of is None else self.best_of)
        elif self.best_of is None:
            rule = MatchRule("race-to", self.race_to)
        else:
            raise Invalid("Give best_of or race_to, not both.", "race_to")
        return Plan(
            **self.model_dump(include={"name", "format", "preset", "seeding", "online", "rated"}),
            house_rules=self.house_rules or {},
            entry_kind=self.entry_kind or "",
            match_rule=rule,
        )


class CompetitionOut(Schema):
    id: int
    club: str = Field(validation_alias="club.slug")
    name: str
    format: str
    state: Competition.State
    preset: str
    rules: dict[str, Any]
    entry_kind: str | None
    best_of: int | None
    race_to: int | None
    online: bool
    rated: bool
    champion: int | None = Field(validation_alias="champion_id")

    @staticmethod
    def resolve_entry_kind(competition: Competition) -> str | None:
        return competition.entry_kind or None

    @staticmethod
    def resolve_best_of(competition: Competition) -> int | None:
        return competition.match_length if competition.match_kind == "best-of" else None

    @staticmethod
    def resolve_race_to(competition: Competition) -> int | None:
        return competition.match_length if competition.match_kind == "race-to" else None


class NewEntry(Body):
    players: list[Id] = Field(max_length=50)
    name: str | None = None
    seed: int | None = Field(None, ge=1, le=MAX_ENTRIES, description="1 is the top.")


class EntryOut(Schema):
    id: int
    name: str
    players: list[int]
    seed: int | None

    @staticmethod
    def resolve_players(entry: Entry) -> list[int]:
        return [player.pk for player in entry.players.all()]


class MatchOut(Schema):
    id: int
    round: int
    label: str
    state: Match.State
    entries: list[int | None] = Field(description="Home first; null where undecided or a bye.")
    bye: bool
    games: list[int] | None = Field(description="In the order of `entries`.")
    winner: int | None = Field(validation_alias="winner_id")
    online: bool

    @staticmethod
    def resolve_entries(match: Match) -> list[int | None]:
        return [side.entry_id for side in match.sides.all()]

    @staticmethod
    def resolve_bye(match: Match) -> bool:
        return any(side.vacant for side in match.sides.all())


class PlaceOut(Schema):
    place: int
    entry: int = Field(validation_alias="entry.id")
    name: str = Field(validation_alias="entry.name")
