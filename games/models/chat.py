"""Chat lines at a table, and the flags that players raise about a game."""

from django.db import models
from django.db.models import Q

from games.models.tables import GUEST_NAME_LENGTH, Table, guest_label
from tournaments.models import Player, User

CHAT_LENGTH = 200
REASON_LENGTH = 1000


class ChatLine(models.Model):
    table = models.ForeignKey(Table, models.CASCADE, related_name="chat")
    #: A spectator's line has no seat, and is never shown to the players.
    seat = models.PositiveSmallIntegerField(null=True, blank=True)
    user = models.ForeignKey(User, models.CASCADE, null=True, blank=True, related_name="+")
    player = models.ForeignKey(Player, models.CASCADE, null=True, blank=True, related_name="+")
    guest_name = models.CharField(max_length=GUEST_NAME_LENGTH, blank=True)
    text = models.CharField(max_length=CHAT_LENGTH)
    said_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"{self.speaker}: {self.text}"

    @property
    def speaker(self) -> str:
        return str(self.player or self.user or guest_label(self.guest_name))


class Flag(models.Model):
    """A player's request that the club's organisers look at a game."""

    table = models.ForeignKey(Table, models.CASCADE, related_name="flags")
    game_number = models.PositiveSmallIntegerField()
    raised_by = models.ForeignKey(User, models.SET_NULL, null=True, blank=True, related_name="+")
    reason = models.CharField(max_length=REASON_LENGTH)
    raised_at = models.DateTimeField(auto_now_add=True)
    settled_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        ordering = ["pk"]
        indexes = [models.Index(fields=["table"], condition=Q(settled_at=None), name="flags_to_settle")]

    def __str__(self) -> str:
        return f"Flag on {self.table}"
