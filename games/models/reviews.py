"""The queue of game reviews, and their findings."""

from django.db import models
from django.db.models import Q

from games.models.history import Game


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
