"""Says how a finished game moved its players' ratings, or why it did not."""

from typing import Any

from games.models import Ending, Game, Table
from games.play.table_state import TableState
from tournaments.models import RatingChange
from tournaments.models.ratings import round_rating, rounded_change


def summarize_ratings(sitting: TableState) -> dict[str, Any] | None:
    """Return the `ratings` of a frame: the last game's changes, or those of all its games once the table has closed."""
    table = sitting.table
    if table.winner is None or table.club_id is None:
        return None
    if not table.rated:
        return {"note": "This game was not rated.", "games": 0, "changes": []}
    games = list(table.games.exclude(winner=None).select_related("result"))
    counted = games if table.state == Table.State.CLOSED else games[-1:]
    lines = list(RatingChange.objects.filter(result__in=[game.result_id for game in counted]))
    changes = []
    for seat in sitting.seats:
        if own := [line for line in lines if line.player_id == seat.player_id]:
            before, after = own[0].before, own[-1].after
            shown = {"before": int(round_rating(before)), "after": int(round_rating(after))}
            changes.append({"seat": seat.number, **shown, "change": rounded_change(before, after)})
    rated = {line.result_id for line in lines}
    return {
        "note": "" if games[-1].result_id in rated else _why_not(games[-1]),
        "games": len(rated),
        "changes": changes,
    }


def _why_not(game: Game) -> str:
    if game.ending == Ending.AWARDED:
        return "A game that an organiser awards moves no rating."
    if game.substituted:
        return "A seat changed hands, so this game moves no rating."
    if game.result and not game.result.rated:
        return "The loser made no move, so this game moves no rating."
    if game.result and not game.result.processed:
        return "The new ratings are being worked out."
    return "This game has moved no rating."
