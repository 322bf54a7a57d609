"""Models for an event that is played in one room, on numbered tables."""

from datetime import datetime, timedelta

from django.db import models
from django.db.models import Q
from django.utils import timezone

from tournaments.models.clubs import Player
from tournaments.models.competitions import Competition
from tournaments.models.matches import Match
from tournaments.pairing.table_queue import Block


class Hall(models.Model):
    competition = models.OneToOneField(Competition, models.CASCADE, primary_key=True, related_name="hall")
    #: How many tables the room has. They are numbered from 1.
    tables = models.PositiveSmallIntegerField()
    #: The time limit for a match, counted from when it is called to a table.
    minutes = models.PositiveSmallIntegerField(null=True, blank=True)
    #: Whether players can check themselves in, by their private links.
    check_in_open = models.BooleanField(default=True)
    #: While this is true, no new match is called to a table, for example during a break.
    held = models.BooleanField(default=False)
    #: The latest event that "Same as last time" created from this one.
    next_event = models.ForeignKey(Competition, models.SET_NULL, null=True, blank=True, related_name="+")
    #: Halls that have the same value here are in one room, and share its tables. It is null if no other event does.
    room = models.UUIDField(null=True, blank=True, db_index=True)

    def __str__(self) -> str:
        return f"The hall of {self.competition}"


class Single(models.Model):
    """Someone who has come to a pairs event alone, and waits for the blind draw."""

    hall = models.ForeignKey(Hall, models.CASCADE, related_name="singles")
    player = models.ForeignKey(Player, models.CASCADE, related_name="+")
    #: False for someone who came alone last time, and is expected again.
    checked_in = models.BooleanField(default=True)
    paid = models.BooleanField(default=False)

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(fields=["hall", "player"], name="alone_once")]

    def __str__(self) -> str:
        return str(self.player)


class Call(models.Model):
    """Records that a match was called to a table, or a team match to a block of tables, and when it left."""

    hall = models.ForeignKey(Hall, models.CASCADE, related_name="calls")
    match = models.ForeignKey(Match, models.CASCADE, related_name="calls")
    attempt = models.PositiveIntegerField()
    #: The first table of the block, and how many consecutive tables the block has.
    table = models.PositiveSmallIntegerField()
    size = models.PositiveSmallIntegerField(default=1)
    called_at = models.DateTimeField()
    ended_at = models.DateTimeField(null=True, blank=True)
    #: How long the match had been played for before this call, if it was interrupted.
    time_used = models.DurationField(default=timedelta)
    #: When an organiser called time, to tell the players to stop and give in their score.
    time_called_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        ordering = ["pk"]
        constraints = [
            models.UniqueConstraint(fields=["hall", "table"], condition=Q(ended_at=None), name="one_match_a_table"),
            models.UniqueConstraint(fields=["match"], condition=Q(ended_at=None), name="one_table_a_match"),
        ]

    def __str__(self) -> str:
        return str(self.block).capitalize()

    @property
    def block(self) -> Block:
        return Block(self.table, self.size)

    @property
    def started_at(self) -> datetime:
        """When the match would have started, had it not been interrupted."""
        return self.called_at - self.time_used

    @property
    def ends_at(self) -> datetime | None:
        """When the match's time is up, or None if the hall has no time limit and nobody has called time."""
        limit = self.started_at + timedelta(minutes=self.hall.minutes) if self.hall.minutes else None
        return min(filter(None, (limit, self.time_called_at)), default=None)

    @property
    def length(self) -> timedelta:
        return (self.ended_at or timezone.now()) - self.started_at


class Pad(models.Model):
    """A match's scorepad, stored as the list of buttons that were tapped on it."""

    match = models.ForeignKey(Match, models.CASCADE, related_name="pads")
    attempt = models.PositiveIntegerField()
    #: Which of a team match's tables keeps this scorepad, counted from 1. It is 0 if the scorepad is the whole match's.
    table = models.PositiveSmallIntegerField(default=0)
    #: Every accepted tap, including undos. The phone gives each tap an id, so that a tap sent twice counts once.
    taps = models.JSONField(default=list)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["match", "attempt", "table"], name="one_pad_a_table")]

    def __str__(self) -> str:
        return f"The scorepad of {self.match}"
