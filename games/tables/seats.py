"""Creates a table's seats, and lets people take them and leave them."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple, TypeAlias

from django.db import transaction
from django.utils import timezone

import engine
from core.errors import Conflict, Forbidden, Invalid
from games.models import Controller, Seat, Table, Visit
from games.play import attendance, clocks, narration, saving, visits
from games.play.participants import Person
from games.play.table_state import TableState, load_state, lock_table, lock_tables, prefetch_visits
from tournaments.clubs.locking import broadcast_change
from tournaments.clubs.permissions import Power, require
from tournaments.models import Player

#: A bot of this level fills a seat when nobody has chosen a level.
DEFAULT_BOT_LEVEL = "club"
#: An unsaved table, with its rules and its unsaved seats.
NewTable: TypeAlias = tuple[Table, engine.Rules, Sequence[Seat]]


class Arrival(NamedTuple):
    table_id: int
    person: Person
    #: The socket's channel name.
    visit_key: str
    idle: bool


def reserve_seat(player: Player) -> Seat:
    """Return an unsaved seat that is reserved for a player. A bot is seated at once."""
    return Seat(player=player, bot=player.bot, controller=Controller.BOT if player.bot else "")


@transaction.atomic
def create_table(table: Table, rules: engine.Rules, seats: Sequence[Seat]) -> None:
    """Save a new table with its seats, and start the game if everyone is already present."""
    insert_tables([(table, rules, seats)])
    attendance.save_and_start(load_state(table))


@transaction.atomic
def insert_tables(new_tables: Sequence[NewTable]) -> None:
    """Save new tables and their seats in bulk, without starting any game."""
    for table, rules, seats in new_tables:
        table.position = engine.record(engine.new_game(rules))
        table.games_won = table.games_won or [0] * rules.sides
        for number, seat in enumerate(seats):
            seat.table, seat.number = table, number
    Table.objects.bulk_create(table for table, _, _ in new_tables)
    Seat.objects.bulk_create(seat for _, _, seats in new_tables for seat in seats)


def find_reserved_seat(state: TableState, person: Person) -> Seat | None:
    """Return the seat that a person would take by opening the table. A guest who signs in takes over their seat."""
    claimed = [seat for seat in state.seats if person.has_claim_to(seat)]
    takeable = ("", Controller.GUEST, Controller.LINK) if person.user else ("",)
    is_open = state.table.state != Table.State.CLOSED
    return claimed[0] if is_open and len(claimed) == 1 and claimed[0].controller in takeable else None


def arrive(table_id: int, person: Person, visit_key: str = "", idle: bool = False) -> TableState:
    """Record that someone has the table open, give them any seat that is reserved for them, and return the state."""
    return arrive_together([Arrival(table_id, person, visit_key, idle)])[0]


def arrive_together(arrivals: Sequence[Arrival]) -> list[TableState]:
    """Do as `arrive` does for several people in one transaction, saving and broadcasting each table once."""
    taken: dict[int, Seat] = {}
    visited: dict[int, Visit] = {}
    changed = set()
    with lock_tables({arrival.table_id for arrival in arrivals}) as locked:
        prefetch_visits(locked)
        states = {state.table.pk: state for state in locked}
        for table_id, person, visit_key, idle in arrivals:
            state = states[table_id]
            if reserved := find_reserved_seat(state, person):
                reserved.arrived_at = reserved.arrived_at or timezone.now()
                taken[reserved.pk] = person.take(reserved)
            if (seat := state.seat_of(person)) and state.table.state != Table.State.CLOSED:
                visit, table_changed = attendance.check_in(state, seat, visit_key or person.keys[0], idle)
                visited[id(visit)] = visit
                if reserved or table_changed:
                    changed.add(table_id)
        _upsert(Seat, taken.values(), "controller", "user", "guest", "guest_name", "bot", "arrived_at")
        _upsert(Visit, visited.values(), "key", "is_open", "began_at", "seen_at", "is_idle")
        saving.save_tables([states[table_id] for table_id in changed])
    return [states[arrival.table_id] for arrival in arrivals]


def _upsert(model: type[Seat | Visit], rows: Iterable[Any], *fields: str) -> None:
    """Insert the rows that are new, and update these fields of the others. It is far quicker than `bulk_update`."""
    model.objects.bulk_create(rows, update_conflicts=True, unique_fields=["id"], update_fields=fields)


def is_seat_open(table: Table, number: int) -> bool:
    seats = table.seats.all() if table.state == Table.State.WAITING else ()
    return any(seat.number == number and seat.is_open for seat in seats)


def sit(table_id: int, person: Person, number: int) -> None:
    """Seat a person at an open seat. A person who is already seated moves there, or swaps seats with a bot."""
    with lock_table(table_id) as state:
        seat, own_seat = _get_seat_before_deal(state, number), state.seat_of(person)
        if own_seat and not (state.table.match_id or state.table.deal_set_id) and (seat.is_open or seat.bot):
            _swap_seats(state, own_seat, seat)
        elif seat.is_open:
            seat.player = _validate_newcomer(state, person)
            person.take(seat).save()
        else:
            raise Conflict("That seat is taken." if seat.controller else f"That seat is kept for {seat}.")
        attendance.save_and_start(state)


def seat_bots(table_id: int, person: Person, number: int | None = None) -> None:
    """Let the host of a casual game give one empty seat, or all empty seats, to bots.

    If no seat is empty, bots replace the people who sat down and then went away.
    """
    with lock_table(table_id) as state:
        own_seat = state.own_seat(person)
        if not own_seat.is_host:
            raise Forbidden("Only the host can do that.")
        if state.table.rated:
            raise Conflict("A rated game needs a person in every seat.")
        chosen = state.seats if number is None else [_get_seat_before_deal(state, number)]
        awaited = [seat for seat in visits.awaited_seats(state) if seat in chosen and seat != own_seat]
        empty = [seat for seat in awaited if not seat.controller] or awaited
        if not empty or state.table.state != Table.State.WAITING:
            raise Conflict("That seat is taken.")
        for seat in empty:
            seat.give_to_bot(DEFAULT_BOT_LEVEL)
            seat.save()
            state.visits = [visit for visit in state.visits if visit.seat_id != seat.pk]
        attendance.save_and_start(state)


def leave(table_id: int, person: Person) -> None:
    with lock_table(table_id) as state:
        table, seat = state.table, state.own_seat(person)
        if table.state == Table.State.CLOSED:
            return
        if table.deal_set_id:
            raise Conflict("Your seat in a duplicate is kept for you. Close the page, and come back when you like.")
        if table.match_id or (table.rated and table.state != Table.State.WAITING):
            raise Conflict("You cannot leave a match or a rated game. To give it up, resign.")
        give_up_seat(state, seat)
    if table.club_id:
        broadcast_change(table.club_id)


def give_up_seat(state: TableState, seat: Seat) -> None:
    """Free a seat before the deal, or give it to a bot afterwards. The last person to leave closes the table."""
    others = [other for other in state.seats if other.is_person and other != seat]
    if others:
        _vacate_seat(state, seat, others[0])
    else:
        saving.close_table(state, "Everyone has left.")


def reclaim_seat(table_id: int, person: Person) -> None:
    """Take a seat back from the bot that has been moving since the person's time ran out."""
    with lock_table(table_id) as state:
        clocks.clear_time_outs(state.own_seat(person))
        saving.save_table(state)


def ask_for_next_deal(table_id: int, person: Person, seen: int) -> bool:
    """Mark a person as ready for the deal that follows move `seen`, and return whether that changed anything."""
    with lock_table(table_id) as state:
        seat = state.own_seat(person)
        if not _can_ask_for_deal(state, seat, seen):
            return False
        seat.ready_at_move, seat.time_outs = seen, 0
        seat.save(update_fields=["ready_at_move", "time_outs"])
        saving.save_table(state)
    return True


def prepare_deal_request(state: TableState, person: Person, seen: int) -> saving.PendingChange | None:
    """Work out `ask_for_next_deal` without any query, changing `state`. Return None if it needs the table's lock."""
    table, seat = state.table, state.seat_of(person)
    is_stopped = table.is_waiting_for_people or table.state == Table.State.CLOSED
    if is_stopped or seat is None or seat.time_outs or not _can_ask_for_deal(state, seat, seen):
        return None
    seat.ready_at_move = seen
    return saving.prepare_change(state, seat)


def _can_ask_for_deal(state: TableState, seat: Seat, seen: int) -> bool:
    return seen == state.table.move_number and state.to_act is None and seat.ready_at_move != seen


def _get_seat_before_deal(state: TableState, number: int) -> Seat:
    if not 0 <= number < len(state.seats):
        raise Invalid("There is no such seat.")
    if state.table.state != Table.State.WAITING:
        raise Conflict("This table has closed." if state.table.state == Table.State.CLOSED else "The game has begun.")
    return state.seats[number]


def _validate_newcomer(state: TableState, person: Person) -> Player | None:
    """Refuse a person who may not sit down. Return the club's player whom their games will be credited to, if any."""
    club = state.table.club
    if not person:
        raise Forbidden("Give a name, or sign in, to sit down.")
    if any(person.has_claim_to(seat) for seat in state.seats):
        raise Conflict("You already have a seat at this table.")
    if club is None:
        return None
    require(person.user, club, Power.PLAY)
    player = club.players.filter(user=person.user).first()
    if state.table.rated and player is None:
        raise Conflict("This game is rated, so you must be on the club's list of players.")
    return player


def _swap_seats(state: TableState, one: Seat, other: Seat) -> None:
    # Go through a spare number, because a constraint stops two seats from sharing a number even for a moment.
    for seat, number in ((one, len(state.seats)), (other, one.number), (one, other.number)):
        seat.number = number
        seat.save(update_fields=["number"])
    state.seats.sort(key=lambda seat: seat.number)


def _vacate_seat(state: TableState, seat: Seat, next_host: Seat) -> None:
    name = str(seat)
    if seat.is_host:
        next_host.is_host = True
        next_host.save(update_fields=["is_host"])
    if state.table.state == Table.State.WAITING:
        seat.vacate()
    else:
        seat.give_to_bot(DEFAULT_BOT_LEVEL)
    seat.save()
    successor = f", and {seat} takes over" if seat.bot else ""
    attendance.save_and_start(state, narration.event_line("left", f"{name} has left{successor}"))
