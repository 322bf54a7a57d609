from dataclasses import replace
from zoneinfo import ZoneInfo

from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone

import engine
from core.errors import Conflict
from tournaments.models.accounts import NAME_LENGTH
from tournaments.models.clubs import Club, Player, Team, Venue
from tournaments.pairing.formats import KNOCKOUTS, PAIRED_BY_ROUND, Options, fill_scheme_defaults
from tournaments.pairing.match_rules import MatchRule
from tournaments.pairing.ranking.schemes import Scheme
from tournaments.pairing.ranking.tie_breaks import BY_HANG_JACKS

#: The preset of a game that the engine does not know. Its `rules` say only how many play, and whether in partnerships.
OTHER_GAME = "other"

VENUE_LENGTH = 200
DESCRIPTION_LENGTH = 2000
GAME_NAME_LENGTH = 40


class Competition(models.Model):
    class State(models.TextChoices):
        DRAFT = "draft", "Taking entries"
        RUNNING = "running", "In play"
        FINISHED = "finished", "Finished"

    class Format(models.TextChoices):
        KNOCKOUT = "knockout"
        DOUBLE_KNOCKOUT = "double-knockout", "Double knockout"
        ROUND_ROBIN = "round-robin", "Round robin"
        SWISS = "swiss"
        OWN_FIXTURES = "own-fixtures", "Own fixtures"
        THREE_HANDED = "three-handed", "Three-handed tables"
        DRIVE = "drive", "Drive"
        PROGRESSIVE = "progressive", "Progressive tables"
        PROGRESSIVE_DRIVE = "progressive-drive", "Progressive drive"
        DUPLICATE = "duplicate"

    class EntryKind(models.TextChoices):
        PLAYER = "player", "Players"
        PAIR = "pair", "Pairs"
        TEAM = "team", "Teams"

    class Seeding(models.TextChoices):
        RATING = "rating", "By rating"
        RANDOM = "random", "At random"

    club = models.ForeignKey(Club, models.CASCADE, related_name="competitions")
    name = models.CharField(max_length=NAME_LENGTH)
    state = models.CharField(max_length=16, choices=State, default=State.DRAFT)
    format = models.CharField(max_length=24, choices=Format, default=Format.KNOCKOUT)
    #: If this is empty, the first entry decides the kind.
    entry_kind = models.CharField(max_length=16, choices=EntryKind, blank=True)
    #: How entries without a seed of their own are ordered.
    seeding = models.CharField(max_length=16, choices=Seeding, default=Seeding.RATING)

    starts_at = models.DateTimeField(null=True, blank=True)
    #: Where the event is held, as a name or an address. A season's matches have a `Venue` each instead.
    venue = models.CharField(max_length=VENUE_LENGTH, blank=True, default="")
    description = models.TextField(blank=True, default="")
    #: From this time on, only an organiser can add an entry.
    entries_close_at = models.DateTimeField(null=True, blank=True)
    #: When play ends in a duplicate against bots. If this is null, it ends when every entry has played.
    closes_at = models.DateTimeField(null=True, blank=True)
    #: This rises whenever the event's calendar entry changes, so that calendar apps replace their copy.
    sequence = models.PositiveIntegerField(default=0)

    preset = models.CharField(max_length=32)
    #: The club's name for its game, if the preset is `other`.
    game_name = models.CharField(max_length=GAME_NAME_LENGTH, blank=True, default="")
    #: A full copy of the rules, so that a later change to the preset cannot affect this competition.
    rules = models.JSONField()
    match_kind = models.CharField(max_length=16, default="best-of")
    match_length = models.PositiveSmallIntegerField(default=1)
    online = models.BooleanField(default=False)
    rated = models.BooleanField(default=True)
    #: `pairing.formats.Options` and `tournaments.pairing.ranking.schemes.Scheme`, as JSON.
    option_values = models.JSONField(default=dict)
    scheme_values = models.JSONField(default=dict)
    #: Whether members may enter themselves.
    entry_open = models.BooleanField(default=True)
    #: A draw, or a round's pairings, that an organiser is still adjusting.
    draft = models.JSONField(null=True, blank=True)

    season = models.ForeignKey("Season", models.CASCADE, null=True, blank=True, related_name="competitions")
    #: A division's rank in its season, where 1 is the top division. It is null for a cup, and outside a season.
    level = models.PositiveSmallIntegerField(null=True, blank=True)
    division = models.CharField(max_length=30, blank=True)

    champion = models.ForeignKey("Entry", models.SET_NULL, null=True, blank=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)
    started_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        ordering = ["-pk"]
        constraints = [models.UniqueConstraint(fields=["season", "level"], name="one_division_a_level")]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("competitions:detail", args=[self.pk])

    def url_for_officials(self) -> str:
        """Return the page to show an official after a score or a draw: a hall's board, or a season's list."""
        if self.season_id and self.state != self.State.DRAFT:
            return reverse("leagues:outstanding", args=[self.season_id])
        return reverse("hall:board", args=[self.pk]) if hasattr(self, "hall") else self.get_absolute_url()

    @property
    def is_past_closing_time(self) -> bool:
        return self.entries_close_at is not None and self.entries_close_at <= timezone.now()

    @property
    def takes_entries(self) -> bool:
        """Whether members may enter themselves now."""
        is_in_time = self.state == self.State.DRAFT or (self.state == self.State.RUNNING and self.is_against_bots)
        return is_in_time and self.entry_open and not self.is_past_closing_time

    @property
    def is_duplicate(self) -> bool:
        return self.format == self.Format.DUPLICATE

    @property
    def is_against_bots(self) -> bool:
        return self.is_duplicate and self.options.against == "bots"

    @property
    def time_zone(self) -> str:
        return (self.season or self.club).time_zone

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.time_zone)

    @property
    def has_rules(self) -> bool:
        """Whether the engine knows the game. If not, there is no online table, scorepad or page of rules for it."""
        return self.preset != OTHER_GAME

    @property
    def game_rules(self) -> engine.Rules:
        if not self.has_rules:
            raise Conflict(f"This site does not know the rules of {self.game_name}. It keeps only the scores.")
        rules = engine.Rules.from_dict(self.rules)
        if self.match_rule.is_hands:
            return replace(rules, hands=self.match_length, extra_hands=not self.has_table)
        return replace(rules, hands=1) if self.is_duplicate else rules

    @property
    def preset_title(self) -> str:
        return engine.PRESETS[self.preset].title if self.has_rules else self.game_name

    @property
    def target(self) -> int | None:
        """The points that win a game. There is none in a match of hands, a duplicate, or a game of unknown rules."""
        has_target = self.has_rules and not (self.match_rule.is_hands or self.is_duplicate)
        return self.rules["target"] if has_target else None

    @property
    def game_title(self) -> str:
        return f"{self.preset_title} to {self.target}" if self.target else self.preset_title

    @property
    def counts_hang_jacks(self) -> bool:
        """Whether hang jacks are recorded, because they score in the game or the table is ranked by them."""
        ranks_by_them = not BY_HANG_JACKS.isdisjoint(self.scheme_values.get("rank_by") or ())
        return ranks_by_them or (self.has_rules and self.game_rules.has_hang_jacks)

    @property
    def match_rule(self) -> MatchRule:
        return MatchRule(self.match_kind, self.match_length)

    @property
    def options(self) -> Options:
        return Options.from_dict(self.option_values)

    @property
    def scheme(self) -> Scheme:
        return fill_scheme_defaults(Scheme.from_dict(self.scheme_values), self.format, self.match_rule)

    @property
    def lists_weeks_off_as_byes(self) -> bool:
        """Whether a week off is listed as a bye. It is listed only if the scheme gives points for a bye."""
        return Scheme.from_dict(self.scheme_values).scores_byes

    @property
    def has_table(self) -> bool:
        """Whether the entries are ranked by a table of their matches."""
        return self.format not in KNOCKOUTS and not self.is_duplicate

    @property
    def format_title(self) -> str:
        if self.is_duplicate:
            return f"Duplicate against {'bots' if self.is_against_bots else 'each other'}"
        options, title = self.options, "League" if self.level else self.get_format_display()
        if options.groups > 1:
            title += f" in {options.groups} groups"
        return f"{title}, then a knockout" if options.has_finals else title


class Stage(models.Model):
    """One part of a competition. Stage 1 has the competition's format, 2 is a knockout, and 3 is a consolation.

    Stages 2 and 3 are optional. Each stage from `FIRST_PLAY_OFF` on is a play-off between entries that tied in stage 1.
    """

    FIRST_PLAY_OFF = 4

    competition = models.ForeignKey(Competition, models.CASCADE, related_name="stages")
    number = models.PositiveSmallIntegerField()
    format = models.CharField(max_length=24, choices=Competition.Format)
    #: The planned number of rounds. It is null if the format decides the number.
    rounds = models.PositiveSmallIntegerField(null=True, blank=True)
    #: True if an organiser ended the stage early, which voids its unplayed matches.
    closed = models.BooleanField(default=False)
    #: The organiser's own tie-breaks. Each is a list of ids, giving the order of entries that tied on every criterion.
    chosen_orders = models.JSONField(default=list)

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint(fields=["competition", "number"], name="stage_numbers_are_unique")]

    def __str__(self) -> str:
        return {1: "First stage", 2: "Knockout", 3: "Consolation"}.get(self.number, "Play-off")

    @property
    def is_play_off(self) -> bool:
        return self.number >= self.FIRST_PLAY_OFF

    @property
    def is_knockout(self) -> bool:
        return self.format in KNOCKOUTS

    @property
    def is_all_play_all(self) -> bool:
        """Whether each entry meets every other in its group: a full round robin, or a season's division."""
        if self.format == Competition.Format.ROUND_ROBIN:
            return self.rounds is None
        return self.number == 1 and self.competition.level is not None

    def is_fully_drawn(self, last_round: int) -> bool:
        """Return whether no more matches are to come, given the last round that has any."""
        if self.format == Competition.Format.DUPLICATE:  # It has no matches, and is closed when its play ends.
            return self.closed
        if self.closed or self.format not in (*PAIRED_BY_ROUND, Competition.Format.OWN_FIXTURES):
            return True
        if self.format == Competition.Format.OWN_FIXTURES and self.competition.season_id:
            return last_round > 0
        return self.rounds is not None and last_round >= self.rounds


class Entry(models.Model):
    """A competitor in one competition: a player, a pair or a team."""

    competition = models.ForeignKey(Competition, models.CASCADE, related_name="entries")
    #: A team's name, or a name that a pair has chosen. If this is empty, the entry is named after its players.
    title = models.CharField(max_length=NAME_LENGTH, blank=True)
    team = models.ForeignKey(Team, models.RESTRICT, null=True, blank=True, related_name="entries")
    players: "models.ManyToManyField[Player, Entrant]" = models.ManyToManyField(
        Player, through="Entrant", related_name="entries"
    )
    #: Where the entry plays its home matches.
    venue = models.ForeignKey(Venue, models.SET_NULL, null=True, blank=True, related_name="entries")
    #: 1 is the top seed. Before the draw, only entries that were seeded by hand have a seed. After it, all do.
    seed = models.PositiveIntegerField(null=True, blank=True)
    #: The entry's seed before the draw, which is restored if the draw is taken back.
    seed_by_hand = models.PositiveIntegerField(null=True, blank=True)
    group = models.PositiveSmallIntegerField(default=1)
    #: The group that an organiser chose before the draw. If it is null, or there is no such group, the draw chooses.
    group_by_hand = models.PositiveSmallIntegerField(null=True, blank=True)
    #: A `waiting` entry is not in the draw. It is on the waiting list or, if it is also `absent`, it is left out until
    #: it returns.
    waiting = models.BooleanField(default=False)
    absent = models.BooleanField(default=False)
    #: The number of the stage in which the entry withdrew.
    withdrew_in = models.PositiveSmallIntegerField(null=True, blank=True)
    #: True if the entry forfeited over half its matches in an all-play-all stage. None of its matches then counts in
    #: the table. Recalculating the competition keeps this up to date.
    struck_out = models.BooleanField(default=False)
    #: A hall's desk sets these. `blind_draw` marks a pair that was drawn from players who came alone.
    checked_in = models.BooleanField(default=False)
    paid = models.BooleanField(default=False)
    blind_draw = models.BooleanField(default=False)
    pinned_table = models.PositiveSmallIntegerField(null=True, blank=True)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["pk"]
        constraints = [
            models.UniqueConstraint(fields=["competition", "seed"], name="seeds_are_unique"),
            models.CheckConstraint(condition=Q(absent=False) | Q(waiting=True), name="an_absent_entry_is_not_drawn"),
        ]

    def __str__(self) -> str:
        return self.name

    @property
    def name(self) -> str:
        return self.title or " & ".join(player.name for player in self.players.all())


class Entrant(models.Model):
    """Links a player to an entry. It repeats the competition, so that a constraint can stop a player entering twice."""

    competition = models.ForeignKey(Competition, models.CASCADE, related_name="+")
    entry = models.ForeignKey(Entry, models.CASCADE, related_name="entrants")
    player = models.ForeignKey(Player, models.RESTRICT, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["competition", "player"], name="one_entry_a_player")]

    def __str__(self) -> str:
        return f"{self.player} in {self.competition}"


class Honour(models.Model):
    """A title that an entry won in a finished competition. Honours are recalculated after any change."""

    entry = models.ForeignKey(Entry, models.CASCADE, related_name="honours")
    title = models.CharField(max_length=40)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"{self.title}: {self.entry}"


class Deduction(models.Model):
    entry = models.ForeignKey(Entry, models.CASCADE, related_name="deductions")
    points = models.PositiveSmallIntegerField()
    reason = models.CharField(max_length=200)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"{self.points} from {self.entry}: {self.reason}"
