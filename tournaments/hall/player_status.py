"""What one player has to do next: check in, go to a table, wait in the queue, or sit a round out."""

from datetime import datetime, timedelta
from typing import NamedTuple

from django.db.models import Q

from tournaments.competitions.matches import with_sides
from tournaments.hall import tables
from tournaments.hall.floor import Whereabouts, is_a_rest
from tournaments.models import Call, Competition, Entry, Hall, Match, Player, Result, Side


class Engagement(NamedTuple):
    """One of a player's open matches."""

    match: Match
    side: Side
    call: Call | None
    ends_at: datetime | None
    #: Its place in the hall's queue, if it is in one.
    in_queue: int | None
    held: bool

    @property
    def against(self) -> str:
        return " and ".join(str(other) for other in self.match.sides.all() if other != self.side)


def engagements(player: Player) -> list[Engagement]:
    """Whatever has a table or a report, and otherwise the next match of each event."""
    own = Side.objects.filter(entry__players=player) | Side.objects.filter(partner__players=player)
    matches = with_sides().filter(pk__in=own.values("match"), state__in=Match.OPEN).prefetch_related("reports")
    calls = {call.match_id: call for call in Call.objects.filter(match__in=own.values("match"), ended_at=None)}
    found, listed = [], set()
    for match in sorted(
        matches, key=lambda each: (each.pk not in calls, each.state != "reported", each.round, each.pk)
    ):
        competition, call = match.stage.competition, calls.get(match.pk)
        if competition.pk in listed and match.state == Match.State.READY:
            continue
        listed.add(competition.pk if match.state == Match.State.READY else 0)
        hall = Hall.objects.filter(competition=competition).first()
        queue = [each.match for each in tables.waiting(hall)] if hall and not call else []
        ends_at = call.called_at + timedelta(minutes=hall.minutes) if call and hall and hall.minutes else None
        side = next(side for side in match.sides.all() if player in side.players)
        place = queue.index(match.pk) + 1 if match.pk in queue else None
        found.append(Engagement(match, side, call, ends_at, place, held=bool(hall and hall.held)))
    return found


def rests_of(player: Player) -> list[Whereabouts]:
    """Return a bye or an undecided match for each hall event in which the player has nothing to play yet."""
    sides = Side.objects.filter(Q(entry__players=player) | Q(partner__players=player))
    own = with_sides().filter(
        pk__in=sides.values("match"),
        stage__competition__state=Competition.State.RUNNING,
        stage__competition__hall__isnull=False,
    )
    playing = own.filter(state__in=Match.OPEN, online=False).values("stage__competition")
    found: dict[int, Whereabouts] = {}
    for match in own.filter(is_a_rest()).exclude(stage__competition__in=playing):
        found.setdefault(match.stage.competition_id, Whereabouts(player, match, None, ""))
    return list(found.values())


def to_check_in(player: Player) -> list[Entry]:
    entries = player.entries.filter(competition__state=Competition.State.DRAFT, competition__hall__check_in_open=True)
    return list(entries.select_related("competition"))


def last_result(player: Player) -> Match | None:
    latest = Result.objects.filter(sides__entry__players=player, status=Result.Status.STANDS).exclude(match=None).last()
    return (
        with_sides().filter(pk=latest.match_id, state=Match.State.DONE).first() if latest and latest.match_id else None
    )
