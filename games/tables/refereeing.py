"""What an organiser can do at one of the club's tables. Each step is in the audit log, and the table is told."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db.models import QuerySet

from core import stale_pages
from core.errors import Conflict, Invalid, NotFound
from games.models import Ending, Game, Seat, Table
from games.play import attendance, clocks, endings, narration, saving
from games.play.table_state import TableState, lock_table, open_tables
from tournaments.clubs.audit_log import audit, mention
from tournaments.clubs.locking import broadcast_change
from tournaments.clubs.permissions import Access, Power, require
from tournaments.models import Entrant, Player, User


def require_referee(user: User, table: Table) -> Access:
    if table.club is None:
        raise NotFound("This table is in no club, so it has no organiser.")
    return require(user, table.club, Power.ORGANISE)


def set_paused(actor: User, table: Table, paused: bool) -> None:
    """The clock stops. Once everyone is there after a resume, the turn starts again with whatever reserve was left."""
    with _stepping_in(actor, table) as sitting:
        if sitting.table.paused != paused:
            clocks.stop_clock(sitting)
            sitting.table.paused = paused
            verb = "paused" if paused else "resumed"
            _log(actor, table, verb, f"{verb.capitalize()} {table}")
            if not paused:
                attendance.wait_for_everyone(sitting)
            attendance.save_and_start(sitting, narration.event_line(verb, f"{actor} {verb} the table"))


def award_game(actor: User, table: Table, game_number: int, side: int) -> None:
    """It counts in the match, and moves no rating."""
    with _stepping_in(actor, table) as sitting:
        if not sitting.in_game or game_number != sitting.table.game_number:
            raise Conflict("That game is not in play.")
        if side not in range(sitting.game.rules.sides):
            raise Invalid("There is no such side.", "side")
        winner = " & ".join(_mention(sitting.seats[number]) for number in sitting.game.rules.seats_of(side))
        _log(actor, table, "awarded", f"Awarded game {game_number} of {table} to {winner}")
        saving.save_table(sitting, [endings.finish_game(sitting, side, Ending.AWARDED, rated=False)])


def eligible_substitutes(table: Table, seat: Seat) -> QuerySet[Player]:
    """Those who can play online, are not at one of this match's tables, and play for no other entry.

    A team draws on its squad.
    """
    tables = open_tables().filter(match=table.match_id) if table.match_id else [table]
    busy = Seat.objects.filter(table__in=tables).exclude(player=None).values("player")
    players = Player.objects.filter(club=table.club_id).exclude(user=None, bot="").exclude(pk__in=busy)
    if seat.entry is None:
        seated = table.seats.exclude(user=None).values("user")
        return (players.filter(bot="") if table.rated else players).exclude(user__in=seated)
    if seat.entry.team_id:
        return players.filter(entries=seat.entry)
    rivals = Entrant.objects.filter(competition=seat.entry.competition_id).exclude(entry=seat.entry)
    return players.exclude(pk__in=rivals.values("player"))


def seat_fingerprint(seat: Seat) -> str:
    """Return what the referee's page sends as `seen`: who has the seat."""
    return stale_pages.fingerprint(seat.player_id, seat.user_id, seat.bot)


def seat_substitute(actor: User, table: Table, number: int, player_id: int, seen: str | None = None) -> None:
    """The newcomer takes over the seat and its cards. Play waits until they and everyone else are there."""
    with _stepping_in(actor, table) as sitting:
        if number not in range(len(sitting.seats)):
            raise Invalid("There is no such seat.", "seat")
        seat = sitting.seats[number]
        stale_pages.require_unchanged(seen, seat_fingerprint(seat), "That seat")
        if (player := eligible_substitutes(table, seat).filter(pk=player_id).first()) is None:
            raise Conflict("That player cannot take that seat.", "player")
        if sitting.in_game:
            Game.objects.filter(table=table, number=sitting.table.game_number).update(substituted=True)
        before, named, was_host = str(seat), seat.stands_in_for or seat.player, seat.is_host
        logged = f"Seated {mention(player)} in place of {_mention(seat)} at {table}"
        if player.bot:
            seat.give_to_bot(player.bot)
        else:
            seat.vacate()
            attendance.wait_for_everyone(sitting)
        seat.player, seat.reserve, seat.is_host = player, table.reserve_seconds, was_host
        seat.stands_in_for = named if table.match_id and named != player else None
        seat.save()
        _log(actor, table, "substituted", logged)
        told = narration.event_line("substituted", f"{actor} seated {player} in place of {before}")
        attendance.save_and_start(sitting, told)


def close_table(actor: User, table: Table) -> None:
    with _stepping_in(actor, table) as sitting:
        if table.match_id:
            raise Conflict("A match's table closes when its result is entered, or it is moved to paper.")
        _log(actor, table, "closed", f"Closed a casual game of {table}")
        saving.close_table(sitting, "An organiser ended the game.")


@contextmanager
def _stepping_in(actor: User, table: Table) -> Iterator[TableState]:
    club = require_referee(actor, table).club
    with lock_table(table.pk) as sitting:
        if sitting.table.state == Table.State.CLOSED:
            raise Conflict("This table has closed.")
        yield sitting
    broadcast_change(club.pk)


def _mention(seat: Seat) -> str:
    sitter = seat.player or seat.user
    return mention(sitter) if sitter else str(seat)


def _log(actor: User, table: Table, action: str, summary: str) -> None:
    assert table.club is not None
    audit(table.club, actor, f"table.{action}", table.match or table, summary)
