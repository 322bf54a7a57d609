"""Every way for a game to be won goes through `finish`."""

from collections.abc import Iterable

from django.utils import timezone

import engine
from games import clocks, figures, narration, records, saving
from games.models import Controller, Ending, Outing, Seat, Table
from games.people import Person
from games.sitting import Sitting, locked
from tournaments.errors import Conflict
from tournaments.realtime.after_commit import queue
from tournaments.results.store import SideScore, store_live_game


def finish(sitting: Sitting, winner: int, ending: Ending, *, rated: bool = True) -> narration.Line:
    """The result is stored in the caller's transaction, so that neither it nor the last move can be lost alone."""
    table, row = sitting.table, sitting.table.game
    assert row is not None
    row.scores, row.winner, row.ending, row.finished_at = list(sitting.game.scores), winner, ending, timezone.now()
    whole_game = engine.replay(records.record_of(row))
    Outing.objects.bulk_create(
        Outing(
            game=row,
            **{name: getattr(seat, name) for name in ("number", "player", "user", "guest", "guest_name", "bot")},
            **figures.tally(whole_game, seat.number),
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
            queue("games.show_ratings", table.club_id, table.pk)
    row.save()
    withdraw_offers(sitting.seats)
    table.winner, table.ending = winner, ending
    table.games_won[winner] += 1
    table.state = Table.State.SCORING if table.match_id else Table.State.CLOSED
    return narration.note("game-won", narration.verdict(sitting.game, sitting.names, winner, ending)) | {"side": winner}


def concede(sitting: Sitting, seat: Seat, ending: Ending) -> narration.Line:
    """Among three or more, the game goes to the leader of the rest; if they are level, to the next in turn."""
    game, row = sitting.game, sitting.table.game
    assert row is not None
    lost = game.rules.side_of(seat.number)
    others = [(lost + step) % game.rules.sides for step in range(1, game.rules.sides)]
    # A game that its loser never came to is a walkover.
    played = row.moves.filter(seat=seat.number).exclude(made_by=Controller.CLOCK)
    rated = ending == Ending.RESIGNED or played.exists()
    return finish(sitting, max(others, key=game.scores.__getitem__), ending, rated=rated)


def resign(table_id: int, person: Person, game_number: int) -> None:
    """A partner must agree, unless it is a bot or is away. Until then only that side knows of the offer."""
    with locked(table_id) as sitting:
        seat = sitting.own_seat(person)
        if not sitting.in_game or game_number != sitting.table.game_number:
            raise Conflict("That game is not in play.")
        seat.resigning = True
        seat.save(update_fields=["resigning"])
        if all(each.resigning or each.bot or each.time_outs >= clocks.STAND_IN_AT for each in sitting.side_of(seat)):
            saving.save(sitting, [concede(sitting, seat, Ending.RESIGNED)])
        else:
            saving.save(sitting)


def play_on(table_id: int, person: Person) -> None:
    """Take back an offer to resign, or turn down a partner's."""
    with locked(table_id) as sitting:
        withdraw_offers(sitting.side_of(sitting.own_seat(person)))
        saving.save(sitting)


def withdraw_offers(seats: Iterable[Seat]) -> None:
    for seat in seats:
        if seat.resigning:
            seat.resigning = False
            seat.save(update_fields=["resigning"])


def _side_scores(sitting: Sitting, whole_game: engine.Game, winner: int) -> list[SideScore]:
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
