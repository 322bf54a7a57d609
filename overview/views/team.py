"""A team's page: its fixtures, results, squad and venue."""

from typing import NamedTuple

from django.core.paginator import Paginator
from django.db.models import F
from django.db.models.functions import Coalesce
from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_safe

from tournaments.accounts.requests import current_user
from tournaments.clubs.permissions import Power, require
from tournaments.clubs.phone_numbers import players_with_visible_phones
from tournaments.clubs.views.rendering import render_club_page
from tournaments.competitions.entries import teams
from tournaments.competitions.matches.match_queries import matches_with_sides
from tournaments.models import Competition, Match, Side, Team

_RESULTS_PER_PAGE = 15
_MAX_FIXTURES = 60


class TeamMatch(NamedTuple):
    """A match as one of its teams sees it."""

    match: Match
    own: Side
    others: list[Side]

    @property
    def verdict(self) -> str:
        if self.match.outcome == Match.Outcome.DOUBLE_FORFEIT:
            return "Lost"
        return (
            "Drew" if self.match.winner_id is None else "Won" if self.match.winner_id == self.own.entry_id else "Lost"
        )

    @property
    def score(self) -> list[int]:
        """The score of a match that was played, with this team's figure first."""
        figures = self.match.figures if self.match.outcome == Match.Outcome.PLAYED else None
        return [figures[side.position] for side in (self.own, *self.others)] if figures else []


@require_safe
def team_page(request: HttpRequest, team_id: int) -> HttpResponse:
    user, team = current_user(request), teams.find_team(team_id)
    access = require(user, team.club, Power.SEE)
    manages = access.has(teams.power_needed(user, team.captain))
    matches = matches_with_sides().filter(sides__entry__team=team).exclude(outcome=Match.Outcome.BYE)
    matches = matches.select_related("venue").alias(
        when=Coalesce("starts_at", "opens_at", "stage__competition__starts_at", "stage__competition__started_at")
    )
    coming = matches.exclude(state__in=Match.OVER).order_by("postponed", F("when").asc(nulls_last=True), "round", "pk")
    played = matches.filter(state=Match.State.DONE).order_by(F("when").desc(nulls_last=True), "-stage_id", "-number")
    page = Paginator(played, _RESULTS_PER_PAGE).get_page(request.GET.get("page"))
    entries = team.entries.filter(withdrew_in=None).select_related("competition", "venue").order_by("-competition")
    return render_club_page(
        request,
        access,
        "overview/team.html",
        team=team,
        manages=manages,
        fixtures=[_as_seen_by(team, match) for match in coming[:_MAX_FIXTURES]],
        page=page,
        results=[_as_seen_by(team, match) for match in page],
        venue=next((entry.venue for entry in entries if entry.venue), None),
        entries=[entry for entry in entries if entry.competition.state != Competition.State.FINISHED],
        squad=sorted(team.squad.all(), key=lambda player: player.pk != team.captain_id),
        phones=dict(players_with_visible_phones(access).filter(teams=team).values_list("pk", "phone")),
        waiting=team.squad_requests.select_related("player") if manages else [],
    )


def _as_seen_by(team: Team, match: Match) -> TeamMatch:
    sides = list(match.sides.all())
    own = next(side for side in sides if side.entry and side.entry.team_id == team.pk)
    return TeamMatch(match, own, [side for side in sides if side != own])
