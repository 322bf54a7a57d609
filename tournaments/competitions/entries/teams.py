"""A club's teams and their squads."""

from collections.abc import Iterable, Sequence

from core.errors import Conflict, Invalid
from tournaments.clubs.audit_log import audit, mention
from tournaments.clubs.locking import lock_club
from tournaments.clubs.permissions import Power, find, require
from tournaments.competitions.entries import eligibility
from tournaments.live_play import live_play
from tournaments.models import (
    Club,
    Competition,
    Entrant,
    Entry,
    Match,
    Notice,
    Player,
    Season,
    SquadRequest,
    Team,
    User,
)
from tournaments.names import clean_name, name_key

MAX_SQUAD = 50


def find_team(team_id: int) -> Team:
    return find(Team.objects.select_related("club", "captain"), pk=team_id)


def find_team_by_name(club: Club, name: str) -> Team | None:
    wanted = name_key(clean_name(name))
    return next((team for team in club.teams.all() if name_key(team.name) == wanted), None)


def power_needed(user: User | None, captain: Player | None) -> Power:
    """Return the power that a user needs to manage a team with this captain. Its own captain need only be a member."""
    return Power.PLAY if user and captain and captain.user_id == user.pk else Power.ORGANISE


def season_that_approves(team: Team) -> Season | None:
    """Return an open season in which the team plays, and whose organisers approve each player that a captain adds."""
    playing = team.entries.filter(withdrew_in=None).values("competition__season")
    return Season.objects.filter(pk__in=playing, approves_players=True, closed_at=None).first()


def save_team(actor: User, team: Team, name: str, squad: Sequence[Player], captain: Player | None) -> Team:
    """Create or change a team, as its captain or an organiser."""
    access = require(actor, team.club, power_needed(actor, team.captain if team.pk else captain))
    with lock_club(team.club):
        if team.pk and not access.has(Power.ORGANISE) and (season := season_that_approves(team)):
            present = set(team.squad.all())
            if added := next((player for player in (*squad, captain) if player and player not in present), None):
                raise Conflict(f"In {season} an organiser approves each new player, so register {added}.", "squad")
        return store_team(actor, team, name, squad, captain)


def store_team(actor: User, team: Team, name: str, squad: Sequence[Player], captain: Player | None) -> Team:
    """Save a team, and update its entries in unfinished events. The caller checks permission and holds the lock."""
    club, squad = team.club, list(dict.fromkeys([*squad, *filter(None, [captain])]))
    if len(squad) > MAX_SQUAD:
        raise Invalid(f"A squad has at most {MAX_SQUAD} players.", "squad")
    if find_team_by_name(club, name) not in (None, team):
        raise Conflict(f"{club} already has a team of that name.", "name")
    before = _describe_team(team) if team.pk else ""
    team.name, team.captain = clean_name(name), captain
    team.save()
    team.squad.set(squad)
    team.entries.update(title=team.name)
    for entry in team.entries.exclude(competition__state=Competition.State.FINISHED):
        set_entry_players(entry, squad, "squad")
        for match in Match.objects.filter(sides__entry=entry, online=True, state__in=Match.OPEN):
            live_play().sync_tables(match.pk)
    delete_squad_requests(team.squad_requests.filter(player__in=squad))
    summary = f"{'Changed' if before else 'Added'} the team {team}"
    audit(club, actor, "team.saved", team, summary, before, _describe_team(team))
    return team


def delete_squad_requests(requests: Iterable[SquadRequest]) -> None:
    """Delete registrations that no longer need an answer, with the organisers' notices of them."""
    for request in requests:
        Notice.objects.filter(club=request.team.club_id, key=request.notice_key).delete()
        request.delete()


def delete_team(actor: User, team: Team) -> None:
    require(actor, team.club, power_needed(actor, team.captain))
    with lock_club(team.club):
        if team.entries.exists():
            raise Conflict(f"{team} has entered an event, so it cannot be removed.")
        if team.payment_shares.exists():
            raise Conflict(f"{team} has payments on record, so it cannot be removed.")
        audit(team.club, actor, "team.removed", team, f"Removed the team {team}")
        delete_squad_requests(team.squad_requests.all())
        team.delete()


def set_entry_players(entry: Entry, players: Sequence[Player], field: str) -> None:
    """Set an entry's players, refusing any who already play for another entry in the competition."""
    eligibility.check_squad(entry, players, field)
    eligibility.record_departures(entry, players)
    entry.entrants.all().delete()
    if entered := Entrant.objects.filter(competition=entry.competition, player__in=players).first():
        for_whom = f" for {entered.entry}" if entered.entry.team_id else ""
        raise Conflict(f"{entered.player} has already entered {entry.competition}{for_whom}.", field)
    entrants = (Entrant(competition=entry.competition, entry=entry, player=player) for player in players)
    Entrant.objects.bulk_create(entrants)


def _describe_team(team: Team) -> str:
    squad = [mention(player) + (" (captain)" if player == team.captain else "") for player in team.squad.all()]
    return f"{team}: {', '.join(squad) or 'no players'}"
