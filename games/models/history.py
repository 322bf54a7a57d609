"""The games that were played at a table, with their moves and line-ups."""

from django.db import models
from django.urls import reverse

from games.models.tables import GUEST_KEY_LENGTH, Controller, Ending, Sitter, Table
from tournaments.models import Result, User


class Game(models.Model):
    table = models.ForeignKey(Table, models.CASCADE, related_name="games")
    number = models.PositiveSmallIntegerField()
    #: The engine's record of the game before its first deal: format, full rules and first dealer.
    start = models.JSONField()
    #: Whether a seat changed hands during the game, which leaves it unrated.
    substituted = models.BooleanField(default=False)
    scores = models.JSONField(null=True, blank=True)
    winner = models.PositiveSmallIntegerField(null=True, blank=True)
    ending = models.CharField(max_length=16, choices=Ending, blank=True)
    result = models.OneToOneField(Result, models.SET_NULL, null=True, blank=True, related_name="game")
    started_at = models.DateTimeField(auto_now_add=True)
    finished_at = models.DateTimeField(null=True, blank=True)
    #: Whether the game's shuffles have still to be added to the `JackCount` rows. Set deals are never added.
    awaits_jack_count = models.BooleanField(default=True)
    #: Whether the game has still to be counted in its players' accuracy, or to be passed over as one that never counts.
    awaits_accuracy = models.BooleanField(default=True)

    class Meta:
        ordering = ["table_id", "number"]
        indexes = [
            models.Index(fields=["id"], condition=models.Q(awaits_jack_count=True), name="uncounted_games"),
            models.Index(fields=["id"], condition=models.Q(awaits_accuracy=True), name="games_awaiting_accuracy"),
        ]
        constraints = [models.UniqueConstraint(fields=["table", "number"], name="game_numbers_are_unique")]

    def __str__(self) -> str:
        return f"{self.table}, game {self.number}"

    def get_absolute_url(self) -> str:
        return reverse("games:replay", args=[self.table.code, self.number])


class Outing(Sitter):
    """Who had one seat when a game ended, with the statistics that `history.player_stats` counted for it."""

    game = models.ForeignKey(Game, models.CASCADE, related_name="outings", db_index=False)
    hands = models.PositiveSmallIntegerField(default=0)
    high = models.PositiveSmallIntegerField(default=0)
    low = models.PositiveSmallIntegerField(default=0)
    jack = models.PositiveSmallIntegerField(default=0)
    game_won = models.PositiveSmallIntegerField(default=0)
    hang_jacks = models.PositiveSmallIntegerField(default=0)
    chances_to_beg = models.PositiveSmallIntegerField(default=0)
    begs = models.PositiveSmallIntegerField(default=0)
    bids = models.PositiveSmallIntegerField(default=0)
    bids_made = models.PositiveSmallIntegerField(default=0)

    class Meta:
        ordering = ["game_id", "number"]
        constraints = [models.UniqueConstraint(fields=["game", "number"], name="one_outing_a_seat")]


class Move(models.Model):
    """A deal or an action. These rows are the game's history, and are never changed."""

    game = models.ForeignKey(Game, models.CASCADE, related_name="moves", db_index=False)
    number = models.PositiveIntegerField()
    #: A deal has no seat, and its text is the deck.
    seat = models.PositiveSmallIntegerField(null=True, blank=True)
    text = models.TextField()
    made_by = models.CharField(max_length=8, choices=Controller)
    user = models.ForeignKey(User, models.SET_NULL, null=True, blank=True, related_name="+")
    guest = models.CharField(max_length=GUEST_KEY_LENGTH, blank=True)
    made_at = models.DateTimeField(auto_now_add=True)
    #: A deal's hash is public, and its salt is as secret as its deck. The plain SQL that saves an action sets neither.
    salt = models.CharField(max_length=32, blank=True, default="", db_default="")
    deck_hash = models.CharField(max_length=64, blank=True, default="", db_default="")

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint(fields=["game", "number"], name="a_move_is_made_once")]

    def __str__(self) -> str:
        return f"Move {self.number}"


class JackCount(models.Model):
    """A running total of one way in which Jacks fall, over all the site's shuffles, beside what the odds predict."""

    measure = models.CharField(max_length=16, unique=True)
    hands = models.PositiveBigIntegerField(default=0)
    seen = models.PositiveBigIntegerField(default=0)
    #: The mean and the variance of `seen` for a fair shuffle. They are summed, as the odds vary with the game played.
    expected = models.FloatField(default=0)
    variance = models.FloatField(default=0)

    def __str__(self) -> str:
        return self.measure
