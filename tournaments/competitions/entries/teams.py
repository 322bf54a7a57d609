"""Teams, their squads, and whom they field."""

from collections.abc import Mapping, Sequence

from core.errors import Conflict, Invalid
from tournaments.clubs.audit_log import mention
from tournaments.clubs.locking import audit, lock_club
from tournaments.clubs.permissions import Power, acts_for, find, require
from tournaments.competitions.entries import eligibility
from tournaments.competitions.matches.match_queries import reload_match
from tournaments.live_play import live_play
from tournaments.models import Club, Competition, Entrant, Entry, Match, Pick, Player, Side, Team, User
from tournaments.names import clean_name, name_key

MAX_SQUAD = 50


def find_team(team_id: int) -> Team:
    return find(Team.objects.select_related("club", "captain"), pk=team_id)


def find_team_by_name(club: Club, name: str) -> Team | None:
    wanted = name_key(clean_name(name))
    return next((team for team in club.teams.all() if name_key(team.name) == wanted), None)


def power_needed(user: User | None, captain: Player | None) -> Power:
    """A member runs the team that they captain."""
    return Power.PLAY if user and captain and captain.user_id == user.pk else Power.ORGANISE


def save_team(actor: User, team: Team, name: str, squad: Sequence[Player], captain: Player | None) -> Team:
    """Make or change a team. Its entries in events that have not finished follow its squad."""
    club = team.club
    require(actor, club, power_needed(actor, team.captain if team.pk else captain))
    squad = list(dict.fromkeys([*squad, *filter(None, [captain])]))
    if len(squad) > MAX_SQUAD:
        raise Invalid(f"A squad has at most {MAX_SQUAD} players.", "squad")
    with lock_club(club):
        if find_team_by_name(club, name) not in (None, team):
            raise Conflict(f"{club} already has a team of that name.", "name")
        before = _in_words(team) if team.pk else ""
        team.name, team.captain = clean_name(name), captain
        team.save()
        team.squad.set(squad)
        team.entries.update(title=team.name)
        for entry in team.entries.exclude(competition__state=Competition.State.FINISHED):
            set_entry_players(entry, squad, "squad")
            for match in Match.objects.filter(sides__entry=entry, online=True, state__in=Match.OPEN):
                live_play().align(match.pk)
        audit(
            club,
            actor,
            "team.saved",
            team,
            f"{'Changed' if before else 'Added'} the team {team}",
            before,
            _in_words(team),
        )
    return team


def delete_team(actor: User, team: Team) -> None:
    require(actor, team.club, power_needed(actor, team.captain))
    with lock_club(team.club):
        if team.entries.exists():
            raise Conflict(f"{team} has entered an event, so must stay on the club's books.")
        audit(team.club, actor, "team.removed", team, f"Removed the team {team}")
        team.delete()


def set_entry_players(entry: Entry, players: Sequence[Player], field: str) -> None:
    """Make these an entry's players. Nobody plays for two entries in one competition."""
    eligibility.check_squad(entry, players, field)
    eligibility.record_departures(entry, players)
    entry.entrants.all().delete()
    if entered := Entrant.objects.filter(competition=entry.competition, player__in=players).first():
        for_whom = f" for {entered.entry}" if entered.entry.team_id else ""
        raise Conflict(f"{entered.player} has already entered {entry.competition}{for_whom}.", field)
    Entrant.objects.bulk_create(Entrant(competition=entry.competition, entry=entry, player=each) for each in players)


def line_ups_by_table(competition: Competition, side: Side) -> dict[int, list[Player]]:
    """Who plays for a side at each table. A team that has named nobody fields its squad in order."""
    squad, size = side.players, side_size(competition)
    if competition.entry_kind != Competition.EntryKind.TEAM:
        return {1: squad}
    if side.entry is None:
        return {}
    picks = [pick for pick in side.picks.select_related("player") if pick.player in squad]
    tables = {
        board: [pick.player for pick in picks if pick.board == board] if picks else squad[(board - 1) * size :][:size]
        for board in range(1, competition.options.tables + 1)
    }
    return {
        board: players
        for board, players in tables.items()
        if len(players) == size and not eligibility.find_objection(competition, side.entry, players)
    }


def side_size(competition: Competition) -> int:
    return 2 if competition.rules["partnerships"] else 1


def set_line_ups(actor: User, match: Match, entry_id: int, tables: Mapping[int, Sequence[Player]]) -> None:
    """Say who is at each table. Online, a substitute comes in when the game in play there has ended."""
    with lock_club(match.stage.competition.club):
        match = reload_match(match)
        competition = match.stage.competition
        side = next((side for side in match.sides.all() if side.entry_id == entry_id), None)
        entry = side and side.entry
        require(actor, competition.club, Power.PLAY if entry and acts_for(actor, entry) else Power.SCORE)
        if side is None or not (entry and entry.team):
            raise Invalid("That is not one of this match's teams.", "entry")
        if match.state in Match.OVER:
            raise Conflict("This match is over.")
        if not tables or not set(tables) <= set(range(1, competition.options.tables + 1)):
            raise Invalid(f"Name players for tables from 1 to {competition.options.tables}.", "tables")
        check_line_ups(competition, side, list(tables.values()), "tables")
        eligibility.check_line_ups(competition, entry, tables.values(), "tables")
        side.picks.all().delete()
        Pick.objects.bulk_create(
            Pick(side=side, board=board, player=each) for board in tables for each in tables[board]
        )
        named = "; ".join(" & ".join(map(mention, players)) for players in tables.values())
        audit(
            competition.club,
            actor,
            "line-up.named",
            match,
            f"Named {mention(side)}’s line-up for {mention(match)}",
            after=named,
        )
        live_play().align(match.pk)


def check_line_ups(competition: Competition, side: Side, tables: Sequence[Sequence[Player]], field: str) -> None:
    everyone = [player for players in tables for player in players]
    if any(len(players) != side_size(competition) for players in tables) or len(set(everyone)) != len(everyone):
        raise Invalid(f"Each table needs {side_size(competition)} from {side}, and nobody can be named twice.", field)
    if stranger := next((player for player in everyone if player not in side.players), None):
        raise Invalid(f"{stranger} does not play for {side}.", field)


def _in_words(team: Team) -> str:
    squad = ", ".join(f"{mention(each)}{' (captain)' if each == team.captain else ''}" for each in team.squad.all())
    return f"{team}: {squad or 'no players'}"
