"""Writes the iCalendar file of a feed."""

from collections.abc import Callable
from datetime import UTC, timedelta

from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.crypto import salted_hmac
from icalendar import Calendar, Event, Timezone

from tournaments.competitions.matches.match_queries import matches_with_sides
from tournaments.leagues.feeds import FeedSubject, club_of
from tournaments.models import Club, Competition, Entry, Match, Side, Team

_MATCH_LENGTH = timedelta(hours=2)
_EVENT_LENGTH = timedelta(hours=3)
#: Older matches and events are left out, so that a feed does not grow for ever.
_MAX_AGE = timedelta(days=400)


def render_calendar(subject: FeedSubject, absolute: Callable[[str], str]) -> bytes:
    feed = Calendar(prodid="-//All Fours//Fixtures//EN", version="2.0")
    feed.add("x-wr-calname", str(subject) if isinstance(subject, Club) else f"{subject} · {subject.club}")
    feed.add("refresh-interval", timedelta(hours=6), parameters={"VALUE": "DURATION"})
    for competition in _find_competitions(subject):
        feed.add_component(_competition_event(competition, absolute(competition.get_absolute_url())))
    for match in _find_matches(subject):
        feed.add_component(_match_event(match, absolute(match.get_absolute_url())))
    if not feed.subcomponents:
        # RFC 5545 (3.6) requires at least one component, and a time zone puts nothing in the reader's calendar.
        feed.add_component(Timezone.from_tzid("UTC"))
    content: bytes = feed.to_ical()
    return content


def _find_competitions(subject: FeedSubject) -> QuerySet[Competition]:
    """Return the events with a date that a club holds, or in which a player or a team has a place."""
    dated = club_of(subject).competitions.filter(starts_at__gt=timezone.now() - _MAX_AGE).order_by("starts_at")
    if isinstance(subject, Club):
        return dated
    if isinstance(subject, Competition):
        return dated.filter(pk=subject.pk)
    own = Q(team=subject) if isinstance(subject, Team) else Q(players=subject)
    return dated.filter(pk__in=Entry.objects.filter(own, waiting=False, withdrew_in=None).values("competition"))


def _find_matches(subject: FeedSubject) -> QuerySet[Match]:
    since = timezone.now() - _MAX_AGE
    recent = Q(starts_at__gt=since) | Q(starts_at=None, opens_at__gt=since)
    matches = matches_with_sides().select_related("venue").filter(recent).exclude(outcome=Match.Outcome.BYE)
    if isinstance(subject, Club):
        return matches.none()
    if isinstance(subject, Competition):
        return matches.filter(stage__competition=subject)
    if isinstance(subject, Team):
        sides = Side.objects.filter(entry__team=subject)
    else:
        sides = Side.objects.filter(Q(entry__players=subject) | Q(partner__players=subject))
    return matches.filter(pk__in=sides.values("match"))


def _new_event(key: str, sequence: int, url: str) -> Event:
    """Return a calendar event whose id depends only on `key`, and so never changes."""
    event = Event()
    event.add("uid", f"{salted_hmac('allfours.calendar', key).hexdigest()}@all-fours")
    event.add("dtstamp", timezone.now())
    event.add("sequence", sequence)
    event.add("url", url)
    return event


def _competition_event(competition: Competition, url: str) -> Event:
    assert competition.starts_at is not None
    event = _new_event(f"competition-{competition.pk}", competition.sequence, url)
    event.add("status", "CONFIRMED")
    event.add("summary", competition.name)
    event.add("dtstart", competition.starts_at.astimezone(UTC))
    event.add("dtend", competition.starts_at.astimezone(UTC) + _EVENT_LENGTH)
    if competition.venue or competition.online:
        event.add("location", competition.venue or "Online")
    event.add("description", "\n\n".join(filter(None, [competition.description, url])))
    return event


def _match_event(match: Match, url: str) -> Event:
    """Return a match's calendar event. A match with no time yet spans its window's days."""
    competition, event = match.stage.competition, _new_event(str(match.pk), match.sequence, url)
    unplayed = match.state == Match.State.VOID or match.outcome not in ("", Match.Outcome.PLAYED)
    postponed = match.postponed and match.state not in Match.OVER
    names = " v ".join(map(str, match.sides.all()))
    event.add("status", "CANCELLED" if unplayed or postponed else "CONFIRMED" if match.starts_at else "TENTATIVE")
    if match.starts_at:
        event.add("summary", f"Postponed: {names}" if postponed else names)
        event.add("dtstart", match.starts_at.astimezone(UTC))
        event.add("dtend", match.starts_at.astimezone(UTC) + _MATCH_LENGTH)
    else:
        assert match.opens_at is not None
        event.add("summary", f"To arrange: {names}")
        event.add("dtstart", match.opens_at.astimezone(competition.zone).date())
        event.add("dtend", (match.due_by or match.opens_at).astimezone(competition.zone).date() + timedelta(days=1))
        event.add("transp", "TRANSPARENT")
    if match.online or match.venue:
        event.add("location", "Online" if match.online else str(match.venue))
    event.add("description", f"{competition}, {match.label}")
    return event
