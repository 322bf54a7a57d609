"""A league season whose teams have captains with accounts."""

from tests.tournaments.leagues.scenes import publish_season
from tournaments.competitions.entries import teams
from tournaments.models import Team


def league_with_captains(cast, *divisions, **choices):
    """Publish a season in which the member captains the Swan, and the scorer the Crown. Return those two teams."""
    publish_season(cast, *divisions or ["Swan@Lion Crown@Anchor"], **choices)
    captains = {"Swan": cast.player_of(cast.member), "Crown": cast.player_of(cast.scorer)}
    return [teams.save_team(cast.owner, Team.objects.get(name=name), name, [], who) for name, who in captains.items()]
