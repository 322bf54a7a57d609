"""Finds what there is to tell by reading how things stand, so that no other code has to remember to send it."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from datetime import timedelta
from typing import TypeVar

from django.db.models import Q, QuerySet
from django.urls import reverse
from django.utils import timezone

from core.retries import run_each
from tournaments.clubs.locking import lock_club
from tournaments.clubs.notify import NewNotice, list_organisers, match_notice, send
from tournaments.competitions.matches.match_queries import matches_with_sides
from tournaments.leagues import venues
from tournaments.leagues.scheduling import arranging, deadlines
from tournaments.leagues.scheduling.representatives import list_representatives
from tournaments.leagues.scheduling.rescheduling import display_zone, format_time
from tournaments.live_play import live_play
from tournaments.models import Club, Match, Notice, Result, Side, User
from tournaments.models.results import AWAITING_AN_ANSWER
from tournaments.results.match_score import parse_report

Kind, State = Notice.Kind, Match.State
Row = TypeVar("Row")

BEFORE_A_MATCH = timedelta(hours=24)
BEFORE_A_DEADLINE = timedelta(hours=48)
#: Someone who is at the table needs no message to say that it is their turn.
TURN_WAITED = timedelta(minutes=15)
_MOST_ONE_BY_ONE = 2
_OLD_NEWS = timedelta(days=3)


def send_due_notices() -> None:
    run_each("notices.clubs", Club.objects.filter(pk__in=_untold().values("stage__competition__club")), _tell_fixtures)
    now = timezone.now()
    offered = Q(state=State.READY, proposals__is_open=True, proposals__at__gt=now)
    starting = Q(starts_at__range=(now, now + BEFORE_A_MATCH))
    closing = Q(online=True, starts_at=None, due_by__range=(now, now + BEFORE_A_DEADLINE))
    soon = Q(starting | closing, state=State.READY, postponed=False)
    friendlies = Result.objects.filter(AWAITING_AN_ANSWER, status=Result.Status.REPORTED).select_related("entered_by")
    send(
        [
            *_gather(_proposals, _matches(offered)),
            *_gather(_reminders, _matches(soon)),
            *_gather(_reports, _matches(Q(state__in=[State.REPORTED, State.DISPUTED]))),
            *_gather(_friendly, friendlies.prefetch_related("sides__line_up__user")),
            *_turns(),
        ]
    )


def _gather(find: Callable[[Row], Iterable[NewNotice]], rows: Iterable[Row]) -> list[NewNotice]:
    """Collect each row's notices. A row that fails is set aside, and holds up no other."""
    found: list[NewNotice] = []
    run_each(f"notices.{find.__name__.lstrip('_')}", rows, lambda row: found.extend(find(row)))
    return found


def _tell_fixtures(club: Club) -> None:
    """This holds the club's lock, so that a match cannot move between being read and being marked as told."""
    with lock_club(club):
        matches = list(_matches(Q(pk__in=_untold().filter(stage__competition__club=club))))
        homeless = [match for match in filter(venues.needs_a_venue, matches) if not venues.assign_venue(match)]
        send([*_for_organisers(club, matches, homeless), *_fixtures(matches)])
        Match.objects.filter(pk__in=[match.pk for match in matches]).update(told=True, announced=Q(state=State.READY))


def _untold() -> QuerySet[Match]:
    dated = Match.objects.filter(
        Q(starts_at__isnull=False) | Q(due_by__isnull=False), state__in=[State.READY, *Match.OVER], told=False
    )
    return dated.exclude(pk__in=deadlines.matches_to_process())


def _matches(which: Q) -> QuerySet[Match]:
    related = ("sides__entry__players__user", "sides__entry__team__captain__user", "proposals", "reports")
    matches = matches_with_sides().filter(pk__in=Match.objects.filter(which))
    return matches.select_related("venue", "stage__competition__season").prefetch_related(*related)


def _everyone(sides: Iterable[Side]) -> set[User]:
    return {player.user for side in sides for player in side.players if player.user}


def _speakers(sides: Iterable[Side]) -> set[User]:
    return {player.user for side in sides for player in list_representatives(side) if player.user}


def _arrange_page(match: Match) -> str:
    return reverse("leagues:arrange", args=[match.pk])


def _when(match: Match, user: User) -> str:
    zone = display_zone(user, match)
    if match.postponed:
        return "postponed"
    if match.starts_at:
        return format_time(match.starts_at, zone) + (
            " online" if match.online else f" at {match.venue}" if match.venue else ""
        )
    if match.online:
        return f"agree a time to play by {format_time(match.due_by, zone)}"
    return "agree a time to play with real cards"


def _for_organisers(club: Club, matches: list[Match], homeless: list[Match]) -> Iterator[NewNotice]:
    now = timezone.now()
    closed = [each for each in matches if each.online and each.due_by and each.due_by <= now]
    overdue = [each for each in closed if each.postponed and each.state == State.READY]
    for user in list_organisers(club):
        for match in overdue:
            yield match_notice(match, user, Kind.DISPUTE, f"overdue-{match.sequence}", "not played by its deadline")
        for match in homeless:
            text = "needs a venue, because its sides’ own have other matches that night"
            yield match_notice(match, user, Kind.DISPUTE, f"venue-{match.sequence}", text, _arrange_page(match))


def _fixtures(matches: Iterable[Match]) -> Iterator[NewNotice]:
    """A whole season's fixtures are one notice, not one a match."""
    lists, now = defaultdict(list), timezone.now()
    for match in matches:
        if match.state in Match.OVER:
            yield from _called_off(match)
        elif match.postponed or (match.due_by or match.starts_at or now) > now:
            for user in _everyone(match.sides.all()):
                lists[user, match.stage.competition, match.announced].append(match)
    for (user, competition, announced), own in lists.items():
        if len(own) > _MOST_ONE_BY_ONE:
            text = f"You have {len(own)} {'changed' if announced else 'new'} fixtures in {competition}"
            key = f"fixtures-{own[0].sequence}:{own[0].pk}"
            yield NewNotice(user, competition.club_id, Kind.FIXTURE, key, text, reverse("overview:my-matches"))
            continue
        for match in own:
            change = ("now set for " if match.starts_at else "now ") if announced else "a new fixture, "
            text = "postponed" if match.postponed else change + _when(match, user)
            yield match_notice(match, user, Kind.FIXTURE, f"fixture-{match.sequence}", text)


def _called_off(match: Match) -> Iterator[NewNotice]:
    """Nobody is told of a match that is old news, as in a season that has just been imported."""
    words = {"": "called off", "walkover": f"a walkover to {match.winner}", "double-forfeit": "a double forfeit"}
    when = match.due_by or match.starts_at
    if match.outcome in words and when and when > timezone.now() - _OLD_NEWS:
        for user in _everyone(match.sides.all()):
            key = f"unplayed-{match.sequence}-{match.outcome}"
            yield match_notice(match, user, Kind.FIXTURE, key, words[match.outcome])


def _friendly(result: Result) -> Iterator[NewNotice]:
    line_ups = [list(side.line_up.all()) for side in result.sides.all()]
    named = [player.pk for line_up in line_ups for player in line_up]
    text = f"{result.entered_by or 'A member'} has recorded a friendly: {result}. Please confirm it"
    for line_up in line_ups:
        users = [player.user for player in line_up if player.user]
        for user in users if result.entered_by not in users else ():
            yield NewNotice(
                user, result.club_id, Kind.CONFIRM, f"friendly:{result.pk}", text, result.get_absolute_url(), named
            )


def _proposals(match: Match) -> Iterator[NewNotice]:
    for side in match.sides.all():
        offers = [each for each in arranging.open_proposals(match) if each.position == side.position]
        for user in _speakers(each for each in match.sides.all() if each != side) if offers else ():
            text = f"{side} proposes {' or '.join(format_time(each.at, display_zone(user, match)) for each in offers)}"
            yield match_notice(match, user, Kind.PROPOSAL, f"proposal-{offers[-1].pk}", text, _arrange_page(match))


def _reminders(match: Match) -> Iterator[NewNotice]:
    users, path = (_everyone, "") if match.starts_at else (_speakers, _arrange_page(match))
    for user in users(match.sides.all()):
        text = f"a reminder, {_when(match, user)}"
        yield match_notice(match, user, Kind.REMINDER, f"reminder-{match.sequence}", text, path)


def _reports(match: Match) -> Iterator[NewNotice]:
    sides, reports = match.sides.all(), list(match.reports.all())
    if len(reports) > 1:
        key = f"dispute-{max(report.pk for report in reports)}"
        text = "the sides report different scores, for an organiser to settle"
        for user in _speakers(sides) | set(list_organisers(match.stage.competition.club)):
            yield match_notice(match, user, Kind.DISPUTE, key, text)
    for report in reports if len(reports) == 1 else ():
        text = f"{sides[report.position]} reports {parse_report(report).in_words(match)}. Please confirm it"
        for user in _speakers(side for side in sides if side.position != report.position):
            yield match_notice(match, user, Kind.CONFIRM, f"confirm-{report.reported_at.timestamp()}", text)


def _turns() -> Iterator[NewNotice]:
    for turn in live_play().slow_turns(timezone.now() - TURN_WAITED):
        deadline = format_time(turn.deadline, turn.user.time_zone or turn.time_zone)
        text = f"It is your turn in {turn.title}. Move by {deadline}"
        yield NewNotice(turn.user, turn.club_id, Kind.TURN, f"turn:{turn.key}", text, turn.url)
