from django.db import models
from django.db.models import Q
from django.urls import reverse

import engine
from tournaments.models.accounts import NAME_LENGTH
from tournaments.models.clubs import Club, Player, Team
from tournaments.pairing.match_rules import MatchRule


class Competition(models.Model):
    class State(models.TextChoices):
        DRAFT = "draft", "Taking entries"
        RUNNING = "running", "In play"
        FINISHED = "finished", "Finished"

    class Format(models.TextChoices):
        KNOCKOUT = "knockout"

    class EntryKind(models.TextChoices):
        PLAYER = "player", "Players"
        PAIR = "pair", "Pairs"

    class Seeding(models.TextChoices):
        RATING = "rating", "By rating"
        RANDOM = "random", "At random"

    club = models.ForeignKey(Club, models.CASCADE, related_name="competitions")
    name = models.CharField(max_length=NAME_LENGTH)
    state = models.CharField(max_length=16, choices=State, default=State.DRAFT)
    format = models.CharField(max_length=24, choices=Format, default=Format.KNOCKOUT)
    #: Empty while it is left to the first entry to decide.
    entry_kind = models.CharField(max_length=16, choices=EntryKind, blank=True)
    #: How entries without a seed of their own are ordered.
    seeding = models.CharField(max_length=16, choices=Seeding, default=Seeding.RATING)

    preset = models.CharField(max_length=32)
    #: Every field of the rules, so that a later change to the preset cannot reach this competition.
    rules = models.JSONField()
    match_kind = models.CharField(max_length=16, default="best-of")
    match_length = models.PositiveSmallIntegerField(default=1)
    online = models.BooleanField(default=False)
    rated = models.BooleanField(default=True)

    champion = models.ForeignKey("Entry", models.SET_NULL, null=True, blank=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)
    started_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        ordering = ["-pk"]
        constraints = [
            models.CheckConstraint(condition=Q(champion=None) | Q(state="finished"), name="no_champion_before_the_end")
        ]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("competition", args=[self.pk])

    @property
    def game_rules(self) -> engine.Rules:
        return engine.Rules.from_dict(self.rules)

    @property
    def preset_title(self) -> str:
        return engine.PRESETS[self.preset].title

    @property
    def match_rule(self) -> MatchRule:
        return MatchRule(self.match_kind, self.match_length)


class Stage(models.Model):
    competition = models.ForeignKey(Competition, models.CASCADE, related_name="stages")
    number = models.PositiveSmallIntegerField()
    format = models.CharField(max_length=24, choices=Competition.Format)

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint(fields=["competition", "number"], name="stage_numbers_are_unique")]

    def __str__(self) -> str:
        return f"{self.competition}, stage {self.number}"


class Entry(models.Model):
    """Who competes: a player, a pair or a team."""

    competition = models.ForeignKey(Competition, models.CASCADE, related_name="entries")
    #: A name of the entry's own choosing. Without one it goes by its players'.
    title = models.CharField(max_length=NAME_LENGTH, blank=True)
    team = models.ForeignKey(Team, models.RESTRICT, null=True, blank=True, related_name="entries")
    players: "models.ManyToManyField[Player, Entrant]" = models.ManyToManyField(
        Player, through="Entrant", related_name="entries"
    )
    #: 1 is the top. Before the draw only those seeded by hand have one; after it, all do.
    seed = models.PositiveIntegerField(null=True, blank=True)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(fields=["competition", "seed"], name="seeds_are_unique")]

    def __str__(self) -> str:
        return self.name

    @property
    def name(self) -> str:
        return self.title or " & ".join(player.name for player in self.players.all())


class Entrant(models.Model):
    """A player's place in an entry. It repeats the competition so that the database can refuse a second one."""

    competition = models.ForeignKey(Competition, models.CASCADE, related_name="+")
    entry = models.ForeignKey(Entry, models.CASCADE, related_name="entrants")
    player = models.ForeignKey(Player, models.RESTRICT, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["competition", "player"], name="one_entry_a_player")]

    def __str__(self) -> str:
        return f"{self.player} in {self.competition}"
