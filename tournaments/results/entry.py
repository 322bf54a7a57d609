"""A scorer enters, corrects or clears the result of a match."""

from collections.abc import Sequence
from datetime import datetime
from itertools import zip_longest

from django.utils import timezone

from core.errors import Conflict
from tournaments.clubs.audit_log import audit, mention
from tournaments.clubs.permissions import Power, require
from tournaments.competitions.entries.team_line_ups import side_size
from tournaments.competitions.matches.match_queries import reload_match
from tournaments.competitions.matches.match_state import mark_absent
from tournaments.competitions.progress import advancement
from tournaments.competitions.progress.later_matches import Later, apply_change
from tournaments.competitions.progress.processing import lock_and_process_results
from tournaments.models import Match, Result, Side, User
from tournaments.results import cards
from tournaments.results.fingerprints import require_match_unchanged
from tournaments.results.match_score import Score, current_score
from tournaments.results.storage import SideScore, clear_results, read_sides, store_result
from tournaments.results.validation import validate_score


def enter_result(
    actor: User, match: Match, score: Score, *, later: Later | None = None, seen: str | None = None
) -> None:
    """Enter or correct a result, which stands at once.

    It takes the place of the match's reports. Totals that agree with a reported card keep that card.
    """
    club = match.stage.competition.club
    require(actor, club, Power.SCORE)
    with lock_and_process_results(club):
        match = reload_match(match)
        agreeing = {at: said for at, said in cards.load_reports(match).items() if score.agrees_with(said)}
        require_match_unchanged(seen, match, despite_reports=agreeing)
        require_playable(match)
        if agreeing and not score.by_game:
            validate_score(match, score)
            score = cards.merge_reports(match, score, agreeing)
        save_result(actor, match, score, later)


def clear_result(actor: User, match: Match, *, later: Later | None = None, seen: str | None = None) -> None:
    """Say that a match's result never happened. Its games are unrated, and the match opens again."""
    competition = match.stage.competition
    require(actor, competition.club, Power.SCORE)
    with lock_and_process_results(competition.club):
        match = reload_playable(match, seen)
        if (had := current_score(match)) is None:
            raise Conflict("This match has no result to clear.")
        if any(side.absence == Side.Absence.WITHDRAWN for side in match.sides.all()):
            raise Conflict("This was settled by a withdrawal. Put the entry back in, or enter a result.")
        before = had.in_words(match, name=mention)
        audit(competition.club, actor, "result.cleared", match, f"Cleared {mention(match)}", before)
        clear_results(match.results.counted())
        advancement.restart_match(match)
        apply_change(actor, competition, [match], later)


def redraw(actor: User, match: Match, seen: str | None = None) -> None:
    """Stop letting the draw stand after this match: later matches take the entries that its result sends them."""
    competition = match.stage.competition
    require(actor, competition.club, Power.ORGANISE)
    with lock_and_process_results(competition.club):
        require_match_unchanged(seen, match := reload_match(match))
        audit(competition.club, actor, "draw.redrawn", match, f"Made the draw follow {mention(match)}")
        apply_change(actor, competition, [match], "void")


def reload_playable(match: Match, seen: str | None) -> Match:
    """Return the match as it is under the lock, if the page showed it so and it can have a score."""
    match = reload_match(match)
    require_match_unchanged(seen, match)
    require_playable(match)
    return match


def require_playable(match: Match) -> None:
    if any(side.vacant for side in match.sides.all()):
        raise Conflict("This match is a bye, or has only one side, so it has no score.")
    if match.state == Match.State.WAITING:
        raise Conflict("It is not yet known who is in this match.")
    if match.state == Match.State.VOID:
        raise Conflict("This match was called off.")


def save_result(actor: User | None, match: Match, score: Score, later: Later | None = None) -> None:
    """Make a score the match's result. The caller holds the club's lock, and has checked who is asking."""
    competition, stored = match.stage.competition, cards.load_results(match)
    had, correcting = current_score(match), match.state == Match.State.DONE
    if match.outcome == Match.Outcome.PLAYED:
        score = cards.apply_correction(match, stored, score)
    steps = validate_score(match, score, stored)
    if correcting and steps and later is None and match.games and steps == [read_sides(each) for each in stored]:
        return

    card_before = cards.describe_games(match, cards.build_card(stored), mention)
    # Games that were played before a side walked out did happen, and stay rated.
    if steps or match.outcome == Match.Outcome.PLAYED:
        _replace_results(actor, match, stored, steps)
    mark_absent(match, score.absent or ())
    match.reports.all().delete()

    before, after = [had.in_words(match, name=mention)] if had else [], [score.in_words(match, name=mention)]
    if correcting:
        card_after = cards.describe_games(match, score, mention)
        before += [str(line) for line in card_before if line not in card_after]
        after += [str(line) for line in card_after if line not in card_before]
    action, verb = ("result.corrected", "Corrected") if correcting else ("result.entered", "Scored")
    audit(competition.club, actor, action, match, f"{verb} {mention(match)}", ". ".join(before), ". ".join(after))
    if correcting or score.absent or later:
        apply_change(actor, competition, [match], later)


def _replace_results(
    actor: User | None, match: Match, stored: Sequence[Result], steps: Sequence[Sequence[SideScore]]
) -> None:
    """Store the steps in place of the match's results, each of which keeps its place in the order of play."""
    competition = match.stage.competition
    played = stored[-1].played if stored and match.state == Match.State.DONE else _when_played(match)
    for old, sides in zip_longest(stored, steps):
        # A live game keeps its row, and so its replay, for as long as it has the same players and score.
        if old and sides and (old.source == Result.Source.PAPER or _is_same_game(read_sides(old), sides)):
            result = old
        else:
            clear_results([old] if old else [])
            if not sides:
                continue
            result = Result(club=competition.club, match=match, attempt=match.attempt)
            result.played = old.played if old and len(steps) >= len(stored) else played
        if result.source == Result.Source.PAPER:
            # Half a pair on each side must not be rated as singles.
            sizes = {len(side.line_up) for side in sides}
            result.rated = competition.rated and sizes in ({0}, {side_size(competition)})
            result.entered_by = actor
        store_result(result, sides)


def _when_played(match: Match) -> datetime:
    """Return a league match's night if that has passed, since its card may come days later. Otherwise return now."""
    now, kept_its_night = timezone.now(), not (match.online or match.postponed) and match.attempt == 1
    return min(match.starts_at or now, now) if match.stage.competition.season_id and kept_its_night else now


def _is_same_game(old: Sequence[SideScore], new: Sequence[SideScore]) -> bool:
    return all((a.line_up, a.games, a.points) == (b.line_up, b.games, b.points) for a, b in zip(old, new, strict=True))
