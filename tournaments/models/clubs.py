from typing import ClassVar

from django.db import models
from django.db.models import Q
from django.urls import reverse

from tournaments.models.accounts import NAME_LENGTH, User

START_RATING = 1500.0


class Club(models.Model):
    name = models.CharField(max_length=NAME_LENGTH)
    slug = models.SlugField(unique=True)
    is_public = models.BooleanField(default=True)
    is_sample = models.BooleanField(default=False)
    time_zone = models.CharField(max_length=64, default="UTC")
    #: A fixed Elo K. Without one, K falls as a player's games mount up.
    k_factor = models.FloatField(null=True, blank=True)
    #: Raised to revoke the club's joining link.
    link_version = models.PositiveIntegerField(default=0)
    #: Raised to revoke the addresses of all its calendar feeds.
    feed_version = models.PositiveIntegerField(default=0)
    #: Raised by every change, so that an open page can tell whether it is out of date.
    revision = models.PositiveBigIntegerField(default=0)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["name", "pk"]
        constraints = [models.CheckConstraint(condition=Q(k_factor__gt=0), name="club_k_is_positive")]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("club", args=[self.slug])


class Role(models.TextChoices):
    """From the least power to the most."""

    MEMBER = "member"
    SCORER = "scorer"
    ORGANISER = "organiser"
    OWNER = "owner"


class Membership(models.Model):
    """An account's role in a club. An organiser need not be a player, nor a player have an account."""

    club = models.ForeignKey(Club, models.CASCADE, related_name="memberships")
    user = models.ForeignKey(User, models.CASCADE, related_name="memberships")
    role = models.CharField(max_length=16, choices=Role, default=Role.MEMBER)
    joined_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["club", "user"], name="one_role_a_club")]

    def __str__(self) -> str:
        return f"{self.user}, {self.role} of {self.club}"


class PublishedPlayers(models.Manager["Player"]):
    def get_queryset(self) -> models.QuerySet["Player"]:
        return super().get_queryset().filter(staged=False)


class Player(models.Model):
    """Someone on a club's books. Names are not unique."""

    club = models.ForeignKey(Club, models.CASCADE, related_name="players")
    name = models.CharField(max_length=NAME_LENGTH)
    user = models.ForeignKey(User, models.SET_NULL, null=True, blank=True, related_name="players")
    #: The level of a computer player, and empty for a person.
    bot = models.CharField(max_length=16, blank=True)
    start_rating = models.FloatField(default=START_RATING)
    #: Seen only by organisers and by the player.
    email = models.EmailField(blank=True)
    #: The club's own membership number.
    number = models.CharField(max_length=20, blank=True)
    #: Names that they had before a merge or a renaming, by which a spreadsheet may still know them.
    former_names = models.JSONField(default=list, blank=True)
    #: Their name and details have been erased. Their results stay, since others' ratings rest on them.
    anonymous = models.BooleanField(default=False)
    imported_by = models.ForeignKey("Import", models.SET_NULL, null=True, blank=True, related_name="+")
    #: Written by an import that has not yet been published.
    staged = models.BooleanField(default=False)
    #: Raised to revoke the player's invitation, and their private link.
    link_version = models.PositiveIntegerField(default=0)
    private_link_version = models.PositiveIntegerField(default=0)
    created_at = models.DateTimeField(auto_now_add=True)

    objects: ClassVar[PublishedPlayers] = PublishedPlayers()
    even_staged: ClassVar[models.Manager["Player"]] = models.Manager()

    class Meta:
        ordering = ["name", "pk"]
        constraints = [
            models.UniqueConstraint(fields=["club", "user"], name="one_player_an_account_a_club"),
            models.CheckConstraint(condition=Q(anonymous=False) | Q(user=None), name="the_anonymous_have_no_account"),
            models.CheckConstraint(condition=Q(bot="") | Q(user=None), name="a_bot_has_no_account"),
        ]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("player", args=[self.pk])


class Team(models.Model):
    """A team belongs to its club and outlives its entries."""

    club = models.ForeignKey(Club, models.CASCADE, related_name="teams")
    name = models.CharField(max_length=NAME_LENGTH)
    captain = models.ForeignKey(Player, models.SET_NULL, null=True, blank=True, related_name="captaincies")
    squad = models.ManyToManyField(Player, blank=True, related_name="teams")

    class Meta:
        ordering = ["name", "pk"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("team", args=[self.pk])


class Venue(models.Model):
    club = models.ForeignKey(Club, models.CASCADE, related_name="venues")
    name = models.CharField(max_length=NAME_LENGTH)

    class Meta:
        ordering = ["name", "pk"]

    def __str__(self) -> str:
        return self.name


class AuditEntry(models.Model):
    club = models.ForeignKey(Club, models.CASCADE, related_name="audit_entries")
    at = models.DateTimeField(auto_now_add=True)
    #: Empty when the site itself acted.
    actor = models.ForeignKey(User, models.SET_NULL, null=True, blank=True, related_name="+")
    #: A fixed name for the kind of change, such as "result.corrected".
    action = models.CharField(max_length=40)
    #: What was changed, such as "tournaments.match" and its id. It may no longer exist.
    subject_type = models.CharField(max_length=40)
    subject_id = models.PositiveBigIntegerField()
    summary = models.TextField()
    before = models.TextField(blank=True)
    after = models.TextField(blank=True)

    class Meta:
        ordering = ["-pk"]
        indexes = [models.Index(fields=["subject_type", "subject_id"], name="audit_by_subject")]

    def __str__(self) -> str:
        return self.summary
