"""Opens a lesson's table, and the game that follows it. Both are outside any club, so they reach no player's record."""

from django.db import transaction

import engine
from core.errors import Conflict
from games.lessons import guide
from games.lessons.catalogue import LESSONS
from games.lessons.scripts import LEARNER, Lesson
from games.models import Controller, Seat, Table
from games.play import attendance, saving
from games.play.participants import Person
from games.play.table_state import load_state, lock_table, open_tables
from games.tables import capacity, casual, seats

BOT_LEVEL = "easy"


def start_lesson(person: Person, lesson: Lesson, origin: str = "") -> Table:
    """Open a table for a lesson, or return the one at which the person has still to finish it."""
    return _find_unfinished(person, lesson) or _open_table(person, lesson, origin)


def restart_hand(table_id: int, person: Person, origin: str = "") -> Table:
    """Close a lesson's table, and open another that deals the same hand again at the score that it began with.

    A table's moves are never changed, which is why this takes a new one. A repeated request returns that table.
    """
    with lock_table(table_id) as state:
        state.own_seat(person)
        if not state.table.is_lesson:
            raise Conflict("Only a lesson's hand can be played again.")
        lesson, game = LESSONS[state.table.preset], state.game
        if state.table.state != Table.State.CLOSED:
            saving.close_table(state, "The hand was started again at another table.")
        unfinished = _find_unfinished(person, lesson)
        return unfinished or _open_table(person, lesson, origin, guide.hand_index(game), game.history.scores)


def start_first_game(person: Person, lesson: Lesson, origin: str = "") -> Table:
    """Open an ordinary game against the easy bot. A partner is a better bot, so as not to throw the game away."""
    rules = engine.preset(lesson.preset)
    ours = rules.seats_of(rules.side_of(LEARNER))
    bots = [seats.DEFAULT_BOT_LEVEL if seat in ours else BOT_LEVEL for seat in range(1, rules.players)]
    return casual.host_table(person, casual.TableSettings(lesson.preset, rules, bots), origin)


def _find_unfinished(person: Person, lesson: Lesson) -> Table | None:
    own = Seat.objects.filter(person.rows).values("table")
    return open_tables().filter(is_lesson=True, preset=lesson.preset, pk__in=own).last()


@transaction.atomic
def _open_table(
    person: Person, lesson: Lesson, origin: str, first_hand: int = 0, scores: tuple[int, ...] | None = None
) -> Table:
    casual.require_can_host(person, None)
    capacity.require_room_for_casual(origin, waiting=False)
    table = Table(title=f"Learn {lesson.title}", preset=lesson.preset, is_lesson=True, origin=origin)
    table.set_deals = [
        {"deck": " ".join(hand.deck(lesson.dealer(index))), "dealer": lesson.dealer(index)}
        for index, hand in enumerate(lesson.hands)
    ][first_hand:]
    bots = [Seat(controller=Controller.BOT, bot=BOT_LEVEL) for _ in range(1, lesson.rules.players)]
    seats.insert_tables([(table, lesson.rules, [person.take(Seat(is_host=True)), *bots])])
    table.position = engine.record(engine.new_game(lesson.rules, lesson.dealer(first_hand), scores, first_hand))
    attendance.save_and_start(load_state(table))
    return table
