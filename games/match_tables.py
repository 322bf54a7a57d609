"""Bringing a match's tables into line with it. Doing so twice, or late, is harmless."""

from contextlib import suppress

from django.db import IntegrityError

from games import saving, seating
from games.models import Table
from games.sitting import locked, open_tables
from tournaments.clubs.changes import announce
from tournaments.competitions import matches
from tournaments.models import Match


def align(match_id: int) -> None:
    for table_id in open_tables().filter(match=match_id).values_list("pk", flat=True):
        _continue_or_close(table_id, match_id)

    match = matches.with_sides().filter(pk=match_id, online=True, state__in=Match.OPEN).first()
    if match is None:
        return
    table = open_tables().filter(match=match, attempt=match.attempt).first()
    if table is None:
        # Another worker may be opening the same table; the database lets only one of them.
        with suppress(IntegrityError):
            _open(match)
    elif table.move_number and match.state == Match.State.READY:
        matches.mark_playing(match)


def _continue_or_close(table_id: int, match_id: int) -> None:
    with locked(table_id) as sitting:
        table = sitting.table
        # In this order: once a result is seen to be processed, the match read after it reflects that.
        pending = table.games.filter(result__processed=False).exists()
        match = matches.with_sides().get(pk=match_id)
        if pending or table.state == Table.State.CLOSED:
            return
        if match.attempt == table.attempt and match.games:
            table.games_won = match.games
        if not (match.online and match.is_open and match.attempt == table.attempt):
            saving.close(sitting, _closing_note(table, match))
        elif table.state == Table.State.SCORING:
            table.state = Table.State.PLAYING
            saving.save(sitting)
        else:
            return
    announce(match.stage.competition.club_id)


def _closing_note(table: Table, match: Match) -> str:
    if match.attempt != table.attempt:
        return "A result was corrected, so this match starts again."
    if match.is_open:
        return "An organiser has moved this match to paper."
    winner = next((str(side) for side in match.sides.all() if side.entry_id == match.winner_id), None)
    entered = "" if table.state == Table.State.SCORING else "A result has been entered. "
    return f"{entered}The match goes to {winner}."


def _open(match: Match) -> None:
    competition, rules = match.stage.competition, match.stage.competition.game_rules
    seats = {}
    for side in match.sides.all():
        assert side.entry is not None
        for number, player in zip(rules.seats_of(side.position), side.entry.players.all(), strict=True):
            seats[number] = seating.seat_for(player)
            seats[number].entry = side.entry
    table = Table(
        title=f"{competition} · {match.label}",
        club=competition.club,
        match=match,
        attempt=match.attempt,
        preset=competition.preset,
        rated=competition.rated,
        games_won=match.games or [],
    )
    seating.set_out(table, rules, [seats[number] for number in sorted(seats)])
    announce(competition.club_id)
