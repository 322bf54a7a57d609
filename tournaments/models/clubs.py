"""Clubs, with their members, players, teams, venues and audit log."""

from typing import ClassVar, NamedTuple

from django.db import models
from django.db.models import Q
from django.urls import reverse

from tournaments.models.accounts import NAME_LENGTH, User
from tournaments.models.collation import SortedByName
from tournaments.models.hosting import ClubStatus

START_RATING = 1500.0
PHONE_LENGTH = 40
ABOUT_LENGTH = 1000
LINE_LENGTH = 200


class Club(SortedByName, ClubStatus):
    name = models.CharField(max_length=NAME_LENGTH)
    slug = models.SlugField(unique=True)
    is_sample = models.BooleanField(default=False)
    time_zone = models.CharField(max_length=64, default="UTC")
    #: The club's About: a few lines on the club, where and when it plays, and whom to contact.
    about = models.TextField(blank=True)
    meets = models.CharField(max_length=LINE_LENGTH, blank=True)
    contact = models.CharField(max_length=LINE_LENGTH, blank=True)
    #: Whether strangers may ask to join. Nobody can ask to join a private club, whatever this says.
    takes_requests = models.BooleanField(default=True)
    #: Whether the members have a duplicate against bots each week.
    has_weekly_deals = models.BooleanField(default=False)
    #: The ISO 4217 code of the currency for new fees and prizes. It is empty until the club first sets one.
    currency = models.CharField(max_length=3, blank=True, default="")
    #: A fixed Elo K-factor. If this is null, K falls as a player plays more games.
    k_factor = models.FloatField(null=True, blank=True)
    #: Incrementing this revokes the club's joining link.
    link_version = models.PositiveIntegerField(default=0)
    #: Incrementing this revokes the addresses of all the club's calendar feeds.
    feed_version = models.PositiveIntegerField(default=0)
    #: Every change in the club increments this, so that an open page can tell whether it is out of date.
    revision = models.PositiveBigIntegerField(default=0)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta(SortedByName.Meta):
        constraints = [models.CheckConstraint(condition=Q(k_factor__gt=0), name="club_k_is_positive")]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("overview:club", args=[self.slug])


class Role(models.TextChoices):
    """A member's role in a club. The roles are listed from the least powerful to the most."""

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
    #: The players whose current private links this organiser has seen. The links are replaced if the organiser loses
    #: the role.
    links_seen: "models.ManyToManyField[Player, models.Model]" = models.ManyToManyField(
        "Player", blank=True, related_name="link_seen_by"
    )

    class Meta:
        constraints = [models.UniqueConstraint(fields=["club", "user"], name="one_role_a_club")]

    def __str__(self) -> str:
        return f"{self.user}, {self.role} of {self.club}"


class PublishedPlayers(models.Manager["Player"]):
    def get_queryset(self) -> models.QuerySet["Player"]:
        return super().get_queryset().filter(staged=False)


class Player(SortedByName):
    """A person or a bot on a club's list of players. Names are not unique."""

    club = models.ForeignKey(Club, models.CASCADE, related_name="players")
    name = models.CharField(max_length=NAME_LENGTH)
    user = models.ForeignKey(User, models.SET_NULL, null=True, blank=True, related_name="players")
    #: The level of a computer player, and empty for a person.
    bot = models.CharField(max_length=16, blank=True)
    start_rating = models.FloatField(default=START_RATING)
    #: Only organisers and the player can see this address.
    email = models.EmailField(blank=True)
    #: The number as it was typed. `tournaments.clubs.phone_numbers` decides who can see it.
    phone = models.CharField(max_length=PHONE_LENGTH, blank=True)
    #: The club's own membership number.
    number = models.CharField(max_length=20, blank=True)
    #: The player's names from before a merge or a renaming, which a spreadsheet may still use.
    former_names = models.JSONField(default=list, blank=True)
    #: True once the player's name and details have been erased. The results stay, because other ratings depend on them.
    anonymous = models.BooleanField(default=False)
    imported_by = models.ForeignKey("Import", models.SET_NULL, null=True, blank=True, related_name="+")
    #: True while the import that created this player is unpublished. The default manager hides such players.
    staged = models.BooleanField(default=False)
    #: Incrementing the first revokes the player's invitation, and incrementing the second revokes their private link.
    link_version = models.PositiveIntegerField(default=0)
    private_link_version = models.PositiveIntegerField(default=0)
    created_at = models.DateTimeField(auto_now_add=True)

    #: This is not a column. `tournaments.clubs.namesakes` sets it to a hint that distinguishes this player from others
    #: with the same name, or to "" if there are no others.
    namesake_hint: str | None = None

    objects: ClassVar[PublishedPlayers] = PublishedPlayers()
    including_staged: ClassVar[models.Manager["Player"]] = models.Manager()

    class Meta(SortedByName.Meta):
        constraints = [
            models.UniqueConstraint(fields=["club", "user"], name="one_player_an_account_a_club"),
            models.CheckConstraint(condition=Q(anonymous=False) | Q(user=None), name="the_anonymous_have_no_account"),
            models.CheckConstraint(condition=Q(bot="") | Q(user=None), name="a_bot_has_no_account"),
        ]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("players:detail", args=[self.pk])


class FormerMember(models.Model):
    """Records that an account left a club, or was removed from it, and which player it left behind.

    An account that is banned from asking to join also has a barred row, with no player.
    """

    club = models.ForeignKey(Club, models.CASCADE, related_name="former_members")
    user = models.ForeignKey(User, models.CASCADE, related_name="former_members")
    player = models.ForeignKey(Player, models.SET_NULL, null=True, blank=True, related_name="former_members")
    #: The account was removed, and cannot join again until an organiser lets it.
    barred = models.BooleanField(default=False)

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return f"{self.user} left {self.club}"


class ErasedDetail(models.Model):
    """A keyed hash of a name, number or e-mail address that was erased by a merge or by making a player anonymous.

    It lets an import recognise the player in an old spreadsheet, instead of adding the person again.
    """

    player = models.ForeignKey(Player, models.CASCADE, related_name="erased_details")
    digest = models.CharField(max_length=64)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.digest


class Team(SortedByName):
    """A club's team, which lasts from one competition to the next."""

    club = models.ForeignKey(Club, models.CASCADE, related_name="teams")
    name = models.CharField(max_length=NAME_LENGTH)
    captain = models.ForeignKey(Player, models.SET_NULL, null=True, blank=True, related_name="captaincies")
    squad = models.ManyToManyField(Player, blank=True, related_name="teams")

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("overview:team", args=[self.pk])


class Venue(SortedByName):
    club = models.ForeignKey(Club, models.CASCADE, related_name="venues")
    name = models.CharField(max_length=NAME_LENGTH)

    def __str__(self) -> str:
        return self.name


class AuditText(NamedTuple):
    summary: str
    before: str
    after: str


class AuditEntries(models.Manager["AuditEntry"]):
    def get_queryset(self) -> models.QuerySet["AuditEntry"]:
        return super().get_queryset().prefetch_related("mentions", "anonymous_actor")


class AuditEntry(models.Model):
    """A line of a club's audit log.

    `summary`, `before` and `after` hold placeholders in place of people's names, as in "Made {0} anonymous". `in_words`
    fills them in from the line's `Mention` rows.
    """

    club = models.ForeignKey(Club, models.CASCADE, related_name="audit_entries")
    at = models.DateTimeField(auto_now_add=True)
    #: Empty when the site itself acted.
    actor = models.ForeignKey(User, models.SET_NULL, null=True, blank=True, related_name="+")
    #: This replaces `actor` once that person has been made anonymous.
    anonymous_actor = models.ForeignKey(Player, models.SET_NULL, null=True, blank=True, related_name="+")
    #: A fixed name for the kind of change, such as "result.corrected".
    action = models.CharField(max_length=40)
    #: What was changed, such as "tournaments.match" and its id. It may no longer exist.
    subject_type = models.CharField(max_length=40)
    subject_id = models.PositiveBigIntegerField()
    summary = models.TextField()
    before = models.TextField(blank=True)
    after = models.TextField(blank=True)

    objects: ClassVar[AuditEntries] = AuditEntries()

    class Meta:
        ordering = ["-pk"]
        indexes = [models.Index(fields=["subject_type", "subject_id"], name="audit_by_subject")]

    def __str__(self) -> str:
        return self.in_words.summary

    @property
    def in_words(self) -> AuditText:
        names = [mention.name for mention in self.mentions.all()]
        return AuditText(*(text.format(*names) for text in (self.summary, self.before, self.after)))


class Mention(models.Model):
    """A person whom a line of the log names: a player, an account, or both."""

    entry = models.ForeignKey(AuditEntry, models.CASCADE, related_name="mentions", db_index=False)
    number = models.PositiveSmallIntegerField()
    player = models.ForeignKey(Player, models.SET_NULL, null=True, blank=True, related_name="log_mentions")
    user = models.ForeignKey(User, models.SET_NULL, null=True, blank=True, related_name="+")
    #: The person's name at the time, so that the line still makes sense after a renaming, a merge or a removal.
    name = models.TextField()

    class Meta:
        ordering = ["entry_id", "number"]
        constraints = [models.UniqueConstraint(fields=["entry", "number"], name="mention_numbers_are_unique")]

    def __str__(self) -> str:
        return self.name
