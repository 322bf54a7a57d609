"""When people could play, and when they could not. `tournaments.uptime.outages` keeps and reads these."""

from datetime import timedelta

from django.db import models


class Pulse(models.Model):
    """One web process, which writes here for as long as people can play through it."""

    process = models.CharField(max_length=32, unique=True)
    first_at = models.DateTimeField()
    last_at = models.DateTimeField()

    def __str__(self) -> str:
        return self.process


class Outage(models.Model):
    """A time, now over, when some or all of the players may have been unable to move."""

    began_at = models.DateTimeField()
    ended_at = models.DateTimeField(db_index=True)

    def __str__(self) -> str:
        return f"{self.began_at} to {self.ended_at}"

    @property
    def length(self) -> timedelta:
        return self.ended_at - self.began_at
