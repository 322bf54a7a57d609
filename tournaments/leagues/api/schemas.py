from datetime import date, datetime, time
from typing import Annotated, Any, Literal

from ninja import Field, Schema
from pydantic import WithJsonSchema

from core.api import Body, Count, Id, RefusalOut
from tournaments.competitions.api.schemas import CompetitionState, NewCompetition
from tournaments.leagues.late_results.outstanding import Line, Status
from tournaments.leagues.seasons import MAX_DIVISIONS
from tournaments.leagues.series import MAX_COMPETITIONS
from tournaments.models import Competition, Season, Series

#: This length limit is deliberately loose. Each name is later checked against its own limit, with a clearer message.
Name = Annotated[str, Field(max_length=1000)]

#: A time of day in the season's zone. OpenAPI's own `time` format is not used, because it requires an offset.
TimeOfDay = Annotated[time, WithJsonSchema({"type": "string", "pattern": r"^([01][0-9]|2[0-3]):[0-5][0-9]"})]


class SeasonSettings(Body):
    weekday: Count | None = Field(None, description="The match night: 0 is Monday. By default, that of `starts_on`.")
    match_time: TimeOfDay | None = Field(None, description="20:00 by default. Online, when each window opens.")
    time_zone: Name | None = Field(None, description="By default the club's.")
    weeks: Count | None = Field(None, description="The match nights available, not counting blank weeks.")
    blank_weeks: list[date] | None = Field(None, max_length=200, description="A date in each week with no matches.")
    has_cup: bool | None = None
    movers: Count | None = Field(None, description="How many go up and down; 2 by default.")
    window_days: Count | None = None
    grace_minutes: Count | None = None
    at_deadline: Season.Deadline | None = None
    squad_limit: Count | None = None
    rating_cap: Count | None = None
    transfers: bool | None = None
    approves_players: bool | None = Field(None, description="Whether a captain's new player waits for an organiser.")
    reminds_captains: bool | None = Field(None, description="Whether a missing result is chased; true by default.")
    result_days: Count | None = Field(None, description="A result is late after this many days; 3 by default.")
    result_from: Season.Sender | None = Field(None, description="Who is at fault if it is late; `home` by default.")
    late_deduction: Count | None = Field(None, description="What a late result costs; nothing by default.")

    def settings(self, *more: str) -> dict[str, Any]:
        """Return the settings that were sent, and any sent fields named in `more`.

        A null removes `weeks`, `squad_limit`, `rating_cap` or `late_deduction`, and is ignored for any other setting.
        """
        given = self.model_dump(include={*SeasonSettings.model_fields, *more}, exclude_unset=True)
        limits = ("weeks", "squad_limit", "rating_cap", "late_deduction")
        return {name: value for name, value in given.items() if value is not None or name in limits}


class NewSeason(NewCompetition, SeasonSettings):
    """A season takes a competition's match settings. `qualifiers` is the size of each division's play-offs."""

    league: Name = Field(description="The league's name. A new name creates a league.")
    starts_on: date
    format: Literal[Competition.Format.OWN_FIXTURES] = Competition.Format.OWN_FIXTURES
    legs: Count | None = Field(2, description="2, the default, is home and away.")
    divisions: list[Name] = Field(
        ["Division 1"], min_length=1, max_length=MAX_DIVISIONS, description="Their names, top division first."
    )


class SeasonChange(SeasonSettings):
    name: Name | None = None
    starts_on: date | None = None


class NewDivision(Body):
    name: Name = ""


class DivisionOut(Schema):
    id: int = Field(description="A competition's id: its entries, matches and standings are that competition's.")
    name: str = Field(validation_alias="division")
    level: int
    state: CompetitionState


class SeasonOut(Schema):
    id: int
    league: str = Field(validation_alias="league.name")
    name: str
    state: Literal["draft", "running", "closed"]
    previous: int | None = Field(validation_alias="previous_id")
    divisions: list[DivisionOut]
    cup: int | None
    starts_on: date
    weekday: int
    match_time: TimeOfDay
    time_zone: str
    weeks: int | None
    blank_weeks: list[date]
    has_cup: bool
    movers: int
    window_days: int
    grace_minutes: int
    at_deadline: Season.Deadline
    squad_limit: int | None
    rating_cap: int | None
    transfers: bool
    approves_players: bool
    reminds_captains: bool
    result_days: int
    result_from: Season.Sender
    late_deduction: int | None

    @staticmethod
    def resolve_cup(season: Season) -> int | None:
        return season.cup.pk if season.cup else None


class OutstandingOut(Schema):
    match: int = Field(validation_alias="match.pk")
    status: Status
    entries: list[int | None] = Field(description="Home first.")
    starts_at: datetime | None = Field(validation_alias="match.starts_at")
    due_by: datetime | None = Field(description="When a missing result is late, or an unconfirmed one stands.")
    reminded_at: datetime | None
    deductions: list[int] = Field(description="The ids of the deductions that stand for this match's lateness.")

    @staticmethod
    def resolve_entries(line: Line) -> list[int | None]:
        return [side.entry_id for side in line.match.sides.all()]

    @staticmethod
    def resolve_deductions(line: Line) -> list[int]:
        return [deduction.pk for deduction in line.deductions]


class RemindedOut(Schema):
    reminded: int = Field(description="How many people were told. That needs an account or a phone's notices.")


class FixtureOut(Schema):
    division: int
    entries: list[int | None] = Field(description="Home first. A null is a week off.")


class WeekOut(Schema):
    starts_at: datetime
    kind: Literal["league", "cup", "play-offs"]
    round: int
    fixtures: list[FixtureOut]


class TooFewWeeks(RefusalOut):
    weeks_needed: int | None = None


class NextDivision(Body):
    entry: Id
    level: Count | None = Field(description="Its division next season, 1 being the top. Null if it leaves.")


class NextDivisionOut(Schema):
    entry: int
    level: int | None = Field(description="Its division next season, 1 being the top. Null if it leaves.")
    level_with: list[int] = Field(
        description="Entries tied with this one across a promotion line. If there are any, `level` goes only by seed."
    )


class Closing(Body):
    next_name: Name = Field("", description="If given, the next season is created as a draft with this name.")
    starts_on: date | None = Field(None, description="By default 52 weeks on.")
    moves: list[NextDivision] = Field([], max_length=1000, description="These overrule the tables.")


class ClosedOut(Schema):
    id: int
    next: int | None


class EntryChange(Body):
    venue: Name = Field(description="The venue's name. A new name creates a venue, and an empty name removes it.")


class Rescheduling(Body):
    starts_at: datetime | None = Field(None, description="A time with no zone is in the season's time zone.")
    venue: Name | None = None
    anyway: bool = Field(False, description="Move the match even if its venue or a side is already booked.")


class Times(Body):
    times: list[datetime] = Field(max_length=20)


class ProposalOut(Schema):
    id: int
    at: datetime
    position: int = Field(description="The side that offered it: 0 is home.")


class SeriesBody(Body):
    name: Name
    competitions: list[Id] = Field([], max_length=MAX_COMPETITIONS)
    place_points: list[Count] = Field([], max_length=256)
    per_game: Count = 0
    attendance: Count = 0
    best: Count | None = None
    adds_up: Series.AddsUp | None = Field(None, description="Add each player's figure from each event's table.")


class SeriesOut(Schema):
    id: int
    name: str
    competitions: list[int]
    place_points: list[int]
    per_game: int
    attendance: int
    best: int | None
    adds_up: str | None

    @staticmethod
    def resolve_adds_up(series: Series) -> str | None:
        return series.adds_up or None

    @staticmethod
    def resolve_competitions(series: Series) -> list[int]:
        return [competition.pk for competition in series.competitions.all()]


class TotalOut(Schema):
    place: int
    player: int
    points: int
