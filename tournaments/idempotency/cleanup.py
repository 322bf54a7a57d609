"""Deletes the stored answers to requests when they expire, or when a person's name is erased."""

import json
from datetime import timedelta

from django.utils import timezone

from tournaments.models import Submission

KEPT_FOR = timedelta(hours=24)


def delete_expired() -> None:
    expired = Submission.objects.filter(received_at__lt=timezone.now() - KEPT_FOR)
    if expired.exists():
        expired.delete()


def erase_from_stored_responses(text: str) -> None:
    """Erase the stored API responses that hold this text. Their keys stay, so a repeated request is still not run."""
    Submission.objects.filter(body__contains=json.dumps(text)[1:-1]).update(status=None, body="")
