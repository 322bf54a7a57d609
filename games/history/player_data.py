"""What live play keeps about a player: handing it over, merging it, and forgetting who they were."""

from typing import Any

from core.errors import Conflict
from games.history import records
from games.models import ChatLine, Flag, Move, Outing, Seat, Table
from tournaments.models import Player


def export_games(player: Player) -> list[dict[str, Any]]:
    return [
        {"finished_at": outing.game.finished_at, "seat": outing.number, "record": records.build_record(outing.game)}
        for outing in Outing.objects.filter(player=player).select_related("game")
    ]


def merge_players(kept: Player, gone: Player) -> None:
    if Table.objects.filter(seats__player=kept).filter(seats__player=gone).exists():
        raise Conflict(f"{kept} and {gone} have sat at the same table, so they are two people.")
    for model in (Seat, Outing, ChatLine):
        model.objects.filter(player=gone).update(player=kept)
    Seat.objects.filter(stands_in_for=gone).update(stands_in_for=kept)


def erase_player(player: Player) -> None:
    tables, user = Table.objects.filter(club=player.club_id), player.user_id
    if user and tables.exclude(state=Table.State.CLOSED).filter(seats__user=user).exists():
        raise Conflict(f"{player} is at a table. Finish that game first.")
    # A match's closing note names its winner.
    tables.filter(match__sides__entry__players=player).update(closing_note="")
    ChatLine.objects.filter(player=player).delete()
    if user is None:
        return
    Move.objects.filter(game__table__in=tables, user=user).update(user=None)
    Outing.objects.filter(game__table__in=tables, user=user).update(user=None, player=player)
    Seat.objects.filter(table__in=tables, user=user).update(user=None, player=player)
    ChatLine.objects.filter(table__in=tables, user=user).delete()
    Flag.objects.filter(table__in=tables, raised_by=user).update(raised_by=None)
