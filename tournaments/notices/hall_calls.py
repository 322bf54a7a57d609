"""Tells players which table their match has been called to in a hall."""

from collections.abc import Iterator
from datetime import timedelta

from django.core.cache import cache
from django.db.models import F, Prefetch
from django.utils import timezone

from core.retries import run_each
from engine.text.words import join_with_and
from tournaments.clubs import notify
from tournaments.competitions.matches.match_queries import matches_with_sides
from tournaments.models import Call, Match

#: A call that is older than this is no longer news.
_MAX_AGE = timedelta(hours=6)


def send_call_notices() -> None:
    """Notify the players of each call that is new or has moved.

    The cache remembers which calls are done, so that a sweep need not load a whole hall's players. Losing it is
    harmless, because a notice's key is stored only once.
    """
    active = Call.objects.filter(ended_at=None, called_at__gt=timezone.now() - _MAX_AGE)
    active = active.filter(match__state=Match.State.READY, match__attempt=F("attempt"))
    keys = {_cache_key(call): (call.pk, _notice_key(call)) for call in active}
    done = cache.get_many(list(keys)) if keys else {}
    if new := [pk for cache_key, (pk, key) in keys.items() if done.get(cache_key) != key]:
        matches = matches_with_sides().prefetch_related(
            "sides__entry__players__user", "sides__partner__players__user", "sides__picks"
        )
        run_each("notices.call", active.filter(pk__in=new).prefetch_related(Prefetch("match", matches)), _announce)


def _announce(call: Call) -> None:
    key = _notice_key(call)
    if (earlier := cache.get(_cache_key(call))) not in (None, key):
        notify.withdraw(call.match.stage.competition.club_id, earlier)
    notify.send(_call_notices(call))
    cache.set(_cache_key(call), key, _MAX_AGE.total_seconds())


def _call_notices(call: Call) -> Iterator[notify.NewNotice]:
    match, sides = call.match, call.match.sides.all()
    competition, named = match.stage.competition, notify.list_named_players(match)
    for side in sides:
        against = join_with_and(other for other in sides if other != side)
        boards = {pick.player_id: pick.board for pick in side.picks.all()}
        for player in side.players:
            table = f"Table {call.block.table_for(boards[player.pk])}" if player.pk in boards else str(call)
            text = f"{table}, against {against} ({competition})"
            for recipient in notify.list_recipients([player]):
                yield notify.table_notice(
                    recipient, competition.club_id, _notice_key(call), text, match.get_absolute_url(), named
                )


def _notice_key(call: Call) -> str:
    return f"call:{call.pk}:{call.attempt}:{call.block.numbers}:{call.called_at.timestamp():.0f}"


def _cache_key(call: Call) -> str:
    return f"announced-call:{call.pk}"
