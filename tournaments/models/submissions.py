"""The stored answers that `tournaments.idempotency` gives to repeated requests."""

from django.db import models


class Submission(models.Model):
    """A POST that carried a one-time key, and the answer that any repeat of it is given."""

    #: A digest of the key and of who sent it. The key itself is not stored.
    key = models.CharField(max_length=64, primary_key=True)
    #: A digest of the address and the body, salted with the key.
    request = models.CharField(max_length=64)
    received_at = models.DateTimeField(db_index=True)
    #: Null until the request has been answered.
    status = models.PositiveSmallIntegerField(null=True, blank=True)
    location = models.TextField(blank=True)
    body = models.TextField(blank=True)

    def __str__(self) -> str:
        return self.key
