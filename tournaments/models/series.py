from django.db import models
from django.urls import reverse

from tournaments.models.accounts import NAME_LENGTH
from tournaments.models.clubs import Club
from tournaments.models.competitions import Competition
from tournaments.pairing.ranking.points_race import PointsRace


class Series(models.Model):
    """Several competitions whose points are added up for each player. `PointsRace` explains the scoring fields."""

    class AddsUp(models.TextChoices):
        POINTS_SCORED = "game_points_for", "Points scored"
        POINTS_DIFFERENCE = "game_point_difference", "Points difference"

    club = models.ForeignKey(Club, models.CASCADE, related_name="series")
    name = models.CharField(max_length=NAME_LENGTH)
    competitions = models.ManyToManyField(Competition, blank=True, related_name="series")
    place_points = models.JSONField(default=list, blank=True)
    per_game = models.PositiveSmallIntegerField(default=0)
    attendance = models.PositiveSmallIntegerField(default=0)
    best = models.PositiveSmallIntegerField(null=True, blank=True)
    adds_up = models.CharField(max_length=24, choices=AddsUp, blank=True, default="")

    class Meta:
        ordering = ["-pk"]
        verbose_name_plural = "series"

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("leagues:series", args=[self.pk])

    @property
    def race(self) -> PointsRace:
        return PointsRace(self.place_points, self.per_game, self.attendance, self.best, self.adds_up)
