"""Heartbeats and outages, which `tournaments.uptime.outages` writes and reads."""

from datetime import timedelta

from django.db import models


class Pulse(models.Model):
    """The heartbeat of one web process, which the process updates for as long as people can play through it."""

    process = models.CharField(max_length=32, unique=True)
    first_at = models.DateTimeField()
    last_at = models.DateTimeField()

    def __str__(self) -> str:
        return self.process


class Outage(models.Model):
    """A past period in which some or all players may have been unable to move."""

    began_at = models.DateTimeField()
    ended_at = models.DateTimeField(db_index=True)

    def __str__(self) -> str:
        return f"{self.began_at} to {self.ended_at}"

    @property
    def length(self) -> timedelta:
        return self.ended_at - self.began_at
