"""Finds the notices that are due by reading the database on each sweep, so that a lost task cannot lose a notice.

To add a notice, write a function here that yields a `NewNotice` for each person to be told about one row, and add a
`_collect` line for it in `send_due_notices`. A key is stored once for each user, so the function can yield the same
notice on every sweep. Give it an existing `Notice.Kind`, or add a kind and run `makemigrations`; the settings page
lists every kind automatically. If the news leaves no state to read, call `tournaments.clubs.notify.send` directly.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from datetime import timedelta
from typing import TypeVar

from django.db.models import Q, QuerySet
from django.urls import reverse
from django.utils import timezone

from core.retries import run_each
from tournaments.clubs.locking import lock_club
from tournaments.clubs.notify import NewNotice, list_organisers, list_recipients, match_notice, send
from tournaments.competitions.matches.match_queries import matches_with_sides
from tournaments.leagues import venues
from tournaments.leagues.scheduling import arranging, deadlines
from tournaments.leagues.scheduling.representatives import list_representatives
from tournaments.leagues.scheduling.rescheduling import display_zone, format_time
from tournaments.models import Club, Match, Notice, Result, Side, User
from tournaments.models.results import AWAITING_AN_ANSWER
from tournaments.results.match_score import parse_report

Kind, State = Notice.Kind, Match.State
Row = TypeVar("Row")

MATCH_REMINDER = timedelta(hours=24)
DEADLINE_REMINDER = timedelta(hours=48)
#: A user with more new fixtures than this in one competition gets a single notice for them all.
_MAX_SEPARATE_FIXTURES = 2
#: A match that was called off longer ago than this, as in a season that has just been imported, gets no notice.
_MAX_AGE = timedelta(days=3)


def send_due_notices() -> None:
    clubs = Club.objects.filter(pk__in=_unnotified_matches().values("stage__competition__club"))
    run_each("notices.clubs", clubs, _send_fixture_notices)
    now = timezone.now()
    offered = Q(state=State.READY, proposals__is_open=True, proposals__at__gt=now)
    starting = Q(starts_at__range=(now, now + MATCH_REMINDER))
    closing = Q(online=True, starts_at=None, due_by__range=(now, now + DEADLINE_REMINDER))
    soon = Q(starting | closing, state=State.READY, postponed=False)
    reported = Q(state__in=[State.REPORTED, State.DISPUTED])
    friendlies = Result.objects.filter(AWAITING_AN_ANSWER, status=Result.Status.REPORTED).select_related("entered_by")
    send(
        _collect("proposals", _load_matches(offered), _proposal_notices)
        + _collect("reminders", _load_matches(soon), _reminder_notices)
        + _collect("reports", _load_matches(reported), _report_notices)
        + _collect("friendly", friendlies.prefetch_related("sides__line_up__user"), _friendly_notices)
    )


def _collect(name: str, rows: Iterable[Row], finder: Callable[[Row], Iterable[NewNotice]]) -> list[NewNotice]:
    """Return the notices that `finder` yields for each row. A row that fails is retried later, and delays no other."""
    notices: list[NewNotice] = []
    run_each(f"notices.{name}", rows, lambda row: notices.extend(finder(row)))
    return notices


def _send_fixture_notices(club: Club) -> None:
    """Send notices of a club's new and changed fixtures. The lock stops a match changing before it is marked `told`."""
    with lock_club(club):
        matches = list(_load_matches(Q(pk__in=_unnotified_matches().filter(stage__competition__club=club))))
        venueless = [match for match in filter(venues.needs_a_venue, matches) if not venues.assign_venue(match)]
        send([*_organiser_notices(club, matches, venueless), *_fixture_notices(matches)])
        Match.objects.filter(pk__in=[match.pk for match in matches]).update(told=True, announced=Q(state=State.READY))


def _unnotified_matches() -> QuerySet[Match]:
    """Return the dated matches that have changed since their players were last notified."""
    dated = Match.objects.filter(
        Q(starts_at__isnull=False) | Q(due_by__isnull=False), state__in=[State.READY, *Match.OVER], told=False
    )
    return dated.exclude(pk__in=deadlines.matches_to_process())


def _load_matches(condition: Q) -> QuerySet[Match]:
    related = ("sides__entry__players__user", "sides__entry__team__captain__user", "proposals", "reports")
    matches = matches_with_sides().filter(pk__in=Match.objects.filter(condition))
    return matches.select_related("venue", "stage__competition__season").prefetch_related(*related)


def _player_accounts(sides: Iterable[Side]) -> set[User]:
    return {player.user for side in sides for player in side.players if player.user}


def _representative_accounts(sides: Iterable[Side]) -> set[User]:
    return {player.user for side in sides for player in list_representatives(side) if player.user}


def _arrange_path(match: Match) -> str:
    return reverse("leagues:arrange", args=[match.pk])


def _describe_time(match: Match, user: User) -> str:
    zone = display_zone(user, match)
    if match.postponed:
        return "postponed"
    if match.starts_at:
        place = " online" if match.online else f" at {match.venue}" if match.venue else ""
        return format_time(match.starts_at, zone) + place
    if match.online:
        return f"agree a time to play by {format_time(match.due_by, zone)}"
    return "agree a time to play with real cards"


def _organiser_notices(club: Club, matches: list[Match], venueless: list[Match]) -> Iterator[NewNotice]:
    """Yield notices of online matches that missed their deadline, and of matches that have no venue."""
    now = timezone.now()
    closed = [match for match in matches if match.online and match.due_by and match.due_by <= now]
    overdue = [match for match in closed if match.postponed and match.state == State.READY]
    for user in list_organisers(club):
        for match in overdue:
            yield match_notice(match, user, Kind.DISPUTE, f"overdue-{match.sequence}", "not played by its deadline")
        for match in venueless:
            text = "needs a venue, because both sides’ home venues are in use that night"
            yield match_notice(match, user, Kind.DISPUTE, f"venue-{match.sequence}", text, _arrange_path(match))


def _fixture_notices(matches: Iterable[Match]) -> Iterator[NewNotice]:
    """Yield notices of new, moved, postponed and cancelled matches."""
    grouped, now = defaultdict(list), timezone.now()
    for match in matches:
        if match.state in Match.OVER:
            yield from _called_off_notices(match)
        elif match.postponed or (match.due_by or match.starts_at or now) > now:
            for user in _player_accounts(match.sides.all()):
                grouped[user, match.stage.competition, match.announced].append(match)
    for (user, competition, announced), fixtures in grouped.items():
        if len(fixtures) > _MAX_SEPARATE_FIXTURES:
            text = f"You have {len(fixtures)} {'changed' if announced else 'new'} fixtures in {competition}"
            key = f"fixtures-{fixtures[0].sequence}:{fixtures[0].pk}"
            yield NewNotice(user, competition.club_id, Kind.FIXTURE, key, text, reverse("overview:my-matches"))
            continue
        for match in fixtures:
            change = ("now set for " if match.starts_at else "now ") if announced else "a new fixture, "
            text = "postponed" if match.postponed else change + _describe_time(match, user)
            yield match_notice(match, user, Kind.FIXTURE, f"fixture-{match.sequence}", text)


def _called_off_notices(match: Match) -> Iterator[NewNotice]:
    words = {"": "called off", "walkover": f"a walkover to {match.winner}", "double-forfeit": "a double forfeit"}
    when = match.due_by or match.starts_at
    if match.outcome in words and when and when > timezone.now() - _MAX_AGE:
        for user in _player_accounts(match.sides.all()):
            key = f"unplayed-{match.sequence}-{match.outcome}"
            yield match_notice(match, user, Kind.FIXTURE, key, words[match.outcome])


def _friendly_notices(result: Result) -> Iterator[NewNotice]:
    line_ups = [list(side.line_up.all()) for side in result.sides.all()]
    named = [player.pk for line_up in line_ups for player in line_up]
    text = f"{result.entered_by or 'A member'} has recorded a friendly: {result}. Please confirm it"
    key = f"friendly:{result.pk}"
    for line_up in line_ups:
        users = [player.user for player in line_up if player.user]
        for user in users if result.entered_by not in users else ():
            yield NewNotice(user, result.club_id, Kind.CONFIRM, key, text, result.get_absolute_url(), named)


def _proposal_notices(match: Match) -> Iterator[NewNotice]:
    for side in match.sides.all():
        offers = [offer for offer in arranging.open_proposals(match) if offer.position == side.position]
        for user in _representative_accounts(other for other in match.sides.all() if other != side) if offers else ():
            times = " or ".join(format_time(offer.at, display_zone(user, match)) for offer in offers)
            key = f"proposal-{offers[-1].pk}"
            yield match_notice(match, user, Kind.PROPOSAL, key, f"{side} proposes {times}", _arrange_path(match))


def _reminder_notices(match: Match) -> Iterator[NewNotice]:
    recipients, path = (_player_accounts, "") if match.starts_at else (_representative_accounts, _arrange_path(match))
    for user in recipients(match.sides.all()):
        text = f"a reminder, {_describe_time(match, user)}"
        yield match_notice(match, user, Kind.REMINDER, f"reminder-{match.sequence}", text, path)


def _report_notices(match: Match) -> Iterator[NewNotice]:
    sides, reports = match.sides.all(), list(match.reports.all())
    if len(reports) > 1:
        key = f"dispute-{max(report.pk for report in reports)}"
        text = "the sides report different scores, for an organiser to settle"
        for user in _representative_accounts(sides) | set(list_organisers(match.stage.competition.club)):
            yield match_notice(match, user, Kind.DISPUTE, key, text)
    for report in reports if len(reports) == 1 else ():
        text = f"{sides[report.position]} reports {parse_report(report).in_words(match)}. Please confirm it"
        for side in sides:
            for recipient in list_recipients(list_representatives(side)) if side.position != report.position else ():
                yield match_notice(match, recipient, Kind.CONFIRM, f"confirm-{report.reported_at.timestamp()}", text)
