from dataclasses import fields, replace
from datetime import datetime
from typing import Annotated, Any, Literal

from ninja import Field, Schema
from pydantic import BeforeValidator, StrictInt

from core.api import Body, Count, Id, RefusalOut
from core.errors import Invalid
from tournaments.competitions.details import DETAILS
from tournaments.competitions.progress.later_matches import Later
from tournaments.competitions.setup import CompetitionSettings
from tournaments.competitions.standings.placings import Placing
from tournaments.models import Competition, Entry, Match
from tournaments.models.competitions import DESCRIPTION_LENGTH, VENUE_LENGTH
from tournaments.pairing.formats import KNOCKOUTS, MAX_ENTRIES, Options
from tournaments.pairing.match_rules import MatchRule
from tournaments.pairing.ranking.schemes import READY_MADE, Scheme
from tournaments.pairing.ranking.tie_breaks import CRITERIA

#: OpenAPI names an enum after its class, so `Competition.State` would collide with `Match.State`.
CompetitionState = Annotated[str, Field(json_schema_extra={"enum": list(Competition.State.values)})]
#: This limit is deliberately loose. A long name must reach `clean_name`, whose message gives the real limit.
Text = Annotated[str, Field(max_length=1000)]
PlayerIds = Annotated[list[int], BeforeValidator(lambda players: [player.pk for player in players])]
_EMPTY_AS_NULL = BeforeValidator(lambda value: str(value) if value else None)


class TablePoints(Body):
    win: Count | None = None
    draw: Count | None = None
    loss: Count | None = None
    per_game: Count | None = None
    aggregate_bonus: Count | None = None
    bye_games: tuple[Count, Count] | None = Field(None, description="For and against.")
    walkover_games: tuple[Count, Count] | None = None
    bye_points: tuple[StrictInt, StrictInt] | None = Field(None, description="By default, the entry's own averages.")
    walkover_points: tuple[StrictInt, StrictInt] | None = None
    double_forfeit_games: tuple[Count, Count] | None = None
    bye_counts_as: Literal["win", "draw", "loss"] | None = None
    bye_averages: bool | None = None


class SchemeBody(Body):
    points: TablePoints | None = Field(None, description="By default 2 for a win and 1 for a draw.")
    rank_by: list[Annotated[str, Field(max_length=40)]] | None = Field(
        None, max_length=20, description=f"In order, from: {', '.join(CRITERIA)}."
    )
    rounds: Count | None = Field(None, description="In a round robin, everyone plays exactly this many matches.")

    def applied_to(self, scheme: Scheme) -> Scheme:
        scheme = replace(scheme, **self.points.model_dump(exclude_none=True)) if self.points else scheme
        return scheme if self.rank_by is None else replace(scheme, rank_by=tuple(self.rank_by))


class SchemeChange(SchemeBody):
    later: Later | None = None


class DetailsBody(Body):
    starts_at: datetime | None = Field(None, description="A time with no offset is in the club's time zone.")
    venue: str | None = Field(None, max_length=VENUE_LENGTH)
    description: str | None = Field(None, max_length=DESCRIPTION_LENGTH, description="Plain text.")
    entries_close_at: datetime | None = Field(None, description="From then on, only organisers can add entries.")
    closes_at: datetime | None = Field(
        None, description="When a duplicate against bots ends. By default, it ends when every entry has played."
    )

    def details(self) -> dict[str, Any]:
        """Return the details that were sent. Null clears one."""
        sent = self.model_dump(include={*DETAILS, "closes_at"}, exclude_unset=True)
        return sent | {name: sent[name] or "" for name in ("venue", "description") if name in sent}


class CompetitionChange(DetailsBody):
    name: Text | None = None


class NewCompetition(SchemeBody, DetailsBody):
    name: Text
    format: Competition.Format
    scheme: Literal["caribbean", "yorkshire", "don"] | None = Field(
        None, description="A ready-made scheme, which supplies the preset, target, kind of match and table."
    )
    preset: Text | None = Field(None, description="`other` is a game that the site does not know, for scores only.")
    game_name: Text = Field("", description="With the preset `other`: what the club calls its game.")
    house_rules: dict[Text, Any] | None = Field(None, max_length=50)
    entry_kind: Competition.EntryKind | None = Field(None, description="By default, whatever the first entry is.")
    best_of: Count | None = Field(None, description="An odd number. The default match is the best of 1.")
    race_to: Count | None = None
    games: Count | None = Field(None, description="A set number of games, all played. The match may be drawn.")
    hands: Count | None = Field(None, description="A set number of hands with no target, scored by points.")
    timed: bool = False
    seeding: Literal["rating", "random"] = Field("rating", description="For entries given no seed.")
    online: bool = False
    rated: bool = True

    deals: Count | None = Field(None, description="In a duplicate, which is always online and unrated; 8 by default.")
    against: Literal["bots", "entries"] | None = Field(None, description="In a duplicate; `bots` by default.")

    third_place: bool | None = None
    plate: bool | None = None
    legs: Count | None = Field(None, description="2 plays a round robin home and away.")
    groups: Count | None = None
    qualifiers: Count | None = Field(None, description="From each group, for a knockout that follows.")
    places: tuple[Count, Count] | None = Field(None, description="Or the first and last qualifying places overall.")
    consolation: bool | None = None
    tables: Count | None = Field(None, description="How many tables play at once in a team match.")
    cap: Count | None = Field(None, description="Entries beyond this go on a waiting list.")
    confirm_hours: Count | None = Field(None, description="An unanswered report stands after this long; 24 by default.")
    turn_seconds: int | None = Field(None, description="For each turn of a live game: 30 by default, 0 for no clock.")
    reserve_seconds: int | None = Field(None, description="Extra time to use over a whole game; 120 by default.")

    def plan(self) -> CompetitionSettings:
        ready = READY_MADE.get(self.scheme or "")
        lengths = {"best-of": self.best_of, "race-to": self.race_to, "games": self.games, "hands": self.hands}
        lengths["timed"] = self.timed or None
        rules = [MatchRule(kind, int(length)) for kind, length in lengths.items() if length is not None]
        if len(rules) > 1:
            raise Invalid("Give only one of best_of, race_to, games, hands and timed.", rules[1].kind.replace("-", "_"))
        if not (preset := self.preset or (ready and ready.preset)):
            raise Invalid("Give a preset, or a scheme that has one.", "preset")
        self._check_nothing_is_ignored()
        target = {"target": ready.target} if ready and ready.preset == preset else {}
        return CompetitionSettings(
            **self.model_dump(include={"name", "format", "game_name", "seeding", "online", "rated"}),
            **self.details(),
            preset=preset,
            house_rules=target | (self.house_rules or {}),
            entry_kind=self.entry_kind or "",
            match_rule=rules[0] if rules else ready.match_rule if ready else MatchRule(),
            options=Options(**self.model_dump(include={field.name for field in fields(Options)}, exclude_none=True)),
            scheme=self.applied_to(ready.scheme if ready else Scheme()),
        )

    def _check_nothing_is_ignored(self) -> None:
        """Refuse settings that would have no effect. Only here can a value that was sent be told from a default."""
        if self.format in KNOCKOUTS and (self.points or self.rank_by):
            raise Invalid("A knockout has no table.", "points" if self.points else "rank_by")
        if self.hands and "target" in (self.house_rules or {}):
            raise Invalid("A match of hands has no target.", "house_rules")
        if self.timed and (self.turn_seconds or self.reserve_seconds):
            raise Invalid("A timed match is played with real cards, so it has no clock for each turn.", "timed")
        if self.turn_seconds == 0 and self.reserve_seconds:
            raise Invalid("A game with no clock has no reserve.", "reserve_seconds")


class CompetitionOut(Schema):
    id: int
    club: str = Field(validation_alias="club.slug")
    name: str
    format: str
    state: CompetitionState
    starts_at: datetime | None
    venue: str
    description: str
    entries_close_at: datetime | None
    closes_at: datetime | None
    deals: int | None = Field(validation_alias="options.deals")
    against: str | None = Field(validation_alias="options.against")
    takes_entries: bool = Field(description="Members may enter themselves now.")
    preset: str
    game_name: Annotated[str | None, _EMPTY_AS_NULL]
    rules: dict[str, Any]
    entry_kind: Annotated[str | None, _EMPTY_AS_NULL]
    match_kind: str = Field(description="best-of, race-to, games, hands or timed.")
    match_length: int
    options: Options
    scheme: Scheme
    online: bool
    rated: bool
    champion: int | None = Field(validation_alias="champion_id")


class Newcomer(Body):
    players: list[Id] = Field([], max_length=50, description="For a new team, the first is its captain.")
    name: Text | None = Field(None, description="For a team, this finds or makes the club's team of that name.")
    team: Id | None = None
    interrupt: bool = Field(False, description="After the draw: go ahead although it stops a match that is in play.")


class NewEntry(Newcomer):
    seed: int | None = Field(None, ge=1, le=MAX_ENTRIES, description="1 is the top. Only before the draw.")


class Replacement(Newcomer):
    later: Later | None = None


class NewName(Body):
    name: Text = Field(description="Empty lets a player or a pair go by the players' names.")


class EntryOut(Schema):
    id: int
    name: str
    players: PlayerIds
    team: int | None = Field(validation_alias="team_id")
    seed: int | None
    group: int
    waiting: bool
    absent: bool = Field(description="Kept out of the draw until it is admitted.")
    withdrawn: Annotated[bool, BeforeValidator(bool)] = Field(validation_alias="withdrew_in")

    @staticmethod
    def resolve_waiting(entry: Entry) -> bool:
        return entry.waiting and not entry.absent


class MatchOut(Schema):
    id: int
    stage: int = Field(validation_alias="stage.number", description="From 4 on, a play-off between level entries.")
    group: int = Field(description="0 is a match between entries of two groups.")
    bracket: Match.Bracket
    round: int = Field(description="Counted within its stage and bracket.")
    label: str
    state: Match.State
    outcome: Annotated[Match.Outcome | None, _EMPTY_AS_NULL]
    entries: list[int | None] = Field(description="Home first; null where undecided or a bye.")
    partners: list[int | None] = Field(description="In a drive, each side's second entry.")
    bye: bool
    games: list[int] | None = Field(description="In the order of `entries`.")
    points: list[int] | None = Field(description="Where they were recorded. They are the score of a match of hands.")
    winner: int | None = Field(validation_alias="winner_id")
    online: bool
    waiting_for_table: bool = Field(description="The site is full. Its table opens by itself when there is room.")
    starts_at: datetime | None
    opens_at: datetime | None = Field(description="With `due_by`, the window of a season's online match.")
    due_by: datetime | None
    postponed: bool
    venue: Annotated[str | None, _EMPTY_AS_NULL]

    @staticmethod
    def resolve_entries(match: Match) -> list[int | None]:
        return [side.entry_id for side in match.sides.all()]

    @staticmethod
    def resolve_partners(match: Match) -> list[int | None]:
        return [side.partner_id for side in match.sides.all()]

    @staticmethod
    def resolve_bye(match: Match) -> bool:
        return any(side.vacant and not side.forfeited and side.source != "again" for side in match.sides.all())


class NeedsChoice(RefusalOut):
    affected: list[int] = Field([], description="The matches that `later` or `interrupt` must decide about.")


class Groups(Body):
    groups: list[Annotated[list[Id], Field(max_length=MAX_ENTRIES)]] = Field(
        max_length=256, description="The entries of the first group, of the second, and so on."
    )


class NewRound(Body):
    number: Count
    at_dead_end: Literal["rematch", "finish"] | None = Field(None, description="Used if no pairing avoids a rematch.")


class RoundOut(Schema):
    id: int = Field(description="The round's number.")
    number: int
    matches: list[MatchOut]


class NewFixture(Body):
    round: Count
    entries: list[Id | None] = Field(max_length=2, description="Home first. One alone has a bye.")
    starts_at: datetime | None = None
    anyway: bool = Field(False, description="Add it although a side or the venue has another match then.")


class TieOut(Schema):
    group: int = Field(description="0 is the table of all the groups together.")
    place: int = Field(description="The highest place at stake.")
    entries: list[int]
    holds_up_knockout: bool = Field(description="The tie spans the qualifying line, so the knockout waits for it.")


class TieDecision(Body):
    entries: list[Id] = Field(max_length=MAX_ENTRIES, description="All who share the place, in the order chosen.")
    play_off: bool = Field(False, description="Let a knockout between them decide their order instead.")
    later: Later | None = None


class NewDeduction(Body):
    points: Count = Field(description="Deducted from the criterion that the table ranks by first.")
    reason: Text
    later: Later | None = None


class DeductionOut(Schema):
    id: int
    points: int
    reason: str


class LineUps(Body):
    entry: Id
    tables: list[Annotated[list[Id], Field(max_length=2)]] = Field(
        max_length=12, description="The players at each table, in order."
    )


class TeamBody(Body):
    name: Text
    squad: list[Id] = Field([], max_length=50)
    captain: Id | None = None


class TeamOut(Schema):
    id: int
    name: str
    squad: PlayerIds
    captain: int | None = Field(validation_alias="captain_id")


class PlaceOut(Schema):
    place: int
    entry: int
    name: str
    still_in: bool = Field(description="The entry is still in a knockout, so its place is not yet known.")
    played: int | None = Field(None, description="This and the rest are null for a knockout's places.")
    by_the_match: bool | None = Field(None, description="Whether unequal groups are ranked by averages per match.")
    points: float | None = None
    wins: int | None = None
    games_for: int | None = None
    games_against: int | None = None
    game_difference: int | None = None
    game_points_for: int | None = None
    game_point_difference: int | None = None
    hang_jacks_for: int | None = None
    hang_jacks_against: int | None = None
    buchholz: float | None = None
    sonneborn_berger: float | None = None
    matchpoints: float | None = Field(None, description="In a duplicate, on the deals that the caller may see.")
    share: float | None = Field(None, description="The share of the possible matchpoints, from 0 to 1.")
    split_by: str | None = Field(
        None, description="The criterion, `play_off` or `organiser` that put it below the entry above."
    )


def serialize_placing(placing: Placing) -> dict[str, Any]:
    entry, row, table = placing.entry, placing.ranked, placing.table
    basics = {"place": placing.place, "entry": entry.id, "name": entry.name, "still_in": placing.still_in}
    if own := placing.duplicate:
        return basics | {"played": own.played, "matchpoints": own.matchpoints, "share": own.share}
    if row is None or table is None:
        return basics
    figures = {name: table.total(entry.id, name) for name in CRITERIA if not CRITERIA[name].among_tied}
    split_by = row.split.criterion if row.split else placing.decided_by or None
    counts = {"played": len(row.record.matches), "by_the_match": table.by_the_match}
    return basics | figures | counts | {"split_by": split_by}
