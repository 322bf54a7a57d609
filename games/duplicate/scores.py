"""Records the score of a deal, in the transaction that ends its game."""

from core.after_commit import queue_task
from games.duplicate.matchpoints import score_of
from games.models import Deal, DealSet, Table
from games.play.table_state import TableState


def record_scores(state: TableState) -> None:
    """Score the deal that a table has just finished. One that ends after its set has closed was not played in time."""
    table = state.table
    assert table.deal_set_id is not None
    deals = Deal.objects.filter(deal_set=table.deal_set_id, deal_set__state=DealSet.State.OPEN)
    if (deal := deals.filter(number=deal_number(table, table.game_number)).first()) is None:
        return
    for side in range(state.game.rules.sides):
        deal.results.filter(table=table, side=side).update(game=table.game_id, score=score_of(state.game.scores, side))
    queue_task("duplicate.advance", table.deal_set_id, True)
    if deal.coach_actions is None:
        queue_task("duplicate.coach", deal.pk)


def deal_number(table: Table, game_number: int) -> int:
    """Return the number of the deal that is played in one of a table's games."""
    return table.first_deal + game_number - 1
