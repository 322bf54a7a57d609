from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone

from tournaments.models.accounts import User
from tournaments.models.competitions import Competition
from tournaments.models.jobs import Job
from tournaments.models.leagues import Season


class Import(Job):
    class Kind(models.TextChoices):
        MEMBERS = "members"
        RESULTS = "results", "Past results"
        FIXTURES = "fixtures"

    class State(models.TextChoices):
        READING = "reading"
        #: The file has been read, and waits for someone to confirm it. Nothing has been saved to the club.
        PREVIEW = "preview", "Not imported yet"
        SAVING = "saving"
        #: The rows have been saved, and the ratings are being recalculated.
        RATING = "rating"
        DONE = "done", "Imported"
        UNDOING = "undoing"
        UNDONE = "undone"

    #: The states in which a worker has something to do.
    WORKING = (State.READING, State.SAVING, State.RATING, State.UNDOING)

    kind = models.CharField(max_length=16, choices=Kind)
    competition = models.ForeignKey(Competition, models.SET_NULL, null=True, blank=True, related_name="imports")
    season = models.ForeignKey(Season, models.SET_NULL, null=True, blank=True, related_name="imports")
    state = models.CharField(max_length=16, choices=State, default=State.READING)
    file_name = models.CharField(max_length=120)
    #: This is null for an import from the command line.
    made_by = models.ForeignKey(User, models.SET_NULL, null=True, blank=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)
    #: The answers to the preview's questions, by each question's key. After saving, only the answers that the next
    #: import can reuse are kept.
    answers = models.JSONField(default=dict)
    #: The report on reading the file, as JSON. After saving, only its counts and bad rows are kept.
    report = models.JSONField(default=dict)
    #: What an undo needs to know, apart from the players and results that point to this import.
    changes = models.JSONField(default=dict)

    class Meta:
        ordering = ["-pk"]
        indexes = [models.Index(fields=["state"], name="imports_by_state")]
        constraints = [
            models.UniqueConstraint(
                fields=["club"], condition=Q(state__in=["saving", "undoing"]), name="one_import_writes_at_a_time"
            )
        ]

    def __str__(self) -> str:
        return self.file_name

    def get_absolute_url(self) -> str:
        return reverse("spreadsheets:import", args=[self.pk])


class Upload(models.Model):
    """An import's file, which is kept until its rows have been saved to the club.

    The file has a table of its own because SQLite rewrites a whole row at each update, and `Import` is updated often.
    """

    of = models.OneToOneField(Import, models.CASCADE, primary_key=True, related_name="upload")
    #: Compressed with zlib.
    content = models.BinaryField()

    def __str__(self) -> str:
        return f"The file of {self.of}"


class Export(Job):
    """An exported file, which is kept for a short while. Requesting the same export again rewrites it."""

    class What(models.TextChoices):
        MEMBERS = "members"
        RESULTS = "results"
        RATINGS = "ratings"
        STANDINGS = "standings"
        FIXTURES = "fixtures"

    class State(models.TextChoices):
        WRITING = "writing"
        READY = "ready"

    what = models.CharField(max_length=16, choices=What)
    #: "csv" or "xlsx".
    ending = models.CharField(max_length=4)
    competition = models.ForeignKey(Competition, models.CASCADE, null=True, blank=True, related_name="+")
    state = models.CharField(max_length=16, choices=State, default=State.WRITING)
    asked_at = models.DateTimeField(default=timezone.now)
    content = models.BinaryField(default=b"")

    def __str__(self) -> str:
        return f"{self.get_what_display()} of {self.competition or self.club}"

    def get_absolute_url(self) -> str:
        return reverse("spreadsheets:export", args=[self.pk])
