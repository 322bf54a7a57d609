"""The queue of game reviews, their findings, and what they add to each player's accuracy."""

from django.db import models
from django.db.models import Q

from games.models.history import Game, Outing
from tournaments.models import Pool


class Review(models.Model):
    """The coach's work on a finished game."""

    class State(models.TextChoices):
        WAITING = "waiting"
        WORKING = "working"
        DONE = "done"
        FAILED = "failed"

    game = models.OneToOneField(Game, models.CASCADE, related_name="review")
    state = models.CharField(max_length=8, choices=State, default=State.WAITING)
    progress = models.FloatField(default=0)
    #: The coach's findings as plain values. They refer to players by seat number, never by name.
    findings = models.JSONField(null=True, blank=True)
    #: When the review was queued or, once it has begun, when its worker last reported progress.
    touched_at = models.DateTimeField()

    class Meta:
        ordering = ["pk"]
        indexes = [models.Index(fields=["touched_at"], condition=Q(state="waiting"), name="reviews_waiting")]
        constraints = [
            # This stops reviews from taking every process of a worker that also moves the bots.
            models.UniqueConstraint(fields=["state"], condition=Q(state="working"), name="one_review_at_a_time")
        ]

    def __str__(self) -> str:
        return f"Review of {self.game}"


class SeatAccuracy(models.Model):
    """What one seat's own decisions gave up in a rated game.

    It reaches its player only through the outing, so it follows a merge or an erasure.
    """

    outing = models.OneToOneField(Outing, models.CASCADE, related_name="accuracy")
    pool = models.CharField(max_length=8, choices=Pool)
    #: These three fields are an `engine.bots.coach.accuracy.Tally`, and `by_kind` has one for each kind of decision.
    decisions = models.PositiveSmallIntegerField()
    cost = models.FloatField()
    squares = models.FloatField()
    by_kind = models.JSONField()

    def __str__(self) -> str:
        return f"Accuracy in outing {self.outing_id}"
