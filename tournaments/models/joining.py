"""Requests that wait for an organiser: a stranger's to join a club, and a captain's to add a player to a squad."""

from django.db import models
from django.db.models import Q
from django.utils import timezone

from tournaments.models.accounts import NAME_LENGTH, User
from tournaments.models.clubs import PHONE_LENGTH, Club, Player, Team
from tournaments.models.competitions import Competition

MESSAGE_LENGTH = 300


class JoinRequest(models.Model):
    """An account's latest request to join a club. Only organisers and the account itself can see it."""

    class State(models.TextChoices):
        PENDING = "pending"
        ACCEPTED = "accepted"
        DECLINED = "declined"
        #: The account cannot ask again, or use the joining link, until an organiser lifts the ban.
        BANNED = "banned"

    club = models.ForeignKey(Club, models.CASCADE, related_name="join_requests", db_index=False)
    user = models.ForeignKey(User, models.CASCADE, related_name="join_requests")
    state = models.CharField(max_length=16, choices=State, default=State.PENDING)
    #: The message, the phone number and the partner are erased when the request is answered.
    message = models.CharField(max_length=MESSAGE_LENGTH, blank=True)
    phone = models.CharField(max_length=PHONE_LENGTH, blank=True)
    #: The event that accepting the request also enters the person in.
    competition = models.ForeignKey(Competition, models.SET_NULL, null=True, blank=True, related_name="join_requests")
    #: The partner's name in an event for pairs, and the team's name in an event for teams.
    partner = models.CharField(max_length=NAME_LENGTH, blank=True)
    team_name = models.CharField(max_length=NAME_LENGTH, blank=True)
    asked_at = models.DateTimeField(default=timezone.now)
    answered_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(fields=["club", "user"], name="one_join_request_a_club")]

    def __str__(self) -> str:
        return f"{self.user} asked to join {self.club}"


class SquadRequest(models.Model):
    """A player whom a captain has registered, and who joins the squad if an organiser approves.

    It holds either a player from the club's list or the name of a new one. It is deleted when it is answered.
    """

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
