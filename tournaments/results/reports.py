"""Players report a score. It stands when another side confirms it or reports the same, or after a set time."""

from datetime import timedelta

from django.db.models import QuerySet
from django.utils import timezone

from tournaments.clubs.changes import audit
from tournaments.clubs.permissions import Actor, Power, acts_for, require_actor
from tournaments.competitions import eligibility
from tournaments.competitions.advancement import settle
from tournaments.competitions.matches import describe, fresh
from tournaments.competitions.processing import up_to_date
from tournaments.errors import Conflict, Forbidden, Invalid
from tournaments.models import Match, Player, Report, Side
from tournaments.realtime import outages
from tournaments.realtime.failures import for_each
from tournaments.results.score import Score, checked_results, present_score
from tournaments.results.score import score_of as score_of
from tournaments.results.scores import current, let_stand, require_playable
from tournaments.results.seen import has_same_sides, require_unchanged

#: A report this long before a season's match is most likely for the wrong match.
_EARLY = timedelta(hours=24)
#: What the other side still has, once the site is back, if it was down as their time ran out.
_TO_DISPUTE = timedelta(hours=1)


def side_of(actor: Actor | None, match: Match) -> Side | None:
    return next((side for side in match.sides.all() if any(acts_for(actor, entry) for entry in side.entries)), None)


def report(actor: Actor, match: Match, score: Score, seen: str | None = None) -> None:
    """Report a score for the actor's side, or change its report. One that differs from another side's is a dispute."""
    competition = match.stage.competition
    user = require_actor(actor, competition.club).user
    with up_to_date(competition.club):
        match = fresh(match)
        standing = present_score(match) if match.state == Match.State.DONE else None
        if standing and standing.agrees_with(score) and has_same_sides(seen, match):
            _own_side(actor, match)
            return
        # Both sides often fill the form in at once. Only a partner's different report would be lost by this one.
        side = side_of(actor, match)
        replaced = [
            each.position
            for each in match.reports.all()
            if side and each.position == side.position and not score.agrees_with(score_of(each))
        ]
        require_unchanged(seen, match, despite_reports={each.position for each in match.sides.all()} - set(replaced))
        require_playable(match)
        side = _own_side(actor, match)
        checked_results(match, score)
        _check_eligible(match, score)
        if competition.season and match.starts_at and not match.postponed and match.starts_at > timezone.now() + _EARLY:
            day = match.starts_at.astimezone(competition.zone)
            raise Conflict(f"This match is not until {day.day} {day:%B}. To play it sooner, agree a new time first.")
        if match.state == Match.State.DONE:
            raise Conflict("This match already has its result. Ask an organiser to correct it.")
        others = [score_of(each) for each in match.reports.exclude(position=side.position)]
        if others and all(score.agrees_with(other) for other in others):
            let_stand(user, match, max([*others, score], key=_detail))
            return
        values = {"score": score.model_dump(exclude_none=True), "reported_by": user}
        Report.objects.update_or_create(match=match, position=side.position, defaults=values)
        action, verb = ("result.disputed", "Disputed") if others else ("result.reported", "Reported")
        audit(
            competition.club,
            user,
            action,
            match,
            f"{verb} {describe(match)}{_by_link(actor)}",
            after=score.in_words(match),
        )
        settle(competition, [match])


def confirm(actor: Actor, match: Match, entry_id: int | None = None, seen: str | None = None) -> None:
    """Agree with another side's report. A scorer can accept any side's, and that settles a dispute."""
    club = match.stage.competition.club
    granted = require_actor(actor, club)
    scoring = granted.has(Power.SCORE)
    with up_to_date(club):
        match = current(match, seen)
        reports = match.reports.all() if scoring else match.reports.exclude(position=_own_side(actor, match).position)
        found = _sent_by(entry_id, match, reports)
        if not found:
            raise Conflict("There is no such report to confirm. It may have been withdrawn, or confirmed already.")
        if len(found) > 1:
            raise Invalid("The reports differ. Say whose is right.", "entry")
        if scoring:
            let_stand(granted.user, match, score_of(found[0]))
        else:
            report(actor, match, score_of(found[0]))


def withdraw(actor: Actor, match: Match, entry_id: int | None = None, seen: str | None = None) -> None:
    """Take back the actor's own side's report. A scorer takes back one entry's report, or with none named, all of them.

    With no report left, the match resumes as the same attempt.
    """
    competition = match.stage.competition
    granted = require_actor(actor, competition.club)
    with up_to_date(competition.club):
        match = current(match, seen)
        reports = match.reports.all()
        if not granted.has(Power.SCORE):
            reports = reports.filter(position=_own_side(actor, match).position)
        if match.state == Match.State.DONE:
            raise Conflict("This match already has its result. Ask an organiser to correct it.")
        found = _sent_by(entry_id, match, reports)
        if not found:
            raise Conflict("There is no such report for you to withdraw. It may have been withdrawn already.")
        for each in found:
            summary = f"Withdrew a report of {describe(match)}{_by_link(actor)}"
            audit(competition.club, granted.user, "result.withdrawn", match, summary, score_of(each).in_words(match))
            each.delete()
        # A report that was in dispute starts its wait afresh, so that there is time to answer it again.
        match.reports.update(reported_at=timezone.now())
        settle(competition, [match])


def unanswered() -> list[int]:
    """Return the ids of the reports that have waited out their competition's time."""
    late = []

    def check(waiting: Report) -> None:
        if _is_due(waiting):
            late.append(waiting.pk)

    for_each("results.deadline", _undisputed().filter(reported_at__lt=timezone.now() - timedelta(hours=1)), check)
    return late


def let_stand_unanswered(report_id: int) -> None:
    found = _undisputed().filter(pk=report_id)
    if waiting := found.first():
        with up_to_date(waiting.match.stage.competition.club):
            if (waiting := found.first()) and _is_due(waiting):
                let_stand(None, fresh(waiting.match), score_of(waiting))


def _undisputed() -> QuerySet[Report]:
    return Report.objects.filter(match__state=Match.State.REPORTED).select_related("match__stage__competition__club")


def _is_due(waiting: Report) -> bool:
    due = waiting.reported_at + timedelta(hours=waiting.match.stage.competition.options.confirm_hours)
    if due > timezone.now():
        return False
    return outages.since(due - _TO_DISPUTE).fair_deadline(due, _TO_DISPUTE) <= timezone.now()


def _check_eligible(match: Match, score: Score) -> None:
    for side in match.sides.all():
        squad = {player.pk: player for player in side.players}
        named = {tuple(game.line_ups[side.position]) for game in score.by_game or () if game.line_ups}
        if side.entry:
            line_ups = ([squad[player] for player in line_up] for line_up in named)
            eligibility.check_line_ups(match.stage.competition, side.entry, line_ups, "by_game")


def _sent_by(entry_id: int | None, match: Match, reports: QuerySet[Report]) -> list[Report]:
    return [each for each in reports if entry_id in (None, match.sides.all()[each.position].entry_id)]


def _by_link(actor: Actor) -> str:
    return f", by the private link of {actor}" if isinstance(actor, Player) else ""


def _own_side(actor: Actor, match: Match) -> Side:
    side = side_of(actor, match)
    if side is None:
        raise Forbidden("Only this match's players, or a team's captain, can report its score or answer a report.")
    return side


def _detail(score: Score) -> int:
    """Of reports that agree, the fullest is kept."""
    return 3 * bool(score.by_game) + bool(score.total("points")) + bool(score.total("hang_jacks"))
