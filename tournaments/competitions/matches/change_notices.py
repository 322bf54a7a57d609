"""Notifying players when a match that they had begun, or a bye that they held, is changed."""

from collections.abc import Iterable
from datetime import timedelta

from django.db.models import Q, QuerySet
from django.utils import timezone

from tournaments.clubs import notify
from tournaments.models import Competition, Entry, Match, MatchChange, Player, Side

Reason = MatchChange.Reason
_SHOWN_FOR = timedelta(hours=2)


def notify_players(match_ids: Iterable[int], reason: Reason) -> None:
    """Save a `MatchChange` for each entry in these matches, and notify its players. Call it before changing sides."""
    matches = Match.objects.filter(pk__in=match_ids).select_related("stage__competition")
    for match in matches.prefetch_related("sides__entry__players", "sides__partner__players"):
        changes = MatchChange.objects.bulk_create(
            MatchChange(entry=entry, match=match, label=match.label, reason=reason)
            for side in match.sides.all()
            for entry in side.entries
        )
        # The notice links to the competition, because the match may be about to be deleted.
        key, path = f"changed-{changes[0].pk if changes else 0}", match.stage.competition.get_absolute_url()
        notify.send_to_players(match, key, f"this match {reason.label}", path)


def recent_changes(player: Player) -> QuerySet[MatchChange]:
    """Return the last two hours' changes to a player's matches, newest first. `str()` of each is a whole sentence."""
    changes = MatchChange.objects.filter(entry__players=player, created_at__gt=timezone.now() - _SHOWN_FOR)
    return changes.select_related("entry__competition").order_by("-pk")


def current_changes(player: Player) -> list[MatchChange]:
    """Return the newest of `recent_changes` for each unfinished event.

    A change that says a draw or round was taken back is left out once the entry has a new match to play.
    """
    latest: dict[int, MatchChange] = {}
    for change in recent_changes(player).exclude(entry__competition__state=Competition.State.FINISHED):
        latest.setdefault(change.entry_id, change)
    return [last for last in latest.values() if not (last.reason == Reason.TAKEN_BACK and _has_a_match(last.entry))]


def _has_a_match(entry: Entry) -> bool:
    return Side.objects.filter(Q(entry=entry) | Q(partner=entry)).exclude(match__state__in=Match.OVER).exists()
