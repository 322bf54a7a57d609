from django.db import models

from tournaments.models.clubs import Club


class Job(models.Model):
    """The base of a model that tracks long background work, which only one worker may do at a time.

    The worker must hold the row's lease, which `tournaments.clubs.job_leases` grants.
    """

    club = models.ForeignKey(Club, models.CASCADE, related_name="%(class)ss")
    #: A random id for the run that holds the lease. It is empty when no run does.
    worker = models.CharField(max_length=32, blank=True)
    #: When that run last renewed its lease.
    heard_at = models.DateTimeField(null=True, blank=True)
    #: From 0 to 1.
    progress = models.FloatField(default=0)

    class Meta:
        abstract = True
