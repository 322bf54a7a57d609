"""Registers a player for a team's squad: at once, or after an organiser's approval if the team's season requires it."""

from django.db.models import QuerySet
from django.urls import reverse

from core.errors import Conflict, Invalid
from core.rate_limits import RateLimit
from tournaments.clubs import notify, players
from tournaments.clubs.audit_log import audit, mention
from tournaments.clubs.locking import lock_club
from tournaments.clubs.permissions import Access, Power, require
from tournaments.competitions.entries import teams
from tournaments.competitions.progress.processing import dry_run
from tournaments.models import Club, Notice, Player, SquadRequest, Team, User
from tournaments.names import clean_name, name_key

#: This is counted for each captain, because any member can become one by making a team.
REGISTRATIONS = RateLimit("squads", 50, 24 * 3600, "You can register 50 players a day. Try again tomorrow.")


def require_captain_or_organiser(actor: User, team: Team) -> Access:
    return require(actor, team.club, teams.power_needed(actor, team.captain))


def candidates(team: Team) -> QuerySet[Player]:
    """Return the players on the club's list who could be registered for this team."""
    return team.club.players.filter(anonymous=False).exclude(teams=team).exclude(squad_requests__team=team)


def waiting_requests(club: Club) -> QuerySet[SquadRequest]:
    return SquadRequest.objects.filter(team__club=club).select_related("team__captain", "player")


def register(actor: User, team: Team, name: str = "", player: Player | None = None) -> Player | SquadRequest:
    """Add a listed player, or a new one called `name`, to the squad. Return a request if that needs approval."""
    club, organising = team.club, require_captain_or_organiser(actor, team).has(Power.ORGANISE)
    if bool(name.strip()) == bool(player):
        raise Invalid("Give a new player’s name or choose someone from the list, but not both.", "name")
    name = "" if player else clean_name(name)
    if not organising:
        REGISTRATIONS.spend(str(actor.pk))
    with lock_club(club):
        team = teams.find_team(team.pk)
        require_captain_or_organiser(actor, team)
        _check_newcomer(team, name, player)
        # The captain hears now, and not after the wait, if the squad is full or the player is in another team.
        with dry_run(club):
            _add_to_squad(actor, team, player or Player.objects.create(club=club, name=name))
        if organising:
            return _add_to_squad(actor, team, player or players.add_players(actor, club, [name])[0])
        if teams.season_that_approves(team):
            request = SquadRequest.objects.create(team=team, player=player, name=name)
            text, path = (
                f"{team} has registered a player, who needs your approval",
                reverse("joining:requests", args=[club.slug]),
            )
            notify.send_to_organisers(club, Notice.Kind.MEMBER, request.notice_key, text, path)
            return request
        if player is None:
            player = Player.objects.create(club=club, name=name)
            audit(club, actor, "player.added", player, f"Added the player {mention(player)}")
            text, key = f"{team} has put a new player, {player}, on the club’s list", f"registered:{player.pk}"
            notify.send_to_organisers(club, Notice.Kind.MEMBER, key, text, team.get_absolute_url(), [player])
        return _add_to_squad(actor, team, player)


def approve(actor: User, club: Club, request_id: int) -> tuple[Team, Player]:
    with lock_club(club):
        require(actor, club, Power.ORGANISE)
        request = _find_waiting(club, request_id)
        player = request.player or players.get_or_add_player(actor, club, request.name, "name")
        _tell_captain(actor, request, f"{player} can now play for {request.team}", player)
        teams.delete_squad_requests([request])
        return request.team, _add_to_squad(actor, request.team, player)


def decline(actor: User, club: Club, request_id: int) -> SquadRequest:
    """Delete a request. An organiser declines it, and the team's own captain withdraws it."""
    with lock_club(club):
        require(actor, club, Power.PLAY)
        request = _find_waiting(club, request_id)
        if require_captain_or_organiser(actor, request.team).has(Power.ORGANISE):
            who = mention(request.player) if request.player else "a new player"
            audit(club, actor, "team.declined", request.team, f"Declined {who} for {request.team}")
            _tell_captain(actor, request, f"An organiser has declined {request} for {request.team}", request.player)
        teams.delete_squad_requests([request])
    return request


def _check_newcomer(team: Team, name: str, player: Player | None) -> None:
    waiting = list(team.squad_requests.all())
    if team.squad.count() + len(waiting) >= teams.MAX_SQUAD:
        raise Conflict(f"A squad has at most {teams.MAX_SQUAD} players, counting those who wait for approval.")
    if player:
        if not candidates(team).filter(pk=player.pk).exists():
            raise Conflict(f"{player} is already registered for {team}, or has left the club.", "player")
        return
    key = name_key(name)
    if key in map(name_key, [*team.squad.values_list("name", flat=True), *map(str, waiting)]):
        raise Conflict(f"{name} is already registered for {team}.", "name")
    if key in map(name_key, team.club.players.values_list("name", flat=True)):
        raise Conflict(
            f"{name} is already on the club’s list, so choose them below. If this is someone else, add an initial.",
            "name",
        )


def _add_to_squad(actor: User, team: Team, player: Player) -> Player:
    teams.store_team(actor, team, team.name, [*team.squad.all(), player], team.captain)
    return player


def _find_waiting(club: Club, request_id: int) -> SquadRequest:
    if request := waiting_requests(club).filter(pk=request_id).first():
        return request
    raise Conflict("That registration has been answered or withdrawn.")


def _tell_captain(actor: User, request: SquadRequest, text: str, player: Player | None) -> None:
    team = request.team
    if team.captain and (user := team.captain.user) and user != actor:
        key, naming = f"{SquadRequest.ANSWER_KEY}{request.pk}", [player.pk] if player else []
        path = team.get_absolute_url()
        notify.send([notify.NewNotice(user, team.club_id, Notice.Kind.MEMBER, key, text, path, naming)])
