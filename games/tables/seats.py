"""Setting a table out, sitting down at it, and getting up."""

from collections.abc import Sequence

from django.db import transaction
from django.utils import timezone

import engine
from core.errors import Conflict, Forbidden, Invalid
from games.models import Controller, Seat, Table
from games.play import attendance, clocks, narration, saving, visits
from games.play.participants import Person
from games.play.table_state import TableState, change, load_state, lock_table
from tournaments.clubs.locking import broadcast_change
from tournaments.clubs.permissions import Power, require
from tournaments.models import Player, compiled

#: The level that fills a seat when nobody has chosen one.
DEFAULT_BOT_LEVEL = "club"


def reserve_seat(player: Player) -> Seat:
    """A seat kept for a player. A bot sits down at once."""
    return Seat(player=player, bot=player.bot, controller=Controller.BOT if player.bot else "")


@transaction.atomic
def create_table(table: Table, rules: engine.Rules, seats: Sequence[Seat]) -> Table:
    table.position = engine.record(engine.new_game(rules))
    table.games_won = table.games_won or [0] * rules.sides
    table.save()
    for number, seat in enumerate(seats):
        seat.table, seat.number = table, number
    Seat.objects.bulk_create(seats)
    attendance.save_and_start(load_state(table))
    return table


def find_reserved_seat(sitting: TableState, person: Person) -> Seat | None:
    """The seat that they would take by arriving. A guest's seat follows them to an account."""
    named = [seat for seat in sitting.seats if person.has_claim_to(seat)]
    to_take = ("", Controller.GUEST, Controller.LINK) if person.user else ("",)
    is_open = sitting.table.state != Table.State.CLOSED
    return named[0] if is_open and len(named) == 1 and named[0].controller in to_take else None


def arrive(table_id: int, person: Person, visit_key: str = "", idle: bool = False) -> None:
    """Record that someone has the table open. If a seat is kept for them, they take it."""
    with lock_table(table_id) as sitting:
        if kept := find_reserved_seat(sitting, person):
            kept.arrived_at = kept.arrived_at or timezone.now()
            compiled.save(person.take(kept))
        if (seat := sitting.seat_of(person)) and sitting.table.state != Table.State.CLOSED:
            attendance.check_in(sitting, seat, visit_key or person.keys[0], idle, seat_changed=kept is not None)


def is_seat_open(table: Table, number: int) -> bool:
    seats = table.seats.all() if table.state == Table.State.WAITING else ()
    return any(seat.number == number and seat.is_open for seat in seats)


def sit(table_id: int, person: Person, number: int) -> None:
    """Take an open seat. Someone already seated moves to it, or changes places with a bot."""
    with lock_table(table_id) as sitting:
        seat, own = _waiting_seat(sitting, number), sitting.seat_of(person)
        if own and not sitting.table.match_id and (seat.is_open or seat.bot):
            _change_places(sitting, own, seat)
        elif seat.is_open:
            seat.player = _player_for(sitting, person)
            person.take(seat).save()
        else:
            raise Conflict("That seat is taken." if seat.controller else f"That seat is kept for {seat}.")
        attendance.save_and_start(sitting)


def seat_bots(table_id: int, person: Person, number: int | None = None) -> None:
    """The host of a casual game gives one empty seat, or all of them, to a bot rather than wait.

    Where none is empty, bots take the seats of those who sat down and then went away.
    """
    with lock_table(table_id) as sitting:
        own = sitting.own_seat(person)
        if not own.is_host:
            raise Forbidden("Only the host can do that.")
        if sitting.table.rated:
            raise Conflict("A rated game needs a person in every seat.")
        chosen = sitting.seats if number is None else [_waiting_seat(sitting, number)]
        awaited = [seat for seat in visits.awaited_seats(sitting) if seat in chosen and seat != own]
        empty = [seat for seat in awaited if not seat.controller] or awaited
        if not empty or sitting.table.state != Table.State.WAITING:
            raise Conflict("That seat is taken.")
        for seat in empty:
            seat.give_to_bot(DEFAULT_BOT_LEVEL)
            seat.save()
        attendance.save_and_start(sitting)


def leave(table_id: int, person: Person) -> None:
    with lock_table(table_id) as sitting:
        table, seat = sitting.table, sitting.own_seat(person)
        if table.state == Table.State.CLOSED:
            return
        if table.match_id or (table.rated and table.state != Table.State.WAITING):
            raise Conflict("This game counts, so the only way to give it up is to resign.")
        give_up_seat(sitting, seat)
    if table.club_id:
        broadcast_change(table.club_id)


def give_up_seat(sitting: TableState, seat: Seat) -> None:
    """Before the deal the seat is freed; after it, a bot takes over. The last to leave closes the table."""
    others = [each for each in sitting.seats if each.is_person and each != seat]
    if others:
        _get_up(sitting, seat, others[0])
    else:
        saving.close_table(sitting, "Everyone has left.")


def reclaim_seat(table_id: int, person: Person) -> None:
    """Take the seat back from the bot that moved when time ran out."""
    with lock_table(table_id) as sitting:
        clocks.clear_time_outs(sitting.own_seat(person))
        saving.save_table(sitting)


def ask_for_next_deal(table_id: int, person: Person, seen: int) -> bool:
    def ask(sitting: TableState) -> bool:
        seat = sitting.own_seat(person)
        if seen != sitting.table.move_number or sitting.to_act or seat.ready_at_move == seen:
            return False
        seat.ready_at_move, seat.time_outs = seen, 0
        saving.save_table(sitting, along=compiled.Part(seat, ("ready_at_move", "time_outs")))
        return True

    return change(table_id, ask)


def _waiting_seat(sitting: TableState, number: int) -> Seat:
    if not 0 <= number < len(sitting.seats):
        raise Invalid("There is no such seat.")
    if sitting.table.state != Table.State.WAITING:
        raise Conflict("This table has closed." if sitting.table.state == Table.State.CLOSED else "The game has begun.")
    return sitting.seats[number]


def _player_for(sitting: TableState, person: Person) -> Player | None:
    """Whose results a newcomer's seat will earn, if they may have one."""
    club = sitting.table.club
    if not person:
        raise Forbidden("Give a name, or sign in, to sit down.")
    if any(person.has_claim_to(seat) for seat in sitting.seats):
        raise Conflict("You already have a seat at this table.")
    if club is None:
        return None
    require(person.user, club, Power.PLAY)
    player = club.players.filter(user=person.user).first()
    if sitting.table.rated and player is None:
        raise Conflict("This game is rated, so you must be on the club's list of players.")
    return player


def _change_places(sitting: TableState, one: Seat, other: Seat) -> None:
    # By way of a spare number, since no two seats may share one even for a moment.
    for seat, number in ((one, len(sitting.seats)), (other, one.number), (one, other.number)):
        seat.number = number
        seat.save(update_fields=["number"])
    sitting.seats.sort(key=lambda seat: seat.number)


def _get_up(sitting: TableState, seat: Seat, next_host: Seat) -> None:
    name = str(seat)
    if seat.is_host:
        next_host.is_host = True
        next_host.save(update_fields=["is_host"])
    if sitting.table.state == Table.State.WAITING:
        seat.vacate()
    else:
        seat.give_to_bot(DEFAULT_BOT_LEVEL)
    seat.save()
    successor = f", and {seat} takes over" if seat.bot else ""
    attendance.save_and_start(sitting, narration.event_line("left", f"{name} has left{successor}"))
