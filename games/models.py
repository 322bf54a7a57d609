"""A table has seats and plays games, one after another. Its row is the lock for all of them."""

import secrets

from django.db import models
from django.db.models import Q
from django.urls import reverse

from tournaments.models import Club, Entry, Match, Player, Result, User


def new_code() -> str:
    """Unguessable, since anyone who has the link of a table outside a club can sit down at it."""
    return "".join(secrets.choice("abcdefghjkmnpqrstuvwxyz23456789") for _ in range(12))


class Table(models.Model):
    class State(models.TextChoices):
        #: Nothing is dealt until everyone has sat down.
        WAITING = "waiting"
        PLAYING = "playing"
        #: A match's game is over, and the next cannot start until its result is processed.
        SCORING = "scoring"
        CLOSED = "closed"

    code = models.SlugField(max_length=24, unique=True, default=new_code)
    title = models.CharField(max_length=200)
    club = models.ForeignKey(Club, models.CASCADE, null=True, blank=True, related_name="tables")
    match = models.ForeignKey(Match, models.RESTRICT, null=True, blank=True, related_name="tables")
    #: The attempt at the match that this table serves, and which of that attempt's tables it is.
    attempt = models.PositiveIntegerField(null=True, blank=True)
    board = models.PositiveSmallIntegerField(default=1)
    host = models.ForeignKey(User, models.SET_NULL, null=True, blank=True, related_name="hosted_tables")
    preset = models.CharField(max_length=32)
    rated = models.BooleanField(default=False)

    state = models.CharField(max_length=16, choices=State, default=State.WAITING)
    #: Why it closed, for those at the table to read.
    closing_note = models.CharField(max_length=300, blank=True)
    #: The engine's record of the present hand alone, so a move costs the same late in a game as early.
    position = models.JSONField()
    game = models.ForeignKey("Game", models.SET_NULL, null=True, blank=True, related_name="+")
    #: The match's score, by side.
    games_won = models.JSONField(default=list)
    #: Deals and actions so far, over all the table's games. A move names the number that its maker saw.
    move_number = models.PositiveIntegerField(default=0)
    #: Raised by every change, so that a browser can drop a frame that arrives late.
    revision = models.PositiveIntegerField(default=0)
    #: When the site's own next step is due: a bot's move, or a deal.
    due_at = models.DateTimeField(null=True, blank=True)
    #: Pushed on by spectators' heartbeats. Until then, bots keep a person's pace.
    watched_until = models.DateTimeField(null=True, blank=True)
    created_at = models.DateTimeField(auto_now_add=True)
    changed_at = models.DateTimeField(auto_now=True)

    class Meta:
        ordering = ["pk"]
        indexes = [models.Index(fields=["state"], condition=~Q(state="closed"), name="open_tables")]
        constraints = [
            models.UniqueConstraint(
                fields=["match", "attempt", "board"], condition=~Q(state="closed"), name="one_open_table_a_board"
            ),
            models.CheckConstraint(condition=Q(rated=False) | Q(club__isnull=False), name="a_rated_table_has_a_club"),
        ]

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("table", args=[self.code])

    @property
    def players_may_end(self) -> bool:
        """A casual game, unless it is rated and under way: that would be a way out of losing."""
        return self.match_id is None and (not self.rated or self.state == self.State.WAITING)


class Controller(models.TextChoices):
    """Who works a seat, or made a move."""

    ACCOUNT = "account"
    GUEST = "guest"
    LINK = "link"
    BOT = "bot"
    #: The site itself, which deals.
    SITE = "site"


class Seat(models.Model):
    """Whose results a seat earns (`player`) is separate from who works it (`controller`)."""

    table = models.ForeignKey(Table, models.CASCADE, related_name="seats")
    number = models.PositiveSmallIntegerField()
    player = models.ForeignKey(Player, models.RESTRICT, null=True, blank=True, related_name="seats")
    entry = models.ForeignKey(Entry, models.RESTRICT, null=True, blank=True, related_name="+")
    #: Empty until someone sits down. A seat with a player is kept for them; one without is open.
    controller = models.CharField(max_length=8, choices=Controller, blank=True)
    user = models.ForeignKey(User, models.SET_NULL, null=True, blank=True, related_name="seats")
    bot = models.CharField(max_length=16, blank=True)
    #: The move number at which this seat last asked for the next deal.
    ready_at_move = models.PositiveIntegerField(null=True, blank=True)

    class Meta:
        ordering = ["table_id", "number"]
        constraints = [
            models.UniqueConstraint(fields=["table", "number"], name="seat_numbers_are_unique"),
            models.UniqueConstraint(fields=["table", "user"], name="one_seat_an_account"),
            models.UniqueConstraint(fields=["table", "player"], name="one_seat_a_player"),
            models.CheckConstraint(
                condition=(Q(controller="bot") & ~Q(bot="")) | (~Q(controller="bot") & Q(bot="")),
                name="a_bot_has_a_level",
            ),
        ]

    def __str__(self) -> str:
        if self.player or self.user:
            return str(self.player or self.user)
        return f"{('Ace', 'Kit', 'Max', 'Pip')[self.number]} (bot)" if self.bot else "Empty seat"

    @property
    def is_person(self) -> bool:
        return self.controller not in ("", Controller.BOT)

    @property
    def is_open(self) -> bool:
        return not self.controller and self.player_id is None


class Game(models.Model):
    table = models.ForeignKey(Table, models.CASCADE, related_name="games")
    number = models.PositiveSmallIntegerField()
    #: The engine's record of the game before its first deal: format, full rules and first dealer.
    start = models.JSONField()
    scores = models.JSONField(null=True, blank=True)
    winner = models.PositiveSmallIntegerField(null=True, blank=True)
    result = models.OneToOneField(Result, models.SET_NULL, null=True, blank=True, related_name="game")
    started_at = models.DateTimeField(auto_now_add=True)
    finished_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        ordering = ["table_id", "number"]
        constraints = [models.UniqueConstraint(fields=["table", "number"], name="game_numbers_are_unique")]

    def __str__(self) -> str:
        return f"{self.table}, game {self.number}"


class Outing(models.Model):
    """Who had a seat when a game ended, and what `games.figures` counted for it."""

    game = models.ForeignKey(Game, models.CASCADE, related_name="outings", db_index=False)
    seat = models.PositiveSmallIntegerField()
    player = models.ForeignKey(Player, models.RESTRICT, null=True, blank=True, related_name="outings")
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
        ordering = ["game_id", "seat"]
        constraints = [models.UniqueConstraint(fields=["game", "seat"], name="one_outing_a_seat")]

    def __str__(self) -> str:
        return f"Seat {self.seat} in {self.game}"


class Move(models.Model):
    """A deal or an action. These rows are the game's history, and are never changed."""

    game = models.ForeignKey(Game, models.CASCADE, related_name="moves", db_index=False)
    number = models.PositiveIntegerField()
    #: Empty for a deal, whose text is the deck.
    seat = models.PositiveSmallIntegerField(null=True, blank=True)
    text = models.CharField(max_length=160)
    made_by = models.CharField(max_length=8, choices=Controller)
    user = models.ForeignKey(User, models.SET_NULL, null=True, blank=True, related_name="+")
    made_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint(fields=["game", "number"], name="a_move_is_made_once")]

    def __str__(self) -> str:
        return f"Move {self.number}"
