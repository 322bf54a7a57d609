"""Exports, merges and erases what live play stores about a player."""

from collections.abc import Collection
from typing import Any

from django.db import transaction
from django.db.models import F

from core.errors import Conflict
from games.history import records
from games.models import ChatLine, Flag, Move, Outing, Seat, Table
from games.play.table_state import open_tables
from tournaments.models import Player, User


def export_games(player: Player) -> list[dict[str, Any]]:
    return [
        {"finished_at": outing.game.finished_at, "seat": outing.number, "record": records.build_record(outing.game)}
        for outing in Outing.objects.filter(player=player).select_related("game")
    ]


def merge_players(kept: Player, duplicate: Player) -> None:
    """Give the duplicate's seats, games and chat to the kept player. Refuse if the two have shared a table."""
    if Table.objects.filter(seats__player=kept).filter(seats__player=duplicate).exists():
        raise Conflict(f"{kept} and {duplicate} have sat at the same table, so they are two people.")
    for model in (Seat, Outing, ChatLine):
        model.objects.filter(player=duplicate).update(player=kept)
    Seat.objects.filter(stands_in_for=duplicate).update(stands_in_for=kept)
    _expire_snapshots(kept)


def erase_player(player: Player, former_accounts: Collection[User]) -> None:
    """Delete a player's chat, and unlink their games at the club from their present and former accounts."""
    tables = Table.objects.filter(club=player.club_id)
    accounts = [account for account in (player.user, *former_accounts) if account]
    if tables.exclude(state=Table.State.CLOSED).filter(seats__user__in=accounts).exists():
        raise Conflict(f"{player} is at a table. Finish that game first.")
    # Clear the closing notes of the player's matches, because a note names the winner.
    tables.filter(match__sides__entry__players=player).update(closing_note="")
    ChatLine.objects.filter(player=player).delete()
    ChatLine.objects.filter(table__in=tables, user__in=accounts).delete()
    Move.objects.filter(game__table__in=tables, user__in=accounts).update(user=None)
    Outing.objects.filter(game__table__in=tables, user__in=accounts).update(user=None, player=player)
    Seat.objects.filter(table__in=tables, user__in=accounts).update(user=None, player=player)
    Flag.objects.filter(table__in=tables, raised_by__in=accounts).update(raised_by=None)
    _expire_snapshots(player)


def _expire_snapshots(player: Player) -> None:
    """After the commit, raise the revision of a player's open tables, so that the next move reads the new name."""
    tables = open_tables().filter(seats__player=player)
    transaction.on_commit(lambda: tables.update(revision=F("revision") + 1), robust=True)
