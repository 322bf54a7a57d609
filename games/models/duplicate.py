"""A set of deals that many people play, who plays it, and what they score."""

import secrets

from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone

import engine
from games.models.history import Game
from games.models.tables import GUEST_KEY_LENGTH, GUEST_NAME_LENGTH, Table, guest_label, new_code
from tournaments.models import Club, Competition, Entry, Player, User


def new_seed() -> str:
    return secrets.token_hex(16)


class DealSet(models.Model):
    """The deals of one duplicate. Its row is the lock for joining it, opening its tables and closing it."""

    class State(models.TextChoices):
        OPEN = "open"
        #: No deal can be scored any more, and the deals are public, but some tables are still to be shut.
        CLOSING = "closing"
        CLOSED = "closed"

    code = models.SlugField(max_length=24, unique=True, default=new_code)
    title = models.CharField(max_length=200)
    club = models.ForeignKey(Club, models.CASCADE, null=True, blank=True, related_name="deal_sets")
    competition = models.OneToOneField(Competition, models.CASCADE, null=True, blank=True, related_name="deal_set")
    preset = models.CharField(max_length=32)
    #: The full rules, for a game of one hand.
    rules = models.JSONField()
    #: The secret from which the bots' choices are seeded.
    bot_seed = models.CharField(max_length=32, default=new_seed)
    #: Where contenders meet each other, each round's `deals` (first and last) and `tables` (a contender's id for each
    #: side, or null for bots). It is empty where each contender plays bots.
    movement = models.JSONField(default=list)
    #: How many rounds of the movement have begun.
    round = models.PositiveSmallIntegerField(default=0)
    state = models.CharField(max_length=8, choices=State, default=State.OPEN)
    closes_at = models.DateTimeField(null=True, blank=True)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["pk"]
        indexes = [models.Index(fields=["state"], condition=~Q(state="closed"), name="open_deal_sets")]

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("games:deal-set", args=[self.code])

    @property
    def game_rules(self) -> engine.Rules:
        return engine.Rules.from_dict(self.rules)

    @property
    def is_closed(self) -> bool:
        """Whether play has ended, which is for good, since the deals are then no longer secret."""
        return self.state != self.State.OPEN

    @property
    def can_be_played(self) -> bool:
        return self.state == self.State.OPEN and (self.closes_at is None or self.closes_at > timezone.now())


class Deal(models.Model):
    deal_set = models.ForeignKey(DealSet, models.CASCADE, related_name="deals", db_index=False)
    number = models.PositiveSmallIntegerField()
    dealer = models.PositiveSmallIntegerField()
    deck = models.TextField()
    #: The calls and cards of the coach in each side's seats against the bots, by side. It is null until worked out.
    coach_actions = models.JSONField(null=True, blank=True)

    class Meta:
        ordering = ["deal_set_id", "number"]
        constraints = [models.UniqueConstraint(fields=["deal_set", "number"], name="deal_numbers_are_unique")]

    def __str__(self) -> str:
        return f"Deal {self.number}"

    def get_absolute_url(self) -> str:
        return reverse("games:deal", args=[self.deal_set.code, self.number])


class Contender(models.Model):
    """Who plays a set once: a competition's entry, or else a club's player, an account or a guest."""

    deal_set = models.ForeignKey(DealSet, models.CASCADE, related_name="contenders")
    entry = models.OneToOneField(Entry, models.CASCADE, null=True, blank=True, related_name="contender")
    player = models.ForeignKey(Player, models.RESTRICT, null=True, blank=True, related_name="+")
    user = models.ForeignKey(User, models.SET_NULL, null=True, blank=True, related_name="+")
    #: The level of a bot whose scores were worked out at no table, so that the first people have a field to beat.
    bot = models.CharField(max_length=16, blank=True, default="")
    guest_name = models.CharField(max_length=GUEST_NAME_LENGTH, blank=True)
    #: An unranked contender, such as a guest or an entry that has withdrawn, changes nobody else's matchpoints.
    ranked = models.BooleanField(default=True)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        known = self.entry or self.player or self.user or (self.bot and f"{self.bot.capitalize()} bot")
        return str(known) if known else "Former player" if self.ranked else guest_label(self.guest_name)


class Witness(models.Model):
    """An account or a guest that has been at a contender's table, and so can never play the set as anyone else."""

    deal_set = models.ForeignKey(DealSet, models.CASCADE, related_name="witnesses")
    contender = models.ForeignKey(Contender, models.CASCADE, related_name="witnesses")
    user = models.ForeignKey(User, models.CASCADE, null=True, blank=True, related_name="+")
    guest = models.CharField(max_length=GUEST_KEY_LENGTH, blank=True)

    class Meta:
        ordering = ["pk"]
        constraints = [
            models.UniqueConstraint(fields=["deal_set", "user"], name="an_account_plays_a_set_once"),
            models.UniqueConstraint(fields=["deal_set", "guest"], condition=~Q(guest=""), name="so_does_a_guest"),
        ]

    def __str__(self) -> str:
        return f"A witness of {self.deal_set}"


class DealResult(models.Model):
    """One contender's turn at one deal. The row is made in advance, and has no score until the deal is played."""

    deal = models.ForeignKey(Deal, models.CASCADE, related_name="results", db_index=False)
    contender = models.ForeignKey(Contender, models.CASCADE, related_name="results")
    side = models.PositiveSmallIntegerField(default=0)
    #: The table at which the contender plays the deal, once that has opened.
    table = models.ForeignKey(Table, models.SET_NULL, null=True, blank=True, related_name="deal_results")
    game = models.ForeignKey(Game, models.SET_NULL, null=True, blank=True, related_name="deal_results")
    #: The side's points less its opponents'.
    score = models.SmallIntegerField(null=True, blank=True)

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(fields=["deal", "contender"], name="a_deal_is_played_once")]

    def __str__(self) -> str:
        return f"{self.contender} on {self.deal}"
