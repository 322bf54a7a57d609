"""The table queue. A match keeps its table from its call until it has a score."""

from django.db.models import Exists, F, OuterRef, QuerySet
from django.utils import timezone

from tournaments.clubs.changes import audit, changing
from tournaments.clubs.permissions import Power, require
from tournaments.competitions.processing import up_to_date
from tournaments.errors import Invalid
from tournaments.models import Call, Competition, Entry, Hall, Match, User
from tournaments.pairing.table_queue import Waiting, assign
from tournaments.realtime.after_commit import queue


def queue_calls(competition_id: int) -> None:
    queue("hall.call", competition_id)


def is_behind(hall: Hall) -> bool:
    """Whether there is a table to free or a match to call. It takes no lock, so the sweep can ask often."""
    return _finished(hall).exists() or bool(_due(hall))


def call_matches(competition_id: int) -> None:
    hall = Hall.objects.select_related("competition__club").filter(pk=competition_id).first()
    if hall is None or not is_behind(hall):
        return
    with up_to_date(hall.competition.club):
        hall.refresh_from_db(fields=["tables", "held"])
        now = timezone.now()
        for call in _finished(hall).select_related("match"):
            if _keeps_its_table(hall, call):
                call.attempt = call.match.attempt
            else:
                call.ended_at = now
            call.save()
        called = _due(hall)
        attempts = dict(Match.objects.filter(pk__in=called).values_list("pk", "attempt"))
        Call.objects.bulk_create(
            Call(hall=hall, match_id=match, attempt=attempts[match], table=table, called_at=now)
            for match, table in called.items()
        )


def in_play(hall: Hall) -> QuerySet[Call]:
    return hall.calls.filter(ended_at=None)


def waiting(hall: Hall) -> list[Waiting]:
    """Earlier rounds first. A round that is paired as a whole goes from its top table down."""
    seated = in_play(hall).filter(match=OuterRef("pk"))
    matches = Match.objects.filter(~Exists(seated), stage__competition=hall.pk, state=Match.State.READY, online=False)
    found = []
    for match in matches.prefetch_related("sides__entry", "sides__partner").order_by(
        "stage__number", "round", "number"
    ):
        entries = [entry for side in match.sides.all() for entry in side.entries]
        pinned = next((entry.pinned_table for entry in entries if entry.pinned_table), None)
        found.append(Waiting(match.pk, frozenset(entry.pk for entry in entries), pinned))
    return found


def pin(actor: User, entry: Entry, table: int | None) -> None:
    """From its next call on. A table that has been announced does not change."""
    competition = entry.competition
    require(actor, competition.club, Power.ORGANISE)
    with changing(competition.club):
        most = Hall.objects.filter(competition=competition).values_list("tables", flat=True).first() or 0
        if table is not None and not 1 <= table <= most:
            raise Invalid(f"Give a table from 1 to {most}.", "table")
        Entry.objects.filter(pk=entry.pk).update(pinned_table=table)
        summary = f"Pinned {entry} to table {table}" if table else f"Unpinned {entry}"
        audit(competition.club, actor, "entry.pinned", competition, summary)
        queue_calls(competition.pk)


def hold(actor: User, competition: Competition, held: bool) -> None:
    require(actor, competition.club, Power.ORGANISE)
    with changing(competition.club):
        Hall.objects.filter(competition=competition).update(held=held)
        queue_calls(competition.pk)


def _finished(hall: Hall) -> QuerySet[Call]:
    """A report frees the table: its players have got up, whether or not the other side has agreed yet."""
    return in_play(hall).exclude(match__state=Match.State.READY, match__attempt=F("attempt"), match__online=False)


def _keeps_its_table(hall: Hall, call: Call) -> bool:
    """A correction may put another entry into a match that has been called. Its opponent stays where it was sent."""
    if call.match.state != Match.State.READY or call.match.online:
        return False
    entries = [entry for side in call.match.sides.all() for entry in side.entries]
    elsewhere = _at_tables(in_play(hall).exclude(pk__in=_finished(hall)))
    return all(entry.pk not in elsewhere and entry.pinned_table in (None, call.table) for entry in entries)


def _at_tables(calls: QuerySet[Call]) -> set[int]:
    return {
        entry for pair in calls.values_list("match__sides__entry", "match__sides__partner") for entry in pair if entry
    }


def _due(hall: Hall) -> dict[int, int]:
    free = set(range(1, hall.tables + 1)) - set(in_play(hall).values_list("table", flat=True))
    if hall.held or not free:
        return {}
    kept = Entry.objects.filter(competition=hall.pk).exclude(pinned_table=None).values_list("pinned_table", flat=True)
    return assign(waiting(hall), free, _at_tables(in_play(hall)), {table for table in kept if table})
