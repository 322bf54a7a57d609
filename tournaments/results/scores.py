"""A scorer enters, corrects or clears the result of a match."""

from django.utils import timezone

from tournaments.clubs.changes import audit
from tournaments.clubs.permissions import Power, require
from tournaments.competitions import advancement
from tournaments.competitions.consequences import Later, carry_through
from tournaments.competitions.matches import describe, fresh
from tournaments.competitions.processing import up_to_date
from tournaments.errors import Conflict
from tournaments.models import Match, Result, Side, User
from tournaments.results.score import Score, checked_results, present_score, score_of
from tournaments.results.seen import fingerprint as fingerprint
from tournaments.results.seen import require_unchanged
from tournaments.results.store import clear, store


def enter_result(
    actor: User, match: Match, score: Score, *, later: Later | None = None, seen: str | None = None
) -> None:
    """A scorer's result stands at once. It takes the place of any result, live games or reports that the match had."""
    club = match.stage.competition.club
    require(actor, club, Power.SCORE)
    with up_to_date(club):
        match = fresh(match)
        agreeing = [each.position for each in match.reports.all() if score.agrees_with(score_of(each))]
        require_unchanged(seen, match, despite_reports=agreeing)
        require_playable(match)
        let_stand(actor, match, score, later)


def clear_result(actor: User, match: Match, *, later: Later | None = None, seen: str | None = None) -> None:
    """Say that a match's result never happened. Its games are unrated, and the match opens again."""
    competition = match.stage.competition
    require(actor, competition.club, Power.SCORE)
    with up_to_date(competition.club):
        match = current(match, seen)
        if (had := present_score(match)) is None:
            raise Conflict("This match has no result to clear.")
        if any(side.absence == Side.Absence.WITHDRAWN for side in match.sides.all()):
            raise Conflict("This was settled by a withdrawal. Put the entry back in, or enter a result.")
        audit(competition.club, actor, "result.cleared", match, f"Cleared {describe(match)}", had.in_words(match))
        clear(_counted(match))
        advancement.restart(match)
        carry_through(actor, competition, [match], later)


def redraw(actor: User, match: Match, seen: str | None = None) -> None:
    """Stop letting the draw stand after this match: later matches take the entries that its result sends them."""
    competition = match.stage.competition
    require(actor, competition.club, Power.ORGANISE)
    with up_to_date(competition.club):
        require_unchanged(seen, match := fresh(match))
        audit(competition.club, actor, "draw.redrawn", match, f"Made the draw follow {describe(match)}")
        carry_through(actor, competition, [match], "void")


def current(match: Match, seen: str | None) -> Match:
    """Return the match as it is under the lock, if the page showed it so and it can have a score."""
    match = fresh(match)
    require_unchanged(seen, match)
    require_playable(match)
    return match


def require_playable(match: Match) -> None:
    if any(side.vacant for side in match.sides.all()):
        raise Conflict("This match is a bye, or has only one side, so it has no score.")
    if match.state == Match.State.WAITING:
        raise Conflict("It is not yet known who is in this match.")
    if match.state == Match.State.VOID:
        raise Conflict("This match was called off.")


def let_stand(actor: User | None, match: Match, score: Score, later: Later | None = None) -> None:
    """Make a score the match's result. The caller holds the club's lock, and has checked who is asking."""
    competition, steps = match.stage.competition, checked_results(match, score)
    had, correcting = present_score(match), match.state == Match.State.DONE
    only_the_same_games = had and score.games and score.games == had.games and not (score.points or score.hang_jacks)
    if correcting and only_the_same_games and later is None:
        return

    # Games that were played before a side walked out did happen, and stay rated.
    earlier = [] if score.absent and match.outcome != Match.Outcome.PLAYED else _counted(match)
    played = earlier[-1].played if correcting and earlier else timezone.now()
    # Paper rows are reused, so that a correction keeps its place in the order of play.
    reused = [result for result in earlier if result.source == Result.Source.PAPER][: len(steps)]
    clear(result for result in earlier if result not in reused)
    for index, sides in enumerate(steps):
        new = Result(club=competition.club, match=match, attempt=match.attempt, played=played)
        result = reused[index] if index < len(reused) else new
        result.rated, result.entered_by = competition.rated, actor
        store(result, sides)
    match.sides.update(absence="")
    match.sides.filter(entry__in=score.absent or ()).update(absence=Side.Absence.NO_SHOW)
    match.reports.all().delete()

    action, verb = ("result.corrected", "Corrected") if correcting else ("result.entered", "Scored")
    before = had.in_words(match) if had else ""
    audit(competition.club, actor, action, match, f"{verb} {describe(match)}", before, score.in_words(match))
    if correcting or score.absent or later:
        carry_through(actor, competition, [match], later)


def _counted(match: Match) -> list[Result]:
    return list(match.results.filter(attempt=match.attempt, status=Result.Status.STANDS))
