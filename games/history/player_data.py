"""Exports, merges and erases what live play stores about a player."""

import secrets
from collections.abc import Collection
from functools import partial
from typing import Any

from django.db import transaction
from django.db.models import Q

from core.errors import Conflict
from games.duplicate.secrecy import in_open_set
from games.history import records
from games.models import ChatLine, Contender, Flag, Move, Outing, Seat, Table, Witness
from games.models.tables import GUEST_KEY_LENGTH
from games.play import saving
from games.play.table_state import open_tables
from tournaments.models import Player, User


def export_games(player: Player) -> list[dict[str, Any]]:
    """Return a player's finished games, except for deals that are still secret, since an organiser may be asking."""
    return [
        {"finished_at": outing.game.finished_at, "seat": outing.number, "record": records.build_record(outing.game)}
        for outing in Outing.objects.filter(player=player).exclude(in_open_set("game__table")).select_related("game")
    ]


def merge_players(kept: Player, duplicate: Player) -> None:
    """Give the duplicate's seats, games and chat to the kept player. Refuse if the two have shared a table."""
    if Table.objects.filter(seats__player=kept).filter(seats__player=duplicate).exists():
        raise Conflict(f"{kept} and {duplicate} have sat at the same table, so they are two people.")
    for model in (Seat, Outing, ChatLine, Contender):
        model.objects.filter(player=duplicate).update(player=kept)
    Seat.objects.filter(stands_in_for=duplicate).update(stands_in_for=kept)
    show_new_name(kept)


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
    Contender.objects.filter(deal_set__club=player.club_id, user__in=accounts).update(user=None, player=player)
    # While a set is open, its witnesses are what stops an account from playing it again under a new name.
    Witness.objects.filter(deal_set__club=player.club_id, user__in=accounts).exclude(deal_set__state="open").delete()
    Flag.objects.filter(table__in=tables, raised_by__in=accounts).update(raised_by=None)
    show_new_name(player)


def erase_account(user: User) -> None:
    """Show an account's past seats as a nameless guest's, before it is deleted. They would otherwise read as empty."""
    nobody = {"user": None, "guest": secrets.token_hex(GUEST_KEY_LENGTH // 2), "guest_name": "Former player"}
    for model in (Seat, Outing):
        model.objects.filter(user=user, player=None).update(**nobody)


def show_new_name(person: Player | User) -> None:
    """After the commit, save and broadcast the open tables where someone sits, since snapshots have the old name."""
    seated = Q(seats__player=person) if isinstance(person, Player) else Q(seats__user=person)
    for table_id in open_tables().filter(seated).values_list("pk", flat=True):
        transaction.on_commit(partial(saving.rebroadcast, table_id), robust=True)
