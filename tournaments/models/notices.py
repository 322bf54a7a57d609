"""Notices to users, and the queue of e-mail that goes with them."""

from django.db import models

from tournaments.models.accounts import User
from tournaments.models.clubs import Club, Player


class Notice(models.Model):
    """A message to one user, which is shown on the site and may also be sent by e-mail and web push."""

    class Kind(models.TextChoices):
        FIXTURE = "fixture", "A new, moved or cancelled fixture"
        PROPOSAL = "proposal", "A proposed time"
        REMINDER = "reminder", "A reminder of a match or a deadline"
        TABLE = "table", "My table, when my match is called"
        TURN = "turn", "My turn in a slow game"
        CHALLENGE = "challenge", "A challenge to a game"
        CONFIRM = "confirm", "A result to confirm"
        DISPUTE = "dispute", "A dispute, or a match that an organiser must settle"
        MEMBER = "member", "A request to join a club or a squad, or its answer"
        NEWS = "news", "News from my clubs"
        #: This kind is only e-mailed, and never shown on the site. It asks the user to confirm an e-mail address.
        ADDRESS = "address", "Confirming an address"
        #: This kind is also only e-mailed. Its path is a secret link that resets the password.
        RESET = "reset", "Choosing a new password"
        #: Someone else has changed the user's access, or has closed their club. This kind cannot be turned off.
        ACCESS = "access", "A change to my account or my club"

    user = models.ForeignKey(User, models.CASCADE, related_name="notices", db_index=False)
    club = models.ForeignKey(Club, models.CASCADE, null=True, blank=True, related_name="notices")
    kind = models.CharField(max_length=16, choices=Kind)
    #: Identifies the event that the notice is about, so that no user is notified of the same event twice.
    key = models.CharField(max_length=120)
    text = models.TextField()
    #: The players whom the text names, so that erasing a player can find the notice.
    players = models.ManyToManyField(Player, blank=True, related_name="mentions")
    path = models.CharField(max_length=600)
    created_at = models.DateTimeField(auto_now_add=True)
    read_at = models.DateTimeField(null=True, blank=True)

    mail_to = models.EmailField(blank=True)
    #: When to try next to send the e-mail. It is null once the e-mail has been sent or abandoned.
    mail_due_at = models.DateTimeField(null=True, blank=True, db_index=True)
    mail_attempts = models.PositiveSmallIntegerField(default=0)
    #: Why the last attempt to send the e-mail failed. It is kept while a retry is pending.
    mail_error = models.CharField(max_length=200, blank=True)

    class Meta:
        ordering = ["-pk"]
        constraints = [models.UniqueConstraint(fields=["user", "key"], name="told_once")]

    def __str__(self) -> str:
        return self.text
