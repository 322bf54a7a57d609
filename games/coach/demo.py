"""Gives the sample club some rated live games. The coach reviews them once the site is idle, as it would any others."""

import random
from collections.abc import Sequence

import engine
import engine.bots
from games.models import Controller, Ending, Game, Move, Seat, Table
from games.play import endings, saving
from games.play.table_state import lock_table
from games.tables.seats import insert_tables
from tournaments.models import Player
from tournaments.pairing.clocks import DEFAULT_CLOCK

_PRESET = "seven-up"
#: For each seat, the chance of making the `club` bot's move and not the `easy` bot's.
_SKILLS = (0.9, 0.6)


def add_rated_games(players: Sequence[Player], count: int = 4) -> None:
    """Store finished games between two players who have accounts."""
    rules, rng = engine.preset(_PRESET), random.Random(4)
    for _ in range(count):
        table = Table(title=engine.PRESETS[_PRESET].title, preset=_PRESET, club=players[0].club, rated=True)
        table.turn_seconds, table.reserve_seconds = DEFAULT_CLOCK.turn_seconds, DEFAULT_CLOCK.reserve_seconds
        seats = [Seat(player=player, user=player.user, controller=Controller.ACCOUNT) for player in players]
        insert_tables([(table, rules, seats)])
        with lock_table(table.pk) as state:
            table = state.table
            table.game = Game.objects.create(table=table, number=1, start=table.position, awaits_jack_count=False)
            state.game, moves = _play(table.game, rng)
            Move.objects.bulk_create(moves)
            table.game_number, table.move_number, table.position = 1, len(moves), engine.record(state.game)
            saving.save_table(state, [endings.finish_game(state, state.game.winner, Ending.PLAYED)])


def _play(row: Game, rng: random.Random) -> tuple[engine.Game, list[Move]]:
    """Play a game out, and return it from its last deal on, with all its moves unsaved."""
    game, bots = (
        engine.replay(row.start),
        [engine.bots.create(level, rng.getrandbits(32)) for level in ("easy", "club")],
    )
    moves: list[Move] = []
    while game.winner is None:
        move = Move(game=row, number=len(moves) + 1, seat=game.to_act)
        if move.seat is None:
            deck = rng.sample(game.rules.pack, len(game.rules.pack))
            game = game.without_hands().deal(deck)
            move.text, move.made_by = " ".join(deck), Controller.SITE
        else:
            action = bots[rng.random() < _SKILLS[move.seat]].choose(game.view(move.seat))
            game, move.text, move.made_by = game.apply(action), str(action), Controller.ACCOUNT
        moves.append(move)
    return game, moves
