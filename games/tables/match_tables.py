"""Opens, continues and closes the tables of an online match."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from contextlib import suppress
from datetime import datetime
from functools import partial
from typing import TypeAlias

from django.db import IntegrityError, transaction
from django.db.models import F, Q
from django.utils import timezone

from core.after_commit import queue_task
from games.models import Seat, Table
from games.play import saving
from games.play.table_state import lock_table, open_tables
from games.tables import capacity
from games.tables.seats import NewTable, create_table, insert_tables, reserve_seat
from tournaments.clubs.locking import broadcast_change
from tournaments.competitions.entries import team_line_ups
from tournaments.competitions.matches import match_queries, online_matches
from tournaments.models import Competition, Match, Player

#: A board is the number of a table within its match. Each board's players are listed in seat order.
PlayersByBoard: TypeAlias = dict[int, list[Player]]
#: A draw's tables are opened this many at a time, so that no transaction keeps SQLite's lock from moves for long.
_OPENED_TOGETHER = 50


def sync_tables(match_id: int) -> None:
    """Open, continue or close a match's tables to suit the match's state. Running twice, or late, is harmless."""
    match = None
    for table_id in open_tables().filter(match=match_id).values_list("pk", flat=True):
        match = _continue_or_close(table_id, match_id)
    if not (match := match or match_queries.matches_with_sides().filter(pk=match_id).first()):
        return
    if not match.is_open:
        online_matches.mark_queued(match, False)
        # In a round robin, these entries' next matches were waiting for this match to end.
        entries = [side.entry_id for side in match.sides.all()]
        next_matches = online_matches.due_matches().filter(sides__entry__in=entries, tables=None)
        for next_id in next_matches.values_list("pk", flat=True):
            queue_task("games.sync_tables", next_id)
        return

    open_boards = set(open_tables().filter(match=match, attempt=match.attempt).values_list("board", flat=True))
    missing = {board: players for board, players in _players_by_board(match).items() if board not in open_boards}
    is_queued = False
    if missing and online_matches.due_matches().filter(pk=match_id).exists():
        # A match that has begun, or already has a table, gets its other tables even when the site is full.
        is_queued = not open_boards and match.state == Match.State.READY and not capacity.has_room_for_match(match)
        if not is_queued:
            _open_missing_tables(match, missing)
    online_matches.mark_queued(match, is_queued)


def open_first_tables(match_ids: Sequence[int]) -> None:
    """Open tables in bulk for the matches that simply need their first, and leave the rest for `sync_tables`.

    Those are the new matches between players or pairs that are due, that the site has room for, and that will wait for
    a person to arrive.
    """
    fresh = online_matches.due_matches().filter(state=Match.State.READY, queued_at=None, tables=None)
    fresh = fresh.exclude(stage__competition__entry_kind=Competition.EntryKind.TEAM)
    for start in range(0, len(match_ids), _OPENED_TOGETHER):
        room = max(0, capacity.count_free_tables() - online_matches.queued_matches().count())
        due = list(fresh.filter(pk__in=match_ids[start : start + _OPENED_TOGETHER]).values_list("pk", flat=True))
        new_tables = [
            _new_table(match, board, players)
            for match in match_queries.matches_with_sides().filter(pk__in=due[:room])
            for board, players in _players_by_board(match).items()
            if not (match.games or all(player.bot for player in players))
        ]
        # If another worker has just opened one of these tables, they are all left for `sync_tables`.
        with suppress(IntegrityError):
            insert_tables(new_tables)
            for club_id in {table.club_id for table, _, _ in new_tables if table.club_id}:
                broadcast_change(club_id)


def _continue_or_close(table_id: int, match_id: int) -> Match:
    """Let a table go on to its next game, or close it. Return the match as it was read under the table's lock."""
    with lock_table(table_id) as state:
        table = state.table
        # Read the results before the match: if they are processed, the match is then sure to include them.
        pending = table.games.filter(result__processed=False).exists()
        match = match_queries.matches_with_sides().get(pk=match_id)
        if pending or table.state == Table.State.CLOSED:
            return match
        score_changed = match.attempt == table.attempt and match.games not in (None, table.games_won)
        if score_changed:
            table.games_won = match.games
        if note := _reason_to_close(match, table, state.seats):
            saving.close_table(state, note)
        elif table.state == Table.State.SCORING:
            table.state = Table.State.PLAYING
            saving.save_table(state)
        elif score_changed:
            saving.save_table(state)
    if table.state == Table.State.CLOSED:
        broadcast_change(match.stage.competition.club_id)
    return match


def _reason_to_close(match: Match, table: Table, seats: list[Seat]) -> str | None:
    """Return the note to show the players if the table must close, or None if it may go on."""
    if match.attempt != table.attempt:
        return "A result was corrected, so this match starts again."
    if match.state == Match.State.VOID:
        return "This match was called off."
    if not match.is_open:
        winner = next((side for side in match.sides.all() if side.entry_id == match.winner_id), None)
        how = " by walkover" if match.outcome == Match.Outcome.WALKOVER else ""
        if winner is None and match.outcome == Match.Outcome.PLAYED:
            return "The match is drawn."
        return f"The match goes to {winner}{how}." if winner else "The match is over, with no outright winner."
    if not match.online:
        return "An organiser has moved this match to paper."
    if match.postponed or (match.starts_at and match.starts_at > timezone.now()):
        return "This match has been moved to another time."
    if table.state == Table.State.PLAYING:
        return None
    if [seat.stands_in_for or seat.player for seat in seats] != _players_by_board(match).get(table.board):
        return "The line-up has changed. If you are still playing, find your table on the event's page."
    if table.state == Table.State.SCORING and not _can_start_another_game(match):
        return "The match's last games are being played at the other tables."
    return None


def _can_start_another_game(match: Match) -> bool:
    """Return whether another game may start. A match of a set number of games starts no more than it has left."""
    left = match.stage.competition.match_rule.games_left(match.games or [0])
    if left is None:
        return True
    tables = open_tables().filter(match=match, attempt=match.attempt)
    busy = tables.exclude(state=Table.State.SCORING).count() + tables.filter(game__result__processed=False).count()
    return busy < left


def _players_by_board(match: Match) -> PlayersByBoard:
    """Return the players for each board that every side can fill, seated so that partners are opposite."""
    sides = [team_line_ups.line_ups_by_table(match.stage.competition, side) for side in match.sides.all()]
    return {
        board: [player for row in zip(*(side[board] for side in sides), strict=True) for player in row]
        for board in sides[0]
        if all(board in side for side in sides)
    }


def _open_missing_tables(match: Match, boards: PlayersByBoard) -> None:
    taken_seats = Seat.objects.filter(table__in=open_tables().filter(match=match, attempt=match.attempt))
    for board, players in boards.items():
        # A substitute from another table must finish their game there first.
        if not taken_seats.filter(player__in=players).exists() and _can_start_another_game(match):
            # Another worker may be opening the same table; the database lets only one of them.
            with suppress(IntegrityError):
                create_table(*_new_table(match, board, players))
                broadcast_change(match.stage.competition.club_id)


def _new_table(match: Match, board: int, players: list[Player]) -> NewTable:
    competition, rules, sides = match.stage.competition, match.game_rules, match.sides.all()
    seats = [reserve_seat(player) for player in players]
    for number, seat in enumerate(seats):
        seat.entry = sides[rules.side_of(number)].entry
    has_several_tables = competition.entry_kind == "team" and competition.options.tables > 1
    table = Table(
        title=f"{competition} · {match.label}{f' · Table {board}' if has_several_tables else ''}",
        club=competition.club,
        match=match,
        attempt=match.attempt,
        board=board,
        preset=competition.preset,
        rated=competition.rated,
        listed=True,
        turn_seconds=competition.options.turn_seconds,
        reserve_seconds=competition.options.clock.reserve_seconds,
        games_won=match.games or [],
    )
    return table, rules, seats


def release_tables(match_ids: Collection[int]) -> None:
    """Detach the tables of matches that are about to be deleted, and close them. The caller holds the club's lock."""
    open_ids = list(open_tables().filter(match__in=match_ids).values_list("pk", flat=True))
    tables = Table.objects.filter(match__in=match_ids)
    tables.filter(pk__in=open_ids).update(state=Table.State.CLOSED, closing_note="An organiser took the draw back.")
    Seat.objects.filter(table__in=tables).update(entry=None, stands_in_for=None)
    tables.update(match=None, attempt=None, rated=False, revision=F("revision") + 1)
    for table_id in open_ids:
        transaction.on_commit(partial(saving.rebroadcast, table_id), robust=True)


def arrival_times(match: Match) -> dict[int, datetime]:
    """Return, by entry id, when each entry first had a whole line-up seated at one of the match's tables.

    A closed table counts if it opened since the agreed time, as the other side may have closed it with a new line-up.
    """
    counted = ~Q(state=Table.State.CLOSED)
    if match.starts_at:
        counted |= Q(created_at__gte=match.starts_at)
    seats = Seat.objects.filter(table__in=Table.objects.filter(counted, match=match, attempt=match.attempt))
    line_ups = defaultdict(list)
    for seat in seats.select_related("table"):
        # A bot counts as having arrived when the table opened.
        arrived_at = seat.arrived_at or (seat.table.created_at if seat.controller else None)
        line_ups[seat.table_id, seat.entry_id].append(arrived_at)
    complete = [(max(filter(None, times)), entry) for (_, entry), times in line_ups.items() if entry and all(times)]
    return {entry: moment for moment, entry in sorted(complete, reverse=True)}
