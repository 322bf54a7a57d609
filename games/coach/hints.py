"""A hint at a live table. A worker thinks of it, and only the seat that asked is sent it."""

from core.after_commit import broadcast, queue_task
from core.errors import Conflict, Forbidden
from engine.bots import coach
from games import rate_limits
from games.models import Table
from games.play import frames, narration, saving
from games.play.moves import StaleMove
from games.play.participants import Person, occupant_key
from games.play.priority import PEOPLE, yielding_clock
from games.play.table_state import load_state, lock_table


def request_hint(table_id: int, person: Person, seen: int) -> None:
    with lock_table(table_id) as sitting:
        table, seat = sitting.table, sitting.own_seat(person)
        if table.counts:
            raise Forbidden("There are no hints in a rated game or a match.")
        if seen != table.move_number:
            raise StaleMove("The game has moved on since then.")
        if not (sitting.in_game and sitting.is_running and coach.can_advise(sitting.game.view(seat.number))):
            raise Conflict("Ask for a hint when it is your turn.")
        rate_limits.HINTS.spend(str(occupant_key(seat)))
        if sum(each.is_person for each in sitting.seats) > 1:
            saving.save_table(sitting, [narration.event_line("hinted", f"{seat} takes a hint")])
        queue_task("games.hint", table_id, seat.number, table.move_number)


def send_hint(table_id: int, number: int, move_number: int) -> None:
    """Asking again gives the same advice. Others may have discarded since it was asked for, which changes nothing."""
    sitting = load_state(Table.objects.get(pk=table_id))
    view = sitting.game.view(number)
    current = sitting.table.move_number == move_number or view.phase == "discard"
    if current and coach.can_advise(view):
        found = coach.hint(view, seed=move_number, pause=yielding_clock(PEOPLE))
        hint = found._asdict() | {"actions": list(map(str, found.actions)), "move": move_number}
        broadcast(
            frames.table_group(table_id),
            {"type": "table.hint", "for": occupant_key(sitting.seats[number]), "hint": hint},
        )
