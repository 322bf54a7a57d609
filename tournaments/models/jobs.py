"""The base of the models that track long background work."""

from django.db import models

from tournaments.models.clubs import Club


class Job(models.Model):
    """A row on which one worker at a time does long work. `tournaments.clubs.job_leases` grants the lease."""

    club = models.ForeignKey(Club, models.CASCADE, related_name="%(class)ss")
    #: A random id for the run that holds the lease. It is empty when no run does.
    worker = models.CharField(max_length=32, blank=True)
    #: When that run last renewed its lease.
    heard_at = models.DateTimeField(null=True, blank=True)
    #: From 0 to 1.
    progress = models.FloatField(default=0)

    class Meta:
        abstract = True
