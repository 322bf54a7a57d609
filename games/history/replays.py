"""Steps through a stored game, for its replay and for a viewer who opens the table in mid-game."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import engine
from core.errors import NotFound
from engine.bots.coach.reasons import describe_action
from games.coach import reviews
from games.models import Controller, Game, Move
from games.play import frames, narration
from games.play.table_state import TableState


class ReplayStep(NamedTuple):
    #: Hands are numbered from 1.
    hand: int
    move: Move
    after: engine.Game


def replay_moves(game: Game, moves: Sequence[Move]) -> Iterator[ReplayStep]:
    """Yield each move with the position after it. A move that has no seat is a deal."""
    position, hand = engine.replay(game.start), 0
    for move in moves:
        hand += move.seat is None
        position = position.deal(move.text.split()) if move.seat is None else position.apply(move.text)
        yield ReplayStep(hand, move, position)


def recent_history(state: TableState) -> dict[str, Any]:
    """Return the event log of this hand and the one before, and the latest count. It reveals no hidden card."""
    table, names = state.table, state.names
    log: list[narration.EventLine] = []
    last_count = None
    if table.game_id is not None:
        moves = list(Move.objects.filter(game=table.game_id, number__lte=table.move_number))
        current_hand = sum(move.seat is None for move in moves)
        for step in replay_moves(Game.objects.get(pk=table.game_id), moves):
            if step.hand >= current_hand - 1:
                log += _describe_step(step, names)
                if step.after.to_act is None:
                    last_count = frames.serialize_game(step.after, names)["count"]
    return {"move": table.move_number, "log": log, "last_count": last_count}


def player_names(game: Game) -> list[str]:
    return [str(outing) for outing in game.outings.select_related("player", "user")]


def describe_outcome(game: Game, names: Sequence[str], final: engine.Game) -> str:
    return narration.describe_win(final, names, game.winner, game.ending)


def reveal_hand(game: Game, number: int) -> list[dict[str, Any]]:
    """Return a frame for each move of one hand, with every card face up. Call this only for a finished game.

    If the game has been reviewed, the frame before each mistake carries the coach's advice.
    """
    names, moves = player_names(game), list(game.moves.all())
    mistakes = {mistake.step: mistake for mistake in reviews.load_mistakes(game) if mistake.hand == number}
    hand_frames: list[dict[str, Any]] = []
    for step in replay_moves(game, moves):
        if step.hand == number:
            frame = reveal_position(step.after, names, step.move.made_by == Controller.CLOCK)
            if mistake := mistakes.get(len(hand_frames)):
                better = describe_action(step.after.view(mistake.seat), engine.Action(mistake.better))
                frame["advice"] = {"action": mistake.better, "text": f"Coach: {names[mistake.seat]} should {better}"}
            if step.move is moves[-1]:
                outcome = describe_outcome(game, names, step.after)
                frame |= {"over": True, "winner": game.winner, "outcome": outcome, "to_act": None}
            hand_frames.append(frame)
    if not hand_frames:
        raise NotFound("The game had no such hand.")
    return hand_frames


def reveal_position(game: engine.Game, names: Sequence[str], by_clock: bool = False) -> dict[str, Any]:
    """Return a replay's frame, which adds every seat's cards and discards to what a spectator sees."""
    assert game.hand is not None
    return frames.serialize_game(game, names) | {
        "events": narration.describe_last_move(game, names, by_clock),
        "held": game.hand.held,
        "discards": [play._asdict() for play in game.hand.discards],
    }


def reveal_deal(game: Game, number: int) -> dict[str, Any]:
    """Return what a browser needs to check the deal of a hand that `reveal_hand` has found.

    The salt and the hash are None if the hand was dealt by a release that kept none.
    """
    deal = game.moves.filter(seat=None)[number - 1]
    return {"move": deal.number, "deck": deal.text, "salt": deal.salt or None, "hash": deal.deck_hash or None}


def _describe_step(step: ReplayStep, names: Sequence[str]) -> list[narration.EventLine]:
    return narration.describe_last_move(step.after, names, step.move.made_by == Controller.CLOCK)
