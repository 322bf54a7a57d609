"""Says which set of deals belongs to a day of the site, or to a week of a club."""

from django.db import models
from django.db.models import Q

from games.models.duplicate import DealSet
from tournaments.models import Club


class ScheduledSet(models.Model):
    """The site's deals for one day, or a club's for one week. The row is made when the first person plays."""

    deal_set = models.OneToOneField(DealSet, models.CASCADE, related_name="scheduled")
    #: This repeats the set's club, so that the database can refuse a second set for the same week.
    club = models.ForeignKey(Club, models.CASCADE, null=True, blank=True, related_name="+", db_index=False)
    #: The day, or the week's Monday.
    day = models.DateField()

    class Meta:
        ordering = ["day"]
        constraints = [
            models.UniqueConstraint(fields=["club", "day"], name="one_set_a_week"),
            models.UniqueConstraint(fields=["day"], condition=Q(club=None), name="one_set_a_day"),
        ]

    def __str__(self) -> str:
        return str(self.deal_set)
