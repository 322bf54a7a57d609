from django.db import models

from tournaments.models.competitions import Deduction
from tournaments.models.matches import Match


class LateResult(models.Model):
    """Records what has been done about a league match whose result did not come in."""

    match = models.OneToOneField(Match, models.CASCADE, primary_key=True, related_name="late_result")
    #: When the captains were last reminded.
    reminded_at = models.DateTimeField(null=True, blank=True)
    #: When the deduction for lateness was decided. It stays set if the deduction is removed, so that it is made once.
    deducted_at = models.DateTimeField(null=True, blank=True)
    deductions = models.ManyToManyField(Deduction, blank=True, related_name="late_results")

    def __str__(self) -> str:
        return f"The late result of {self.match}"
