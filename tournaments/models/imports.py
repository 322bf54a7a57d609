from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone

from tournaments.models.accounts import User
from tournaments.models.competitions import Competition
from tournaments.models.jobs import Job
from tournaments.models.leagues import Season


class Import(Job):
    """One spreadsheet, from its upload to its undoing."""

    class Kind(models.TextChoices):
        MEMBERS = "members"
        RESULTS = "results", "Past results"
        FIXTURES = "fixtures"

    class State(models.TextChoices):
        READING = "reading"
        #: Read to the end, and waiting for a person. The club is still as it was.
        PREVIEW = "preview", "Not imported yet"
        SAVING = "saving"
        #: Published, with the ratings still to catch up.
        RATING = "rating"
        DONE = "done", "Imported"
        UNDOING = "undoing"
        UNDONE = "undone"

    #: A worker has something to do.
    WORKING = (State.READING, State.SAVING, State.RATING, State.UNDOING)

    kind = models.CharField(max_length=16, choices=Kind)
    competition = models.ForeignKey(Competition, models.SET_NULL, null=True, blank=True, related_name="imports")
    season = models.ForeignKey(Season, models.SET_NULL, null=True, blank=True, related_name="imports")
    state = models.CharField(max_length=16, choices=State, default=State.READING)
    file_name = models.CharField(max_length=120)
    #: Empty when it came from the command line.
    made_by = models.ForeignKey(User, models.SET_NULL, null=True, blank=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)
    #: What a person has said about the file, by each question's key. Once it is saved, only what holds for the next.
    answers = models.JSONField(default=dict)
    #: `spreadsheets.reading.report.ImportReport`, as JSON. Once the file is saved, only its counts and bad rows.
    report = models.JSONField(default=dict)
    #: What an undo needs, beyond the players and results that point here.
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
    """An import's file, until it is saved. It has its own row because SQLite rewrites all of a row that changes."""

    of = models.OneToOneField(Import, models.CASCADE, primary_key=True, related_name="upload")
    #: Compressed with zlib.
    content = models.BinaryField()

    def __str__(self) -> str:
        return f"The file of {self.of}"


class Export(Job):
    """A file that was asked for, kept for a short while. Asking again for the same one writes it afresh."""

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
