"""Ratings and their history. Every row here can be rebuilt from the results."""

from datetime import UTC, datetime
from decimal import ROUND_HALF_UP, Decimal
from typing import ClassVar, Self, TypeVar

from django.db import models
from django.db.models import Q

from tournaments.models.clubs import Player
from tournaments.models.jobs import Job

M = TypeVar("M", bound=models.Model)

#: Every result was played between these two times.
BEFORE_ALL_RESULTS, AFTER_ALL_RESULTS = datetime(1800, 1, 1, tzinfo=UTC), datetime(9000, 1, 1, tzinfo=UTC)


def round_rating(rating: float, places: int = 0) -> Decimal:
    """Round a rating as every page shows it. A half goes up, as it does in Django's `floatformat`."""
    return Decimal(str(rating)).quantize(Decimal(10) ** -places, ROUND_HALF_UP)


def rounded_change(before: float, after: float) -> int:
    """Subtract two ratings after rounding each, so that the figures on a page add up. 1500.4 to 1482.6 gives −17."""
    return int(round_rating(after) - round_rating(before))


class Pool(models.TextChoices):
    SINGLES = "singles"
    PAIRS = "pairs"


class Ledger(Job):
    """One version of a club's ratings. A long rebuild writes a draft beside the current ledger, and then swaps them."""

    class State(models.TextChoices):
        DRAFT = "draft"
        CURRENT = "current"
        #: A retired ledger has been replaced, and is waiting to be deleted.
        RETIRED = "retired"

    state = models.CharField(max_length=8, choices=State)
    #: The time and id of the earliest result from which this ledger needs replaying. The time is null if it is up to
    #: date.
    stale_from = models.DateTimeField(null=True, blank=True)
    stale_from_result = models.PositiveBigIntegerField(default=0)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["club", "state"], condition=~Q(state="retired"), name="one_ledger_a_state")
        ]

    def __str__(self) -> str:
        return f"The {self.state} ledger of {self.club}"


class InCurrentLedger(models.Manager[M]):
    def get_queryset(self) -> models.QuerySet[M]:
        return super().get_queryset().filter(ledger__state=Ledger.State.CURRENT)


class Rating(models.Model):
    """A player's current rating in one pool. The row exists once they have played a rated game in that pool."""

    ledger = models.ForeignKey(Ledger, models.CASCADE, related_name="+", db_index=False)
    player = models.ForeignKey(Player, models.CASCADE, related_name="ratings")
    pool = models.CharField(max_length=8, choices=Pool)
    value = models.FloatField()
    games = models.PositiveIntegerField()
    last_played_at = models.DateTimeField()

    objects: ClassVar[InCurrentLedger[Self]] = InCurrentLedger()
    in_any_ledger: ClassVar[models.Manager[Self]] = models.Manager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["ledger", "player", "pool"], name="one_rating_a_pool")]

    def __str__(self) -> str:
        return f"{self.player}, {self.value:.0f}"


class RatingChunk(models.Model):
    """A run of one player's rating changes in one pool, packed as `tournaments.ratings.changes` describes.

    With a row for each change, a rebuild would spend most of its time storing them. A player's chunks have ids that
    rise in the order of play.
    """

    ledger = models.ForeignKey(Ledger, models.CASCADE, related_name="+", db_index=False)
    player = models.ForeignKey(Player, models.CASCADE, related_name="rating_chunks", db_index=False)
    pool = models.CharField(max_length=8, choices=Pool)
    #: When the first and the last of its results were played, and the id of the last.
    starts_at = models.DateTimeField()
    ends_at = models.DateTimeField()
    last_result = models.PositiveBigIntegerField()
    changes = models.BinaryField()

    objects: ClassVar[InCurrentLedger[Self]] = InCurrentLedger()
    in_any_ledger: ClassVar[models.Manager[Self]] = models.Manager()

    class Meta:
        indexes = [
            models.Index(fields=["ledger", "ends_at", "last_result"], name="chunks_in_order"),
            # With an index on the player alone, SQLite would choose the other one, and read the whole ledger.
            models.Index(fields=["player", "ledger"], name="chunks_of_a_player"),
        ]

    def __str__(self) -> str:
        return f"{self.player}, {self.pool}, until {self.ends_at}"
