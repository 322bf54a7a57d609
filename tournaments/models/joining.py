"""Requests that wait for an organiser: a stranger's to join a club, and a captain's to add a player to a squad."""

from django.db import models
from django.db.models import Q
from django.utils import timezone

from tournaments.models.accounts import NAME_LENGTH, User
from tournaments.models.clubs import PHONE_LENGTH, Club, Player, Team

MESSAGE_LENGTH = 300


class JoinRequest(models.Model):
    """An account's latest request to join a club. Only organisers and the account itself can see it."""

    class State(models.TextChoices):
        PENDING = "pending"
        ACCEPTED = "accepted"
        DECLINED = "declined"
        #: The ban itself is a barred `FormerMember`, as for a member who was removed.
        BANNED = "banned"

    club = models.ForeignKey(Club, models.CASCADE, related_name="join_requests", db_index=False)
    user = models.ForeignKey(User, models.CASCADE, related_name="join_requests")
    state = models.CharField(max_length=16, choices=State, default=State.PENDING)
    #: The message and the phone number are erased when the request is answered.
    message = models.CharField(max_length=MESSAGE_LENGTH, blank=True)
    phone = models.CharField(max_length=PHONE_LENGTH, blank=True)
    asked_at = models.DateTimeField(default=timezone.now)
    answered_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(fields=["club", "user"], name="one_join_request_a_club")]

    def __str__(self) -> str:
        return f"{self.user} asked to join {self.club}"

    @property
    def notice_key(self) -> str:
        """The key of the organisers' notice, which is deleted once there is nothing left to answer."""
        return f"join-request:{self.pk}"


class SquadRequest(models.Model):
    """A player whom a captain has registered, and who joins the squad if an organiser approves.

    It holds either a player from the club's list or the name of a new one. It is deleted when it is answered.
    """

    #: The key of the notice that gives the captain the answer begins with this.
    ANSWER_KEY = "squad-answer:"

    team = models.ForeignKey(Team, models.CASCADE, related_name="squad_requests")
    player = models.ForeignKey(Player, models.CASCADE, null=True, blank=True, related_name="squad_requests")
    name = models.CharField(max_length=NAME_LENGTH, blank=True)
    asked_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["pk"]
        constraints = [
            models.CheckConstraint(
                condition=Q(player=None) & ~Q(name="") | Q(player__isnull=False, name=""),
                name="squad_request_names_one_player",
            )
        ]

    def __str__(self) -> str:
        return self.player.name if self.player else self.name

    @property
    def notice_key(self) -> str:
        return f"squad-request:{self.pk}"
