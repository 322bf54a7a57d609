"""Describes how a finished game moved its players' ratings, or why it did not."""

from typing import Any

from games.models import Ending, Game, Table
from games.play.table_state import TableState
from tournaments.models.ratings import round_rating, rounded_change
from tournaments.ratings.history import changes_by_result


def summarize_ratings(state: TableState) -> dict[str, Any] | None:
    """Return the `ratings` field of a frame, or None unless a game at a club's table has just ended.

    The changes are those of the latest game or, once the table has closed, of all its games together.
    """
    table = state.table
    if not table.ending or table.club_id is None or table.deal_set_id:
        return None
    if not table.rated:
        return {"note": "This game was not rated.", "games": 0, "changes": []}
    games = list(table.games.exclude(finished_at=None).select_related("result"))
    counted = games if table.state == Table.State.CLOSED else games[-1:]
    rated = changes_by_result(game.result for game in counted if game.result)
    in_order = sorted((each for result in rated.values() for each in result), key=lambda each: each.change)
    changes = []
    for seat in state.seats:
        if own := [each.change for each in in_order if each.player.pk == seat.player_id]:
            before, after = own[0].before, own[-1].after
            rounded = {"before": int(round_rating(before)), "after": int(round_rating(after))}
            changes.append({"seat": seat.number, **rounded, "change": rounded_change(before, after)})
    return {
        "note": "" if games[-1].result_id in rated else _explain_no_change(games[-1]),
        "games": len(rated),
        "changes": changes,
    }


def _explain_no_change(game: Game) -> str:
    if game.ending == Ending.AWARDED:
        return "A game that an organiser awards moves no rating."
    if game.substituted:
        return "A seat changed hands, so this game moves no rating."
    if game.result and not game.result.rated:
        return "The loser made no move, so this game moves no rating."
    if game.result and not game.result.processed:
        return "The new ratings are being worked out."
    return "This game has moved no rating."
