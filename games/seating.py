"""Setting a table out, sitting down at it, and getting up."""

from collections.abc import Sequence

from django.db import transaction

import engine
from games import saving
from games.models import Controller, Seat, Table
from games.sitting import Sitting, load, locked
from tournaments.clubs.permissions import Power, access, require
from tournaments.errors import Conflict, Forbidden, Invalid
from tournaments.models import Player, User


def seat_for(player: Player) -> Seat:
    """A seat kept for a player. A bot sits down at once."""
    return Seat(player=player, bot=player.bot, controller=Controller.BOT if player.bot else "")


@transaction.atomic
def set_out(table: Table, rules: engine.Rules, seats: Sequence[Seat]) -> Table:
    table.position = engine.record(engine.new_game(rules))
    table.games_won = table.games_won or [0] * rules.sides
    table.save()
    for number, seat in enumerate(seats):
        seat.table, seat.number = table, number
    Seat.objects.bulk_create(seats)
    _start_if_full(load(table))
    return table


def take_kept_seat(table_id: int, user: User) -> None:
    """Opening the table is sitting down, for someone who has a seat kept for them."""
    if not Seat.objects.filter(table=table_id, controller="", player__user=user).exists():
        return
    with locked(table_id) as sitting:
        kept = [seat for seat in sitting.seats if not seat.controller and seat.player and seat.player.user == user]
        if kept and sitting.table.state == Table.State.WAITING and not sitting.seat_of(user):
            _sit(sitting, kept[0], user)


def take_open_seat(table_id: int, user: User, number: int) -> None:
    with locked(table_id) as sitting:
        club, seat = sitting.table.club, _empty_seat(sitting, number)
        if club:
            require(user, club, Power.PLAY)
            seat.player, kept_for = club.players.filter(user=user).first(), seat.player
            if kept_for:
                raise Conflict(f"That seat is kept for {kept_for}.")
            if sitting.table.rated and seat.player is None:
                raise Conflict("This game is rated, so you must be on the club's list of players.")
        others = [other for other in sitting.seats if other is not seat]
        if sitting.seat_of(user) or (seat.player and any(other.player == seat.player for other in others)):
            raise Conflict("You already have a seat at this table.")
        _sit(sitting, seat, user)


def seat_a_bot(table_id: int, user: User, number: int) -> None:
    """The host of a casual game gives an empty seat to a bot, rather than wait."""
    with locked(table_id) as sitting:
        if sitting.table.host_id != user.pk:
            raise Forbidden("Only the host can do that.")
        if sitting.table.rated:
            raise Conflict("A rated game needs a person in every seat.")
        seat = _empty_seat(sitting, number)
        seat.player, seat.controller, seat.bot = None, Controller.BOT, "club"
        seat.save()
        _start_if_full(sitting)


def ask_for_next_deal(table_id: int, user: User, seen: int) -> None:
    with locked(table_id) as sitting:
        seat = sitting.seat_of(user)
        if seat is None:
            raise Forbidden("You do not have a seat at this table.")
        if seen == sitting.table.move_number and sitting.game.to_act is None and seat.ready_at_move != seen:
            seat.ready_at_move = seen
            seat.save(update_fields=["ready_at_move"])
            saving.save(sitting, keep_deadline=True)


def may_end_any(table: Table, user: User | None) -> bool:
    """An organiser may end any casual game in their club."""
    return table.match_id is None and table.club is not None and access(user, table.club).has(Power.ORGANISE)


def end_table(table_id: int, user: User) -> None:
    with locked(table_id) as sitting:
        if not ((sitting.seat_of(user) and sitting.table.players_may_end) or may_end_any(sitting.table, user)):
            raise Forbidden("You cannot end this game.")
        if sitting.table.state != Table.State.CLOSED:
            saving.close(sitting, f"{user} ended the game.")


def _empty_seat(sitting: Sitting, number: int) -> Seat:
    if not 0 <= number < len(sitting.seats):
        raise Invalid("There is no such seat.")
    if sitting.table.state != Table.State.WAITING or sitting.seats[number].controller:
        raise Conflict("That seat is not free.")
    return sitting.seats[number]


def _sit(sitting: Sitting, seat: Seat, user: User) -> None:
    seat.controller, seat.user = Controller.ACCOUNT, user
    seat.save()
    _start_if_full(sitting)


def _start_if_full(sitting: Sitting) -> None:
    if all(seat.controller for seat in sitting.seats):
        sitting.table.state = Table.State.PLAYING
    saving.save(sitting)
