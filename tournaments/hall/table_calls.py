"""Calls matches from the queue to tables. A match keeps its table until it has a score."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import timedelta

from django.db.models import Exists, F, OuterRef, QuerySet
from django.utils import timezone

from core.errors import Invalid
from core.stale_pages import fingerprint, require_unchanged
from tournaments.clubs.audit_log import audit, mention
from tournaments.clubs.locking import lock_club
from tournaments.clubs.permissions import Power, require
from tournaments.competitions.entries.registration import find_entry
from tournaments.competitions.progress.advancement import call_to_tables
from tournaments.competitions.progress.processing import lock_and_process_results
from tournaments.models import Call, Competition, Entry, Hall, Match, User
from tournaments.pairing.table_queue import WaitingMatch, assign_tables


def has_calls_due(hall: Hall) -> bool:
    """Return whether there is a table to free or a match to call. This takes no lock, so the sweep can ask often."""
    return _finished_calls(hall).exists() or bool(_assign_tables(hall))


def call_matches(competition_id: int) -> None:
    """Free the tables of matches that have a score, and give them to the matches that are next."""
    hall = Hall.objects.select_related("competition__club").filter(pk=competition_id).first()
    if hall is None or not has_calls_due(hall):
        return
    with lock_and_process_results(hall.competition.club):
        hall.refresh_from_db(fields=["tables", "held"])
        now = timezone.now()
        for call in _finished_calls(hall).select_related("match"):
            if _keeps_its_table(hall, call):
                call.attempt, call.called_at, call.time_used = call.match.attempt, now, timedelta()
            else:
                call.ended_at = now
            call.save()
        called = _assign_tables(hall)
        attempts = dict(Match.objects.filter(pk__in=called).values_list("pk", "attempt"))
        used = defaultdict(timedelta, {call.match_id: call.length for call in _interrupted_calls(hall)})
        Call.objects.bulk_create(
            Call(hall=hall, match_id=match, attempt=attempts[match], table=table, called_at=now, time_used=used[match])
            for match, table in called.items()
        )


def active_calls(hall: Hall) -> QuerySet[Call]:
    return hall.calls.filter(ended_at=None)


def load_queue(hall: Hall) -> list[WaitingMatch]:
    """Return the matches that are waiting for a table: interrupted ones first, then by stage, round and number."""
    seated = active_calls(hall).filter(match=OuterRef("pk"))
    matches = Match.objects.filter(~Exists(seated), stage__competition=hall.pk, state=Match.State.READY, online=False)
    was_at, queue = {call.match_id: call.table for call in _interrupted_calls(hall)}, []
    matches = matches.order_by("stage__number", "round", "number")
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
    """Make an entry play all its matches at one table, or unpin it with None. A match already called does not move."""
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
        Hall.objects.filter(competition=competition).update(held=held)
        call_to_tables(competition)


def _finished_calls(hall: Hall) -> QuerySet[Call]:
    """Return the active calls whose tables can be freed. A report frees a table even before it is confirmed."""
    return active_calls(hall).exclude(match__state=Match.State.READY, match__attempt=F("attempt"), match__online=False)


def _interrupted_calls(hall: Hall) -> QuerySet[Call]:
    """Return, oldest first, the ended calls of matches that must resume, such as after a report is withdrawn."""
    return hall.calls.exclude(ended_at=None).filter(match__state=Match.State.READY, match__attempt=F("attempt"))


def _keeps_its_table(hall: Hall, call: Call) -> bool:
    """Return whether a called match stays at its table after a correction has replaced one of its entries."""
    if call.match.state != Match.State.READY or call.match.online:
        return False
    entries = match_entries(call.match)
    elsewhere = _entry_ids(Match.objects.filter(calls__in=active_calls(hall).exclude(pk__in=_finished_calls(hall))))
    return elsewhere.isdisjoint(entry.pk for entry in entries) and pinned_table(entries) in (None, call.table)


def _entry_ids(matches: QuerySet[Match]) -> set[int]:
    pairs = matches.values_list("sides__entry", "sides__partner")
    return {entry for pair in pairs for entry in pair if entry}


def _assign_tables(hall: Hall) -> dict[int, int]:
    """Return, by match id, the table to which each match can be called now."""
    free = set(range(1, hall.tables + 1)) - set(active_calls(hall).values_list("table", flat=True))
    if not free or (hall.held and not _interrupted_calls(hall).exists()):
        return {}
    # A break stops new matches, but an interrupted match may resume.
    queue = [queued for queued in load_queue(hall) if queued.was_at or not hall.held]
    # An unconfirmed report can be withdrawn, so its players must stay free to resume their match.
    unsettled = Match.objects.filter(stage__competition=hall.pk, state__in=[Match.State.REPORTED, Match.State.DISPUTED])
    busy = _entry_ids(Match.objects.filter(calls__in=active_calls(hall))) | _entry_ids(unsettled)
    pins = Entry.objects.filter(competition=hall.pk, waiting=False, withdrew_in=None).values_list("pinned_table")
    return assign_tables(queue, free, busy, {table for (table,) in pins if table})
