"""A game gone through again, move by move."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from django.db.models import QuerySet

import engine
from core.errors import NotFound
from engine.bots.coach.reasons import describe_action
from games.coach import reviews
from games.models import Controller, Game, Move
from games.play import frames, narration
from games.play.table_state import TableState
from tournaments.models.compiled import Query


class ReplayStep(NamedTuple):
    #: Counted from 1.
    hand: int
    move: Move
    after: engine.Game


def replay_moves(row: Game, moves: Sequence[Move]) -> Iterator[ReplayStep]:
    game, hand = engine.replay(row.start), 0
    for move in moves:
        if move.seat is None:
            hand += 1
        game = game.deal(move.text.split()) if move.seat is None else game.apply(move.text)
        yield ReplayStep(hand, move, game)


@Query
def _game(game_id: int) -> QuerySet[Game]:
    return Game.objects.filter(pk=game_id)


@Query
def _moves_so_far(game_id: int, last: int) -> QuerySet[Move]:
    return Move.objects.filter(game=game_id, number__lte=last)


def recent_history(sitting: TableState) -> dict[str, Any]:
    """What a newcomer to the table has missed of this hand and the last. It shows no more than a spectator saw."""
    table, names = sitting.table, sitting.names
    log: list[narration.EventLine] = []
    last_count = None
    if table.game_id is not None:
        moves = _moves_so_far(table.game_id, table.move_number)
        present = sum(move.seat is None for move in moves)
        for step in replay_moves(_game(table.game_id)[0], moves):
            if step.hand >= present - 1:
                log += _lines(step, names)
                if step.after.to_act is None:
                    last_count = frames.serialize_game(step.after, names)["count"]
    return {"move": table.move_number, "log": log, "last_count": last_count}


def player_names(row: Game) -> list[str]:
    return [str(outing) for outing in row.outings.select_related("player", "user")]


def describe_outcome(row: Game, names: Sequence[str], last: engine.Game) -> str:
    assert row.winner is not None
    return narration.describe_win(last, names, row.winner, row.ending)


def reveal_hand(row: Game, number: int) -> list[dict[str, Any]]:
    """Each step of one hand with every card face up, so only for a game that is over.

    Once it has been reviewed, the step before each mistake has the coach's advice.
    """
    names, moves = player_names(row), list(row.moves.all())
    mistakes = {each.step: each for each in reviews.load_mistakes(row) if each.hand == number}
    shown: list[dict[str, Any]] = []
    for step in replay_moves(row, moves):
        if step.hand == number:
            assert step.after.hand is not None
            frame = frames.serialize_game(step.after, names) | {
                "events": _lines(step, names),
                "held": step.after.hand.held,
            }
            frame["discards"] = [play._asdict() for play in step.after.hand.discards]
            if mistake := mistakes.get(len(shown)):
                better = describe_action(step.after.view(mistake.seat), engine.Action(mistake.better))
                frame["advice"] = {"action": mistake.better, "text": f"Coach: {names[mistake.seat]} should {better}"}
            if step.move is moves[-1]:
                frame |= {"winner": row.winner, "outcome": describe_outcome(row, names, step.after), "to_act": None}
            shown.append(frame)
    if not shown:
        raise NotFound("The game had no such hand.")
    return shown


def _lines(step: ReplayStep, names: Sequence[str]) -> list[narration.EventLine]:
    return narration.describe_last_move(step.after, names, step.move.made_by == Controller.CLOCK)
