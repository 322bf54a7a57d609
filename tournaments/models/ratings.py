"""Both tables here can be rebuilt from the results."""

from django.db import models

from tournaments.models.clubs import Club, Player
from tournaments.models.results import Result


class Pool(models.TextChoices):
    SINGLES = "singles"
    PAIRS = "pairs"


class Rating(models.Model):
    """Where a player stands now. There is a row once they have a rated game in the pool."""

    player = models.ForeignKey(Player, models.CASCADE, related_name="ratings")
    pool = models.CharField(max_length=8, choices=Pool)
    value = models.FloatField()
    games = models.PositiveIntegerField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["player", "pool"], name="one_rating_a_pool")]

    def __str__(self) -> str:
        return f"{self.player}, {self.value:.0f}"


class RatingChange(models.Model):
    """One line of the ledger, with its working: after = before + k * (won - expected)."""

    club = models.ForeignKey(Club, models.CASCADE, related_name="+", db_index=False)
    result = models.ForeignKey(Result, models.CASCADE, related_name="rating_changes")
    #: The result's time when it was rated, which is where a replay must start if that time is corrected.
    played_at = models.DateTimeField()
    player = models.ForeignKey(Player, models.CASCADE, related_name="rating_changes")
    pool = models.CharField(max_length=8, choices=Pool)
    before = models.FloatField()
    after = models.FloatField()
    games_before = models.PositiveIntegerField()
    games = models.PositiveIntegerField()
    won = models.PositiveIntegerField()
    expected = models.FloatField()
    k = models.FloatField()

    class Meta:
        ordering = ["played_at", "result_id"]
        indexes = [models.Index(fields=["club", "played_at", "result"], name="ledger_in_order")]
        constraints = [models.UniqueConstraint(fields=["result", "player"], name="one_step_a_result")]

    def __str__(self) -> str:
        return f"{self.player}, {self.change:+.1f}"

    @property
    def change(self) -> float:
        return self.after - self.before
