"""The two ways to find an opponent: a challenge to one member, and a search for anyone who wants the same game."""

from django.db import models
from django.db.models import F, Q
from django.urls import reverse
from django.utils import timezone

from games.models.tables import GUEST_KEY_LENGTH, GUEST_NAME_LENGTH, Table
from tournaments.models import Membership, User
from tournaments.pairing.clocks import Clock


class Challenge(models.Model):
    """One member's offer of a game to another. It is deleted when either of them leaves the club."""

    class State(models.TextChoices):
        OPEN = "open"
        ACCEPTED = "accepted"
        DECLINED = "declined"
        #: The opponent declined, and takes no more challenges from this challenger.
        BLOCKED = "blocked"
        WITHDRAWN = "withdrawn"
        EXPIRED = "expired"

    challenger = models.ForeignKey(Membership, models.CASCADE, related_name="challenges_made")
    opponent = models.ForeignKey(Membership, models.CASCADE, related_name="challenges_received")
    preset = models.CharField(max_length=32)
    rated = models.BooleanField(default=False)
    turn_seconds = models.PositiveIntegerField(default=0)
    reserve_seconds = models.PositiveIntegerField(default=0)
    state = models.CharField(max_length=16, choices=State, default=State.OPEN)
    table = models.ForeignKey(Table, models.SET_NULL, null=True, blank=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)
    expires_at = models.DateTimeField()
    ended_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        ordering = ["pk"]
        indexes = [models.Index(fields=["expires_at"], condition=Q(state="open"), name="open_challenges")]
        constraints = [
            models.UniqueConstraint(
                fields=["challenger", "opponent"], condition=Q(state="open"), name="one_open_challenge_a_pair"
            ),
            models.CheckConstraint(condition=~Q(challenger=F("opponent")), name="nobody_challenges_themselves"),
        ]

    def __str__(self) -> str:
        return f"Challenge {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("games:challenge", args=[self.pk])

    @property
    def clock(self) -> Clock:
        return Clock(self.turn_seconds, self.reserve_seconds)

    @property
    def is_open(self) -> bool:
        return self.state == self.State.OPEN and self.expires_at > timezone.now()


class Seek(models.Model):
    """Someone's wait for other people who want the same game."""

    user = models.OneToOneField(User, models.CASCADE, null=True, blank=True, related_name="+")
    guest = models.CharField(max_length=GUEST_KEY_LENGTH, blank=True)
    guest_name = models.CharField(max_length=GUEST_NAME_LENGTH, blank=True)
    preset = models.CharField(max_length=32)
    started_at = models.DateTimeField(default=timezone.now)
    #: When the person's page last asked for news. Nobody is seated unless that was moments ago.
    seen_at = models.DateTimeField(default=timezone.now)
    #: The table that has been found.
    table = models.ForeignKey(Table, models.CASCADE, null=True, blank=True, related_name="seeks")

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(fields=["guest"], condition=~Q(guest=""), name="one_seek_a_guest")]

    def __str__(self) -> str:
        return f"A search for {self.preset}"
