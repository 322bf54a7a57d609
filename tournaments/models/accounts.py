"""Accounts, their API tokens, and the log of revoked access."""

import hashlib
import unicodedata
from typing import Any, ClassVar

from django.contrib.auth.models import AbstractUser, UserManager
from django.db import models
from django.utils import timezone

NAME_LENGTH = 80


class Listing(models.TextChoices):
    """How prominently the site shows a club or an account to strangers. The host decides."""

    FEATURED = "featured"
    ORDINARY = "ordinary"
    HIDDEN = "hidden"


def username_key(username: str) -> str:
    """Return a key that is the same for "Ann" and "ANN". Python makes it, because databases fold case differently."""
    return unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", username).upper().casefold())


class UsernameKeyField(models.TextField):
    """Holds `username_key(username)`, which is set when the account is created."""

    def pre_save(self, model_instance: Any, add: bool) -> str:
        if add:
            model_instance.username_key = username_key(model_instance.username)
        key: str = model_instance.username_key
        return key


class AccountManager(UserManager["User"]):
    use_in_migrations = False

    def named(self, username: str) -> "User | None":
        """Return the account with exactly this username, or else the one whose username differs only in case."""
        if not username.isprintable():
            return None
        exact = self.filter(username=username).first()
        return exact or self.filter(username_key=username_key(username)).first()

    def get_by_natural_key(self, username: str | None) -> "User":
        if user := self.named(username or ""):
            return user
        raise User.DoesNotExist


class User(AbstractUser):
    """Someone who can sign in. What they may do is decided club by club, by a `Membership`.

    An account that the host has suspended has `is_active` off.
    """

    first_name = None  # type: ignore[assignment]
    last_name = None  # type: ignore[assignment]
    name = models.CharField(max_length=NAME_LENGTH, blank=True)
    #: If an older database held two usernames with the same key, the later account's key ends in a space and its id.
    username_key = UsernameKeyField(default="", editable=False)
    #: This matters only if sign-up is by invitation. On an open site, anyone may found a club.
    may_found_clubs = models.BooleanField(default=False)
    #: If this is empty, the user sees each time in the time zone of its club or season.
    time_zone = models.CharField(max_length=64, blank=True)
    #: The values of `Notice.Kind` that the user has turned off.
    muted_notices = models.JSONField(default=list, blank=True)
    wants_mail = models.BooleanField(default=True)
    #: A host looks after the whole site, and has no role in any club because of that.
    is_host = models.BooleanField(default=False)
    listing = models.CharField(max_length=8, choices=Listing, default=Listing.ORDINARY)
    #: SHA-256 of the recovery code, which is shown once and never stored. It is empty if there is no code.
    recovery_digest = models.CharField(max_length=64, blank=True, default="", db_index=True)
    #: When the recovery code was made or, if there is none, when the user last put off making one.
    recovery_at = models.DateTimeField(null=True, blank=True)
    #: A random value that is signed into every link that resets the password. Emptying it ends those links.
    reset_nonce = models.CharField(max_length=32, blank=True, default="")

    objects: ClassVar[AccountManager] = AccountManager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["username_key"], name="username_keys_are_unique")]

    def __str__(self) -> str:
        return self.name or self.username

    def get_full_name(self) -> str:
        return str(self)

    def get_short_name(self) -> str:
        return str(self)


class ApiToken(models.Model):
    user = models.ForeignKey(User, models.CASCADE, related_name="tokens")
    #: SHA-256 of the token, which is shown once and never stored.
    digest = models.CharField(max_length=64, unique=True)
    #: What the token is for, in its owner's words. A token from the command line has no name.
    name = models.CharField(max_length=NAME_LENGTH, blank=True, default="")
    #: The token's last four characters, by which its owner can recognise it.
    ending = models.CharField(max_length=4, blank=True, default="")
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"Token of {self.user}"

    @staticmethod
    def digest_of(token: str) -> str:
        return hashlib.sha256(token.encode(errors="replace")).hexdigest()

    @classmethod
    def owner_of(cls, token: str) -> User | None:
        return User.objects.filter(tokens__digest=cls.digest_of(token), is_active=True).first()


class Revocation(models.Model):
    """Records that some access was ended, so that restoring an earlier backup can end it again.

    A replaced link needs no row here, because its player or club already records that in a version number.
    """

    class Kind(models.TextChoices):
        #: For these two kinds, the subject is the SHA-256 of the token or of the session's key.
        TOKEN = "token"
        SESSION = "session"
        #: The subject is an account's id.
        PASSWORD = "password"
        #: A removal or a demotion. The subject is the ids of the club and the account.
        MEMBERSHIP = "membership"
        #: An account was unlinked from a player. The subject is the ids of the player and the account.
        CLAIM = "claim"
        #: A player was removed or merged away, or was made anonymous. The subject is the player's id.
        PLAYER = "player"
        ERASURE = "erasure"
        #: A public club was made private. The subject is its id.
        VISITORS = "visitors"
        #: A recovery code was used or replaced, or a confirmed address was dropped. The subject is the account's id.
        RECOVERY = "recovery"
        ADDRESS = "address"
        #: An account was listed differently, suspended, deleted, or made a host, or one of those was undone. The
        #: subject is its id.
        ACCOUNT = "account"
        #: The same for a club.
        CLUB = "club"

    kind = models.CharField(max_length=16, choices=Kind)
    subject = models.CharField(max_length=64)
    #: When this access was last revoked.
    at = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["kind", "subject"], name="one_revocation_a_subject")]

    def __str__(self) -> str:
        return f"{self.kind} {self.subject}"

    @classmethod
    def record(cls, kind: str, *subject: object) -> None:
        cls.objects.update_or_create(kind=kind, subject=" ".join(map(str, subject)), defaults={"at": timezone.now()})
