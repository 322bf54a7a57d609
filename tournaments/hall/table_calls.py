"""The table queue. A match keeps its table from its call until it has a score."""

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
    """Return whether there is a table to free or a match to call. It takes no lock, so the sweep can ask often."""
    return _finished(hall).exists() or bool(_due(hall))


def call_matches(competition_id: int) -> None:
    """Free the tables of matches that have a score, and give them to the matches that are next."""
    hall = Hall.objects.select_related("competition__club").filter(pk=competition_id).first()
    if hall is None or not has_calls_due(hall):
        return
    with lock_and_process_results(hall.competition.club):
        hall.refresh_from_db(fields=["tables", "held"])
        now = timezone.now()
        for call in _finished(hall).select_related("match"):
            if _keeps_its_table(hall, call):
                call.attempt, call.called_at, call.time_used = call.match.attempt, now, timedelta()
            else:
                call.ended_at = now
            call.save()
        called = _due(hall)
        attempts = dict(Match.objects.filter(pk__in=called).values_list("pk", "attempt"))
        used = {call.match_id: call.length for call in _interrupted(hall)}
        Call.objects.bulk_create(
            Call(
                hall=hall,
                match_id=match,
                attempt=attempts[match],
                table=table,
                called_at=now,
                time_used=used.get(match, timedelta()),
            )
            for match, table in called.items()
        )


def active_calls(hall: Hall) -> QuerySet[Call]:
    return hall.calls.filter(ended_at=None)


def load_queue(hall: Hall) -> list[WaitingMatch]:
    """Return the queue: interrupted matches, then earlier rounds first, each from its top table down."""
    seated = active_calls(hall).filter(match=OuterRef("pk"))
    matches = Match.objects.filter(~Exists(seated), stage__competition=hall.pk, state=Match.State.READY, online=False)
    was_at, found = {call.match_id: call.table for call in _interrupted(hall)}, []
    for match in matches.prefetch_related("sides__entry", "sides__partner").order_by(
        "stage__number", "round", "number"
    ):
        entries = match_entries(match)
        ids = frozenset(entry.pk for entry in entries)
        found.append(WaitingMatch(match.pk, ids, pinned_table(entries), was_at.get(match.pk)))
    return sorted(found, key=lambda each: each.was_at is None)


def match_entries(match: Match) -> list[Entry]:
    return [entry for side in match.sides.all() for entry in side.entries]


def pinned_table(entries: Iterable[Entry]) -> int | None:
    """Return the table at which these entries must meet. Of several pins, the first entry's counts."""
    return next((entry.pinned_table for entry in entries if entry.pinned_table), None)


def pin_fingerprint(entry: Entry) -> str:
    return fingerprint(entry.pinned_table)


def pin_entry(actor: User, entry: Entry, table: int | None, seen: str | None = None) -> None:
    """Keep an entry at one table, or with None let it go anywhere. A table that has been announced does not change."""
    competition = entry.competition
    require(actor, competition.club, Power.ORGANISE)
    with lock_club(competition.club):
        entry = find_entry(entry.pk)
        if table == entry.pinned_table:
            return
        require_unchanged(seen, pin_fingerprint(entry), f"The table of {entry}")
        most = Hall.objects.filter(competition=competition).values_list("tables", flat=True).first() or 0
        if table is not None and not 1 <= table <= most:
            raise Invalid(f"Give a table from 1 to {most}.", "table")
        Entry.objects.filter(pk=entry.pk).update(pinned_table=table)
        summary = f"Pinned {mention(entry)} to table {table}" if table else f"Unpinned {mention(entry)}"
        audit(competition.club, actor, "entry.pinned", competition, summary)
        call_to_tables(competition)


def hold_calls(actor: User, competition: Competition, held: bool) -> None:
    require(actor, competition.club, Power.ORGANISE)
    with lock_club(competition.club):
        Hall.objects.filter(competition=competition).update(held=held)
        call_to_tables(competition)


def _finished(hall: Hall) -> QuerySet[Call]:
    """A report frees the table: its players have got up, whether or not the other side has agreed yet."""
    return active_calls(hall).exclude(match__state=Match.State.READY, match__attempt=F("attempt"), match__online=False)


def _interrupted(hall: Hall) -> QuerySet[Call]:
    """Return, oldest first, the ended calls of matches that are to be played on, as after a withdrawn report."""
    return hall.calls.exclude(ended_at=None).filter(match__state=Match.State.READY, match__attempt=F("attempt"))


def _keeps_its_table(hall: Hall, call: Call) -> bool:
    """A correction may put another entry into a match that has been called. Its opponent stays where it was sent."""
    if call.match.state != Match.State.READY or call.match.online:
        return False
    entries = match_entries(call.match)
    elsewhere = _entry_ids(Match.objects.filter(calls__in=active_calls(hall).exclude(pk__in=_finished(hall))))
    return elsewhere.isdisjoint(entry.pk for entry in entries) and pinned_table(entries) in (None, call.table)


def _entry_ids(matches: QuerySet[Match]) -> set[int]:
    pairs = matches.values_list("sides__entry", "sides__partner")
    return {entry for pair in pairs for entry in pair if entry}


def _due(hall: Hall) -> dict[int, int]:
    free = set(range(1, hall.tables + 1)) - set(active_calls(hall).values_list("table", flat=True))
    if not free or (hall.held and not _interrupted(hall).exists()):
        return {}
    # A break stops new matches, and not one that was already under way.
    wanted = [each for each in load_queue(hall) if each.was_at or not hall.held]
    # Until a report stands it can be withdrawn, and its players must then be free to go on.
    unsettled = Match.objects.filter(stage__competition=hall.pk, state__in=[Match.State.REPORTED, Match.State.DISPUTED])
    busy = _entry_ids(Match.objects.filter(calls__in=active_calls(hall))) | _entry_ids(unsettled)
    pins = Entry.objects.filter(competition=hall.pk, waiting=False, withdrew_in=None).values_list("pinned_table")
    return assign_tables(wanted, free, busy, {table for (table,) in pins if table})
