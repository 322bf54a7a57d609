"""Web push: the browsers that have asked for notices, and the messages that wait to go to them."""

from django.contrib.sessions.models import Session
from django.db import models
from django.db.models import Q
from django.utils import timezone

from tournaments.models.accounts import User
from tournaments.models.clubs import Player
from tournaments.models.notices import Notice

ENDPOINT_LENGTH = 2000


class PushSubscription(models.Model):
    """A browser's address at its push service, for an account or for a player who has come by private link."""

    #: Signing out deletes the session, and so ends the subscription.
    session = models.OneToOneField(Session, models.CASCADE, related_name="+")
    user = models.ForeignKey(User, models.CASCADE, null=True, blank=True, related_name="push_subscriptions")
    player = models.ForeignKey(Player, models.CASCADE, null=True, blank=True, related_name="push_subscriptions")
    endpoint = models.CharField(max_length=ENDPOINT_LENGTH, unique=True)
    #: The entry of `settings.PUSH_SERVICES` that the endpoint belongs to.
    service = models.CharField(max_length=100)
    #: The browser's public key and secret, with which each message is encrypted (RFC 8291).
    p256dh = models.CharField(max_length=88)
    auth = models.CharField(max_length=24)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [
            models.CheckConstraint(
                condition=Q(user__isnull=True, player__isnull=False) | Q(user__isnull=False, player__isnull=True),
                name="a_subscription_has_one_owner",
            )
        ]

    def __str__(self) -> str:
        return f"A subscription at {self.service}"


class PushMessage(models.Model):
    """A notice on its way to one browser. The row stays after sending, so that nothing is pushed twice."""

    #: A constraint would fail a sign-out, or the change that caused a notice, if the two came at the same moment.
    subscription = models.ForeignKey(
        PushSubscription, models.CASCADE, related_name="messages", db_index=False, db_constraint=False
    )
    #: A private link's player has no stored notices, so their message has none and holds its own `text`.
    notice = models.ForeignKey(Notice, models.CASCADE, null=True, blank=True, related_name="pushes")
    kind = models.CharField(max_length=16)
    key = models.CharField(max_length=120)
    text = models.TextField(blank=True)
    #: After this, the message would be of no use, and is abandoned.
    expires_at = models.DateTimeField(default=timezone.now)
    #: When to try next. It is null once the message has been sent or abandoned.
    due_at = models.DateTimeField(null=True, blank=True, db_index=True)
    attempts = models.PositiveSmallIntegerField(default=0)

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(fields=["subscription", "key"], name="pushed_once")]

    def __str__(self) -> str:
        return self.key
