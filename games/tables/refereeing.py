"""Lets an organiser step in at one of the club's tables. Each action is logged and shown to the players."""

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
    """Pause or resume a table. A resumed turn restarts, with the reserve that was left, once everyone is present."""
    with _lock_as_referee(actor, table) as state:
        if state.table.paused != paused:
            clocks.stop_clock(state)
            state.table.paused = paused
            verb = "paused" if paused else "resumed"
            _audit(actor, table, verb, f"{verb.capitalize()} {table}")
            if not paused:
                attendance.wait_for_everyone(state)
            attendance.save_and_start(state, narration.event_line(verb, f"{actor} {verb} the table"))


def award_game(actor: User, table: Table, game_number: int, side: int) -> None:
    """End the game in one side's favour. The game counts in its match, and moves no rating."""
    with _lock_as_referee(actor, table) as state:
        if not state.in_game or game_number != state.table.game_number:
            raise Conflict("That game is not in play.")
        if side not in range(state.game.rules.sides):
            raise Invalid("There is no such side.", "side")
        winner = " & ".join(_mention(state.seats[number]) for number in state.game.rules.seats_of(side))
        _audit(actor, table, "awarded", f"Awarded game {game_number} of {table} to {winner}")
        saving.save_table(state, [endings.finish_game(state, side, Ending.AWARDED, rated=False)])


def eligible_substitutes(table: Table, seat: Seat) -> QuerySet[Player]:
    """Return the players who may take over a seat.

    A substitute has an account or is a bot, is not already seated in this match, and plays for no other entry.
    A team's substitute comes from its squad.
    """
    tables = open_tables().filter(match=table.match_id) if table.match_id else [table]
    playing = Seat.objects.filter(table__in=tables).exclude(player=None).values("player")
    players = Player.objects.filter(club=table.club_id).exclude(user=None, bot="").exclude(pk__in=playing)
    if seat.entry is None:
        seated = table.seats.exclude(user=None).values("user")
        return (players.filter(bot="") if table.rated else players).exclude(user__in=seated)
    if seat.entry.team_id:
        return players.filter(entries=seat.entry)
    rivals = Entrant.objects.filter(competition=seat.entry.competition_id).exclude(entry=seat.entry)
    return players.exclude(pk__in=rivals.values("player"))


def seat_fingerprint(seat: Seat) -> str:
    """Return a fingerprint of who has a seat, so that a stale referee's page cannot replace the wrong person."""
    return stale_pages.fingerprint(seat.player_id, seat.user_id, seat.bot)


def seat_substitute(actor: User, table: Table, number: int, player_id: int, seen: str | None = None) -> None:
    """Give a seat and its cards to another player. Play then waits until everyone is present."""
    with _lock_as_referee(actor, table) as state:
        if number not in range(len(state.seats)):
            raise Invalid("There is no such seat.", "seat")
        seat = state.seats[number]
        stale_pages.require_unchanged(seen, seat_fingerprint(seat), "That seat")
        if (player := eligible_substitutes(table, seat).filter(pk=player_id).first()) is None:
            raise Conflict("That player cannot take that seat.", "player")
        if state.in_game:
            Game.objects.filter(table=table, number=state.table.game_number).update(substituted=True)
        old_name, original_player, was_host = str(seat), seat.stands_in_for or seat.player, seat.is_host
        summary = f"Seated {mention(player)} in place of {_mention(seat)} at {table}"
        if player.bot:
            seat.give_to_bot(player.bot)
        else:
            seat.vacate()
            attendance.wait_for_everyone(state)
        seat.player, seat.reserve, seat.is_host = player, table.reserve_seconds, was_host
        seat.stands_in_for = original_player if table.match_id and original_player != player else None
        seat.save()
        _audit(actor, table, "substituted", summary)
        event = narration.event_line("substituted", f"{actor} seated {player} in place of {old_name}")
        attendance.save_and_start(state, event)


def close_table(actor: User, table: Table) -> None:
    with _lock_as_referee(actor, table) as state:
        if table.match_id:
            raise Conflict("A match's table closes when its result is entered, or when the match moves to paper.")
        _audit(actor, table, "closed", f"Closed a casual game of {table}")
        saving.close_table(state, "An organiser ended the game.")


@contextmanager
def _lock_as_referee(actor: User, table: Table) -> Iterator[TableState]:
    """Check that the actor may referee and that the table is open, and yield its state under the table's lock."""
    club = require_referee(actor, table).club
    with lock_table(table.pk) as state:
        if state.table.state == Table.State.CLOSED:
            raise Conflict("This table has closed.")
        if state.table.deal_set_id:
            raise Conflict("A duplicate’s table has no referee. If someone is missing, go to the event’s page.")
        yield state
    broadcast_change(club.pk)


def _mention(seat: Seat) -> str:
    occupant = seat.player or seat.user
    return mention(occupant) if occupant else str(seat)


def _audit(actor: User, table: Table, action: str, summary: str) -> None:
    assert table.club is not None
    audit(table.club, actor, f"table.{action}", table.match or table, summary)
