"""An organiser's ways to separate entries that finished tied: choosing their order, or setting a play-off."""

from collections.abc import Sequence

from core.errors import Conflict
from tournaments.clubs.audit_log import audit, mention
from tournaments.competitions.draw import play_offs
from tournaments.competitions.draw.saving import delete_matches
from tournaments.competitions.matches.change_notices import Reason, notify_players
from tournaments.competitions.matches.in_play import filter_with_result, require_idle
from tournaments.competitions.progress.later_matches import Later, apply_change
from tournaments.competitions.progress.processing import lock_as_organiser
from tournaments.competitions.setup import require_drawn
from tournaments.competitions.snapshots import Snapshot
from tournaments.competitions.standings import placings, ties
from tournaments.competitions.standings.ties import Tie
from tournaments.models import Competition, User


def open_ties(snapshot: Snapshot) -> list[Tie]:
    """Return the ties that an organiser can settle, with those that hold up a knockout first."""
    is_over = snapshot.stages and snapshot.is_complete(snapshot.stages[0])
    if not (is_over and (snapshot.competition.has_table or snapshot.options.has_finals)):
        return []
    tied = (tie for group in ties.qualifying_groups(snapshot) for tie in ties.find_ties(snapshot, group))
    pending = ties.ties_awaiting_decision(snapshot)
    undecided = [tie for tie in tied if not placings.open_play_off(snapshot, tie.entries)]
    return sorted(undecided, key=lambda tie: tie not in pending)


def set_order(actor: User, competition: Competition, order: Sequence[int], later: Later | None = None) -> None:
    """Save an order for tied entries, given by id. It applies for as long as they remain tied."""
    with lock_as_organiser(actor, competition.club):
        snapshot, _ = _find_tie(competition, order)
        first = snapshot.stages[0]
        first.chosen_orders = [*first.chosen_orders, list(order)]
        first.save(update_fields=["chosen_orders"])
        summary = f"Put level entries of {competition} in order: {_mention_entries(competition, order)}"
        audit(competition.club, actor, "tie.ordered", competition, summary)
        apply_change(actor, competition, [], later)


def set_play_off(actor: User, competition: Competition, entry_ids: Sequence[int], later: Later | None = None) -> None:
    """Draw a seeded knockout between tied entries. It decides their order, and counts in no table."""
    with lock_as_organiser(actor, competition.club):
        _, tie = _find_tie(competition, entry_ids)
        play_offs.draw_play_off(actor, competition, tie)
        apply_change(actor, competition, [], later)


def reopen_tie(
    actor: User, competition: Competition, entry_id: int, later: Later | None = None, *, interrupt: bool = False
) -> None:
    """Take back the latest chosen order that includes an entry or, if there is none, the entry's play-off."""
    with lock_as_organiser(actor, competition.club):
        require_drawn(competition)
        snapshot, first = Snapshot(competition), competition.stages.get(number=1)
        orders = [order for order in first.chosen_orders if entry_id in order]
        entry = snapshot.entries.get(entry_id)
        played_in = [stage for stage in snapshot.play_offs if entry in snapshot.entries_in(stage)]
        if orders:
            first.chosen_orders.remove(orders[-1])
            first.save(update_fields=["chosen_orders"])
        elif played_in:
            matches = played_in[-1].matches.all()
            if filter_with_result(matches).exists():
                raise Conflict("This play-off has a result. Clear that first.")
            notify_players(require_idle(matches, interrupt=interrupt), Reason.CALLED_OFF)
            delete_matches(matches)
            played_in[-1].delete()
        else:
            raise Conflict("There is no choice or play-off to take back for that entry.")
        summary = f"Took back how a tie in {competition} was settled"
        audit(competition.club, actor, "tie.reopened", competition, summary)
        apply_change(actor, competition, [], later)


def _find_tie(competition: Competition, entry_ids: Sequence[int]) -> tuple[Snapshot, Tie]:
    require_drawn(competition)
    snapshot = Snapshot(competition)
    if tie := next((tie for tie in open_ties(snapshot) if sorted(tie.ids) == sorted(entry_ids)), None):
        return snapshot, tie
    raise Conflict("Name each of the entries that share a place once, after the first stage has finished.", "entries")


def _mention_entries(competition: Competition, entry_ids: Sequence[int]) -> str:
    by_id = competition.entries.prefetch_related("players").in_bulk(entry_ids)
    return ", ".join(mention(by_id[pk]) for pk in entry_ids)
