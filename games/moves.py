"""The one path for a move, whoever makes it: lock, check, ask the engine, append, commit."""

import random

from django.utils import timezone

import engine
import engine.bots
from games import figures, records, saving
from games.models import Controller, Game, Move, Outing, Seat, Table
from games.sitting import Sitting, locked
from tournaments.errors import Conflict, Forbidden, Invalid
from tournaments.models import User
from tournaments.realtime.after_commit import queue
from tournaments.results.store import SideScore, store_live_game

_shuffler = random.SystemRandom()


class Stale(Conflict):
    """The move answers a position that has passed. A repeated move is one of these."""


def make_move(table_id: int, seen: int, action: str, *, user: User | None = None) -> None:
    """Act for `user`, or with no user for the bot whose turn it is. `seen` is the move number that they saw."""
    with locked(table_id) as sitting:
        own = sitting.seat_of(user)
        if user and own is None:
            raise Forbidden("You do not have a seat at this table.")
        _check_position(sitting, seen)
        if sitting.game.to_act is None:
            raise Conflict("The next hand has not been dealt.")
        seat = sitting.seats[sitting.game.to_act]
        if seat != own and (user or not seat.bot):
            raise Conflict(f"It is {seat}’s turn.")
        try:
            sitting.game = sitting.game.apply(action)
        except engine.IllegalAction as error:
            raise Invalid(str(error)) from error
        _append(sitting, Move(seat=seat.number, text=action, made_by=seat.controller, user=user))


def take_turn(table_id: int, seen: int) -> None:
    """The site's own step at move `seen`: a deal, or a bot's move, thought about outside the lock."""
    position = Table.objects.filter(pk=table_id, move_number=seen).values_list("position", flat=True).first()
    if position is None:
        raise Stale("The game has moved on since then.")
    game = engine.replay(position)
    if game.to_act is None:
        _deal(table_id, seen)
    elif level := Seat.objects.values_list("bot", flat=True).get(table=table_id, number=game.to_act):
        make_move(table_id, seen, str(engine.bots.create(level).choose(game.view(game.to_act))))


def _check_position(sitting: Sitting, seen: int) -> None:
    if seen != sitting.table.move_number:
        raise Stale("The game has moved on since then.")
    if sitting.table.state == Table.State.WAITING:
        raise Stale("The game starts when everyone has sat down.")
    if sitting.table.state != Table.State.PLAYING:
        raise Stale("This game is over.")


def _deal(table_id: int, seen: int) -> None:
    with locked(table_id) as sitting:
        _check_position(sitting, seen)
        last = sitting.game
        if sitting.table.game_id is None or last.winner is not None:
            due = _start_game(sitting)
        else:
            due = engine.new_game(last.rules, last.dealer, last.scores)
        deck = _shuffler.sample(engine.PACK, len(engine.PACK))
        sitting.game = due.deal(deck)
        _append(sitting, Move(text=" ".join(deck), made_by=Controller.SITE))


def _start_game(sitting: Sitting) -> engine.Game:
    """A match's first dealer is drawn at random, and each further game's is one seat on."""
    table, rules, previous = sitting.table, sitting.game.rules, sitting.table.game
    dealer = rules.after(engine.replay(previous.start).dealer) if previous else _shuffler.randrange(rules.players)
    game = engine.new_game(rules, dealer)
    table.game = Game.objects.create(
        table=table, number=previous.number + 1 if previous else 1, start=engine.record(game)
    )
    if table.match_id and not previous:
        queue("games.align", table.match_id)
    return game


def _append(sitting: Sitting, move: Move) -> None:
    table, game = sitting.table, sitting.game
    table.move_number += 1
    table.position = engine.record(game)
    assert table.game_id is not None
    move.game_id, move.number = table.game_id, table.move_number
    move.save()
    if game.winner is not None:
        _finish(sitting, game.winner)
    saving.save(sitting, game.events)


def _finish(sitting: Sitting, winner: int) -> None:
    """The result is stored with the last move, so that neither can be lost without the other."""
    table, row = sitting.table, sitting.table.game
    assert row is not None
    row.scores, row.winner, row.finished_at = list(sitting.game.scores), winner, timezone.now()
    whole_game = engine.replay(records.record_of(row))
    Outing.objects.bulk_create(
        Outing(game=row, seat=seat.number, player=seat.player, **figures.tally(whole_game, seat.number))
        for seat in sitting.seats
    )
    if table.club_id and (table.match_id or table.rated):
        row.result = store_live_game(
            f"{table.code}/{row.number}",
            table.club_id,
            _side_scores(sitting, whole_game),
            rated=table.rated,
            match_id=table.match_id,
            attempt=table.attempt,
        )
    row.save()
    table.games_won[winner] += 1
    table.state = Table.State.SCORING if table.match_id else Table.State.CLOSED


def _side_scores(sitting: Sitting, whole_game: engine.Game) -> list[SideScore]:
    hung = [award.side for hand in whole_game.hands for award in hand.awards if award.kind == "hang-jack"]
    scores = []
    for side, points in enumerate(whole_game.scores):
        seats = [sitting.seats[number] for number in whole_game.rules.seats_of(side)]
        scores.append(
            SideScore(
                entry_id=seats[0].entry_id,
                line_up=[seat.player_id for seat in seats if seat.player_id],
                games=int(side == whole_game.winner),
                points=points,
                hang_jacks=hung.count(side),
            )
        )
    return scores
