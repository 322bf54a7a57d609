"""Ends games: on points, by resignation, by the clock or by an organiser's award."""

from collections.abc import Iterable

from django.utils import timezone

import engine
from core.after_commit import queue_task
from core.errors import Conflict
from engine.scoring import points_in_count
from games.duplicate.scores import record_scores
from games.history import player_stats, records
from games.models import Controller, Ending, Outing, Seat, Table
from games.play import clocks, narration, saving
from games.play.participants import Person
from games.play.table_state import TableState, lock_table
from tournaments.models import Competition
from tournaments.results.storage import SideScore, store_live_game


def finish_game(state: TableState, winner: int | None, ending: Ending, *, rated: bool = True) -> narration.EventLine:
    """Record the end of the table's game, and return the line that announces it. Every ending comes through here.

    `winner` is None if the game ended level. The result is stored in the caller's transaction, so it commits together
    with the last move. The caller saves the table.
    """
    table, game_row = state.table, state.table.game
    assert game_row is not None
    game_row.scores, game_row.winner, game_row.ending, game_row.finished_at = (
        list(state.game.scores),
        winner,
        ending,
        timezone.now(),
    )
    whole_game = engine.replay(records.build_record(game_row))
    Outing.objects.bulk_create(
        Outing(
            game=game_row,
            **{name: getattr(seat, name) for name in ("number", "player", "user", "guest", "guest_name", "bot")},
            **player_stats.count_seat_stats(whole_game, seat.number),
        )
        for seat in state.seats
    )
    if table.club_id and table.counts:
        game_row.result = store_live_game(
            f"{table.code}/{game_row.number}",
            table.club_id,
            _side_scores(state, whole_game, winner),
            rated=table.rated and rated and not game_row.substituted,
            match_id=table.match_id,
            attempt=table.attempt,
        )
        if not table.match_id:  # `games.sync_tables` rebroadcasts a match's table.
            queue_task("games.show_ratings", table.club_id, table.pk)
    game_row.save()
    clear_resignation_offers(state.seats)
    table.winner, table.ending = winner, ending
    if winner is not None:
        table.games_won[winner] += 1
    if table.deal_set_id:
        record_scores(state)
    if not (table.deal_set_id and table.set_deals):
        table.state = Table.State.SCORING if table.match_id else Table.State.CLOSED
    text = narration.describe_win(state.game, state.names, winner, ending)
    return narration.event_line("game-drawn" if winner is None else "game-won", text) | {"side": winner}


def concede(state: TableState, seat: Seat, ending: Ending) -> narration.EventLine:
    """End the game as a loss for a seat's side.

    With three or more sides, the leader of the others wins. If they are level, the next in turn wins.
    """
    game, game_row = state.game, state.table.game
    assert game_row is not None
    lost = game.rules.side_of(seat.number)
    others = [(lost + step) % game.rules.sides for step in range(1, game.rules.sides)]
    # A forfeit by someone who never made a move is a walkover, and is not rated.
    played = game_row.moves.filter(seat=seat.number).exclude(made_by=Controller.CLOCK)
    rated = ending == Ending.RESIGNED or played.exists()
    return finish_game(state, max(others, key=game.scores.__getitem__), ending, rated=rated)


def resign(table_id: int, person: Person, game_number: int) -> None:
    """Resign, or offer to. A partner must agree unless it is a bot or is away, and only that side sees the offer."""
    with lock_table(table_id) as state:
        seat = state.own_seat(person)
        if state.table.deal_set_id:
            raise Conflict("In a duplicate every point counts, so each deal is played out.")
        if not state.in_game or game_number != state.table.game_number:
            raise Conflict("That game is not in play.")
        seat.resigning = True
        seat.save(update_fields=["resigning"])
        if all(
            each.resigning or each.bot or each.time_outs >= clocks.TIME_OUTS_TO_LOSE_SEAT
            for each in state.side_of(seat)
        ):
            saving.save_table(state, [concede(state, seat, Ending.RESIGNED)])
        else:
            saving.save_table(state)


def decline_resignation(table_id: int, person: Person) -> None:
    """Withdraw an offer to resign, or turn down a partner's offer."""
    with lock_table(table_id) as state:
        clear_resignation_offers(state.side_of(state.own_seat(person)))
        saving.save_table(state)


def clear_resignation_offers(seats: Iterable[Seat]) -> None:
    for seat in seats:
        if seat.resigning:
            seat.resigning = False
            seat.save(update_fields=["resigning"])


def _side_scores(state: TableState, whole_game: engine.Game, winner: int | None) -> list[SideScore]:
    rules, counts_hang_jacks = whole_game.rules, _counts_hang_jacks(state)
    hung = [award.side for hand in whole_game.hands for award in hand.awards if award.kind == "hang-jack"]
    scores = []
    for side, points in enumerate(whole_game.scores):
        seats = [state.seats[number] for number in rules.seats_of(side)]
        scores.append(
            SideScore(
                entry_id=seats[0].entry_id,
                line_up=[seat.player_id for seat in seats if seat.player_id],
                games=int(side == winner),
                points=_winning_points(whole_game, side) if side == winner else points,
                hang_jacks=hung.count(side) if counts_hang_jacks else None,
            )
        )
    return scores


def _winning_points(game: engine.Game, winner: int) -> int:
    """Return the points to record for the winner, who may be behind if the game ended early.

    Such a game is recorded as won at the target. If there is none, the winner gets an even share of each hand that was
    not finished, so that resigning saves nothing, and in any case ends ahead.
    """
    rules, points = game.rules, game.scores[winner]
    if rules.hands is None:
        return max(points, rules.target)
    unplayed = max(0, rules.hands - game.hands_played) * points_in_count(rules) // rules.sides
    return max(points + unplayed, *(other + 1 for side, other in enumerate(game.scores) if side != winner))


def _counts_hang_jacks(state: TableState) -> bool:
    if state.game.rules.has_hang_jacks or state.table.match_id is None:
        return state.game.rules.has_hang_jacks
    return Competition.objects.get(stages__matches=state.table.match_id).counts_hang_jacks
