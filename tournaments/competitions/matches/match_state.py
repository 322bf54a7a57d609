"""Working out one match's entries and state. Only `mark_absent` saves anything."""

from collections.abc import Collection, Sequence

from tournaments.models import Match, Side
from tournaments.pairing.match_rules import leader

State, Outcome, Source = Match.State, Match.Outcome, Side.Source


def set_absentees(side: Side, entry_ids: Collection[int | None], absence: Side.Absence) -> None:
    """Mark a side's entries as absent if they are in `entry_ids`, and as present otherwise, without saving."""
    members = [pk for pk in (side.entry_id, side.partner_id) if pk]
    came = [pk for pk in members if pk not in entry_ids]
    side.absence = absence if came != members else ""
    side.came_alone_id = came[0] if came and side.absence else None


def mark_absent(match: Match, entry_ids: Collection[int]) -> None:
    """Save these entries, and no others, as no-shows in a match."""
    for side in match.sides.all():
        set_absentees(side, entry_ids, Side.Absence.NO_SHOW)
        side.save(update_fields=["absence", "came_alone"])


def fill_from_source(side: Side, source: Match, source_sides: Sequence[Side]) -> None:
    """Set a side's entry from the match that feeds it, as far as that match's outcome is known."""
    winner = source.winner_id
    loser = next((other for other in source_sides if winner and other.entry_id not in (None, winner)), None)
    if side.source == Source.WINNER:
        side.entry_id = winner
    elif side.source == Source.AGAIN:
        side.entry_id = source_sides[side.source_rank or 0].entry_id if loser and loser.position == 0 else None
    else:
        wanted = loser is not None and (side.source == Source.LOSER or loser.position == side.source_rank)
        side.entry_id = loser.entry_id if loser and wanted else None
    side.vacant = source.state in Match.OVER and side.entry_id is None
    by_forfeit = source.outcome == Outcome.DOUBLE_FORFEIT or any(other.forfeited for other in source_sides)
    side.forfeited = side.vacant and by_forfeit and side.source in (Source.WINNER, Source.LOSER)


def update_state(
    match: Match, sides: Sequence[Side], *, played_out: bool = False, called_off: bool = False, reports: int = 0
) -> None:
    """Set a match's state, outcome and winner from its sides, whose games must be up to date.

    `played_out` means that enough games have been played to end the match, and `reports` is how many reports it has.
    """
    filled = [side for side in sides if side.entry_id]
    present = [side for side in filled if not side.absence]
    old_state, match.outcome, match.winner_id = match.state, "", None

    if played_out:
        ahead = leader([side.games or 0 for side in sides])
        match.outcome, match.winner_id = Outcome.PLAYED, None if ahead is None else sides[ahead].entry_id
    elif called_off:
        match.state = State.VOID
    elif not all(side.is_decided for side in sides):
        match.state = State.WAITING
    elif not filled:
        match.state = State.VOID
    elif not present:
        match.outcome = Outcome.DOUBLE_FORFEIT
    elif len(present) < len(sides):
        is_bye = len(filled) == 1 and not any(side.forfeited for side in sides)
        match.outcome = Outcome.BYE if is_bye else Outcome.WALKOVER
        match.winner_id = present[0].entry_id if len(present) == 1 else None
    elif reports:
        match.state = State.REPORTED if reports == 1 else State.DISPUTED
    else:
        match.state = State.PLAYING if old_state == State.PLAYING or sides[0].games is not None else State.READY

    if match.outcome:
        match.state = State.DONE
    if match.state in Match.OVER and not played_out:
        for side in sides:
            side.games = side.points = side.hang_jacks = None
