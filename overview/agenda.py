"""Lists a user's open matches, each with the next thing to do about it, and their events that have no draw yet."""

from datetime import datetime, timedelta
from typing import NamedTuple

from django.db.models import F, Q
from django.urls import reverse
from django.utils import timezone

from tournaments.competitions.matches.match_queries import matches_with_sides
from tournaments.leagues.scheduling import arranging
from tournaments.models import Competition, Entry, Match, Role, Side, User
from tournaments.models.hosting import club_is_open
from tournaments.results.reports import find_own_side

#: Players are asked for a line-up this long before a match, and for a time this long before its window opens.
_LEAD_TIME = timedelta(days=3)


class AgendaItem(NamedTuple):
    match: Match
    #: `task` says what the user must do next, and `url` where. Both are empty if nothing is needed from the user.
    task: str = ""
    url: str = ""

    @property
    def when(self) -> datetime | None:
        return None if self.match.postponed else self.match.starts_at or self.match.due_by


def build_agenda(user: User) -> list[AgendaItem]:
    """Return a user's open matches, soonest first. For an event with no dates, only the next match is listed."""
    own_ids = Side.objects.filter(Q(entry__players__user=user) | Q(partner__players__user=user)).values("match")
    organised_clubs = user.memberships.filter(role__in=[Role.ORGANISER, Role.OWNER]).values("club")
    to_settle = Q(state=Match.State.DISPUTED, stage__competition__club__in=organised_clubs)
    dispute_ids = set(Match.objects.filter(to_settle).values_list("pk", flat=True))
    matches = matches_with_sides().filter(Q(pk__in=own_ids) | to_settle, state__in=Match.OPEN).select_related("venue")
    matches = matches.filter(club_is_open("stage__competition__club"))
    matches = matches.prefetch_related("proposals", "reports", "sides__picks", "sides__entry__team__captain")
    items, listed_competitions = [], set()
    for match in matches.order_by("round", "pk"):
        competition = match.stage.competition
        if match.pk in dispute_ids:
            item = AgendaItem(match, "Settle the dispute", match.get_absolute_url())
        else:
            item = _find_next_task(user, match)
        if item.when or item.task or competition.season_id or competition.pk not in listed_competitions:
            items.append(item)
        listed_competitions.add(competition.pk)
    return sorted(items, key=lambda item: item.when.timestamp() if item.when else 0)


def list_entered_events(user: User) -> list[tuple[Competition, str]]:
    """Return the undrawn events that a user means to play in, soonest first, each with where the user stands."""
    undrawn = Competition.objects.filter(club_is_open("club"), state=Competition.State.DRAFT, season=None)
    # An event that was never held stays undrawn for ever.
    undrawn = undrawn.exclude(starts_at__lt=timezone.now() - timedelta(days=1))
    asked = undrawn.filter(entry_requests__user=user, club__is_public=True)
    looking = undrawn.filter(partner_searches__user=user, club__players__user=user)
    standings = dict.fromkeys(asked.values_list("pk", flat=True), "Asked")
    standings |= dict.fromkeys(looking.values_list("pk", flat=True), "Needs a partner")
    entries = Entry.objects.filter(competition__in=undrawn, players__user=user, absent=False)
    for competition_id, waiting in entries.values_list("competition", "waiting"):
        standings[competition_id] = "Waiting list" if waiting else "Entered"
    events = undrawn.filter(pk__in=standings).select_related("club").order_by(F("starts_at").asc(nulls_last=True), "pk")
    return [(event, standings[event.pk]) for event in events]


def _find_next_task(user: User, match: Match) -> AgendaItem:
    side, now = find_own_side(user, match), timezone.now()
    page, arrange = match.get_absolute_url(), reverse("leagues:arrange", args=[match.pk])
    if side is None or match.state in (Match.State.PLAYING, Match.State.DISPUTED):
        return AgendaItem(match)
    if match.state == Match.State.REPORTED:
        opponent_reported = any(report.position != side.position for report in match.reports.all())
        return AgendaItem(match, "Confirm the result", page) if opponent_reported else AgendaItem(match)

    proposers = {proposal.position for proposal in arranging.open_proposals(match)}
    if proposers - {side.position}:
        return AgendaItem(match, "Answer the proposed times", arrange)
    in_window = match.starts_at is None and match.opens_at and match.opens_at - _LEAD_TIME <= now
    in_league_cup = match.stage.competition.season_id and match.stage.is_knockout
    is_undated_cup_match = in_league_cup and not (match.starts_at or match.opens_at)
    if (match.postponed or in_window or is_undated_cup_match) and not proposers:
        return AgendaItem(match, "Propose a time", arrange)
    if match.postponed or match.starts_at is None:
        return AgendaItem(match)
    if match.starts_at <= now and not match.online:
        if side.entry and side.entry.team:
            return AgendaItem(match, "Fill in the match card", reverse("results:match-card", args=[match.pk]))
        return AgendaItem(match, "Report the score", page)
    if side.entry and side.entry.team and not side.picks.all() and now < match.starts_at <= now + _LEAD_TIME:
        return AgendaItem(match, "Name your line-up", reverse("competitions:line-ups", args=[match.pk, side.position]))
    return AgendaItem(match)
