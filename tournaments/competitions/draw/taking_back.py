"""Taking back a draw or a round that was published by mistake, as long as none of its matches has a result."""

from django.db.models import F, QuerySet

from core.errors import Conflict
from tournaments.clubs.audit_log import audit
from tournaments.competitions.draw.saving import delete_matches
from tournaments.competitions.entries.registration import admit_from_waiting_list
from tournaments.competitions.matches.change_notices import Reason, notify_players
from tournaments.competitions.matches.in_play import filter_with_result, require_idle
from tournaments.competitions.progress import advancement
from tournaments.competitions.progress.processing import lock_as_organiser
from tournaments.competitions.setup import require_drawn
from tournaments.live_play import live_play
from tournaments.models import Competition, Honour, Match, Result, User
from tournaments.pairing.formats import PAIRED_BY_ROUND


def can_take_back(competition: Competition) -> bool:
    drawn = competition.state != Competition.State.DRAFT and not competition.season_id
    if drawn and competition.is_duplicate:
        return not any(live_play().entries_at_duplicate_tables(competition).values())
    return drawn and not _has_results(Match.objects.filter(stage__competition=competition))


def round_to_take_back(competition: Competition) -> int | None:
    """Return the latest round's number, if rounds are paired one by one and it is not the first and has no result."""
    stage = competition.stages.filter(number=1, format__in=PAIRED_BY_ROUND, closed=False).first()
    number = advancement.last_round_number(stage) if stage else 0
    return number if stage and number > 1 and not _has_results(stage.matches.filter(round=number)) else None


def take_back_draw(actor: User, competition: Competition, *, interrupt: bool = False) -> None:
    with lock_as_organiser(actor, competition.club):
        require_drawn(competition)
        if competition.season_id:
            raise Conflict(f"The fixtures of {competition} belong to its season.")
        reset_to_draft(competition, interrupt=interrupt)
        audit(competition.club, actor, "draw.taken-back", competition, f"Took back the draw for {competition}")


def reset_to_draft(competition: Competition, *, interrupt: bool = False) -> None:
    """Return a competition to taking entries, marking withdrawn entries absent. The caller holds the club's lock."""
    if competition.is_duplicate:
        if not can_take_back(competition):
            raise Conflict(f"Cards have been dealt in {competition}, so it cannot be taken back. You can end it.")
        live_play().discard_duplicate(competition)
    _remove(Match.objects.filter(stage__competition=competition), interrupt)
    competition.stages.all().delete()
    Honour.objects.filter(entry__competition=competition).delete()
    entries = competition.entries
    entries.exclude(withdrew_in=None).update(waiting=True, absent=True)
    entries.update(seed=None, group=1, withdrew_in=None, struck_out=False)
    entries.filter(absent=False).update(seed=F("seed_by_hand"))
    competition.state, competition.champion = Competition.State.DRAFT, None
    competition.started_at = competition.draft = None
    competition.save(update_fields=["state", "champion", "started_at", "draft"])
    admit_from_waiting_list(competition)


def take_back_round(actor: User, competition: Competition, number: int, *, interrupt: bool = False) -> None:
    """Delete the latest round. `number` must be that round's, so that a repeated request cannot delete another."""
    with lock_as_organiser(actor, competition.club):
        require_drawn(competition)
        if number != round_to_take_back(competition):
            raise Conflict("A later round can be taken back only while it is the latest and has no result.")
        _remove(competition.stages.get(number=1).matches.filter(round=number), interrupt)
        if advancement.advance(competition).voided:
            raise Conflict("The knockout has begun, so this round must stay.")
        audit(competition.club, actor, "round.taken-back", competition, f"Took back round {number} of {competition}")


def _remove(matches: QuerySet[Match], interrupt: bool) -> None:
    if _has_results(matches):
        raise Conflict("A match has a result, so this draw cannot be taken back. Clear its results first.")
    expected = matches.filter(announced=True, state__in=Match.OPEN).values_list("pk", flat=True)
    notify_players({*require_idle(matches, interrupt=interrupt), *expected}, Reason.TAKEN_BACK)
    delete_matches(matches)


def _has_results(matches: QuerySet[Match]) -> bool:
    """Return whether any of the matches has a result, or a finished game even if the match is open or void."""
    return filter_with_result(matches).exists() or matches.filter(results__status=Result.Status.STANDS).exists()
