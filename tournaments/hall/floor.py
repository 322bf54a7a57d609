"""The room as it stands: who is at each table, who is next, and what everyone is waiting for."""

from datetime import datetime, timedelta
from functools import cached_property
from typing import NamedTuple

from django.db.models import Exists, OuterRef, Q
from django.utils import timezone

from tournaments.clubs.names import name_key
from tournaments.competitions import advancement
from tournaments.competitions.matches import with_sides
from tournaments.hall import scorepads, tables
from tournaments.models import Call, Competition, Entry, Hall, Match, Player, Result, Side
from tournaments.pairing.formats import BY_ROUNDS

#: With this few matches left in a round, they are what the rest of the room is waiting for.
_LAST_FEW = 3


class Seated(NamedTuple):
    call: Call
    match: Match
    ends_at: datetime | None
    score: scorepads.Reckoning | None

    @property
    def is_late(self) -> bool:
        return self.ends_at is not None and self.ends_at < timezone.now()


class Whereabouts(NamedTuple):
    player: Player
    match: Match
    #: Empty while they are in the queue, or resting.
    table: int | None
    against: str

    @property
    def has_bye(self) -> bool:
        return self.match.outcome == Match.Outcome.BYE


def is_a_rest() -> Q:
    """Return a filter for matches that are still undecided, and for the byes of a round that is being played."""
    round_in_play = Match.objects.filter(stage=OuterRef("stage"), round=OuterRef("round"), state__in=Match.OPEN)
    bye = Q(Exists(round_in_play), outcome=Match.Outcome.BYE, stage__format__in=BY_ROUNDS)
    return Q(state=Match.State.WAITING) | bye


class Floor:
    def __init__(self, hall: Hall) -> None:
        self.hall, self.competition = hall, hall.competition
        matches = with_sides().filter(stage__competition=self.competition, state__in=Match.OPEN, online=False)
        self.matches = {match.pk: match for match in matches}

    @cached_property
    def seated(self) -> list[Seated]:
        calls = [call for call in tables.in_play(self.hall).order_by("table") if self._is_playing(call)]
        scores, minutes = scorepads.live_scores([self.matches[call.match_id] for call in calls]), self.hall.minutes
        return [
            Seated(
                call,
                self.matches[call.match_id],
                call.called_at + timedelta(minutes=minutes) if minutes else None,
                scores.get(call.match_id),
            )
            for call in calls
        ]

    @cached_property
    def queue(self) -> list[Match]:
        return [self.matches[each.match] for each in tables.waiting(self.hall) if each.match in self.matches]

    @property
    def next_up(self) -> list[Match]:
        """The queue, less matches whose entries have an earlier one to play: a round robin's are all ready at once."""
        taken = {entry for each in self.seated for side in each.match.sides.all() for entry in side.entries}
        found = []
        for match in self.queue:
            entries = {entry for side in match.sides.all() for entry in side.entries}
            found += [match] * taken.isdisjoint(entries)
            taken |= entries
        return found

    @property
    def newest(self) -> Seated | None:
        return max(self.seated, key=lambda each: each.call.pk, default=None)

    @property
    def free_tables(self) -> list[int]:
        return sorted(set(range(1, self.hall.tables + 1)) - {each.call.table for each in self.seated})

    @cached_property
    def next_round(self) -> int | None:
        stage = self.competition.stages.filter(number=1, format__in=BY_ROUNDS).first()
        due = stage and advancement.all_played(stage) and not advancement.is_complete(stage)
        return advancement.rounds_made(stage) + 1 if stage and due else None

    @property
    def hold_ups(self) -> list[tuple[Match, str]]:
        """The most pressing first."""
        reasons = {"disputed": "The sides disagree about the score", "reported": "Reported, and not yet confirmed"}
        settled = set(Result.objects.filter(match__in=self.matches, processed=False).values_list("match", flat=True))
        found = [
            (match, reason)
            for state, reason in reasons.items()
            for match in self.matches.values()
            if match.state == state and match.pk not in settled
        ]
        later = Side.objects.filter(source_match__in=[each.match for each in self.seated], entry=None)
        others = (
            Side.objects.filter(match__in=later.values("match")).exclude(entry=None).prefetch_related("entry__players")
        )
        opponent = {side.match_id: str(side) for side in others}
        kept_waiting = {
            source: opponent[match] for source, match in later.values_list("source_match", "match") if match in opponent
        }
        last_few = self.competition.format in BY_ROUNDS and not self.queue and len(self.seated) <= _LAST_FEW
        for each in sorted(self.seated, key=lambda each: each.call.called_at):
            if each.is_late:
                found.append((each.match, f"{each.call} is over time"))
            elif last_few:
                found.append((each.match, f"The next round waits for {str(each.call).lower()}"))
            elif each.match.pk in kept_waiting and not self.queue:
                found.append(
                    (each.match, f"{kept_waiting[each.match.pk]} cannot play until {str(each.call).lower()} ends")
                )
        return found

    @cached_property
    def resting(self) -> list[Match]:
        """Matches that one side has reached before the other is known, and the byes of a round in play."""
        rests = with_sides().filter(is_a_rest(), stage__competition=self.competition, sides__entry__isnull=False)
        return list(rests.distinct())

    @cached_property
    def whereabouts(self) -> list[Whereabouts]:
        """From A to Z, everyone who is at a table, in the queue for one, or resting."""
        found: dict[int, Whereabouts] = {}
        for match, table in [
            *((each.match, each.call.table) for each in self.seated),
            *((each, None) for each in self.queue),
            *((each, None) for each in self.resting),
        ]:
            for side in match.sides.all():
                against = " and ".join(str(other) for other in match.sides.all() if other != side)
                for player in side.players:
                    found.setdefault(player.pk, Whereabouts(player, match, table, against))
        return sorted(found.values(), key=lambda each: name_key(each.player.name))

    def _is_playing(self, call: Call) -> bool:
        match = self.matches.get(call.match_id)
        return match is not None and (match.state, match.attempt) == (Match.State.READY, call.attempt)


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
    """Where they are still in an event, but have nobody to play yet."""
    halls = Hall.objects.filter(competition__entries__players=player).exclude(
        competition__state__in=[Competition.State.DRAFT, Competition.State.FINISHED]
    )
    own = (each for hall in halls for each in Floor(hall).whereabouts if each.player == player)
    return [each for each in own if not each.match.is_open]


def to_check_in(player: Player) -> list[Entry]:
    entries = player.entries.filter(competition__state=Competition.State.DRAFT, competition__hall__check_in_open=True)
    return list(entries.select_related("competition"))


def last_result(player: Player) -> Match | None:
    latest = Result.objects.filter(sides__entry__players=player, status=Result.Status.STANDS).exclude(match=None).last()
    return (
        with_sides().filter(pk=latest.match_id, state=Match.State.DONE).first() if latest and latest.match_id else None
    )
