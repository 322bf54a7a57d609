"""Players' reports of a score, which become the result once another side agrees or a set time has passed."""

from datetime import timedelta

from django.db.models import QuerySet
from django.utils import timezone

from core.errors import Conflict, Forbidden, Invalid
from core.retries import run_each
from core.stale_pages import StalePage
from tournaments.clubs.audit_log import audit, mention
from tournaments.clubs.permissions import Actor, Power, acts_for, require_actor
from tournaments.competitions.entries import eligibility
from tournaments.competitions.matches.match_queries import reload_match
from tournaments.competitions.progress.advancement import advance
from tournaments.competitions.progress.processing import lock_and_process_results
from tournaments.models import Match, Player, Report, Side
from tournaments.results import cards
from tournaments.results.entry import reload_playable, require_playable, save_result
from tournaments.results.fingerprints import has_same_sides, require_match_unchanged
from tournaments.results.match_score import MAX_SIDES, Score, parse_report
from tournaments.results.validation import validate_score
from tournaments.uptime import outages

#: A report sent more than this long before a season's match is probably meant for another match.
_TOO_EARLY = timedelta(hours=24)
#: The extra time to dispute a report if the site was down when the deadline passed.
_TIME_AFTER_OUTAGE = timedelta(hours=1)
_HAS_RESULT = "This match already has its result. Ask an organiser to correct it or add to it."


def find_own_side(actor: Actor | None, match: Match) -> Side | None:
    return next((side for side in match.sides.all() if any(acts_for(actor, entry) for entry in side.entries)), None)


def report_score(actor: Actor, match: Match, score: Score, seen: str | None = None) -> None:
    """Save or replace the report of the actor's side. A report that differs from another side's is a dispute."""
    competition = match.stage.competition
    user = require_actor(actor, competition.club).user
    with lock_and_process_results(competition.club):
        match = reload_match(match)
        if not has_same_sides(seen, match):
            raise StalePage("Who is in this match")
        require_playable(match)
        position, others = _require_own_side(actor, match).position, cards.load_reports(match)
        validate_score(match, score)
        if match.state == Match.State.DONE:
            if cards.is_already_recorded(match, score, position):
                return
            raise Conflict(_HAS_RESULT)
        # Both sides often report at once, so the page is stale only if the actor's own side has reported since.
        if (own := others.pop(position, None)) and not own.agrees_with(score):
            require_match_unchanged(seen, match, despite_reports=set(range(MAX_SIDES)) - {position})
        _check_eligible(match, score)
        _check_not_early(match)
        if others and all(score.agrees_with(other) for other in others.values()):
            save_result(user, match, cards.merge_reports(match, score, others))
            return
        values = {"score": score.model_dump(exclude_none=True), "reported_by": user}
        Report.objects.update_or_create(match=match, position=position, defaults=values)
        action, verb = ("result.disputed", "Disputed") if others else ("result.reported", "Reported")
        summary = f"{verb} {mention(match)}{_link_suffix(actor)}"
        audit(competition.club, user, action, match, summary, after=score.in_words(match, name=mention))
        advance(competition, [match])


def confirm_report(actor: Actor, match: Match, entry_id: int | None = None, seen: str | None = None) -> None:
    """Confirm another side's report. A scorer can confirm any side's report, which settles a dispute.

    Eligibility was checked when the report was sent, so a later change to a squad does not block it.
    """
    club = match.stage.competition.club
    access = require_actor(actor, club)
    is_scorer = access.has(Power.SCORE)
    with lock_and_process_results(club):
        match = reload_playable(match, seen)
        reports = match.reports.all()
        if not is_scorer:
            reports = reports.exclude(position=_require_own_side(actor, match).position)
        chosen = _sent_by(entry_id, match, reports)
        if not chosen:
            raise Conflict("There is no such report to confirm. It may have been withdrawn, or confirmed already.")
        if len(chosen) > 1:
            raise Invalid("The reports differ. Say which entry’s report is right.", "entry")
        score = parse_report(chosen[0])
        if is_scorer or all(score.agrees_with(parse_report(report)) for report in reports):
            save_result(access.user, match, cards.merge_reports(match, score, cards.load_reports(match)))
        else:
            # A third side reported a different score, so the confirmation is saved as one more report in the dispute.
            report_score(actor, match, score)


def withdraw_report(actor: Actor, match: Match, entry_id: int | None = None, seen: str | None = None) -> None:
    """Withdraw the report of the actor's side. A scorer withdraws the report of `entry_id`, or else every report.

    With no report left, the match resumes as the same attempt.
    """
    competition = match.stage.competition
    access = require_actor(actor, competition.club)
    with lock_and_process_results(competition.club):
        match = reload_playable(match, seen)
        reports = match.reports.all()
        if not access.has(Power.SCORE):
            reports = reports.filter(position=_require_own_side(actor, match).position)
        if match.state == Match.State.DONE:
            raise Conflict(_HAS_RESULT)
        chosen = _sent_by(entry_id, match, reports)
        if not chosen:
            raise Conflict("There is no such report for you to withdraw. It may have been withdrawn already.")
        for report in chosen:
            summary = f"Withdrew a report of {mention(match)}{_link_suffix(actor)}"
            before = parse_report(report).in_words(match, name=mention)
            audit(competition.club, access.user, "result.withdrawn", match, summary, before)
            report.delete()
        # Restart the deadline of any remaining report, so that the other side has time to answer it again.
        match.reports.update(reported_at=timezone.now())
        advance(competition, [match])


def find_overdue_reports() -> list[int]:
    """Return the ids of the undisputed reports whose time for confirmation has run out."""
    overdue = []

    def check(report: Report) -> None:
        if _is_due(report):
            overdue.append(report.pk)

    an_hour_ago = timezone.now() - timedelta(hours=1)
    run_each("results.deadline", _undisputed_reports().filter(reported_at__lt=an_hour_ago), check)
    return overdue


def accept_overdue_report(report_id: int) -> None:
    query = _undisputed_reports().filter(pk=report_id)
    if report := query.first():
        with lock_and_process_results(report.match.stage.competition.club):
            if (report := query.first()) and _is_due(report):
                match = reload_match(report.match)
                save_result(None, match, cards.merge_reports(match, parse_report(report), {}))


def _undisputed_reports() -> QuerySet[Report]:
    return Report.objects.filter(match__state=Match.State.REPORTED).select_related("match__stage__competition__club")


def _is_due(report: Report) -> bool:
    competition = report.match.stage.competition
    # Nobody can dispute a report while its club is closed, so the time to do so starts again when the club reopens.
    start = max(report.reported_at, competition.club.reopened_at or report.reported_at)
    due = start + timedelta(hours=competition.options.confirm_hours)
    if due > timezone.now() or competition.club.is_closed:
        return False
    return outages.downtime_since(due - _TIME_AFTER_OUTAGE).extend_deadline(due, _TIME_AFTER_OUTAGE) <= timezone.now()


def _check_eligible(match: Match, score: Score) -> None:
    """Refuse a line-up that breaks the season's rules, unless an earlier report of the match already names it."""
    if not any(game.line_ups for game in score.by_game or ()):
        return

    def line_ups(card: Score, side: Side) -> set[frozenset[int]]:
        return {frozenset(game.line_ups[side.position]) for game in card.by_game or () if game.line_ups}

    reported = cards.load_reports(match).values()
    for side, squad in zip(match.sides.all(), eligibility.eligible_players(match), strict=True):
        new = line_ups(score, side).difference(*(line_ups(card, side) for card in reported))
        if side.entry:
            players = ([squad[player] for player in sorted(line_up)] for line_up in new)
            eligibility.check_eligible(match.stage.competition, side.entry, players, "by_game")


def _check_not_early(match: Match) -> None:
    competition = match.stage.competition
    if competition.season and match.starts_at and not match.postponed and match.starts_at > timezone.now() + _TOO_EARLY:
        day = match.starts_at.astimezone(competition.zone)
        raise Conflict(f"This match is not until {day.day} {day:%B}. To play it sooner, agree a new time first.")


def _sent_by(entry_id: int | None, match: Match, reports: QuerySet[Report]) -> list[Report]:
    return [report for report in reports if entry_id in (None, match.sides.all()[report.position].entry_id)]


def _link_suffix(actor: Actor) -> str:
    return f", by the private link of {mention(actor)}" if isinstance(actor, Player) else ""


def _require_own_side(actor: Actor, match: Match) -> Side:
    side = find_own_side(actor, match)
    if side is None:
        raise Forbidden("Only this match's players, or a team's captain, can report its score or answer a report.")
    return side
