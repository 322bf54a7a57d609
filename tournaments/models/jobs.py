from django.db import models

from tournaments.models.clubs import Club


class Job(models.Model):
    """A row on which one worker at a time does long work. `tournaments.clubs.job_leases` hands out the turns."""

    club = models.ForeignKey(Club, models.CASCADE, related_name="%(class)ss")
    #: Names the run that holds the job, and is empty when none does.
    worker = models.CharField(max_length=32, blank=True)
    #: When that run last showed that it is alive.
    heard_at = models.DateTimeField(null=True, blank=True)
    #: From 0 to 1.
    progress = models.FloatField(default=0)

    class Meta:
        abstract = True
