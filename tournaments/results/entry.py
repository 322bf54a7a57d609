"""Enters, corrects and clears the result of a match on behalf of a scorer."""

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
from tournaments.competitions.progress.later_matches import Later, apply_change
from tournaments.competitions.progress.processing import lock_and_process_results
from tournaments.competitions.progress.recalculation import restart_match
from tournaments.models import Match, Result, Side, User
from tournaments.results import cards
from tournaments.results.fingerprints import require_match_unchanged
from tournaments.results.match_score import Score, current_score
from tournaments.results.storage import SideScore, clear_results, read_sides, store_result
from tournaments.results.table_cards.splitting import split_by_table
from tournaments.results.table_cards.tally import load_cards
from tournaments.results.validation import validate_score


def enter_result(
    actor: User, match: Match, score: Score, *, later: Later | None = None, seen: str | None = None
) -> None:
    """Enter or correct a result, which counts at once and replaces the match's reports.

    If the score gives only totals, and they agree with a reported card, the card is kept.
    """
    club = match.stage.competition.club
    require(actor, club, Power.SCORE)
    with lock_and_process_results(club):
        match = reload_match(match)
        agreeing = {
            position: report for position, report in cards.load_reports(match).items() if score.agrees_with(report)
        }
        require_match_unchanged(seen, match, despite_reports=agreeing)
        require_playable(match)
        if agreeing and not score.by_game:
            validate_score(match, score)
            score = cards.merge_reports(match, score, agreeing)
        save_result(actor, match, score, later)


def clear_result(actor: User, match: Match, *, later: Later | None = None, seen: str | None = None) -> None:
    """Clear a match's result, so that its games are no longer rated and the match opens again."""
    competition = match.stage.competition
    require(actor, competition.club, Power.SCORE)
    with lock_and_process_results(competition.club):
        match = reload_playable(match, seen)
        if (old_score := current_score(match)) is None:
            raise Conflict("This match has no result to clear.")
        if any(side.absence == Side.Absence.WITHDRAWN for side in match.sides.all()):
            raise Conflict("This match was settled by a withdrawal. Put the entry back in, or enter a result.")
        before = old_score.in_words(match, name=mention)
        audit(competition.club, actor, "result.cleared", match, f"Cleared {mention(match)}", before)
        clear_results(match.results.counted())
        restart_match(match)
        apply_change(actor, competition, [match], later)


def redraw(actor: User, match: Match, seen: str | None = None) -> None:
    """Refill the later matches from this match's result, undoing an earlier choice to keep them as they were drawn."""
    competition = match.stage.competition
    require(actor, competition.club, Power.ORGANISE)
    with lock_and_process_results(competition.club):
        require_match_unchanged(seen, match := reload_match(match))
        audit(competition.club, actor, "draw.redrawn", match, f"Made the draw follow {mention(match)}")
        apply_change(actor, competition, [match], "void")


def reload_playable(match: Match, seen: str | None) -> Match:
    """Reload a match under the club's lock, refusing it if the page was stale or the match cannot have a score."""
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
    """Save a score as the match's result. The caller holds the club's lock, and has checked permission."""
    competition, stored = match.stage.competition, cards.load_results(match)
    old_score, correcting = current_score(match), match.state == Match.State.DONE
    if score.is_points_only:
        validate_score(match, score, stored)
        score = score.with_games(match)
    # Results that came from the tables' cards are made from those cards again, so they have no detail to keep.
    table_cards = load_cards(match)
    with_detail = [] if table_cards.lines else stored
    if match.outcome == Match.Outcome.PLAYED:
        score = cards.apply_correction(match, with_detail, score)
    new_results = split_by_table(table_cards, score, validate_score(match, score, with_detail))
    if correcting and new_results and later is None and match.games and new_results == list(map(read_sides, stored)):
        return

    card_before = cards.describe_games(match, cards.build_card(stored), mention)
    # A walkover leaves alone any games that were finished before the side left, so they stay rated.
    if new_results or match.outcome == Match.Outcome.PLAYED:
        _replace_results(actor, match, stored, new_results)
    mark_absent(match, score.absent or ())
    match.reports.all().delete()

    before = [old_score.in_words(match, name=mention)] if old_score else []
    after = [score.in_words(match, name=mention)]
    if correcting:
        card_after = cards.describe_games(match, score, mention)
        before += [str(line) for line in card_before if line not in card_after]
        after += [str(line) for line in card_after if line not in card_before]
    action, verb = ("result.corrected", "Corrected") if correcting else ("result.entered", "Scored")
    audit(competition.club, actor, action, match, f"{verb} {mention(match)}", ". ".join(before), ". ".join(after))
    if correcting or score.absent or later:
        apply_change(actor, competition, [match], later)


def _replace_results(
    actor: User | None, match: Match, stored: Sequence[Result], new_results: Sequence[Sequence[SideScore]]
) -> None:
    """Store new results in place of the match's stored results, keeping their positions in the order of play."""
    competition = match.stage.competition
    played = stored[-1].played if stored and match.state == Match.State.DONE else _default_played_at(match)
    for old, sides in zip_longest(stored, new_results):
        # A live game keeps its row, and so its replay, for as long as it has the same players and score.
        if old and sides and (old.source == Result.Source.PAPER or _is_same_game(read_sides(old), sides)):
            result = old
        else:
            clear_results([old] if old else [])
            if not sides:
                continue
            result = Result(club=competition.club, match=match, attempt=match.attempt)
            result.played = old.played if old and len(new_results) >= len(stored) else played
        if result.source == Result.Source.PAPER:
            # Do not rate a game with incomplete line-ups. A pairs game that names one player a side would otherwise be
            # rated as singles.
            sizes = {len(side.line_up) for side in sides}
            has_a_game = competition.match_rule.has_a_game(side.games for side in sides)
            result.rated = competition.rated and has_a_game and sizes in ({0}, {side_size(competition)})
            result.entered_by = actor
        store_result(result, sides)


def _default_played_at(match: Match) -> datetime:
    """Return the time to record for a new result, which is usually now.

    A league's card may arrive days late, so a league match gets its scheduled start if that has passed. This does not
    apply if the match was online, postponed or restarted.
    """
    now, kept_its_night = timezone.now(), not (match.online or match.postponed) and match.attempt == 1
    return min(match.starts_at or now, now) if match.stage.competition.season_id and kept_its_night else now


def _is_same_game(old: Sequence[SideScore], new: Sequence[SideScore]) -> bool:
    return all((a.line_up, a.games, a.points) == (b.line_up, b.games, b.points) for a, b in zip(old, new, strict=True))
