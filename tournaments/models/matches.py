from dataclasses import replace

from django.db import models
from django.db.models import F, Q
from django.urls import reverse
from django.utils import timezone

import engine
from tournaments.models.clubs import Player, Venue
from tournaments.models.competitions import Entry, Stage
from tournaments.pairing.match_rules import format_score


class Match(models.Model):
    class State(models.TextChoices):
        WAITING = "waiting"
        READY = "ready"
        PLAYING = "playing"
        REPORTED = "reported"
        DISPUTED = "disputed"
        DONE = "done"
        VOID = "void"

    class Outcome(models.TextChoices):
        PLAYED = "played"
        BYE = "bye"
        WALKOVER = "walkover"
        DOUBLE_FORFEIT = "double-forfeit", "Double forfeit"

    class Bracket(models.TextChoices):
        MAIN = "main"
        THIRD = "third"
        PLATE = "plate"
        LOSERS = "losers"
        FINAL = "final"

    #: In an open match, both entries are known and there is no final result yet.
    OPEN = (State.READY, State.PLAYING, State.REPORTED, State.DISPUTED)
    OVER = (State.DONE, State.VOID)

    stage = models.ForeignKey(Stage, models.CASCADE, related_name="matches")
    #: The match's group, or 0 for a match between entries from two groups.
    group = models.PositiveSmallIntegerField(default=1)
    bracket = models.CharField(max_length=8, choices=Bracket, default=Bracket.MAIN)
    #: Rounds are numbered separately in each bracket.
    round = models.PositiveSmallIntegerField()
    #: The match's number in its stage, which is always higher than those of the matches that feed it.
    number = models.PositiveIntegerField()
    #: What players call its round, such as "Semi-final".
    label = models.CharField(max_length=60)
    online = models.BooleanField(default=False)
    starts_at = models.DateTimeField(null=True, blank=True)
    venue = models.ForeignKey(Venue, models.SET_NULL, null=True, blank=True, related_name="matches")
    #: The window in which the sides of a season's online match agree their time.
    opens_at = models.DateTimeField(null=True, blank=True)
    due_by = models.DateTimeField(null=True, blank=True)
    #: True if the match needs a new date. `starts_at` keeps the old date, so that calendars can cancel it.
    postponed = models.BooleanField(default=False)
    #: True if an organiser or the sides set the date, so that importing an older spreadsheet must not overwrite it.
    rearranged = models.BooleanField(default=False)
    #: `revise` updates these three. `sequence` counts changes of time, venue or sides, for calendar feeds. `told` is
    #: whether the players have been notified of the latest change.
    sequence = models.PositiveIntegerField(default=0)
    revised_at = models.DateTimeField(default=timezone.now)
    told = models.BooleanField(default=False)
    #: Whether the current sides have ever been notified of this fixture.
    announced = models.BooleanField(default=False)
    #: When the match began waiting for a live table because the site was full, and when its last such wait ended.
    queued_at = models.DateTimeField(null=True, blank=True)
    left_queue_at = models.DateTimeField(null=True, blank=True)

    state = models.CharField(max_length=16, choices=State, default=State.WAITING)
    outcome = models.CharField(max_length=16, choices=Outcome, blank=True)
    winner = models.ForeignKey(Entry, models.RESTRICT, null=True, blank=True, related_name="+")
    #: This is incremented whenever the match starts afresh. Only the current attempt's results and tables count.
    attempt = models.PositiveIntegerField(default=1)

    class Meta:
        ordering = ["stage_id", "number"]
        indexes = [
            models.Index(fields=["state"], condition=Q(online=True), name="online_matches_by_state"),
            models.Index(fields=["state", "starts_at"], name="matches_by_state"),
            models.Index(fields=["told", "state"], name="matches_to_tell"),
            models.Index(fields=["queued_at"], condition=Q(queued_at__isnull=False), name="queued_matches"),
        ]
        constraints = [
            models.UniqueConstraint(fields=["stage", "number"], name="match_numbers_are_unique"),
            models.CheckConstraint(condition=Q(winner=None) | Q(state="done"), name="no_winner_before_the_end"),
        ]

    def __str__(self) -> str:
        return self.label

    def get_absolute_url(self) -> str:
        return reverse("results:match", args=[self.pk])

    def revise(self) -> None:
        """Record, without saving, a change of time, venue or sides, so that calendars and players hear of it."""
        self.sequence, self.revised_at, self.told = self.sequence + 1, timezone.now(), False

    @staticmethod
    def revision() -> dict[str, object]:
        """Return the changes that `revise` makes, as arguments for `QuerySet.update`."""
        return {"sequence": F("sequence") + 1, "revised_at": timezone.now(), "told": False}

    @property
    def is_open(self) -> bool:
        return self.state in self.OPEN

    @property
    def waiting_for_table(self) -> bool:
        return self.queued_at is not None and self.is_open and self.online and not self.postponed

    @property
    def games(self) -> list[int] | None:
        """The score in the order of the sides, or None if there is none yet."""
        games = [side.games for side in self.sides.all()]
        return None if None in games else [count or 0 for count in games]

    @property
    def points(self) -> list[int] | None:
        points = [side.points for side in self.sides.all()]
        return None if None in points else [each or 0 for each in points]

    @property
    def figures(self) -> list[int] | None:
        """The score as players would give it: the points in a match of hands, and otherwise the games won."""
        return self.games and (self.points if self.stage.competition.match_rule.is_hands else self.games)

    @property
    def game_rules(self) -> engine.Rules:
        """The rules of this match's games. A knockout match of hands goes on until one side is ahead."""
        rules = self.stage.competition.game_rules
        return replace(rules, extra_hands=self.stage.is_knockout) if rules.hands else rules


class Side(models.Model):
    """One side of a match: where its entry comes from, and the entry itself once that is known."""

    class Source(models.TextChoices):
        SEED = "seed"
        WINNER = "winner"
        LOSER = "loser"
        #: Used in a plate. The loser of the source match fills this side only if it had a bye before that match.
        #: `source_rank` is the position in that match of the side that had the bye.
        FIRST_LOSER = "first-loser"
        #: Used in a double knockout's second final. If the home side lost the first final, both finalists play again.
        #: `source_rank` is this side's position in the first final.
        AGAIN = "again"
        PLACE = "place"

    class Absence(models.TextChoices):
        NO_SHOW = "no-show"
        WITHDRAWN = "withdrawn"

    match = models.ForeignKey(Match, models.CASCADE, related_name="sides")
    #: 0 is the home side.
    position = models.PositiveSmallIntegerField()

    source = models.CharField(max_length=16, choices=Source, default=Source.SEED)
    source_match = models.ForeignKey(Match, models.CASCADE, null=True, blank=True, related_name="feeds")
    source_stage = models.ForeignKey(Stage, models.CASCADE, null=True, blank=True, related_name="feeds")
    #: The group whose table fills this side, or 0 for the overall table of all groups.
    source_group = models.PositiveSmallIntegerField(null=True, blank=True)
    #: The seed, the place in the group, or a position in the source match.
    source_rank = models.PositiveIntegerField(null=True, blank=True)

    entry = models.ForeignKey(Entry, models.RESTRICT, null=True, blank=True, related_name="sides")
    #: The second entry of a side in a drive.
    partner = models.ForeignKey(Entry, models.RESTRICT, null=True, blank=True, related_name="+")
    #: True if no entry will ever fill this side. A side whose entry is merely undecided is not vacant.
    vacant = models.BooleanField(default=False)
    #: True if a forfeit left this side vacant, so that the other side has a walkover and not a bye.
    forfeited = models.BooleanField(default=False)
    absence = models.CharField(max_length=16, choices=Absence, blank=True)
    #: In a drive, when only one of the side's two entries was absent, this is the entry that came.
    came_alone = models.ForeignKey(Entry, models.RESTRICT, null=True, blank=True, related_name="+")
    #: True if an organiser kept the draw after a correction, so that this side no longer follows its source.
    pinned = models.BooleanField(default=False)
    #: For a pinned side, the entry that the table would have sent when the organiser chose to keep the draw.
    passed_over = models.ForeignKey(Entry, models.SET_NULL, null=True, blank=True, related_name="+")
    #: These totals are recalculated from the match's results whenever the results change.
    games = models.PositiveSmallIntegerField(null=True, blank=True)
    points = models.IntegerField(null=True, blank=True)
    hang_jacks = models.PositiveIntegerField(null=True, blank=True)

    class Meta:
        ordering = ["match_id", "position"]
        constraints = [
            models.UniqueConstraint(fields=["match", "position"], name="side_positions_are_unique"),
            models.CheckConstraint(condition=Q(vacant=False) | Q(entry=None), name="a_vacant_side_has_no_entry"),
            models.CheckConstraint(
                condition=Q(source__in=["seed", "place"]) | Q(source_match__isnull=False),
                name="a_winner_or_loser_comes_from_a_match",
            ),
        ]

    def __str__(self) -> str:
        if self.entry:
            return " & ".join(entry.name for entry in self.entries)
        return "Forfeited" if self.forfeited else "Bye" if self.vacant else "To be decided"

    @property
    def entries(self) -> list[Entry]:
        return [entry for entry in (self.entry, self.partner) if entry]

    @property
    def figure(self) -> str:
        """The side's part of `Match.figures`, as it is shown. It is empty if there is no score yet."""
        figure = self.points if self.match.stage.competition.match_rule.is_hands else self.games
        return "" if figure is None else format_score([figure])

    @property
    def absentees(self) -> list[int]:
        """The ids of this side's entries that did not come, or withdrew."""
        ids = (self.entry_id, self.partner_id) if self.absence else ()
        return [each for each in ids if each and each != self.came_alone_id]

    @property
    def players(self) -> list[Player]:
        """Everyone who could play for this side: for a team, its squad."""
        return [player for entry in self.entries for player in entry.players.all()]

    @property
    def is_decided(self) -> bool:
        return self.vacant or self.entry_id is not None


class MatchChange(models.Model):
    """Records a change to an entry's match, to show to its players, including those who have no account."""

    class Reason(models.TextChoices):
        REDRAWN = "redrawn", "no longer stands as it was drawn, because the entries in it have changed"
        WITHDRAWAL = "withdrawal", "was stopped, because an entry withdrew"
        CALLED_OFF = "called-off", "was called off by an organiser"
        MOVED_ONLINE = "moved-online", "is now to be played online"
        MOVED_TO_PAPER = "moved-to-paper", "is now to be played with real cards"
        TAKEN_BACK = "taken-back", "is off, because an organiser took the draw back"
        BYE_TAKEN = "bye-taken", "takes the place of a bye, because a late entry has joined"

    entry = models.ForeignKey(Entry, models.CASCADE, related_name="+")
    match = models.ForeignKey(Match, models.SET_NULL, null=True, blank=True, related_name="changes")
    #: The match's round, kept because the match itself may be deleted.
    label = models.CharField(max_length=60)
    reason = models.CharField(max_length=16, choices=Reason)
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"Your match in {self.entry.competition} ({self.label}) {self.get_reason_display()}."


class Pick(models.Model):
    """A player whom a team fields at one table of one match. The rest of its squad are substitutes."""

    side = models.ForeignKey(Side, models.CASCADE, related_name="picks")
    board = models.PositiveSmallIntegerField()
    player = models.ForeignKey(Player, models.CASCADE, related_name="+")

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(fields=["side", "player"], name="one_table_a_player")]

    def __str__(self) -> str:
        return f"{self.player} at table {self.board}"


class Proposal(models.Model):
    """A match time that one side has proposed. It is kept after it lapses, as evidence that the side tried to play."""

    match = models.ForeignKey(Match, models.CASCADE, related_name="proposals")
    position = models.PositiveSmallIntegerField()
    at = models.DateTimeField()
    made_at = models.DateTimeField(default=timezone.now)
    is_open = models.BooleanField(default=True)
    accepted = models.BooleanField(default=False)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"A time for {self.match}"
