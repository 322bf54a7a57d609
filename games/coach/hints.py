"""Gives hints at a live table. A worker computes each hint, and only the seat that asked receives it."""

from core.after_commit import broadcast, queue_task
from core.errors import Conflict, Forbidden
from engine.bots import coach
from games import rate_limits
from games.models import Table
from games.play import frames, narration, saving
from games.play.moves import StaleMove
from games.play.participants import Person, occupant_key
from games.play.table_state import load_state, lock_table


def request_hint(table_id: int, person: Person, seen: int) -> None:
    """Queue a hint for a person's turn, and tell any other people at the table that a hint was taken.

    `seen` is the move number that the person's page showed. The request is refused if the game has moved on.
    """
    with lock_table(table_id) as state:
        table, seat = state.table, state.own_seat(person)
        if table.deal_set_id:
            raise Forbidden("There are no hints in a duplicate. The coach’s play is on each deal’s page afterwards.")
        if table.counts:
            raise Forbidden("There are no hints in a rated game or a match.")
        if seen != table.move_number:
            raise StaleMove("The game has moved on since you asked for a hint.")
        if not (state.in_game and state.is_running and coach.can_advise(state.game.view(seat.number))):
            raise Conflict("Ask for a hint when it is your turn.")
        rate_limits.HINTS.spend(str(occupant_key(seat)))
        if sum(other.is_person for other in state.seats) > 1:
            saving.save_table(state, [narration.event_line("hinted", f"{seat} takes a hint")])
        queue_task("games.hint", table_id, seat.number, table.move_number)


def send_hint(table_id: int, seat_number: int, move_number: int) -> None:
    """Compute a hint and send it to the seat, unless the game has moved on since the request.

    The move number is the seed, so asking again gives the same advice.
    """
    state = load_state(Table.objects.get(pk=table_id))
    view = state.game.view(seat_number)
    # Other seats' discards raise the move number without changing this seat's choice.
    is_current = state.table.move_number == move_number or view.phase == "discard"
    if is_current and coach.can_advise(view):
        advice = coach.hint(view, seed=move_number)
        hint = advice._asdict() | {"actions": list(map(str, advice.actions)), "move": move_number}
        recipient = occupant_key(state.seats[seat_number])
        broadcast(frames.table_group(table_id), {"type": "table.hint", "for": recipient, "hint": hint})
