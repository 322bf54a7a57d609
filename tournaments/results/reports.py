"""Players report a score. It stands when another side confirms it or reports the same, or after a set time."""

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

#: A report this long before a season's match is most likely for the wrong match.
_EARLY = timedelta(hours=24)
#: What the other side still has, once the site is back, if it was down as their time ran out.
_TO_DISPUTE = timedelta(hours=1)
_ALREADY_STANDS = "This match already has its result. Ask an organiser to correct it or add to it."


def find_own_side(actor: Actor | None, match: Match) -> Side | None:
    return next((side for side in match.sides.all() if any(acts_for(actor, entry) for entry in side.entries)), None)


def report_score(actor: Actor, match: Match, score: Score, seen: str | None = None) -> None:
    """Report a score for the actor's side, or change its report. One that differs from another side's is a dispute."""
    competition = match.stage.competition
    user = require_actor(actor, competition.club).user
    with lock_and_process_results(competition.club):
        match = reload_match(match)
        if not has_same_sides(seen, match):
            raise StalePage("Who is in this match")
        require_playable(match)
        position, others = _own_side(actor, match).position, cards.load_reports(match)
        validate_score(match, score)
        if match.state == Match.State.DONE:
            if cards.is_already_recorded(match, score, position):
                return
            raise Conflict(_ALREADY_STANDS)
        # Both sides often fill the form in at once, so only a different report from a partner makes this one stale.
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
        summary = f"{verb} {mention(match)}{_by_link(actor)}"
        audit(competition.club, user, action, match, summary, after=score.in_words(match, name=mention))
        advance(competition, [match])


def confirm_report(actor: Actor, match: Match, entry_id: int | None = None, seen: str | None = None) -> None:
    """Agree with another side's report. A scorer can accept any side's, and that settles a dispute.

    The report was judged when it was sent, so a later change to a squad does not stop it from standing.
    """
    club = match.stage.competition.club
    granted = require_actor(actor, club)
    scoring = granted.has(Power.SCORE)
    with lock_and_process_results(club):
        match = reload_playable(match, seen)
        reports = match.reports.all() if scoring else match.reports.exclude(position=_own_side(actor, match).position)
        found = _sent_by(entry_id, match, reports)
        if not found:
            raise Conflict("There is no such report to confirm. It may have been withdrawn, or confirmed already.")
        if len(found) > 1:
            raise Invalid("The reports differ. Say whose is right.", "entry")
        score = parse_report(found[0])
        if scoring or all(score.agrees_with(parse_report(each)) for each in reports):
            save_result(granted.user, match, cards.merge_reports(match, score, cards.load_reports(match)))
        else:
            # A third side still says otherwise, so this can only join the dispute.
            report_score(actor, match, score)


def withdraw_report(actor: Actor, match: Match, entry_id: int | None = None, seen: str | None = None) -> None:
    """Take back the actor's own side's report. A scorer takes back one entry's report, or with none named, all of them.

    With no report left, the match resumes as the same attempt.
    """
    competition = match.stage.competition
    granted = require_actor(actor, competition.club)
    with lock_and_process_results(competition.club):
        match = reload_playable(match, seen)
        reports = match.reports.all()
        if not granted.has(Power.SCORE):
            reports = reports.filter(position=_own_side(actor, match).position)
        if match.state == Match.State.DONE:
            raise Conflict(_ALREADY_STANDS)
        found = _sent_by(entry_id, match, reports)
        if not found:
            raise Conflict("There is no such report for you to withdraw. It may have been withdrawn already.")
        for each in found:
            summary = f"Withdrew a report of {mention(match)}{_by_link(actor)}"
            said = parse_report(each).in_words(match, name=mention)
            audit(competition.club, granted.user, "result.withdrawn", match, summary, said)
            each.delete()
        # A report that was in dispute starts its wait afresh, so that there is time to answer it again.
        match.reports.update(reported_at=timezone.now())
        advance(competition, [match])


def find_overdue_reports() -> list[int]:
    """Return the ids of the reports that have waited out their competition's time."""
    late = []

    def check(waiting: Report) -> None:
        if _is_due(waiting):
            late.append(waiting.pk)

    run_each("results.deadline", _undisputed().filter(reported_at__lt=timezone.now() - timedelta(hours=1)), check)
    return late


def accept_overdue_report(report_id: int) -> None:
    found = _undisputed().filter(pk=report_id)
    if waiting := found.first():
        with lock_and_process_results(waiting.match.stage.competition.club):
            if (waiting := found.first()) and _is_due(waiting):
                match = reload_match(waiting.match)
                save_result(None, match, cards.merge_reports(match, parse_report(waiting), {}))


def _undisputed() -> QuerySet[Report]:
    return Report.objects.filter(match__state=Match.State.REPORTED).select_related("match__stage__competition__club")


def _is_due(waiting: Report) -> bool:
    due = waiting.reported_at + timedelta(hours=waiting.match.stage.competition.options.confirm_hours)
    if due > timezone.now():
        return False
    return outages.downtime_since(due - _TO_DISPUTE).extend_deadline(due, _TO_DISPUTE) <= timezone.now()


def _check_eligible(match: Match, score: Score) -> None:
    """Refuse a line-up that breaks the season's rules. One that is on a waiting card has been judged already."""
    if not any(game.line_ups for game in score.by_game or ()):
        return

    def line_ups(card: Score, side: Side) -> set[frozenset[int]]:
        return {frozenset(game.line_ups[side.position]) for game in card.by_game or () if game.line_ups}

    waiting = cards.load_reports(match).values()
    for side, squad in zip(match.sides.all(), eligibility.eligible_players(match), strict=True):
        new = line_ups(score, side).difference(*(line_ups(each, side) for each in waiting))
        if side.entry:
            players = ([squad[player] for player in sorted(line_up)] for line_up in new)
            eligibility.check_line_ups(match.stage.competition, side.entry, players, "by_game")


def _check_not_early(match: Match) -> None:
    competition = match.stage.competition
    if competition.season and match.starts_at and not match.postponed and match.starts_at > timezone.now() + _EARLY:
        day = match.starts_at.astimezone(competition.zone)
        raise Conflict(f"This match is not until {day.day} {day:%B}. To play it sooner, agree a new time first.")


def _sent_by(entry_id: int | None, match: Match, reports: QuerySet[Report]) -> list[Report]:
    return [each for each in reports if entry_id in (None, match.sides.all()[each.position].entry_id)]


def _by_link(actor: Actor) -> str:
    return f", by the private link of {mention(actor)}" if isinstance(actor, Player) else ""


def _own_side(actor: Actor, match: Match) -> Side:
    side = find_own_side(actor, match)
    if side is None:
        raise Forbidden("Only this match's players, or a team's captain, can report its score or answer a report.")
    return side
