"""Results, the line-ups that played them, and players' reports of a score."""

import uuid
from datetime import date, datetime, time
from typing import Self
from zoneinfo import ZoneInfo

from django.db import models
from django.db.models import F, Q
from django.urls import reverse

from tournaments.models.accounts import User
from tournaments.models.clubs import Club, Player
from tournaments.models.competitions import Entry
from tournaments.models.imports import Import
from tournaments.models.matches import Match
from tournaments.pairing.match_rules import format_score, leader

#: Matches the unconfirmed friendlies. Queries must use this exact condition, or SQLite will not use the partial index
#: `results_to_confirm`.
AWAITING_AN_ANSWER = Q(status="reported") | Q(status="disputed")
#: The name under which `core.retries` counts the failures to process a result.
PROCESSING_JOB = "results.processing"


def start_of_day(day: date, time_zone: str) -> datetime:
    return datetime.combine(day, time(), ZoneInfo(time_zone))


class ResultQuerySet(models.QuerySet["Result"]):
    def counted(self) -> Self:
        """Return the results that count towards their matches: those that are final and from the current attempt."""
        return self.filter(status=Result.Status.STANDS, attempt=F("match__attempt"))


class Result(models.Model):
    """One game, or the total of several games between the same line-ups. Ratings change once for each result."""

    class Status(models.TextChoices):
        #: A live game that has not yet been checked against its match.
        OFFERED = "offered"
        #: One side has recorded this friendly. The other side has not answered (REPORTED) or has denied it (DISPUTED).
        REPORTED = "reported"
        DISPUTED = "disputed"
        #: Part of an import that has not yet been published, or is being undone.
        STAGED = "staged"
        #: The result is final, and counts.
        STANDS = "stands"
        #: The result was deleted, or another result has replaced it.
        CLEARED = "cleared"
        #: A live game that ended after its match had been decided.
        RECORD_ONLY = "record-only"

    class Source(models.TextChoices):
        PAPER = "paper"
        LIVE = "live"

    #: An idempotency key. Storing a second result with the same key changes nothing.
    key = models.CharField(max_length=80, default=uuid.uuid4)
    club = models.ForeignKey(Club, models.CASCADE, related_name="results", db_index=False)
    match = models.ForeignKey(Match, models.RESTRICT, null=True, blank=True, related_name="results")
    #: The `Match.attempt` that this result belongs to. A result from an earlier attempt no longer counts for the match,
    #: but stays rated.
    attempt = models.PositiveIntegerField(null=True, blank=True)
    source = models.CharField(max_length=16, choices=Source, default=Source.PAPER)
    status = models.CharField(max_length=16, choices=Status, default=Status.STANDS)
    rated = models.BooleanField(default=True)
    #: Results are rated in the order of this time. If `played_on` is set, this is the start of that day in the club's
    #: time zone.
    played_at = models.DateTimeField()
    #: The date of a result that was given no time. It stays the same in every time zone.
    played_on = models.DateField(null=True, blank=True)
    entered_by = models.ForeignKey(User, models.SET_NULL, null=True, blank=True, related_name="+")
    entered_at = models.DateTimeField(auto_now_add=True)
    #: False until a worker has applied this result to the competition and the ratings, and again after each correction.
    processed = models.BooleanField(default=False)
    #: The `played_at` with which this result was last rated. If that time is corrected, the ledger replays from the
    #: earlier of the two.
    rated_as_of = models.DateTimeField(null=True, blank=True)
    imported_by = models.ForeignKey(Import, models.SET_NULL, null=True, blank=True, related_name="results")

    objects = ResultQuerySet.as_manager()

    class Meta:
        ordering = ["played_at", "pk"]
        indexes = [
            models.Index(fields=["club", "played_at", "id"], name="results_in_order"),
            models.Index(fields=["club"], condition=Q(processed=False), name="results_to_process"),
            models.Index(fields=["club"], condition=AWAITING_AN_ANSWER, name="results_to_confirm"),
        ]
        constraints = [
            models.CheckConstraint(
                condition=Q(match=None, attempt=None) | Q(match__isnull=False, attempt__isnull=False),
                name="a_match_result_has_an_attempt",
            ),
            # With `unique=True`, PostgreSQL would keep a second index of the keys, which slows every import.
            models.UniqueConstraint(fields=["key"], name="result_keys_are_unique"),
        ]

    def __str__(self) -> str:
        return f"{' v '.join(map(str, self.sides.all()))}, {format_score(self.figures)}"

    def get_absolute_url(self) -> str:
        return reverse("results:result", args=[self.pk])

    @property
    def played(self) -> date | datetime:
        """The date, or the date and time, of play. Show and export this value, but order by `played_at`."""
        return self.played_on or self.played_at

    @played.setter
    def played(self, when: date | datetime) -> None:
        if isinstance(when, datetime):
            self.played_at, self.played_on = when, None
        else:
            self.played_at, self.played_on = start_of_day(when, self.club.time_zone), when

    @property
    def is_voided(self) -> bool:
        return self.match is not None and self.match.attempt != self.attempt

    @property
    def is_one_game(self) -> bool:
        """Whether it is a single game whose score in points is known. If it ended level, nobody has won a game."""
        points, games = self.points, sum(self.games)
        return points is not None and (games == 1 or (games == 0 and leader(points) is None))

    @property
    def points(self) -> list[int] | None:
        points = [side.points for side in self.sides.all()]
        return None if None in points else [each or 0 for each in points]

    @property
    def games(self) -> list[int]:
        return [side.games for side in self.sides.all()]

    @property
    def figures(self) -> list[int]:
        """The score as players would give it: the points of one game, and otherwise the games won."""
        return (self.is_one_game and self.points) or self.games

    @property
    def line_ups(self) -> list[list[int]]:
        return [[player.pk for player in side.line_up.all()] for side in self.sides.all()]


class ResultSide(models.Model):
    result = models.ForeignKey(Result, models.CASCADE, related_name="sides", db_index=False)
    position = models.PositiveSmallIntegerField()
    entry = models.ForeignKey(Entry, models.RESTRICT, null=True, blank=True, related_name="+")
    line_up: "models.ManyToManyField[Player, Appearance]" = models.ManyToManyField(
        Player, through="Appearance", related_name="result_sides"
    )
    games = models.PositiveSmallIntegerField()
    #: Points scored in the games, and hang jacks, where they were recorded.
    points = models.IntegerField(null=True, blank=True)
    hang_jacks = models.PositiveSmallIntegerField(null=True, blank=True)
    #: Hang jacks that are in the side's total for the match but in no particular game. They are stored on the match's
    #: last game.
    other_hang_jacks = models.PositiveSmallIntegerField(null=True, blank=True)

    class Meta:
        ordering = ["result_id", "position"]
        constraints = [models.UniqueConstraint(fields=["result", "position"], name="result_positions_are_unique")]

    def __str__(self) -> str:
        return " & ".join(player.name for player in self.line_up.all()) or str(self.entry)


class Appearance(models.Model):
    """Links a player to a line-up. A player who has any appearance cannot be deleted."""

    side = models.ForeignKey(ResultSide, models.CASCADE, related_name="appearances", db_index=False)
    player = models.ForeignKey(Player, models.RESTRICT, related_name="appearances")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["side", "player"], name="once_in_a_line_up")]

    def __str__(self) -> str:
        return str(self.player)


class Departure(models.Model):
    """A player who has left a team's squad. A card for a match played before then can still name them."""

    entry = models.ForeignKey(Entry, models.CASCADE, related_name="departures")
    player = models.ForeignKey(Player, models.CASCADE, related_name="departures")
    left_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"{self.player} left {self.entry}"


class Report(models.Model):
    """One side's report of a match's score. It counts for nothing until it becomes a `Result`."""

    match = models.ForeignKey(Match, models.CASCADE, related_name="reports")
    position = models.PositiveSmallIntegerField()
    score = models.JSONField()
    reported_by = models.ForeignKey(User, models.SET_NULL, null=True, blank=True, related_name="+")
    reported_at = models.DateTimeField(auto_now=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["match", "position"], name="one_report_a_side")]

    def __str__(self) -> str:
        return f"Report on {self.match}"
