"""The secretary's list: every match of a season that needs something before its result can count."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Literal, TypeAlias

from django.db.models import Case, F, Q, QuerySet, When
from django.utils import timezone

from tournaments.competitions.matches.match_queries import matches_with_sides
from tournaments.leagues.late_results import lateness
from tournaments.leagues.scheduling.representatives import can_be_notified, list_representatives
from tournaments.leagues.scheduling.rescheduling import require_season, schedule_fingerprint
from tournaments.models import Competition, Deduction, Entry, Match, Player, Season, Side
from tournaments.results.match_score import parse_report

State = Match.State
#: A "missing" result becomes "late" at the season's deadline. An "undated" match is postponed, or has never had a date.
Status: TypeAlias = Literal["disputed", "late", "missing", "unconfirmed", "undated"]


@dataclass
class Line:
    match: Match
    status: Status
    #: When a missing result is late, or an unconfirmed result stands by itself.
    due_by: datetime | None = None

    @property
    def is_awaited(self) -> bool:
        return self.status in ("late", "missing")

    @property
    def reminded_at(self) -> datetime | None:
        return lateness.late_result_of(self.match).reminded_at

    @property
    def deductions(self) -> list[Deduction]:
        return list(self.match.late_result.deductions.all()) if hasattr(self.match, "late_result") else []

    @property
    def to_deduct_from(self) -> list[Entry]:
        """The entries that an organiser could now deduct from for lateness."""
        season = require_season(self.match)
        can_deduct = self.is_awaited and not self.deductions and lateness.can_cost_points(season, self.match)
        return lateness.entries_at_fault(season, self.match) if can_deduct else []

    @property
    def reports(self) -> list[tuple[Side, str]]:
        sides, reports = self.match.sides.all(), sorted(self.match.reports.all(), key=lambda report: report.position)
        return [(sides[report.position], parse_report(report).headline(self.match)) for report in reports]

    @property
    def captains(self) -> list[tuple[Side, list[tuple[Player, bool]]]]:
        """Each side with those who act for it, and whether the site can remind each of them."""
        sides = self.match.sides.all()
        return [(side, [(player, can_be_notified(player)) for player in list_representatives(side)]) for side in sides]

    @property
    def can_remind(self) -> bool:
        return any(is_reachable for _, people in self.captains for _, is_reachable in people)

    @property
    def seen_schedule(self) -> str:
        return schedule_fingerprint(self.match)


def outstanding_matches(season: Season) -> QuerySet[Match]:
    """Return the list's matches: disputes, then missing results, then unconfirmed ones, then those with no date."""
    reported, awaited = Q(state__in=[State.REPORTED, State.DISPUTED]), lateness.awaiting_a_result()
    # A league may import its fixtures with no dates at all, so only a cup match or a play-off is said to need one.
    needs_a_date = Q(online=False, starts_at=None) & ~Q(stage__format=Competition.Format.OWN_FIXTURES)
    undated = Q(state=State.READY) & (Q(postponed=True) | needs_a_date)
    matches = matches_with_sides().filter(reported | awaited | undated, stage__competition__season=season)
    urgency = Case(When(state=State.DISPUTED, then=0), When(awaited, then=1), When(reported, then=2), default=3)
    phones = ("sides__entry__team__captain__push_subscriptions", "sides__entry__players__push_subscriptions")
    related = ("reports", "late_result__deductions__entry__players", *phones)
    matches = matches.select_related("late_result", "venue").prefetch_related(*related)
    return matches.order_by(urgency, F("starts_at").asc(nulls_last=True), "pk")


def describe_lines(matches: Iterable[Match]) -> list[Line]:
    return list(map(_describe_line, matches))


def late_deductions(season: Season) -> QuerySet[Deduction]:
    """Return the deductions for lateness that stand, newest first."""
    deductions = Deduction.objects.filter(late_results__match__stage__competition__season=season)
    return deductions.select_related("entry__competition").prefetch_related("entry__players").order_by("-pk")


def _describe_line(match: Match) -> Line:
    if match.state == State.DISPUTED:
        return Line(match, "disputed")
    if match.state == State.REPORTED:
        wait = timedelta(hours=match.stage.competition.options.confirm_hours)
        return Line(match, "unconfirmed", min((each.reported_at + wait for each in match.reports.all()), default=None))
    if match.postponed or match.starts_at is None:
        return Line(match, "undated")
    deadline = lateness.result_deadline(require_season(match), match)
    return Line(match, "late" if deadline <= timezone.now() else "missing", deadline)
