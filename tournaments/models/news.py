"""A club's news."""

from django.db import models
from django.urls import reverse
from django.utils import timezone

from tournaments.models.clubs import Club

HEADLINE_LENGTH = 100
POST_LENGTH = 1000


class NewsPost(models.Model):
    """A short post in the club's name. Only the audit log says who wrote it."""

    club = models.ForeignKey(Club, models.CASCADE, related_name="news")
    headline = models.CharField(max_length=HEADLINE_LENGTH)
    text = models.TextField(blank=True)
    posted_at = models.DateTimeField(default=timezone.now)
    edited_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        ordering = ["-posted_at", "-pk"]

    def __str__(self) -> str:
        return self.headline

    def get_absolute_url(self) -> str:
        return reverse("clubs:post", args=[self.pk])
