"""Live tables, their seats, and the visits of people to those seats."""

import secrets
from datetime import timedelta

from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone

from tournaments.models import Club, Entry, Match, Player, User
from tournaments.pairing.clocks import Clock

GUEST_KEY_LENGTH = 32
GUEST_NAME_LENGTH = 24


def new_code() -> str:
    """Return an unguessable code, since anyone who has the link of a table outside a club can sit down at it."""
    return "".join(secrets.choice("abcdefghjkmnpqrstuvwxyz23456789") for _ in range(12))


def guest_label(name: str) -> str:
    """Return a guest's name, marked so that a guest cannot pass for a member."""
    return f"{name} (guest)" if name else "Guest"


class Ending(models.TextChoices):
    """How a game was won. Each label follows "wins the game"."""

    PLAYED = "played", "on points"
    RESIGNED = "resigned", "by resignation"
    FORFEITED = "forfeited", "by the clock"
    AWARDED = "awarded", "by an organiser’s decision"


class Controller(models.TextChoices):
    """Who plays a seat, or made a move."""

    ACCOUNT = "account"
    GUEST = "guest"
    LINK = "link"
    BOT = "bot"
    #: The `easy` bot, for a person whose time ran out.
    CLOCK = "clock"
    #: The site itself, which deals.
    SITE = "site"


class Table(models.Model):
    """A table plays games one after another. Its row is the lock for the table, its seats and its games."""

    class State(models.TextChoices):
        #: Nothing is dealt until everyone is there at once, or in a slow game until everyone has sat down.
        WAITING = "waiting"
        PLAYING = "playing"
        #: A match's game is over, and the next cannot start until its result is processed.
        SCORING = "scoring"
        CLOSED = "closed"

    class Hold(models.TextChoices):
        """Why a timed game is waiting for people, with its clock stopped."""

        #: Nobody at the table was connected.
        DESERTED = "deserted"
        #: Play stopped for a pause, a substitute or a long outage, and not everyone is back.
        BREAK = "break"

    code = models.SlugField(max_length=24, unique=True, default=new_code)
    title = models.CharField(max_length=200)
    club = models.ForeignKey(Club, models.CASCADE, null=True, blank=True, related_name="tables")
    match = models.ForeignKey(Match, models.RESTRICT, null=True, blank=True, related_name="tables")
    #: The match's `attempt` when this table opened. `board` numbers the tables of one team match.
    attempt = models.PositiveIntegerField(null=True, blank=True)
    board = models.PositiveSmallIntegerField(default=1)
    preset = models.CharField(max_length=32)
    rated = models.BooleanField(default=False)
    #: Whether the lobby lists the table, to those who may see it.
    listed = models.BooleanField(default=False)
    #: Zero means that there is no clock.
    turn_seconds = models.PositiveIntegerField(default=0)
    reserve_seconds = models.PositiveIntegerField(default=0)
    rematch = models.OneToOneField("self", models.SET_NULL, null=True, blank=True, related_name="+")
    #: The deals still to come, each with a `deck` (as a move's text) and a `dealer`, who counts only if the deal starts
    #: a game. When there are none, the cards are shuffled.
    set_deals = models.JSONField(default=list, blank=True)
    #: If this secret is set, a bot's move depends on nothing but the secret and what the bot can see.
    bot_seed = models.CharField(max_length=32, blank=True, default="")
    #: The duplicate whose deals the table plays, one to a game, and the number of the deal in its first game.
    deal_set = models.ForeignKey("games.DealSet", models.CASCADE, null=True, blank=True, related_name="tables")
    first_deal = models.PositiveSmallIntegerField(default=1)
    #: Whether the table plays its preset's guided lesson.
    is_lesson = models.BooleanField(default=False)

    state = models.CharField(max_length=16, choices=State, default=State.WAITING)
    paused = models.BooleanField(default=False)
    hold = models.CharField(max_length=8, choices=Hold, blank=True, default="")
    held_since = models.DateTimeField(null=True, blank=True)
    #: Whether the organisers have been notified of the current hold.
    hold_reported = models.BooleanField(default=False)
    #: A hash of the address from which a casual table was opened, kept only while it is open.
    origin = models.CharField(max_length=16, blank=True, default="")
    #: Why the table closed, for the people at it to read.
    closing_note = models.CharField(max_length=300, blank=True)
    #: The engine's record of the present hand alone, so a move costs the same late in a game as early.
    position = models.JSONField()
    #: The salted hash of the present hand's deck, copied from its deal so that a move need not read that row.
    deck_hash = models.CharField(max_length=64, blank=True, default="")
    game = models.ForeignKey("games.Game", models.SET_NULL, null=True, blank=True, related_name="+")
    #: These three fields are copied from the current game, so that a move need not read its row.
    game_number = models.PositiveSmallIntegerField(default=0)
    winner = models.PositiveSmallIntegerField(null=True, blank=True)
    ending = models.CharField(max_length=16, choices=Ending, blank=True)
    #: The match's score, by side.
    games_won = models.JSONField(default=list)
    #: The count of deals and actions over all the table's games. A client quotes it, so a stale move is refused.
    move_number = models.PositiveIntegerField(default=0)
    #: Every change raises this, so that a late frame can be dropped and a stale write refused.
    revision = models.PositiveIntegerField(default=0)
    #: When the next bot's move or deal is due.
    due_at = models.DateTimeField(null=True, blank=True)
    #: When the person to act runs out of time, reserve included.
    deadline = models.DateTimeField(null=True, blank=True)
    #: Heartbeats extend this: a spectator's at a table of bots, and a player's before the game begins.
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
        return reverse("games:table", args=[self.code])

    @property
    def clock(self) -> Clock:
        return Clock(self.turn_seconds, self.reserve_seconds)

    @property
    def is_waiting_for_people(self) -> bool:
        """Whether play waits for people to come, either for the first deal or after a hold."""
        return self.state == self.State.WAITING or (bool(self.hold) and self.state != self.State.CLOSED)

    @property
    def counts(self) -> bool:
        """Whether the table's games are rated or part of a match, so that leaving one loses it."""
        return self.match_id is not None or self.rated


class Sitter(models.Model):
    """The fields that say who is in a seat. A guest is identified by a key in their session."""

    number = models.PositiveSmallIntegerField()
    player = models.ForeignKey(Player, models.RESTRICT, null=True, blank=True, related_name="%(class)ss")
    user = models.ForeignKey(User, models.SET_NULL, null=True, blank=True, related_name="%(class)ss")
    guest = models.CharField(max_length=GUEST_KEY_LENGTH, blank=True, db_index=True)
    guest_name = models.CharField(max_length=GUEST_NAME_LENGTH, blank=True)
    bot = models.CharField(max_length=16, blank=True)

    class Meta:
        abstract = True

    def __str__(self) -> str:
        if self.player or self.user:
            return str(self.player or self.user)
        if self.guest:
            return guest_label(self.guest_name)
        return f"{('Ace', 'Kit', 'Max', 'Pip')[self.number]} (bot)" if self.bot else "Empty seat"


class Seat(Sitter):
    """A place at a table. Whose results it earns (`player`) is separate from who plays it (`controller`)."""

    table = models.ForeignKey(Table, models.CASCADE, related_name="seats")
    entry = models.ForeignKey(Entry, models.RESTRICT, null=True, blank=True, related_name="+")
    #: This is empty until someone sits down. Until then, a seat that names somebody is reserved for them.
    controller = models.CharField(max_length=8, choices=Controller, blank=True)
    is_host = models.BooleanField(default=False)
    #: When the person for whom the seat was reserved first arrived.
    arrived_at = models.DateTimeField(null=True, blank=True)
    #: The player in the match's line-up, where an organiser has seated a substitute.
    stands_in_for = models.ForeignKey(Player, models.RESTRICT, null=True, blank=True, related_name="+")
    #: The move number at which this seat last asked for the next deal.
    ready_at_move = models.PositiveIntegerField(null=True, blank=True)
    #: Seconds left in reserve when this turn began.
    reserve = models.FloatField(default=0)
    #: How many of this seat's turns in a row have timed out.
    time_outs = models.PositiveSmallIntegerField(default=0)
    resigning = models.BooleanField(default=False)

    class Meta:
        ordering = ["table_id", "number"]
        constraints = [
            models.UniqueConstraint(fields=["table", "number"], name="seat_numbers_are_unique"),
            models.UniqueConstraint(fields=["table", "user"], name="one_seat_an_account"),
            models.UniqueConstraint(fields=["table", "player"], name="one_seat_a_player"),
            models.UniqueConstraint(fields=["table", "guest"], condition=~Q(guest=""), name="one_seat_a_guest"),
            models.CheckConstraint(
                condition=(Q(controller="bot") & ~Q(bot="")) | (~Q(controller="bot") & Q(bot="")),
                name="a_bot_has_a_level",
            ),
        ]

    @property
    def is_person(self) -> bool:
        return self.controller not in ("", Controller.BOT)

    @property
    def is_open(self) -> bool:
        return not (self.controller or self.player_id or self.user_id or self.guest)

    def vacate(self) -> None:
        self.visits.all().delete()
        self.player = self.user = self.arrived_at = None
        self.controller = self.guest = self.guest_name = self.bot = ""
        self.is_host, self.resigning, self.time_outs = False, False, 0

    def give_to_bot(self, level: str) -> None:
        self.vacate()
        self.controller, self.bot = Controller.BOT, level


class Visit(models.Model):
    """One socket of a seated person. It is stored so that every process knows who is at a table."""

    #: A visit expires after this long. It is renewed at a heartbeat, and a hidden tab sends only one a minute.
    LINGER = timedelta(seconds=130)

    seat = models.ForeignKey(Seat, models.CASCADE, related_name="visits")
    #: The socket's channel name.
    key = models.CharField(max_length=64, db_index=True)
    is_open = models.BooleanField(default=True)
    began_at = models.DateTimeField()
    seen_at = models.DateTimeField()
    #: A page is idle while it is hidden, or has long been left alone. No game starts because of an idle page.
    is_idle = models.BooleanField(default=False)

    def __str__(self) -> str:
        return f"A visit to seat {self.seat_id}"

    @property
    def is_live(self) -> bool:
        return self.is_open and timezone.now() - self.seen_at < self.LINGER
