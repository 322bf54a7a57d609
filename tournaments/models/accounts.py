import hashlib

from django.contrib.auth.models import AbstractUser
from django.db import models
from django.db.models.functions import Lower

from tournaments.models.compiled import Query

NAME_LENGTH = 80


class User(AbstractUser):
    """Someone who can sign in. What they may do is decided club by club, by a `Membership`."""

    first_name = None  # type: ignore[assignment]
    last_name = None  # type: ignore[assignment]
    name = models.CharField(max_length=NAME_LENGTH, blank=True)
    #: Matters only where sign-up is by invitation; on an open site anyone may.
    may_found_clubs = models.BooleanField(default=False)
    #: Empty to see each time in its own club's or season's zone.
    time_zone = models.CharField(max_length=64, blank=True)
    #: The kinds of notice that they have turned off.
    muted_notices = models.JSONField(default=list, blank=True)
    wants_mail = models.BooleanField(default=True)

    class Meta:
        constraints = [models.UniqueConstraint(Lower("username"), name="username_unique_in_any_case")]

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
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"Token of {self.user}"

    @staticmethod
    def digest_of(token: str) -> str:
        return hashlib.sha256(token.encode(errors="replace")).hexdigest()

    @classmethod
    def owner_of(cls, token: str) -> User | None:
        return _owner.first(cls.digest_of(token))


@Query
def _owner(digest: str) -> models.QuerySet[User]:
    return User.objects.filter(tokens__digest=digest, is_active=True)
