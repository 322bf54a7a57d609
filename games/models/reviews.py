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
    #: A `coach.Review` as plain values. It has seats and no names.
    findings = models.JSONField(null=True, blank=True)
    #: When it joined the queue, and then when its worker was last heard from.
    touched_at = models.DateTimeField()

    class Meta:
        ordering = ["pk"]
        indexes = [models.Index(fields=["touched_at"], condition=Q(state="waiting"), name="reviews_waiting")]
        constraints = [
            # So that reviews cannot take every process of a worker that also moves the bots.
            models.UniqueConstraint(fields=["state"], condition=Q(state="working"), name="one_review_at_a_time")
        ]

    def __str__(self) -> str:
        return f"Review of {self.game}"
