"""Calls matches from the queue to tables. A match keeps its table until it has a score."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from datetime import timedelta

from django.db.models import Case, Exists, F, Max, OuterRef, QuerySet, When
from django.utils import timezone

from core.errors import Conflict, Invalid
from core.stale_pages import fingerprint, require_unchanged
from tournaments.clubs.audit_log import audit, mention
from tournaments.clubs.locking import lock_club
from tournaments.clubs.permissions import Power, require
from tournaments.competitions.entries.registration import find_entry
from tournaments.competitions.progress.advancement import call_to_tables
from tournaments.competitions.progress.processing import lock_and_process_results
from tournaments.hall import rooms
from tournaments.models import Call, Competition, Entry, Hall, Match, User
from tournaments.pairing.table_queue import Block, EventQueue, RoomState, WaitingMatch, assign_tables


def has_calls_due(halls: Sequence[Hall]) -> bool:
    """Return whether a room has a table to free or a match to call. This takes no lock, so the sweep can ask often."""
    return _finished_calls(halls).exists() or bool(_assign_tables(halls))


def call_matches(competition_id: int) -> None:
    """Free the tables of matches that have a score, and give them to the matches that are next in the whole room."""
    stored = Hall.objects.select_related("competition__club").filter(pk=competition_id)
    if (hall := stored.first()) is None or not has_calls_due(rooms.halls_in_room(hall)):
        return
    with lock_and_process_results(hall.competition.club):
        if hall := stored.first():
            halls = rooms.halls_in_room(hall)
            free_tables(halls)
            save_calls(halls, _assign_tables(halls))


def free_tables(halls: Sequence[Hall]) -> None:
    """End the calls of matches that have left their tables. The caller holds the club's lock."""
    now = timezone.now()
    for call in _finished_calls(halls).select_related("match"):
        if _keeps_its_table(halls, call):
            call.attempt, call.called_at = call.match.attempt, now
            call.time_used, call.time_called_at = timedelta(), None
        else:
            call.ended_at = now
        call.save()


def save_calls(halls: Sequence[Hall], called: Mapping[int, Block]) -> None:
    """Call matches, given by id, to these blocks. An interrupted match keeps the time that it has used."""
    used = defaultdict(timedelta, {call.match_id: call.length for call in _interrupted_calls(halls)})
    rows = Match.objects.filter(pk__in=called).values_list("pk", "stage__competition", "attempt")
    matches, now = {pk: {"hall_id": hall, "attempt": attempt} for pk, hall, attempt in rows}, timezone.now()
    Call.objects.bulk_create(
        Call(match_id=pk, table=block.first, size=block.size, called_at=now, time_used=used[pk], **matches[pk])
        for pk, block in called.items()
    )


def active_calls(hall: Hall) -> QuerySet[Call]:
    return hall.calls.filter(ended_at=None)


def calls_in_room(halls: Sequence[Hall]) -> QuerySet[Call]:
    return Call.objects.filter(hall__in=halls, ended_at=None)


def load_queue(hall: Hall) -> list[WaitingMatch]:
    """Return the matches that are waiting for a table: interrupted ones first, and then in order of play.

    A knockout and its consolation go round by round together, so that the consolation does not wait for the final.
    """
    seated = active_calls(hall).filter(match=OuterRef("pk"))
    matches = Match.objects.filter(~Exists(seated), stage__competition=hall.pk, state=Match.State.READY, online=False)
    was_at, queue = {call.match_id: call.table for call in _interrupted_calls([hall])}, []
    phase = Case(When(stage__number__in=[2, 3], then=1), default=0)
    matches = matches.order_by(phase, "round", "stage__number", "number")
    for match in matches.prefetch_related("sides__entry", "sides__partner"):
        entries = match_entries(match)
        ids = frozenset(entry.pk for entry in entries)
        queue.append(WaitingMatch(match.pk, ids, pinned_table(entries), was_at.get(match.pk)))
    return sorted(queue, key=lambda queued: queued.was_at is None)


def match_entries(match: Match) -> list[Entry]:
    return [entry for side in match.sides.all() for entry in side.entries]


def pinned_table(entries: Iterable[Entry]) -> int | None:
    """Return the table to which these entries are pinned, or None. If their pins differ, the first one wins."""
    return next((entry.pinned_table for entry in entries if entry.pinned_table), None)


def pin_fingerprint(entry: Entry) -> str:
    return fingerprint(entry.pinned_table)


def pin_entry(actor: User, entry: Entry, table: int | None, seen: str | None = None) -> None:
    """Make an entry play all its matches at one table, or unpin it with None. A match already called does not move.

    A team's matches are called to a block that includes the table.
    """
    competition = entry.competition
    require(actor, competition.club, Power.ORGANISE)
    with lock_club(competition.club):
        entry = find_entry(entry.pk)
        if table == entry.pinned_table:
            return
        require_unchanged(seen, pin_fingerprint(entry), f"The table of {entry}")
        table_count = Hall.objects.filter(competition=competition).values_list("tables", flat=True).first() or 0
        if table is not None and not 1 <= table <= table_count:
            raise Invalid(f"Give a table from 1 to {table_count}.", "table")
        Entry.objects.filter(pk=entry.pk).update(pinned_table=table)
        summary = f"Pinned {mention(entry)} to table {table}" if table else f"Unpinned {mention(entry)}"
        audit(competition.club, actor, "entry.pinned", competition, summary)
        call_to_tables(competition)


def hold_calls(actor: User, competition: Competition, held: bool) -> None:
    """Stop or resume calling new matches, for a break."""
    require(actor, competition.club, Power.ORGANISE)
    with lock_club(competition.club):
        if not Hall.objects.filter(competition=competition).update(held=held):
            raise Conflict(f"{competition} is not being run in a hall.")
        call_to_tables(competition)


def load_room(halls: Sequence[Hall]) -> RoomState:
    """Return which tables and entries of a room are in use."""
    calls, events = calls_in_room(halls), [hall.pk for hall in halls]
    # An unconfirmed report can be withdrawn, so its players must stay free to resume their match.
    unsettled = Match.objects.filter(
        stage__competition__in=events, state__in=[Match.State.REPORTED, Match.State.DISPUTED]
    )
    entries = Entry.objects.filter(competition__in=events, waiting=False, withdrew_in=None)
    pins = entries.filter(competition__state=Competition.State.RUNNING).values_list("pinned_table", flat=True)
    return RoomState(
        tables=halls[0].tables,
        taken={table for call in calls for table in call.block.tables},
        playing=_entry_ids(Match.objects.filter(calls__in=calls)),
        unsettled=_entry_ids(unsettled),
        kept={table for table in pins if table},
        overlaps=rooms.overlapping_entries(halls),
    )


def _finished_calls(halls: Sequence[Hall]) -> QuerySet[Call]:
    """Return the active calls whose tables can be freed. A report frees a table even before it is confirmed."""
    still_playing = {"match__state": Match.State.READY, "match__attempt": F("attempt"), "match__online": False}
    return calls_in_room(halls).exclude(**still_playing)


def _interrupted_calls(halls: Sequence[Hall]) -> QuerySet[Call]:
    """Return, oldest first, the ended calls of matches that must resume, such as after a report is withdrawn."""
    ended = Call.objects.filter(hall__in=halls).exclude(ended_at=None)
    return ended.filter(match__state=Match.State.READY, match__attempt=F("attempt"))


def _keeps_its_table(halls: Sequence[Hall], call: Call) -> bool:
    """Return whether a called match stays at its table after a correction has replaced one of its entries."""
    if call.match.state != Match.State.READY or call.match.online:
        return False
    entries, others = match_entries(call.match), calls_in_room(halls).exclude(pk__in=_finished_calls(halls))
    elsewhere = load_room(halls).with_overlaps(_entry_ids(Match.objects.filter(calls__in=others)))
    return elsewhere.isdisjoint(entry.pk for entry in entries) and pinned_table(entries) in (None, *call.block.tables)


def _entry_ids(matches: QuerySet[Match]) -> set[int]:
    pairs = matches.values_list("sides__entry", "sides__partner")
    return {entry for pair in pairs for entry in pair if entry}


def _assign_tables(halls: Sequence[Hall]) -> dict[int, Block]:
    """Return, by match id, the block of tables to which each match can be called now."""
    calls = list(calls_in_room(halls))
    if {table for call in calls for table in call.block.tables}.issuperset(range(1, halls[0].tables + 1)):
        return {}
    latest = dict(Call.objects.filter(hall__in=halls).order_by().values_list("hall").annotate(Max("pk")))
    queues = []
    running = (hall for hall in halls if hall.competition.state == Competition.State.RUNNING)
    for hall in sorted(running, key=lambda hall: latest.get(hall.pk, 0)):
        # A break stops new matches, but an interrupted match may resume.
        if not hall.held or _interrupted_calls([hall]).exists():
            waiting = [queued for queued in load_queue(hall) if queued.was_at or not hall.held]
            in_use = sum(call.size for call in calls if call.hall_id == hall.pk)
            queues.append(EventQueue(waiting, rooms.block_size(hall), in_use))
    return assign_tables(queues, load_room(halls)) if any(queue.waiting for queue in queues) else {}
