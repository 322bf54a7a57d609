"""What live play keeps about a player: handing it over, merging it, and forgetting who they were."""

from typing import Any

from games import records
from games.models import Move, Outing, Seat, Table
from tournaments.errors import Conflict
from tournaments.models import Player


def games_of(player: Player) -> list[dict[str, Any]]:
    return [
        {"finished_at": outing.game.finished_at, "seat": outing.seat, "record": records.record_of(outing.game)}
        for outing in Outing.objects.filter(player=player).select_related("game")
    ]


def merge_players(kept: Player, gone: Player) -> None:
    if Table.objects.filter(seats__player=kept).filter(seats__player=gone).exists():
        raise Conflict(f"{kept} and {gone} have sat at the same table, so they are two people.")
    for model in (Seat, Outing):
        model.objects.filter(player=gone).update(player=kept)


def forget(player: Player) -> None:
    if player.user_id is None:
        return
    tables = Table.objects.filter(club=player.club_id)
    if tables.exclude(state=Table.State.CLOSED).filter(seats__user=player.user_id).exists():
        raise Conflict(f"{player} is at a table. Finish that game first.")
    Move.objects.filter(game__table__in=tables, user=player.user_id).update(user=None)
    Seat.objects.filter(table__in=tables, user=player.user_id).update(user=None, player=player)
    tables.filter(host=player.user_id).update(host=None)
