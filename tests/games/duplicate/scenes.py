"""Helpers that start a duplicate and play its deals."""

from datetime import timedelta

from django.utils import timezone

import engine.bots
from games.duplicate import secrecy, tables
from games.models import DealSet
from games.play import moves
from games.play.participants import Person
from games.tables import seats
from tests.games.scenes import current_state
from tournaments.models import Competition, Player, User

PLAY = ("games.take_turn", "games.deal", "duplicate.advance")


def tomorrow():
    return timezone.now() + timedelta(days=1)


def start(cast, field, deals=2, **plan):
    """Start a duplicate and return its set. Each item of `field` is a user, a player, or a list of them."""
    sides = [side if isinstance(side, list) else [side] for side in field]
    players = [[cast.player_of(each) if isinstance(each, User) else each for each in side] for side in sides]
    competition = cast.started(players, format="duplicate", deals=deals, **plan)
    cast.tasks.run(PLAY)
    return DealSet.objects.get(competition=competition)


def event_of(deal_set):
    return Competition.objects.get(deal_set=deal_set)


def as_person(who):
    return Person(linked=who) if isinstance(who, Player) else who if isinstance(who, Person) else Person(who)


def sit_down(cast, deal_set, *people):
    """Have each person press Play and connect, and return the last one's table."""
    for person in map(as_person, people):
        table = tables.play_set(DealSet.objects.get(pk=deal_set.pk), person)
        secrecy.admit(table, person)
        seats.arrive(table.pk, person)
    cast.tasks.run(PLAY)
    return table


def person_in(seat):
    return Person(seat.user, seat.guest, linked=None if seat.user else seat.player)


def play(cast, table, deals=99, level="club"):
    """Play a table's next deals as a bot of this level would."""
    for _ in range(deals):
        state = current_state(table)
        if state.table.state == "closed":
            return
        if state.table.ending:
            moves.deal({table.pk: state.table.move_number})
        cast.tasks.run(PLAY)
        while seat := (state := current_state(table)).to_act:
            action = engine.bots.create(level, seed=1).choose(state.game.view(seat.number))
            moves.make_move(table.pk, state.table.move_number, str(action), person_in(seat))
            _move_bots(cast, table)
        cast.tasks.run(["duplicate.advance"])


def _move_bots(cast, table):
    """Let the bots move, without dealing the next hand."""
    cast.tasks.waiting = type(cast.tasks.waiting)(task for task in cast.tasks.waiting if task[0] != "games.take_turn")
    while (state := current_state(table)).to_act and state.to_act.bot:
        moves.deal_or_move_bot(table.pk, state.table.move_number)
    cast.tasks.waiting = type(cast.tasks.waiting)(task for task in cast.tasks.waiting if task[0] != "games.take_turn")


def matchpoints_by_hand(scores):
    """Return the matchpoints for scores with the same cards, by comparing every two. None was not played."""
    return [
        0 if own is None else sum(1 if other is None or other < own else 0.5 * (other == own) for other in scores) - 0.5
        for own in scores
    ]
