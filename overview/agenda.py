"""A person's open matches, each with the next thing that they have to do about it."""

from datetime import datetime, timedelta
from typing import NamedTuple

from django.db.models import Q
from django.urls import reverse
from django.utils import timezone

from tournaments.competitions.matches.match_queries import matches_with_sides
from tournaments.leagues.scheduling import arranging
from tournaments.models import Match, Role, Side, User
from tournaments.results.reports import find_own_side

#: How long before a match its captain is asked for a line-up.
_LINE_UP_TIME = timedelta(days=3)


class AgendaItem(NamedTuple):
    match: Match
    #: What the person must do, and where. Empty if it is someone else's move, or nobody's yet.
    task: str = ""
    url: str = ""

    @property
    def when(self) -> datetime | None:
        return None if self.match.postponed else self.match.starts_at or self.match.due_by


def build_agenda(user: User) -> list[AgendaItem]:
    """Soonest first. Of an event with no dates, only the next match is listed."""
    own = Side.objects.filter(Q(entry__players__user=user) | Q(partner__players__user=user)).values("match")
    organising = user.memberships.filter(role__in=[Role.ORGANISER, Role.OWNER]).values("club")
    to_settle = Q(state=Match.State.DISPUTED, stage__competition__club__in=organising)
    matches = matches_with_sides().filter(Q(pk__in=own) | to_settle, state__in=Match.OPEN).select_related("venue")
    settling = set(Match.objects.filter(to_settle).values_list("pk", flat=True))
    items, listed = [], set()
    for match in matches.prefetch_related(
        "proposals", "reports", "sides__picks", "sides__entry__team__captain"
    ).order_by("round", "pk"):
        item = (
            AgendaItem(match, "Settle the dispute", match.get_absolute_url())
            if match.pk in settling
            else _item(user, match)
        )
        if item.when or item.task or match.stage.competition.season_id or match.stage.competition_id not in listed:
            items.append(item)
        listed.add(match.stage.competition_id)
    return sorted(items, key=lambda item: item.when.timestamp() if item.when else 0)


def _item(user: User, match: Match) -> AgendaItem:
    side, now = find_own_side(user, match), timezone.now()
    page, arrange = match.get_absolute_url(), reverse("leagues:arrange", args=[match.pk])
    if side is None or match.state in (Match.State.PLAYING, Match.State.DISPUTED):
        return AgendaItem(match)
    if match.state == Match.State.REPORTED:
        theirs = any(report.position != side.position for report in match.reports.all())
        return AgendaItem(match, "Confirm the result", page) if theirs else AgendaItem(match)

    offers = {offer.position == side.position for offer in arranging.open_proposals(match)}
    if False in offers:
        return AgendaItem(match, "Answer the proposed times", arrange)
    in_window = match.starts_at is None and match.opens_at and match.opens_at - _LINE_UP_TIME <= now
    undated_tie = (
        match.stage.competition.season_id and match.stage.is_knockout and not (match.starts_at or match.opens_at)
    )
    if (match.postponed or in_window or undated_tie) and not offers:
        return AgendaItem(match, "Propose a time", arrange)
    if match.postponed or match.starts_at is None:
        return AgendaItem(match)
    if match.starts_at <= now and not match.online:
        if side.entry and side.entry.team:
            return AgendaItem(match, "Fill in the match card", reverse("results:match-card", args=[match.pk]))
        return AgendaItem(match, "Report the score", page)
    if side.entry and side.entry.team and not side.picks.all() and now < match.starts_at <= now + _LINE_UP_TIME:
        return AgendaItem(match, "Name your line-up", reverse("competitions:line-ups", args=[match.pk, side.position]))
    return AgendaItem(match)
