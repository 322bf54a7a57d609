"""Updates a match's reports and result after a change to its tables' cards. The caller holds the club's lock."""

from collections.abc import Sequence

from django.utils import timezone

from core.errors import Conflict, Invalid
from tournaments.clubs.audit_log import audit, mention
from tournaments.clubs.permissions import Actor
from tournaments.competitions.progress.advancement import advance
from tournaments.competitions.progress.later_matches import Later, apply_change
from tournaments.models import Match, User
from tournaments.results import entry
from tournaments.results.match_score import Score, current_score, format_score, parse_report
from tournaments.results.storage import clear_results
from tournaments.results.table_cards import pairs
from tournaments.results.table_cards.tally import MatchCards, load_cards


def settle(actor: Actor, before: MatchCards, later: Later | None = None) -> None:
    """Follow a change from `before` to the stored cards. Raise a refusal if the change must be rolled back."""
    match = before.match
    after, user = load_cards(match), actor if isinstance(actor, User) else None
    if after.content() == before.content():
        return
    after.check_possible()
    by_scorer = pairs.is_scorer(actor, match)
    if not by_scorer:
        _require_open_to_player(actor, before, after)
    if match.outcome == Match.Outcome.PLAYED:
        _correct_result(user, before, after, later)
    elif match.is_open:
        if by_scorer and after.is_decided and all(line.by_scorer for line in after.counted):
            entry.save_result(user, match, after.score, later)
        else:
            _review_reports(user, before, after)


def _require_open_to_player(actor: Actor, before: MatchCards, after: MatchCards) -> None:
    """Refuse a player's change once the match is over, or while another side's report awaits an answer.

    A team can still say who its own players were before it confirms a report.
    """
    match, team = before.match, pairs.find_team(actor, before.match)
    if not (match.is_open and team):
        raise Conflict("This match already has its result. Ask a scorer to correct its cards.")
    if after.content(team.position) != before.content(team.position):
        for report in match.reports.exclude(position=team.position):
            raise Conflict(
                f"{before.sides[report.position]} have reported the score. To change the cards, ask them or a scorer "
                "to withdraw that report."
            )


def _review_reports(user: User | None, before: MatchCards, after: MatchCards) -> None:
    """Withdraw each report that gave the cards' old score, and give the other side time to answer any that remains."""
    match = before.match
    for report in (sent := list(match.reports.all())):
        score = parse_report(report)
        if score.agrees_with(before.score) and not score.agrees_with(after.score):
            summary = f"Withdrew a report of {mention(match)}, because its tables’ cards changed"
            audit(before.competition.club, user, "result.withdrawn", match, summary, score.in_words(match))
            report.delete()
    if sent:
        match.reports.update(reported_at=timezone.now())
        advance(before.competition, [match])


def _correct_result(user: User | None, before: MatchCards, after: MatchCards, later: Later | None) -> None:
    """Correct a played match. Its score follows the cards only if they added up to it, and otherwise it stands."""
    match, result = before.match, current_score(before.match)
    assert result is not None
    assert result.games is not None
    if not before.lines and match.results.counted().filter(sides__appearances__isnull=False).exists():
        raise Conflict("This match was scored game by game on its match card. Correct it there.")
    score = Score(games=result.games, points=result.points, hang_jacks=result.hang_jacks)
    if before.games == result.games:
        if not after.is_complete:
            _reopen(user, match, result, later)
            return
        score.games = after.games
        if before.points or after.points or after.games != before.games:
            score.points = after.points
    elif after.exceed(result.games) and not before.exceed(result.games):
        raise Invalid(
            f"The tables’ cards would add up to {format_score(after.games)}, which is more than the match’s result of "
            f"{format_score(result.games)}. If the cards are right, correct the result first.",
            "games",
        )
    if result.hang_jacks and not after.exceed(score.games or ()):
        score.hang_jacks = _follow_hang_jacks(result.hang_jacks, before.hang_jacks, after.hang_jacks)
    entry.save_result(user, match, score, later)


def _follow_hang_jacks(totals: Sequence[int], before: Sequence[int], after: Sequence[int]) -> list[int]:
    """Return the match's new hang jacks. A total that a scorer typed stays, unless the cards have now passed it."""
    return [
        new if total == old else max(total, new) if total > old else total
        for total, old, new in zip(totals, before, after, strict=True)
    ]


def _reopen(user: User | None, match: Match, result: Score, later: Later | None) -> None:
    """Take back a result that the cards no longer reach. The attempt is kept, so that the tables carry on."""
    competition = match.stage.competition
    summary = f"Reopened {mention(match)}, because its tables’ cards no longer decide it"
    audit(competition.club, user, "result.cleared", match, summary, result.in_words(match))
    clear_results(match.results.counted())
    Match.objects.filter(pk=match.pk).update(state=Match.State.READY, outcome="", winner=None)
    apply_change(user, competition, [match], later)
