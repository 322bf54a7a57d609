"""When a league match's result is late, who is at fault, and the deduction for it. The caller holds the club's lock."""

from datetime import datetime, timedelta

from django.db.models import Q, QuerySet
from django.utils import timezone

from tournaments.clubs.audit_log import audit, mention
from tournaments.competitions.progress.later_matches import apply_change
from tournaments.models import Deduction, Entry, LateResult, Match, Season, User


def awaiting_a_result() -> Q:
    """Match a season's matches with real cards whose time has come, and of which nobody has reported anything."""
    unreported = Q(state__in=[Match.State.READY, Match.State.PLAYING], starts_at__lte=timezone.now())
    return unreported & Q(online=False, postponed=False, stage__competition__season__isnull=False)


def result_deadline(season: Season, match: Match) -> datetime:
    assert match.starts_at is not None
    return match.starts_at.astimezone(season.zone) + timedelta(days=season.result_days)


def late_result_of(match: Match) -> LateResult:
    """Return what has been done about a match so far, as a row that may be unsaved."""
    return match.late_result if hasattr(match, "late_result") else LateResult(match_id=match.pk)


def can_cost_points(season: Season, match: Match) -> bool:
    """Return whether the match is past its deadline and counts in a table, in a season that deducts for lateness."""
    in_a_table = match.stage.competition.level is not None and match.stage.number == 1
    return bool(season.late_deduction) and in_a_table and result_deadline(season, match) <= timezone.now()


def entries_at_fault(season: Season, match: Match) -> list[Entry]:
    sides = list(match.sides.all())
    return [side.entry for side in (sides if season.result_from == Season.Sender.BOTH else sides[:1]) if side.entry]


def deduct(actor: User | None, season: Season, match: Match) -> list[Deduction]:
    """Deduct the season's points for a late result from each side that is at fault."""
    assert match.starts_at is not None
    competition, night = match.stage.competition, match.starts_at.astimezone(season.zone)
    reason = f"Late result of the match on {night.day} {night:%B %Y}"
    deductions = [
        Deduction.objects.create(entry=entry, points=season.late_deduction or 0, reason=reason)
        for entry in entries_at_fault(season, match)
    ]
    mark_decided(match).deductions.add(*deductions)
    for deduction in deductions:
        summary = f"Deducted {deduction.points} from {mention(deduction.entry)}: {reason}"
        audit(competition.club, actor, "points.deducted", competition, summary)
    apply_change(actor, competition, [])
    return deductions


def mark_decided(match: Match) -> LateResult:
    """Record that the site is never to make this match's deduction, or never to make it again."""
    return LateResult.objects.update_or_create(match_id=match.pk, defaults={"deducted_at": timezone.now()})[0]


def forgive(actor: User | None, matches: QuerySet[Match]) -> None:
    """Forget that these matches' results were late, because they were not played on their dates."""
    late = LateResult.objects.filter(match__in=matches)
    for deduction in Deduction.objects.filter(late_results__in=late).select_related("entry__competition__club"):
        competition = deduction.entry.competition
        summary = f"Took back the deduction of {deduction.points} from {mention(deduction.entry)}: {deduction.reason}"
        deduction.delete()
        audit(competition.club, actor, "points.restored", competition, summary)
        apply_change(actor, competition, [])
    late.delete()
