"""The cards that the tables of a team match keep. Their lines become results only when the match has its result."""

from functools import cached_property

from django.db import models
from django.db.models import Q

from tournaments.models.clubs import Player
from tournaments.models.matches import Match


class CardLine(models.Model):
    """One line of a table's card: a game, a hang jack, or the totals that were typed from a paper card."""

    match = models.ForeignKey(Match, models.CASCADE, related_name="card_lines")
    attempt = models.PositiveIntegerField()
    #: The match's tables are numbered from 1, whatever their numbers in a hall.
    table = models.PositiveSmallIntegerField()
    #: The id of the tap that wrote this line, so that undoing the tap removes it. It is empty for a typed line.
    tap = models.CharField(max_length=40, blank=True)
    #: Games are counted in the order of this time. Totals have the time at which they were typed.
    finished_at = models.DateTimeField()
    is_total = models.BooleanField(default=False)
    #: Each of these has one figure for each side.
    games = models.JSONField()
    hang_jacks = models.JSONField()
    points = models.JSONField(null=True, blank=True)
    #: False if a player wrote the line, so that the match's score must be reported and confirmed.
    by_scorer = models.BooleanField(default=False)
    #: True if the line reached the site after the match had its result. It then waits for a scorer to count it.
    held = models.BooleanField(default=False)

    class Meta:
        ordering = ["finished_at", "pk"]
        constraints = [
            models.UniqueConstraint(
                fields=["match", "attempt", "table", "tap"], condition=~Q(tap=""), name="one_line_a_tap"
            )
        ]

    def __str__(self) -> str:
        return f"A line on the card of table {self.table}"

    @property
    def line_ups(self) -> list[list[Player]]:
        """Each side's players. Prefetch `players__player` before reading this."""
        named = self.players.all()
        return [[row.player for row in named if row.position == position] for position in range(len(self.games))]

    @cached_property
    def line_up_ids(self) -> list[list[int]]:
        return [sorted(player.pk for player in line_up) for line_up in self.line_ups]


class CardPlayer(models.Model):
    """A player whom a line of a card names for one side."""

    line = models.ForeignKey(CardLine, models.CASCADE, related_name="players", db_index=False)
    position = models.PositiveSmallIntegerField()
    player = models.ForeignKey(Player, models.CASCADE, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["line", "player"], name="once_on_a_line")]

    def __str__(self) -> str:
        return str(self.player)
