"""Leagues and their seasons. A season's divisions and its cup are competitions that point to the season."""

from datetime import date, time
from zoneinfo import ZoneInfo

from django.db import models
from django.urls import reverse

from tournaments.models.accounts import NAME_LENGTH
from tournaments.models.clubs import Club
from tournaments.models.competitions import Competition

WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")


class League(models.Model):
    club = models.ForeignKey(Club, models.CASCADE, related_name="leagues")
    name = models.CharField(max_length=NAME_LENGTH)

    class Meta:
        ordering = ["name", "pk"]

    def __str__(self) -> str:
        return self.name


class Season(models.Model):
    class Deadline(models.TextChoices):
        """What becomes of an online match that has not begun when its window closes."""

        EFFORT = "effort", "A side wins if only it proposed a time or sat down; otherwise both forfeit"
        FORFEIT = "forfeit", "Both sides forfeit"
        ORGANISER = "organiser", "An organiser decides"

    class Sender(models.TextChoices):
        """Who must send in the result of a match played with real cards, and so is at fault if it is late."""

        HOME = "home", "The home side"
        BOTH = "both", "Either side, and both are at fault if neither does"

    league = models.ForeignKey(League, models.CASCADE, related_name="seasons")
    name = models.CharField(max_length=40)
    previous = models.OneToOneField("self", models.SET_NULL, null=True, blank=True, related_name="following")
    closed_at = models.DateTimeField(null=True, blank=True)
    #: Maps each entry's id to its next division's level by the tables (`Finisher.verdict`). It is saved when an
    #: organiser closes the season or resolves a promotion warning, so that only later changes raise a new warning.
    verdicts = models.JSONField(default=dict, blank=True)

    #: All of the season's dates and deadlines are in this time zone.
    time_zone = models.CharField(max_length=64)
    starts_on = models.DateField()
    weekday = models.PositiveSmallIntegerField(choices=list(enumerate(WEEKDAYS)))
    #: The time at which matches start on match night. In an online league, each round's window opens at this time.
    match_time = models.TimeField(default=time(20))
    #: How many match nights are available, not counting blank weeks. If this is null, the season takes as many as it
    #: needs.
    weeks = models.PositiveSmallIntegerField(null=True, blank=True)
    #: ISO dates. No matches are scheduled in a week that contains one of them.
    blank_weeks = models.JSONField(default=list, blank=True)
    has_cup = models.BooleanField(default=False)
    #: How many entries are promoted, and how many relegated, between neighbouring divisions.
    movers = models.PositiveSmallIntegerField(default=2)

    window_days = models.PositiveSmallIntegerField(default=7)
    grace_minutes = models.PositiveSmallIntegerField(default=15)
    at_deadline = models.CharField(max_length=16, choices=Deadline, default=Deadline.EFFORT)

    reminds_captains = models.BooleanField(default=True)
    #: A result is late if it has not come in this many days after its match.
    result_days = models.PositiveSmallIntegerField(default=3)
    result_from = models.CharField(max_length=8, choices=Sender, default=Sender.HOME)
    late_deduction = models.PositiveSmallIntegerField(null=True, blank=True)
    #: When the rule for deductions last changed. It applies only to matches played since then.
    deducts_since = models.DateTimeField(null=True, blank=True)

    squad_limit = models.PositiveSmallIntegerField(null=True, blank=True)
    #: The highest mean rating that a line-up may have, by the ratings on the season's first day.
    rating_cap = models.PositiveSmallIntegerField(null=True, blank=True)
    #: Whether someone who has played for one team may later play for another.
    transfers = models.BooleanField(default=False)
    #: Whether a player whom a captain adds to a squad must wait for an organiser's approval.
    approves_players = models.BooleanField(default=False)

    class Meta:
        ordering = ["-starts_on", "-pk"]

    def __str__(self) -> str:
        return f"{self.league} {self.name}"

    def get_absolute_url(self) -> str:
        return reverse("leagues:season", args=[self.pk])

    @property
    def club(self) -> Club:
        return self.league.club

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.time_zone)

    @property
    def blank_dates(self) -> list[date]:
        return [date.fromisoformat(day) for day in self.blank_weeks]

    @property
    def divisions(self) -> list[Competition]:
        """The season's divisions, with the top division first."""
        return sorted((each for each in self.competitions.all() if each.level), key=lambda each: each.level or 0)

    @property
    def cup(self) -> Competition | None:
        return next((each for each in self.competitions.all() if not each.level), None)

    @property
    def state(self) -> str:
        if self.closed_at:
            return "closed"
        return "draft" if all(each.state == "draft" for each in self.competitions.all()) else "running"
