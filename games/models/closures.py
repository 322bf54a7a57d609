from django.db import models

from games.models.tables import Table


class ClosurePause(models.Model):
    """Marks a table that was paused because its club closed, and not by an organiser. It resumes with the club."""

    table = models.OneToOneField(Table, models.CASCADE, primary_key=True, related_name="closure_pause")

    def __str__(self) -> str:
        return f"The pause of {self.table}"
