"""What there is to tell, read from how things stand. So no other code has to remember to send anything."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import datetime, timedelta

from django.db.models import Q, QuerySet
from django.urls import reverse
from django.utils import formats, timezone

from tournaments.clubs.changes import changing
from tournaments.clubs.notify import News, about_match, organisers, tell
from tournaments.competitions.matches import with_sides
from tournaments.leagues import arranging
from tournaments.live_play import live_play
from tournaments.models import Club, Match, Notice, Result, Side, User
from tournaments.models.results import AWAITING_AN_ANSWER
from tournaments.results.reports import score_of

Kind, State = Notice.Kind, Match.State

BEFORE_A_MATCH = timedelta(hours=24)
BEFORE_A_DEADLINE = timedelta(hours=48)
#: Someone who is at the table needs no message to say that it is their turn.
TURN_WAITED = timedelta(minutes=15)
_MOST_ONE_BY_ONE = 2
_OLD_NEWS = timedelta(days=3)


def tell_everyone() -> None:
    for club in Club.objects.filter(pk__in=_untold().values("stage__competition__club")):
        # Under the lock, so that a match cannot move between being read and being marked as told.
        with changing(club):
            matches = list(_loaded(_untold().filter(stage__competition__club=club)))
            tell(_fixtures(matches))
            Match.objects.filter(pk__in=[match.pk for match in matches]).update(told=True)
    tell(news for find in (_proposals, _reminders, _reports, _friendlies, _turns) for news in find())


def _untold() -> QuerySet[Match]:
    dated = Match.objects.filter(
        Q(starts_at__isnull=False) | Q(due_by__isnull=False), state__in=[State.READY, *Match.OVER], told=False
    )
    return dated.exclude(pk__in=arranging.needing_attention())


def _loaded(matches: QuerySet[Match]) -> QuerySet[Match]:
    related = ("sides__entry__players__user", "sides__entry__team__captain__user", "proposals", "reports")
    return (
        with_sides()
        .filter(pk__in=matches)
        .select_related("venue", "stage__competition__season")
        .prefetch_related(*related)
    )


def _everyone(sides: Iterable[Side]) -> set[User]:
    return {player.user for side in sides for player in side.players if player.user}


def _speakers(sides: Iterable[Side]) -> set[User]:
    """Those who act for these sides: a team's captain, or else the players."""
    people = [
        player
        for side in sides
        for entry in side.entries
        for player in ([entry.team.captain] if entry.team else entry.players.all())
    ]
    return {player.user for player in people if player and player.user}


def _time_for(user: User, usual_zone: str, moment: datetime) -> str:
    with timezone.override(user.time_zone or usual_zone):
        return formats.date_format(timezone.localtime(moment), "D j M, H:i T")


def _organisers(match: Match) -> set[User]:
    return set(organisers(match.stage.competition.club))


def _about(match: Match, user: User, kind: str, key: str, text: str, page: str = "match") -> News:
    return about_match(match, user, kind, key, text, reverse(page, args=[match.pk]))


def _when(match: Match, user: User) -> str:
    zone = match.stage.competition.time_zone
    if match.postponed:
        return "postponed"
    if match.starts_at:
        return _time_for(user, zone, match.starts_at) + (
            f" at {match.venue}" if match.venue and not match.online else ""
        )
    assert match.due_by is not None
    return f"agree a time to play by {_time_for(user, zone, match.due_by)}"


def _fixtures(matches: Iterable[Match]) -> Iterator[News]:
    """A whole season's fixtures are one notice, not one a match."""
    new, now = defaultdict(list), timezone.now()
    for match in matches:
        if match.state in Match.OVER:
            yield from _called_off(match)
            continue
        overdue = match.postponed and match.due_by is not None and match.due_by <= now
        for user in _organisers(match) if overdue else ():
            yield _about(match, user, Kind.DISPUTE, f"overdue-{match.sequence}", "not played by its deadline")
        if match.postponed or (match.due_by or match.starts_at or now) > now:
            for user in _everyone(match.sides.all()):
                new[user, match.stage.competition].append(match)
    for (user, competition), own in new.items():
        if len(own) > _MOST_ONE_BY_ONE:
            key, text = f"fixtures-{own[0].sequence}:{own[0].pk}", f"You have {len(own)} new fixtures in {competition}"
            yield News(user, competition.club_id, Kind.FIXTURE, key, text, reverse("my-matches"))
            continue
        for match in own:
            change = (
                "" if match.postponed else "now set for " if match.sequence and match.starts_at else "a new fixture, "
            )
            yield _about(match, user, Kind.FIXTURE, f"fixture-{match.sequence}", change + _when(match, user))


def _called_off(match: Match) -> Iterator[News]:
    """Unless it is old news, as in a season that has just been imported."""
    words = {"": "called off", "walkover": f"a walkover to {match.winner}", "double-forfeit": "a double forfeit"}
    when = match.due_by or match.starts_at
    if match.outcome in words and when and when > timezone.now() - _OLD_NEWS:
        for user in _everyone(match.sides.all()):
            yield _about(match, user, Kind.FIXTURE, f"unplayed-{match.sequence}-{match.outcome}", words[match.outcome])


def _friendlies() -> Iterator[News]:
    waiting = (
        Result.objects.filter(AWAITING_AN_ANSWER).prefetch_related("sides__line_up__user").select_related("entered_by")
    )
    for result in (each for each in waiting if each.status == Result.Status.REPORTED):
        sides = [{player.user for player in side.line_up.all() if player.user} for side in result.sides.all()]
        for user in (user for side in sides if result.entered_by not in side for user in side):
            text = f"{result.entered_by or 'A member'} has recorded a friendly: {result}. Please confirm it"
            named = [player.pk for side in result.sides.all() for player in side.line_up.all()]
            yield News(
                user, result.club_id, Kind.CONFIRM, f"friendly:{result.pk}", text, result.get_absolute_url(), named
            )


def _proposals() -> Iterator[News]:
    offered = Match.objects.filter(state=State.READY, proposals__is_open=True, proposals__at__gt=timezone.now())
    for match in _loaded(offered):
        for side in match.sides.all():
            offers = [each for each in arranging.on_offer(match) if each.position == side.position]
            for user in _speakers(each for each in match.sides.all() if each != side) if offers else ():
                times = " or ".join(_time_for(user, match.stage.competition.time_zone, each.at) for each in offers)
                yield _about(
                    match, user, Kind.PROPOSAL, f"proposal-{offers[-1].pk}", f"{side} proposes {times}", "arrange"
                )


def _reminders() -> Iterator[News]:
    now = timezone.now()
    soon = Q(starts_at__range=(now, now + BEFORE_A_MATCH)) | Q(
        starts_at=None, due_by__range=(now, now + BEFORE_A_DEADLINE)
    )
    for match in _loaded(Match.objects.filter(soon, state=State.READY, postponed=False)):
        for user in (_everyone if match.starts_at else _speakers)(match.sides.all()):
            page = "match" if match.starts_at else "arrange"
            yield _about(
                match, user, Kind.REMINDER, f"reminder-{match.sequence}", f"a reminder, {_when(match, user)}", page
            )


def _reports() -> Iterator[News]:
    for match in _loaded(Match.objects.filter(state__in=[State.REPORTED, State.DISPUTED])):
        sides, reports = match.sides.all(), list(match.reports.all())
        if len(reports) > 1:
            key = f"dispute-{max(report.pk for report in reports)}"
            for user in _speakers(sides) | _organisers(match):
                yield _about(
                    match, user, Kind.DISPUTE, key, "the sides report different scores, for an organiser to settle"
                )
        for report in reports if len(reports) == 1 else ():
            text = f"{sides[report.position]} reports {score_of(report).in_words(match)}. Please confirm it"
            for user in _speakers(side for side in sides if side.position != report.position):
                yield _about(match, user, Kind.CONFIRM, f"confirm-{report.reported_at.timestamp()}", text)


def _turns() -> Iterator[News]:
    for turn in live_play().slow_turns(timezone.now() - TURN_WAITED):
        text = f"It is your turn in {turn.title}. Move by {_time_for(turn.user, turn.time_zone, turn.deadline)}"
        yield News(turn.user, turn.club_id, Kind.TURN, f"turn:{turn.key}", text, turn.url)
