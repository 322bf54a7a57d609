"""Every way for a game to be won goes through `finish_game`."""

from collections.abc import Iterable

from django.utils import timezone

import engine
from core.after_commit import queue_task
from core.errors import Conflict
from games.history import player_stats, records
from games.models import Controller, Ending, Outing, Seat, Table
from games.play import clocks, narration, saving
from games.play.participants import Person
from games.play.table_state import TableState, lock_table
from tournaments.results.storage import SideScore, store_live_game


def finish_game(sitting: TableState, winner: int, ending: Ending, *, rated: bool = True) -> narration.EventLine:
    """The result is stored in the caller's transaction, so that neither it nor the last move can be lost alone."""
    table, row = sitting.table, sitting.table.game
    assert row is not None
    row.scores, row.winner, row.ending, row.finished_at = list(sitting.game.scores), winner, ending, timezone.now()
    whole_game = engine.replay(records.build_record(row))
    Outing.objects.bulk_create(
        Outing(
            game=row,
            **{name: getattr(seat, name) for name in ("number", "player", "user", "guest", "guest_name", "bot")},
            **player_stats.count_seat_stats(whole_game, seat.number),
        )
        for seat in sitting.seats
    )
    if table.club_id and table.counts:
        row.result = store_live_game(
            f"{table.code}/{row.number}",
            table.club_id,
            _side_scores(sitting, whole_game, winner),
            rated=table.rated and rated and not row.substituted,
            match_id=table.match_id,
            attempt=table.attempt,
        )
        if not table.match_id:  # a match's table is shown again anyway, when it is aligned
            queue_task("games.show_ratings", table.club_id, table.pk)
    row.save()
    clear_resignation_offers(sitting.seats)
    table.winner, table.ending = winner, ending
    table.games_won[winner] += 1
    table.state = Table.State.SCORING if table.match_id else Table.State.CLOSED
    return narration.event_line("game-won", narration.describe_win(sitting.game, sitting.names, winner, ending)) | {
        "side": winner
    }


def concede(sitting: TableState, seat: Seat, ending: Ending) -> narration.EventLine:
    """Among three or more, the game goes to the leader of the rest; if they are level, to the next in turn."""
    game, row = sitting.game, sitting.table.game
    assert row is not None
    lost = game.rules.side_of(seat.number)
    others = [(lost + step) % game.rules.sides for step in range(1, game.rules.sides)]
    # A game that its loser never came to is a walkover.
    played = row.moves.filter(seat=seat.number).exclude(made_by=Controller.CLOCK)
    rated = ending == Ending.RESIGNED or played.exists()
    return finish_game(sitting, max(others, key=game.scores.__getitem__), ending, rated=rated)


def resign(table_id: int, person: Person, game_number: int) -> None:
    """A partner must agree, unless it is a bot or is away. Until then only that side knows of the offer."""
    with lock_table(table_id) as sitting:
        seat = sitting.own_seat(person)
        if not sitting.in_game or game_number != sitting.table.game_number:
            raise Conflict("That game is not in play.")
        seat.resigning = True
        seat.save(update_fields=["resigning"])
        if all(
            each.resigning or each.bot or each.time_outs >= clocks.TIME_OUTS_TO_LOSE_SEAT
            for each in sitting.side_of(seat)
        ):
            saving.save_table(sitting, [concede(sitting, seat, Ending.RESIGNED)])
        else:
            saving.save_table(sitting)


def decline_resignation(table_id: int, person: Person) -> None:
    """Take back an offer to resign, or turn down a partner's."""
    with lock_table(table_id) as sitting:
        clear_resignation_offers(sitting.side_of(sitting.own_seat(person)))
        saving.save_table(sitting)


def clear_resignation_offers(seats: Iterable[Seat]) -> None:
    for seat in seats:
        if seat.resigning:
            seat.resigning = False
            seat.save(update_fields=["resigning"])


def _side_scores(sitting: TableState, whole_game: engine.Game, winner: int) -> list[SideScore]:
    """A game that ended early is recorded as won at the target."""
    rules = whole_game.rules
    hung = [award.side for hand in whole_game.hands for award in hand.awards if award.kind == "hang-jack"]
    scores = []
    for side, points in enumerate(whole_game.scores):
        seats = [sitting.seats[number] for number in rules.seats_of(side)]
        scores.append(
            SideScore(
                entry_id=seats[0].entry_id,
                line_up=[seat.player_id for seat in seats if seat.player_id],
                games=int(side == winner),
                points=max(points, rules.target) if side == winner else points,
                hang_jacks=hung.count(side),
            )
        )
    return scores
